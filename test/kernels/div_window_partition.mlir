// Cuts NHWC images into square windows through a subview of each row, one element per thread.
//
// CASE typical: run_window_partition([32, 56, 56, 96], [32 * 64, 49, 96], 7)
// CASE primes: run_window_partition([2, 6, 15, 13], [20, 9, 13], 3)
// CASE ones: run_window_partition([300, 1, 1, 1], [300, 1, 1], 1)
// CASE empty: run_window_partition([2, 0, 0, 4], [0, 0, 4], 0)
// CASE above-2-31: run_window_partition([33, 1024, 1024, 64], [33 * 128 * 128, 64, 64], 8)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @window_partition(
        %in: memref<?x?x?x?xf16>, %out: memref<?x?x?xf16>, %side: index, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %live = arith.cmpi ult, %i, %total : index
      scf.if %live {
        %h = memref.dim %in, %c1 : memref<?x?x?x?xf16>
        %w = memref.dim %in, %c2 : memref<?x?x?x?xf16>
        %ch = memref.dim %in, %c3 : memref<?x?x?x?xf16>
        %down = arith.ceildivui %h, %side : index
        %across = arith.ceildivui %w, %side : index
        %at:6 = affine.delinearize_index %i into (%down, %across, %side, %side, %ch)
            : index, index, index, index, index, index
        %y = affine.linearize_index disjoint [%at#1, %at#3] by (%down, %side) : index
        %x = affine.linearize_index disjoint [%at#2, %at#4] by (%across, %side) : index
        %window = affine.linearize_index disjoint [%at#0, %at#1, %at#2] by (%down, %across) : index
        %token = affine.linearize_index disjoint [%at#3, %at#4] by (%side, %side) : index
        %pixel = memref.subview %in[%at#0, %y, %x, 0] [1, 1, 1, %ch] [1, 1, 1, 1]
            : memref<?x?x?x?xf16> to memref<?xf16, strided<[1], offset: ?>>
        %value = memref.load %pixel[%at#5] : memref<?xf16, strided<[1], offset: ?>>
        memref.store %value, %out[%window, %token, %at#5] : memref<?x?x?xf16>
      }
      gpu.return
    }
  }

  func.func @run_window_partition(
      %in: memref<?x?x?x?xf16>, %out: memref<?x?x?xf16>, %side: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?xf16>
    %d1 = memref.dim %out, %c1 : memref<?x?x?xf16>
    %d2 = memref.dim %out, %c2 : memref<?x?x?xf16>
    %size1 = arith.muli %d0, %d1 : index
    %total = arith.muli %size1, %d2 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@window_partition
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?x?xf16>, %out : memref<?x?x?xf16>, %side : index, %total : index)
    return
  }
}
