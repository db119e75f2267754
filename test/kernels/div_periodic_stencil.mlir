// Sums the four neighbours on a torus: divisions that do not depend on each other.
//
// CASE typical: run_periodic_stencil([8, 500, 300], [8, 500, 300])
// CASE primes: run_periodic_stencil([3, 13, 5], [3, 13, 5])
// CASE ones: run_periodic_stencil([300, 1, 1], [300, 1, 1])
// CASE empty: run_periodic_stencil([3, 0, 5], [3, 0, 5])
// CASE above-2-32: run_periodic_stencil([3, 65537, 32771], [3, 65537, 32771])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @periodic_stencil(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %width = memref.dim %out, %c2 : memref<?x?x?xf32>
        %height = memref.dim %out, %c1 : memref<?x?x?xf32>
        %x = arith.remsi %i, %width : index
        %row = arith.divsi %i, %width : index
        %y = arith.remsi %row, %height : index
        %plane = arith.divsi %row, %height : index
        %rows = memref.dim %in, %c1 : memref<?x?x?xf32>
        %columns = memref.dim %in, %c2 : memref<?x?x?xf32>
        %y_next = arith.addi %y, %c1 : index
        %below = arith.remsi %y_next, %rows : index
        %y_round = arith.addi %y, %rows : index
        %y_back = arith.subi %y_round, %c1 : index
        %above = arith.remsi %y_back, %rows : index
        %x_next = arith.addi %x, %c1 : index
        %right = arith.remsi %x_next, %columns : index
        %x_round = arith.addi %x, %columns : index
        %x_back = arith.subi %x_round, %c1 : index
        %left = arith.remsi %x_back, %columns : index
        %south = memref.load %in[%plane, %below, %x] : memref<?x?x?xf32>
        %north = memref.load %in[%plane, %above, %x] : memref<?x?x?xf32>
        %east = memref.load %in[%plane, %y, %right] : memref<?x?x?xf32>
        %west = memref.load %in[%plane, %y, %left] : memref<?x?x?xf32>
        %two = arith.addf %south, %north : f32
        %three = arith.addf %two, %east : f32
        %sum = arith.addf %three, %west : f32
        memref.store %sum, %out[%plane, %y, %x] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_periodic_stencil(%in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %size0 = memref.dim %out, %c0 : memref<?x?x?xf32>
    %size1 = memref.dim %out, %c1 : memref<?x?x?xf32>
    %size2 = memref.dim %out, %c2 : memref<?x?x?xf32>
    %outer1 = arith.muli %size0, %size1 : index
    %total = arith.muli %outer1, %size2 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@periodic_stencil
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %total : index)
    return
  }
}
