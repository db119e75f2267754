// Adaptive average pooling along the last axis: floor and ceiling divisions bound an inner loop.
//
// CASE typical: run_adaptive_pool([32, 512, 1500], [32, 512, 200])
// CASE primes: run_adaptive_pool([3, 5, 31], [3, 5, 13])
// CASE ones: run_adaptive_pool([300, 1, 4], [300, 1, 1])
// CASE empty: run_adaptive_pool([3, 0, 4], [3, 0, 0])
// CASE wide-product: run_adaptive_pool([1, 2, 300007], [1, 2, 100003])
// CASE above-2-32: run_adaptive_pool([641, 6701, 1500], [641, 6701, 1001])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @adaptive_pool(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %length = memref.dim %in, %c2 : memref<?x?x?xf32>
      %channels = memref.dim %out, %c1 : memref<?x?x?xf32>
      %bins = memref.dim %out, %c2 : memref<?x?x?xf32>
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %bin = arith.remsi %i, %bins : index
        %row = arith.divsi %i, %bins : index
        %channel = arith.remsi %row, %channels : index
        %n = arith.divsi %row, %channels : index
        %low = arith.muli %bin, %length : index
        %high = arith.addi %low, %length : index
        %begin = arith.floordivsi %low, %bins : index
        %end = arith.ceildivsi %high, %bins : index
        %sum = scf.for %at = %begin to %end step %c1 iter_args(%so_far = %zero) -> f32 {
          %value = memref.load %in[%n, %channel, %at] : memref<?x?x?xf32>
          %next = arith.addf %so_far, %value : f32
          scf.yield %next : f32
        }
        %span = arith.subi %end, %begin : index
        %span64 = arith.index_cast %span : index to i64
        %count = arith.sitofp %span64 : i64 to f32
        %mean = arith.divf %sum, %count : f32
        memref.store %mean, %out[%n, %channel, %bin] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_adaptive_pool(
      %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?xf32>
    %d1 = memref.dim %out, %c1 : memref<?x?x?xf32>
    %d2 = memref.dim %out, %c2 : memref<?x?x?xf32>
    %size1 = arith.muli %d0, %d1 : index
    %total = arith.muli %size1, %d2 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@adaptive_pool
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %total : index)
    return
  }
}
