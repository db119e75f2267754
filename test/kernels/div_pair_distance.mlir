// Squared distances between two sets of rows: a reduction inside a grid-stride loop.
//
// CASE typical: run_pair_distance([3000, 64], [5000, 64], [3000, 5000])
// CASE primes: run_pair_distance([13, 5], [31, 5], [13, 31])
// CASE ones: run_pair_distance([300, 1], [1, 1], [300, 1])
// CASE empty: run_pair_distance([3, 2], [0, 2], [3, 0])
// CASE above-2-32: run_pair_distance([65539, 2], [65537, 2], [65539, 65537])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pair_distance(
        %x: memref<?x?xf32>, %y: memref<?x?xf32>, %out: memref<?x?xf32>, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %blocks = gpu.grid_dim x
      %first = arith.muli %bid, %c256 : index
      %start = arith.addi %first, %tid : index
      %step = arith.muli %blocks, %c256 : index
      %columns = memref.dim %out, %c1 : memref<?x?xf32>
      %features = memref.dim %x, %c1 : memref<?x?xf32>
      scf.for %i = %start to %total step %step {
        %column = arith.remsi %i, %columns : index
        %row = arith.divsi %i, %columns : index
        %sum = scf.for %at = %c0 to %features step %c1 iter_args(%so_far = %zero) -> f32 {
          %a = memref.load %x[%row, %at] : memref<?x?xf32>
          %b = memref.load %y[%column, %at] : memref<?x?xf32>
          %gap = arith.subf %a, %b : f32
          %square = arith.mulf %gap, %gap : f32
          %next = arith.addf %so_far, %square : f32
          scf.yield %next : f32
        }
        memref.store %sum, %out[%row, %column] : memref<?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_pair_distance(
      %x: memref<?x?xf32>, %y: memref<?x?xf32>, %out: memref<?x?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c4096 = arith.constant 4096 : index
    %rows = memref.dim %out, %c0 : memref<?x?xf32>
    %columns = memref.dim %out, %c1 : memref<?x?xf32>
    %total = arith.muli %rows, %columns : index
    %blocks = arith.ceildivui %total, %c4096 : index
    gpu.launch_func @kernels::@pair_distance
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : memref<?x?xf32>, %y : memref<?x?xf32>, %out : memref<?x?xf32>, %total : index)
    return
  }
}
