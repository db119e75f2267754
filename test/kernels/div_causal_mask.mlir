// Scales attention scores, adds a per-head distance bias and masks the future. Flat buffer, four
// strided elements per thread.
//
// CASE typical: run_causal_mask([8 * 16 * 1000 * 1000], [16], 1000, 1000, 0.125)
// CASE primes: run_causal_mask([2 * 3 * 7 * 13], [3], 7, 13, 0.5)
// CASE more-queries: run_causal_mask([2 * 4 * 16 * 8], [4], 16, 8, 0.5)
// CASE ones: run_causal_mask([3000], [1], 1, 1, 0.5)
// CASE empty: run_causal_mask([0], [0], 0, 0, 0.5)
// CASE above-2-32: run_causal_mask([65 * 8191 * 8191], [13], 8191, 8191, 0.125)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @causal_mask(
        %scores: memref<?xf32>, %slopes: memref<?xf32>, %queries: index, %keys: index,
        %scale: f32, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %masked = arith.constant -1.0e30 : f32
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %heads = memref.dim %slopes, %c0 : memref<?xf32>
      %past = arith.subi %keys, %queries : index
      scf.for %part = %c0 to %c4 step %c1 {
        %i = affine.apply affine_map<(b, p, t) -> (b * 1024 + p * 256 + t)>(%bid, %part, %tid)
        %live = arith.cmpi slt, %i, %total : index
        scf.if %live {
          %key = arith.remui %i, %keys : index
          %row = arith.divui %i, %keys : index
          %query = arith.remui %row, %queries : index
          %matrix = arith.divui %row, %queries : index
          %head = arith.remui %matrix, %heads : index
          %position = arith.addi %query, %past : index
          %ahead = arith.subi %key, %position : index
          %ahead32 = arith.index_cast %ahead : index to i32
          %distance = arith.sitofp %ahead32 : i32 to f32
          %slope = memref.load %slopes[%head] : memref<?xf32>
          %score = memref.load %scores[%i] : memref<?xf32>
          %scaled = arith.mulf %score, %scale : f32
          %biased = math.fma %slope, %distance, %scaled : f32
          %future = arith.cmpi sgt, %key, %position : index
          %result = arith.select %future, %masked, %biased : f32
          memref.store %result, %scores[%i] : memref<?xf32>
        }
      }
      gpu.return
    }
  }

  func.func @run_causal_mask(
      %scores: memref<?xf32>, %slopes: memref<?xf32>, %queries: index, %keys: index, %scale: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c1024 = arith.constant 1024 : index
    %total = memref.dim %scores, %c0 : memref<?xf32>
    %blocks = arith.ceildivui %total, %c1024 : index
    gpu.launch_func @kernels::@causal_mask
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%scores : memref<?xf32>, %slopes : memref<?xf32>, %queries : index, %keys : index,
             %scale : f32, %total : index)
    return
  }
}
