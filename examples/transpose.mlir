// Transposes a matrix whose sizes are known only at run time, one element per thread.
//
//   ./x run --legalize-amdgpu examples/transpose.mlir
//
// The chip has no divide instruction, so the quotient and the remainder become one reciprocal and a
// few multiplies. The host's division stays as it is.
module attributes {gpu.container_module} {
  gpu.module @kernels [#rocdl.target<chip = "gfx942">] {
    gpu.func @transpose(%in: memref<?x?xf32>, %out: memref<?x?xf32>, %columns: i32, %count: i32)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c256 = arith.constant 256 : index
      %block = gpu.block_id x
      %thread = gpu.thread_id x
      %first = arith.muli %block, %c256 : index
      %position = arith.addi %first, %thread : index
      %i = arith.index_castui %position : index to i32
      %inside = arith.cmpi ult, %i, %count : i32
      scf.if %inside {
        %quotient = arith.divui %i, %columns : i32
        %remainder = arith.remui %i, %columns : i32
        %row = arith.index_castui %quotient : i32 to index
        %column = arith.index_castui %remainder : i32 to index
        %x = memref.load %in[%row, %column] : memref<?x?xf32>
        memref.store %x, %out[%column, %row] : memref<?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_transpose(%in: memref<?x?xf32>, %out: memref<?x?xf32>, %rows: i32, %columns: i32) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %count = arith.muli %rows, %columns : i32
    %threads = arith.index_castui %count : i32 to index
    %blocks = arith.ceildivui %threads, %c256 : index
    gpu.launch_func @kernels::@transpose blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?xf32>, %out : memref<?x?xf32>, %columns : i32, %count : i32)
    return
  }
}
