// Permutes five axes, as when a fused QKV projection is split into heads; one element per thread.
// Made from linalg.transpose by upstream loop collapsing, tiling, GPU mapping and outlining.
//
// CASE typical: head_split([8, 1024, 3, 12, 64], [3, 8, 12, 1024, 64])
// CASE primes: head_split([2, 7, 3, 5, 13], [3, 2, 5, 7, 13])
// CASE ones: head_split([1, 1, 300, 1, 1], [300, 1, 1, 1, 1])
// CASE empty: head_split([2, 0, 3, 0, 4], [3, 2, 0, 0, 4])
// CASE above-2-31: head_split([65, 4096, 3, 32, 128], [3, 65, 32, 4096, 128])
module attributes {gpu.container_module} {
  func.func @head_split(%arg0: memref<?x?x?x?x?xf16>, %arg1: memref<?x?x?x?x?xf16>) {
    %c256 = arith.constant 256 : index
    %c4 = arith.constant 4 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?x?x?xf16>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?x?x?xf16>
    %dim_1 = memref.dim %arg0, %c2 : memref<?x?x?x?x?xf16>
    %dim_2 = memref.dim %arg0, %c3 : memref<?x?x?x?x?xf16>
    %dim_3 = memref.dim %arg0, %c4 : memref<?x?x?x?x?xf16>
    %0 = arith.muli %dim_1, %dim : index
    %1 = arith.muli %0, %dim_2 : index
    %2 = arith.muli %1, %dim_0 : index
    %3 = arith.muli %2, %dim_3 : index
    %4 = affine.apply affine_map<()[s0] -> (s0 ceildiv 256)>()[%3]
    gpu.launch_func  @head_split_kernel::@head_split_kernel blocks in (%4, %c1, %c1) threads in (%c256, %c1, %c1)  args(%arg0 : memref<?x?x?x?x?xf16>, %3 : index, %arg1 : memref<?x?x?x?x?xf16>)
    return
  }
  gpu.module @head_split_kernel {
    gpu.func @head_split_kernel(%arg0: memref<?x?x?x?x?xf16>, %arg1: index, %arg2: memref<?x?x?x?x?xf16>) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %dim = memref.dim %arg0, %c4 : memref<?x?x?x?x?xf16>
      %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?x?x?xf16>
      %dim_1 = memref.dim %arg0, %c3 : memref<?x?x?x?x?xf16>
      %dim_2 = memref.dim %arg0, %c0 : memref<?x?x?x?x?xf16>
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
        %9 = arith.remsi %8, %dim_2 : index
        %10 = arith.divsi %8, %dim_2 : index
        %11 = memref.load %arg0[%9, %5, %10, %7, %3] : memref<?x?x?x?x?xf16>
        memref.store %11, %arg2[%10, %9, %7, %5, %3] : memref<?x?x?x?x?xf16>
      }
      gpu.return
    }
  }
}
