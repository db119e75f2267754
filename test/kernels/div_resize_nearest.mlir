// Nearest-neighbour resize on a 2-D grid: x covers a plane and y counts planes. The block size is
// not declared.
//
// CASE typical: run_resize_nearest([256, 40, 60], [256, 160, 240])
// CASE primes: run_resize_nearest([3, 17, 5], [3, 7, 13])
// CASE ones: run_resize_nearest([3, 5, 5], [3, 1, 1])
// CASE empty: run_resize_nearest([3, 5, 5], [3, 0, 0])
// CASE wide-product: run_resize_nearest([2, 3, 70001], [2, 2, 90001])
// CASE above-2-32: run_resize_nearest([2, 100, 100], [2, 65537, 65537])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @resize_nearest(
        %in: memref<?x?x?xf16>, %out: memref<?x?x?xf16>)
        kernel {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %i = gpu.global_id x
      %plane = gpu.block_id y
      %h = memref.dim %in, %c1 : memref<?x?x?xf16>
      %w = memref.dim %in, %c2 : memref<?x?x?xf16>
      %oh = memref.dim %out, %c1 : memref<?x?x?xf16>
      %ow = memref.dim %out, %c2 : memref<?x?x?xf16>
      %area = arith.muli %oh, %ow : index
      %live = arith.cmpi ult, %i, %area : index
      scf.if %live {
        %oy = arith.divui %i, %ow : index
        %ox = arith.remui %i, %ow : index
        %y_scaled = arith.muli %oy, %h : index
        %x_scaled = arith.muli %ox, %w : index
        %y = arith.divui %y_scaled, %oh : index
        %x = arith.divui %x_scaled, %ow : index
        %value = memref.load %in[%plane, %y, %x] : memref<?x?x?xf16>
        memref.store %value, %out[%plane, %oy, %ox] : memref<?x?x?xf16>
      }
      gpu.return
    }
  }

  func.func @run_resize_nearest(
      %in: memref<?x?x?xf16>, %out: memref<?x?x?xf16>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %planes = memref.dim %out, %c0 : memref<?x?x?xf16>
    %oh = memref.dim %out, %c1 : memref<?x?x?xf16>
    %ow = memref.dim %out, %c2 : memref<?x?x?xf16>
    %area = arith.muli %oh, %ow : index
    %blocks = arith.ceildivui %area, %c256 : index
    gpu.launch_func @kernels::@resize_nearest
        blocks in (%blocks, %planes, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf16>, %out : memref<?x?x?xf16>)
    return
  }
}
