// Makes a strided view contiguous, one element per thread.
// Made from linalg.copy by upstream loop collapsing, tiling, GPU mapping and outlining.
//
// CASE typical: strided_copy(buffer([64, 512, 384], strides=[1179648, 2304, 2], offset=768), [64, 512, 384])
// CASE primes: strided_copy(buffer([5, 7, 13], strides=[1, 65, 5], offset=3), [5, 7, 13])
// CASE broadcast: strided_copy(buffer([8, 4, 16], strides=[0, 0, 1]), [8, 4, 16])
// CASE far-offset: strided_copy(buffer([3, 1, 1], offset=2**32 - 1), [3, 1, 1])
// CASE far-stride: strided_copy(buffer([3, 7, 5], strides=[2**31, 5, 1]), [3, 7, 5])
// CASE empty: strided_copy([3, 0, 0], [3, 0, 0])
// CASE above-2-32: strided_copy([641, 6700417, 1], [641, 6700417, 1])
module attributes {gpu.container_module} {
  func.func @strided_copy(%arg0: memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>, %arg1: memref<?x?x?xf16>) {
    %c256 = arith.constant 256 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
    %dim_1 = memref.dim %arg0, %c2 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
    %0 = arith.muli %dim, %dim_0 : index
    %1 = arith.muli %0, %dim_1 : index
    %2 = affine.apply affine_map<()[s0] -> (s0 ceildiv 256)>()[%1]
    gpu.launch_func  @strided_copy_kernel::@strided_copy_kernel blocks in (%2, %c1, %c1) threads in (%c256, %c1, %c1)  args(%arg0 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>, %1 : index, %arg1 : memref<?x?x?xf16>)
    return
  }
  gpu.module @strided_copy_kernel {
    gpu.func @strided_copy_kernel(%arg0: memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>, %arg1: index, %arg2: memref<?x?x?xf16>) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %dim = memref.dim %arg0, %c2 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
      %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
      %0 = affine.apply affine_map<()[s0] -> (s0 * 256)>()[%block_id_x]
      %1 = arith.addi %thread_id_x, %0 : index
      %2 = arith.cmpi ult, %1, %arg1 : index
      scf.if %2 {
        %3 = arith.remsi %1, %dim : index
        %4 = arith.divsi %1, %dim : index
        %5 = arith.remsi %4, %dim_0 : index
        %6 = arith.divsi %4, %dim_0 : index
        %7 = memref.load %arg0[%6, %5, %3] : memref<?x?x?xf16, strided<[?, ?, ?], offset: ?>>
        memref.store %7, %arg2[%6, %5, %3] : memref<?x?x?xf16>
      }
      gpu.return
    }
  }
}
