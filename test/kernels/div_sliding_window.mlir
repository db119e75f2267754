// Sums each token with the few before it: a loop whose bounds differ between threads.
//
// CASE typical: run_sliding_window([8, 2048, 64], [8, 2048, 64], 16)
// CASE primes: run_sliding_window([3, 13, 5], [3, 13, 5], 7)
// CASE ones: run_sliding_window([300, 1, 1], [300, 1, 1], 1)
// CASE negative: run_sliding_window([3, 13, 5], [3, 13, 5], -2)
// CASE empty: run_sliding_window([3, 0, 5], [3, 0, 5], 2)
// CASE above-2-32: run_sliding_window([3, 65537, 32771], [3, 65537, 32771], 2)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @sliding_window(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %reach: index, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %features = memref.dim %out, %c2 : memref<?x?x?xf32>
        %tokens = memref.dim %out, %c1 : memref<?x?x?xf32>
        %feature = arith.remsi %i, %features : index
        %row = arith.divsi %i, %features : index
        %token = arith.remsi %row, %tokens : index
        %head = arith.divsi %row, %tokens : index
        %back = arith.subi %token, %reach : index
        %start = arith.maxsi %back, %c0 : index
        %end = arith.addi %token, %c1 : index
        %sum = scf.for %at = %start to %end step %c1 iter_args(%so_far = %zero) -> f32 {
          %value = memref.load %in[%head, %at, %feature] : memref<?x?x?xf32>
          %next = arith.addf %so_far, %value : f32
          scf.yield %next : f32
        }
        memref.store %sum, %out[%head, %token, %feature] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_sliding_window(%in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %reach: index) {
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
    gpu.launch_func @kernels::@sliding_window
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %reach : index, %total : index)
    return
  }
}
