// Batched matrix transpose on a 3-D grid of 32x8 blocks: no division at all.
// Made from linalg.transpose by upstream tiling, GPU mapping and outlining.
//
// CASE typical: tiled_transpose([48, 1000, 768], [48, 768, 1000])
// CASE primes: tiled_transpose([3, 37, 13], [3, 13, 37])
// CASE empty: tiled_transpose([3, 0, 13], [3, 13, 0])
// CASE above-2-32: tiled_transpose([3, 40001, 40003], [3, 40003, 40001])
module attributes {gpu.container_module} {
  func.func @tiled_transpose(%arg0: memref<?x?x?xf32>, %arg1: memref<?x?x?xf32>) {
    %c32 = arith.constant 32 : index
    %c8 = arith.constant 8 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x?x?xf32>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?xf32>
    %dim_1 = memref.dim %arg0, %c2 : memref<?x?x?xf32>
    %0 = affine.apply affine_map<()[s0] -> (s0 ceildiv 8)>()[%dim_1]
    %1 = affine.apply affine_map<()[s0] -> (s0 ceildiv 32)>()[%dim_0]
    gpu.launch_func  @tiled_transpose_kernel::@tiled_transpose_kernel blocks in (%1, %0, %dim) threads in (%c32, %c8, %c1)  args(%arg0 : memref<?x?x?xf32>, %arg1 : memref<?x?x?xf32>)
    return
  }
  gpu.module @tiled_transpose_kernel {
    gpu.func @tiled_transpose_kernel(%arg0: memref<?x?x?xf32>, %arg1: memref<?x?x?xf32>) kernel attributes {known_block_size = array<i32: 32, 8, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c0 = arith.constant 0 : index
      %block_id_x = gpu.block_id  x
      %block_id_y = gpu.block_id  y
      %block_id_z = gpu.block_id  z
      %thread_id_x = gpu.thread_id  x
      %thread_id_y = gpu.thread_id  y
      %dim = memref.dim %arg0, %c0 : memref<?x?x?xf32>
      %dim_0 = memref.dim %arg0, %c2 : memref<?x?x?xf32>
      %dim_1 = memref.dim %arg0, %c1 : memref<?x?x?xf32>
      %0 = affine.apply affine_map<()[s0] -> (s0 * 8)>()[%block_id_y]
      %1 = affine.apply affine_map<()[s0] -> (s0 * 32)>()[%block_id_x]
      %2 = arith.addi %thread_id_y, %0 : index
      %3 = arith.addi %thread_id_x, %1 : index
      %4 = arith.cmpi ult, %block_id_z, %dim : index
      %5 = arith.cmpi ult, %2, %dim_0 : index
      %6 = arith.andi %4, %5 : i1
      %7 = arith.cmpi ult, %3, %dim_1 : index
      %8 = arith.andi %6, %7 : i1
      scf.if %8 {
        %9 = memref.load %arg0[%block_id_z, %3, %2] : memref<?x?x?xf32>
        memref.store %9, %arg1[%block_id_z, %2, %3] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }
}
