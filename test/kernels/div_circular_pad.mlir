// Circular padding in i32.
//
// CASE typical: run_circular_pad([16 * 64 * 56 * 56], [16 * 64 * 58 * 58], 1024, 56, 56, 58, 58, 1)
// CASE wide-border: run_circular_pad([3 * 2 * 5], [3 * 16 * 19], 3, 2, 5, 16, 19, 7)
// CASE cropping: run_circular_pad([3 * 7 * 7], [3 * 5 * 5], 3, 7, 7, 5, 5, -1)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @circular_pad(%x: memref<?xf32>, %out: memref<?xf32>, %planes: i32, %h: i32, %w: i32,
        %oh: i32, %ow: i32, %pad: i32, %total: i32)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c256_i32 = arith.constant 256 : i32
      %0 = gpu.block_id x
      %1 = arith.index_cast %0 : index to i32
      %2 = arith.muli %1, %c256_i32 : i32
      %3 = gpu.thread_id x
      %4 = arith.index_cast %3 : index to i32
      %i = arith.addi %2, %4 : i32
      %5 = arith.cmpi slt, %i, %total : i32
      scf.if %5 {
        %ox = arith.remsi %i, %ow : i32
        %6 = arith.divsi %i, %ow : i32
        %oy = arith.remsi %6, %oh : i32
        %plane = arith.divsi %6, %oh : i32
        %7 = arith.subi %oy, %pad : i32
        %8 = arith.remsi %7, %h : i32
        %9 = arith.addi %8, %h : i32
        %y = arith.remsi %9, %h : i32
        %10 = arith.subi %ox, %pad : i32
        %11 = arith.remsi %10, %w : i32
        %12 = arith.addi %11, %w : i32
        %col = arith.remsi %12, %w : i32
        %13 = arith.muli %plane, %h : i32
        %14 = arith.addi %13, %y : i32
        %15 = arith.muli %14, %w : i32
        %16 = arith.addi %15, %col : i32
        %17 = arith.index_cast %16 : i32 to index
        %18 = memref.load %x[%17] : memref<?xf32>
        %19 = arith.index_cast %i : i32 to index
        memref.store %18, %out[%19] : memref<?xf32>
      }
      gpu.return
    }
  }

  func.func @run_circular_pad(%x: memref<?xf32>, %out: memref<?xf32>, %planes: i32, %h: i32,
      %w: i32, %oh: i32, %ow: i32, %pad: i32) {
    %c256_i32 = arith.constant 256 : i32
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %0 = arith.muli %planes, %oh : i32
    %1 = arith.muli %0, %ow : i32
    %2 = arith.ceildivsi %1, %c256_i32 : i32
    %3 = arith.index_cast %2 : i32 to index
    gpu.launch_func @kernels::@circular_pad
        blocks in (%3, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : memref<?xf32>, %out : memref<?xf32>, %planes : i32, %h : i32, %w : i32, %oh : i32,
            %ow : i32, %pad : i32, %1 : i32)
    return
  }
}
