// Reflection padding of each plane, one element per thread, in the index dialect.
//
// CASE typical: run_reflect_pad([512, 224, 224], [512, 230, 230], 3, 3)
// CASE primes: run_reflect_pad([3, 7, 9], [3, 11, 13], 2, 2)
// CASE ones: run_reflect_pad([300, 1, 1], [300, 1, 1], 0, 0)
// CASE crop: run_reflect_pad([3, 16, 16], [3, 8, 8], -4, -4)
// CASE empty: run_reflect_pad([3, 0, 0], [3, 0, 0], 0, 0)
// CASE below-2-31: run_reflect_pad([1, 46338, 46338], [1, 46340, 46340], 1, 1)
// CASE above-2-32: run_reflect_pad([2, 46339, 46339], [2, 46341, 46341], 1, 1)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @reflect_pad(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %top: index, %left: index, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = index.mul %bid, %c256
      %i = index.add %first, %tid
      %live = index.cmp slt(%i, %total)
      scf.if %live {
        %h = memref.dim %in, %c1 : memref<?x?x?xf32>
        %w = memref.dim %in, %c2 : memref<?x?x?xf32>
        %oh = memref.dim %out, %c1 : memref<?x?x?xf32>
        %ow = memref.dim %out, %c2 : memref<?x?x?xf32>
        %ox = index.rems %i, %ow
        %row = index.divs %i, %ow
        %oy = index.rems %row, %oh
        %plane = index.divs %row, %oh
        %y_shifted = index.sub %oy, %top
        %y_negated = index.sub %top, %oy
        %y_low = index.maxs %y_shifted, %y_negated
        %y_last = index.sub %h, %c1
        %y_period = index.mul %y_last, %c2
        %y_back = index.sub %y_period, %y_low
        %y = index.mins %y_low, %y_back
        %x_shifted = index.sub %ox, %left
        %x_negated = index.sub %left, %ox
        %x_low = index.maxs %x_shifted, %x_negated
        %x_last = index.sub %w, %c1
        %x_period = index.mul %x_last, %c2
        %x_back = index.sub %x_period, %x_low
        %x = index.mins %x_low, %x_back
        %value = memref.load %in[%plane, %y, %x] : memref<?x?x?xf32>
        memref.store %value, %out[%plane, %oy, %ox] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_reflect_pad(
      %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %top: index, %left: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?xf32>
    %d1 = memref.dim %out, %c1 : memref<?x?x?xf32>
    %d2 = memref.dim %out, %c2 : memref<?x?x?xf32>
    %size1 = arith.muli %d0, %d1 : index
    %total = arith.muli %size1, %d2 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@reflect_pad
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %top : index, %left : index,
             %total : index)
    return
  }
}
