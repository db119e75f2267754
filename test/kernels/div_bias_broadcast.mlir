// Adds a per-channel bias to an NCHW tensor, one element per thread.
// Made from linalg.generic by upstream loop collapsing, tiling, GPU mapping and outlining.
//
// CASE typical: bias_broadcast([32, 96, 56, 56], [96], [32, 96, 56, 56])
// CASE primes: bias_broadcast([2, 13, 7, 5], [13], [2, 13, 7, 5])
// CASE ones: bias_broadcast([300, 1, 1, 1], [1], [300, 1, 1, 1])
// CASE empty: bias_broadcast([2, 0, 7, 0], [0], [2, 0, 7, 0])
// CASE wider-output: bias_broadcast([2, 4, 4, 8], [4], [2, 4, 2**30, 8])
// CASE above-2-31: bias_broadcast([3, 683, 1024, 1025], [683], [3, 683, 1024, 1025])
// CASE above-2-32: bias_broadcast([1, 641, 6700417, 1], [641], [1, 641, 6700417, 1])
module attributes {gpu.container_module} {
  func.func @bias_broadcast(%arg0: memref<?x?x?x?xf32>, %arg1: memref<?xf32>, %arg2: memref<?x?x?x?xf32>) {
    %c256 = arith.constant 256 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?x?xf32>
    %dim_1 = memref.dim %arg0, %c2 : memref<?x?x?x?xf32>
    %dim_2 = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
    %0 = arith.muli %dim, %dim_0 : index
    %1 = arith.muli %0, %dim_1 : index
    %2 = arith.muli %1, %dim_2 : index
    %3 = affine.apply affine_map<()[s0] -> (s0 ceildiv 256)>()[%2]
    gpu.launch_func  @bias_broadcast_kernel::@bias_broadcast_kernel blocks in (%3, %c1, %c1) threads in (%c256, %c1, %c1)  args(%arg0 : memref<?x?x?x?xf32>, %2 : index, %arg1 : memref<?xf32>, %arg2 : memref<?x?x?x?xf32>)
    return
  }
  gpu.module @bias_broadcast_kernel {
    gpu.func @bias_broadcast_kernel(%arg0: memref<?x?x?x?xf32>, %arg1: index, %arg2: memref<?xf32>, %arg3: memref<?x?x?x?xf32>) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %dim = memref.dim %arg0, %c3 : memref<?x?x?x?xf32>
      %dim_0 = memref.dim %arg0, %c2 : memref<?x?x?x?xf32>
      %dim_1 = memref.dim %arg0, %c1 : memref<?x?x?x?xf32>
      %0 = affine.apply affine_map<()[s0] -> (s0 * 256)>()[%block_id_x]
      %1 = arith.addi %thread_id_x, %0 : index
      %2 = arith.cmpi ult, %1, %arg1 : index
      scf.if %2 {
        %3 = arith.remsi %1, %dim : index
        %4 = arith.divsi %1, %dim : index
        %5 = arith.remsi %4, %dim_0 : index
        %6 = arith.divsi %4, %dim_0 : index
        %7 = arith.remsi %6, %dim_1 : index
        %8 = arith.divsi %6, %dim_1 : index
        %9 = memref.load %arg0[%8, %7, %5, %3] : memref<?x?x?x?xf32>
        %10 = memref.load %arg2[%7] : memref<?xf32>
        %11 = arith.addf %9, %10 : f32
        memref.store %11, %arg3[%8, %7, %5, %3] : memref<?x?x?x?xf32>
      }
      gpu.return
    }
  }
}
