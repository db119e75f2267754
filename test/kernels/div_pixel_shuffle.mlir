// Depth to space over flat buffers, as a port from CUDA has it: all arithmetic is i32.
//
// CASE typical: run_pixel_shuffle([16 * 64 * 256 * 256], [16 * 64 * 256 * 256], 256, 256, 2)
// CASE primes: run_pixel_shuffle([2 * 21 * 15], [2 * 21 * 15], 21, 15, 3)
// CASE ones: run_pixel_shuffle([300], [300], 1, 1, 1)
// CASE empty: run_pixel_shuffle([0], [0], 0, 0, 0)
// CASE below-2-31: run_pixel_shuffle([2047 * 2**20], [2047 * 2**20], 1024, 1024, 4)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pixel_shuffle(
        %in: memref<?xf16>, %out: memref<?xf16>, %oh: i32, %ow: i32, %factor: i32, %count: i32)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %gid = arith.addi %first, %tid : index
      %i = arith.index_cast %gid : index to i32
      %live = arith.cmpi slt, %i, %count : i32
      scf.if %live {
        %h = arith.divsi %oh, %factor : i32
        %w = arith.divsi %ow, %factor : i32
        %ox = arith.remsi %i, %ow : i32
        %row = arith.divsi %i, %ow : i32
        %oy = arith.remsi %row, %oh : i32
        %plane = arith.divsi %row, %oh : i32
        %x = arith.divsi %ox, %factor : i32
        %dx = arith.remsi %ox, %factor : i32
        %y = arith.divsi %oy, %factor : i32
        %dy = arith.remsi %oy, %factor : i32
        %0 = arith.muli %plane, %factor : i32
        %1 = arith.addi %0, %dy : i32
        %2 = arith.muli %1, %factor : i32
        %3 = arith.addi %2, %dx : i32
        %4 = arith.muli %3, %h : i32
        %5 = arith.addi %4, %y : i32
        %6 = arith.muli %5, %w : i32
        %7 = arith.addi %6, %x : i32
        %from = arith.index_cast %7 : i32 to index
        %to = arith.index_cast %i : i32 to index
        %value = memref.load %in[%from] : memref<?xf16>
        memref.store %value, %out[%to] : memref<?xf16>
      }
      gpu.return
    }
  }

  func.func @run_pixel_shuffle(
      %in: memref<?xf16>, %out: memref<?xf16>, %oh: i32, %ow: i32, %factor: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %total = memref.dim %out, %c0 : memref<?xf16>
    %blocks = arith.ceildivui %total, %c256 : index
    %count = arith.index_cast %total : index to i32
    gpu.launch_func @kernels::@pixel_shuffle
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?xf16>, %out : memref<?xf16>, %oh : i32, %ow : i32, %factor : i32,
             %count : i32)
    return
  }
}
