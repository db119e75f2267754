// Tiles a tensor along all three axes, grid-stride loop with the block size read at run time.
//
// CASE typical: run_repeat([4, 77, 768], [64, 154, 1536])
// CASE primes: run_repeat([2, 3, 5], [4, 7, 13])
// CASE ones: run_repeat([1, 1, 1], [300, 1, 1])
// CASE empty: run_repeat([0, 0, 0], [0, 4, 0])
// CASE above-2-31: run_repeat([2, 3, 5], [2049, 1024, 1025])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @repeat(
        %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>, %total: index)
        kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %gid = gpu.global_id x
      %threads = gpu.block_dim x
      %nblocks = gpu.grid_dim x
      %step = arith.muli %nblocks, %threads : index
      %a = memref.dim %in, %c0 : memref<?x?x?xf32>
      %b = memref.dim %in, %c1 : memref<?x?x?xf32>
      %c = memref.dim %in, %c2 : memref<?x?x?xf32>
      %ob = memref.dim %out, %c1 : memref<?x?x?xf32>
      %oc = memref.dim %out, %c2 : memref<?x?x?xf32>
      scf.for %i = %gid to %total step %step {
        %oz = arith.remsi %i, %oc : index
        %row = arith.divsi %i, %oc : index
        %oy = arith.remsi %row, %ob : index
        %ox = arith.divsi %row, %ob : index
        %x = arith.remsi %ox, %a : index
        %y = arith.remsi %oy, %b : index
        %z = arith.remsi %oz, %c : index
        %value = memref.load %in[%x, %y, %z] : memref<?x?x?xf32>
        memref.store %value, %out[%ox, %oy, %oz] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_repeat(
      %in: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c256 = arith.constant 256 : index
    %c2048 = arith.constant 2048 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?xf32>
    %d1 = memref.dim %out, %c1 : memref<?x?x?xf32>
    %d2 = memref.dim %out, %c2 : memref<?x?x?xf32>
    %size1 = arith.muli %d0, %d1 : index
    %total = arith.muli %size1, %d2 : index
    %needed = arith.ceildivui %total, %c256 : index
    %blocks = arith.minui %needed, %c2048 : index
    gpu.launch_func @kernels::@repeat
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %out : memref<?x?x?xf32>, %total : index)
    return
  }
}
