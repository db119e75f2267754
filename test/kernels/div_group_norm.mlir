// The scaling step of group normalization over a flat NCHW tensor, grid-stride loop, i64 arithmetic.
//
// CASE typical: run_group_norm([16 * 320 * 4096], [512], [512], [320], [320], 320, 10, 4096)
// CASE primes: run_group_norm([2 * 15 * 13], [10], [10], [15], [15], 15, 3, 13)
// CASE ones: run_group_norm([300], [300], [300], [1], [1], 1, 1, 1)
// CASE negative: run_group_norm([256], [8], [8], [4], [4], -4, 2, 16)
// CASE empty: run_group_norm([0], [0], [0], [0], [0], 0, 0, 0)
// CASE huge-plane: run_group_norm([999], [1], [1], [1], [1], 3, 3, 2**32 + 1)
// CASE below-2-31: run_group_norm([2**31 - 1], [2**16], [2**16], [320], [320], 320, 10, 4097)
// CASE above-2-32: run_group_norm([2**32 + 1], [2**17], [2**17], [320], [320], 320, 10, 4097)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @group_norm(
        %x: memref<?xf32>, %mean: memref<?xf32>, %rstd: memref<?xf32>, %gamma: memref<?xf32>,
        %beta: memref<?xf32>, %channels: i64, %per_group: i64, %area: i64, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %gid = arith.addi %first, %tid : index
      %nblocks = gpu.grid_dim x
      %step = arith.muli %nblocks, %c256 : index
      scf.for %i = %gid to %total step %step {
        %flat = arith.index_cast %i : index to i64
        %plane = arith.divsi %flat, %area : i64
        %group64 = arith.divsi %plane, %per_group : i64
        %channel64 = arith.remsi %plane, %channels : i64
        %group = arith.index_cast %group64 : i64 to index
        %channel = arith.index_cast %channel64 : i64 to index
        %value = memref.load %x[%i] : memref<?xf32>
        %centre = memref.load %mean[%group] : memref<?xf32>
        %spread = memref.load %rstd[%group] : memref<?xf32>
        %scale = memref.load %gamma[%channel] : memref<?xf32>
        %shift = memref.load %beta[%channel] : memref<?xf32>
        %centred = arith.subf %value, %centre : f32
        %normal = arith.mulf %centred, %spread : f32
        %result = math.fma %normal, %scale, %shift : f32
        memref.store %result, %x[%i] : memref<?xf32>
      }
      gpu.return
    }
  }

  func.func @run_group_norm(
      %x: memref<?xf32>, %mean: memref<?xf32>, %rstd: memref<?xf32>, %gamma: memref<?xf32>,
      %beta: memref<?xf32>, %channels: i64, %per_group: i64, %area: i64) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c2048 = arith.constant 2048 : index
    %total = memref.dim %x, %c0 : memref<?xf32>
    %needed = arith.ceildivui %total, %c256 : index
    %blocks = arith.minui %needed, %c2048 : index
    gpu.launch_func @kernels::@group_norm
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : memref<?xf32>, %mean : memref<?xf32>, %rstd : memref<?xf32>,
             %gamma : memref<?xf32>, %beta : memref<?xf32>, %channels : i64, %per_group : i64,
             %area : i64, %total : index)
    return
  }
}
