// NHWC depthwise convolution with a run-time filter size, one output per thread.
// Made from linalg.depthwise_conv_2d_nhwc_hwc by upstream loop collapsing, tiling, GPU mapping and outlining.
//
// CASE typical: depthwise_conv([32, 58, 58, 144], [3, 3, 144], [32, 56, 56, 144])
// CASE primes: depthwise_conv([2, 9, 6, 13], [3, 2, 13], [2, 7, 5, 13])
// CASE ones: depthwise_conv([300, 1, 1, 1], [1, 1, 1], [300, 1, 1, 1])
// CASE empty: depthwise_conv([2, 3, 3, 0], [3, 3, 0], [2, 1, 1, 0])
// CASE above-2-31: depthwise_conv([33, 1025, 1025, 64], [2, 2, 64], [33, 1024, 1024, 64])
module attributes {gpu.container_module} {
  func.func @depthwise_conv(%arg0: memref<?x?x?x?xf32>, %arg1: memref<?x?x?xf32>, %arg2: memref<?x?x?x?xf32>) {
    %c256 = arith.constant 256 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?x?xf32>
    %dim_0 = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
    %dim_1 = memref.dim %arg2, %c1 : memref<?x?x?x?xf32>
    %dim_2 = memref.dim %arg2, %c2 : memref<?x?x?x?xf32>
    %0 = arith.muli %dim, %dim_1 : index
    %1 = arith.muli %0, %dim_2 : index
    %2 = arith.muli %1, %dim_0 : index
    %3 = affine.apply affine_map<()[s0] -> (s0 ceildiv 256)>()[%2]
    gpu.launch_func  @depthwise_conv_kernel::@depthwise_conv_kernel blocks in (%3, %c1, %c1) threads in (%c256, %c1, %c1)  args(%arg0 : memref<?x?x?x?xf32>, %arg2 : memref<?x?x?x?xf32>, %arg1 : memref<?x?x?xf32>, %2 : index)
    return
  }
  gpu.module @depthwise_conv_kernel {
    gpu.func @depthwise_conv_kernel(%arg0: memref<?x?x?x?xf32>, %arg1: memref<?x?x?x?xf32>, %arg2: memref<?x?x?xf32>, %arg3: index) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %dim = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
      %dim_0 = memref.dim %arg1, %c2 : memref<?x?x?x?xf32>
      %dim_1 = memref.dim %arg1, %c1 : memref<?x?x?x?xf32>
      %dim_2 = memref.dim %arg2, %c1 : memref<?x?x?xf32>
      %dim_3 = memref.dim %arg2, %c0 : memref<?x?x?xf32>
      %0 = affine.apply affine_map<()[s0] -> (s0 * 256)>()[%block_id_x]
      %1 = arith.addi %thread_id_x, %0 : index
      %2 = arith.cmpi ult, %1, %arg3 : index
      scf.if %2 {
        %3 = arith.remsi %1, %dim : index
        %4 = arith.divsi %1, %dim : index
        %5 = arith.remsi %4, %dim_0 : index
        %6 = arith.divsi %4, %dim_0 : index
        %7 = arith.remsi %6, %dim_1 : index
        %8 = arith.divsi %6, %dim_1 : index
        scf.for %arg4 = %c0 to %dim_3 step %c1 {
          scf.for %arg5 = %c0 to %dim_2 step %c1 {
            %9 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%7, %arg4)
            %10 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%5, %arg5)
            %11 = memref.load %arg0[%8, %9, %10, %3] : memref<?x?x?x?xf32>
            %12 = memref.load %arg2[%arg4, %arg5, %3] : memref<?x?x?xf32>
            %13 = memref.load %arg1[%8, %7, %5, %3] : memref<?x?x?x?xf32>
            %14 = arith.mulf %11, %12 : f32
            %15 = arith.addf %13, %14 : f32
            memref.store %15, %arg1[%8, %7, %5, %3] : memref<?x?x?x?xf32>
          }
        }
      }
      gpu.return
    }
  }
}
