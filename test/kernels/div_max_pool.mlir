// NHWC max pooling with stride 2 and a run-time window, one output per thread.
// Made from linalg.pooling_nhwc_max by upstream loop collapsing, tiling, GPU mapping and outlining.
//
// CASE typical: max_pool([32, 113, 113, 64], [3, 3], [32, 56, 56, 64])
// CASE primes: max_pool([2, 15, 11, 13], [3, 2], [2, 7, 5, 13])
// CASE ones: max_pool([300, 1, 1, 1], [1, 1], [300, 1, 1, 1])
// CASE empty: max_pool([2, 4, 4, 0], [2, 2], [2, 2, 2, 0])
// CASE empty-window: max_pool([2, 4, 4, 8], [0, 2], [2, 2, 2, 8])
// CASE input-above-2-31: max_pool([33, 1024, 1024, 64], [2, 2], [33, 512, 512, 64])
// CASE above-2-32: max_pool([257, 1024, 1024, 64], [2, 2], [257, 512, 512, 64])
module attributes {gpu.container_module} {
  func.func @max_pool(%arg0: memref<?x?x?x?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<?x?x?x?xf32>) {
    %c256 = arith.constant 256 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?x?xf32>
    %dim_0 = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
    %dim_1 = memref.dim %arg1, %c0 : memref<?x?xf32>
    %dim_2 = memref.dim %arg1, %c1 : memref<?x?xf32>
    %dim_3 = memref.dim %arg2, %c1 : memref<?x?x?x?xf32>
    %dim_4 = memref.dim %arg2, %c2 : memref<?x?x?x?xf32>
    %0 = arith.muli %dim, %dim_3 : index
    %1 = arith.muli %0, %dim_4 : index
    %2 = arith.muli %1, %dim_0 : index
    %3 = affine.apply affine_map<()[s0] -> (s0 ceildiv 256)>()[%2]
    gpu.launch_func  @max_pool_kernel::@max_pool_kernel blocks in (%3, %c1, %c1) threads in (%c256, %c1, %c1)  args(%arg0 : memref<?x?x?x?xf32>, %arg2 : memref<?x?x?x?xf32>, %2 : index, %dim_2 : index, %dim_1 : index)
    return
  }
  gpu.module @max_pool_kernel {
    gpu.func @max_pool_kernel(%arg0: memref<?x?x?x?xf32>, %arg1: memref<?x?x?x?xf32>, %arg2: index, %arg3: index, %arg4: index) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %dim = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
      %dim_0 = memref.dim %arg1, %c2 : memref<?x?x?x?xf32>
      %dim_1 = memref.dim %arg1, %c1 : memref<?x?x?x?xf32>
      %0 = affine.apply affine_map<()[s0] -> (s0 * 256)>()[%block_id_x]
      %1 = arith.addi %thread_id_x, %0 : index
      %2 = arith.cmpi ult, %1, %arg2 : index
      scf.if %2 {
        %3 = arith.remsi %1, %dim : index
        %4 = arith.divsi %1, %dim : index
        %5 = arith.remsi %4, %dim_0 : index
        %6 = arith.divsi %4, %dim_0 : index
        %7 = arith.remsi %6, %dim_1 : index
        %8 = arith.divsi %6, %dim_1 : index
        scf.for %arg5 = %c0 to %arg4 step %c1 {
          scf.for %arg6 = %c0 to %arg3 step %c1 {
            %9 = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%7, %arg5)
            %10 = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%5, %arg6)
            %11 = memref.load %arg0[%8, %9, %10, %3] : memref<?x?x?x?xf32>
            %12 = memref.load %arg1[%8, %7, %5, %3] : memref<?x?x?x?xf32>
            %13 = arith.maximumf %12, %11 : f32
            memref.store %13, %arg1[%8, %7, %5, %3] : memref<?x?x?x?xf32>
          }
        }
      }
      gpu.return
    }
  }
}
