// Adds rows of fixed-point messages into the nodes that a list of edges names, with atomics.
// Threads past the end leave by a branch.
//
// CASE typical: run_scatter_add([500000, 100], buffer([500000], values=(0, 90000)), [90000, 100])
// CASE primes: run_scatter_add([37, 13], buffer([37], values=(0, 5)), [5, 13])
// CASE ones: run_scatter_add([300, 1], buffer([300], values=(0, 5)), [5, 1])
// CASE empty: run_scatter_add([9, 0], [9], [5, 0])
// CASE huge-target: run_scatter_add([37, 16], buffer([37], values=(0, 2**33)), [2**33, 16])
// CASE above-2-32: run_scatter_add([6700417, 641], buffer([6700417], values=(0, 99)), [99, 641])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @scatter_add(
        %messages: memref<?x?xi32>, %targets: memref<?xi64>, %nodes: memref<?x?xi32>,
        %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %live = arith.cmpi slt, %i, %total : index
      cf.cond_br %live, ^work, ^done
    ^work:
      %width = memref.dim %messages, %c1 : memref<?x?xi32>
      %edge = arith.divsi %i, %width : index
      %feature = arith.remsi %i, %width : index
      %target = memref.load %targets[%edge] : memref<?xi64>
      %node = arith.index_cast %target : i64 to index
      %message = memref.load %messages[%edge, %feature] : memref<?x?xi32>
      %old = memref.atomic_rmw addi %message, %nodes[%node, %feature] : (i32, memref<?x?xi32>) -> i32
      cf.br ^done
    ^done:
      gpu.return
    }
  }

  func.func @run_scatter_add(
      %messages: memref<?x?xi32>, %targets: memref<?xi64>, %nodes: memref<?x?xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %d0 = memref.dim %messages, %c0 : memref<?x?xi32>
    %d1 = memref.dim %messages, %c1 : memref<?x?xi32>
    %total = arith.muli %d0, %d1 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@scatter_add
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%messages : memref<?x?xi32>, %targets : memref<?xi64>, %nodes : memref<?x?xi32>,
             %total : index)
    return
  }
}
