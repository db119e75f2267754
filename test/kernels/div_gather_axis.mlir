// Gathers along the middle axis with 32-bit indices, of which the negative count from the end.
// One element per thread.
//
// CASE typical: run_gather_axis([32, 4096, 320], buffer([1000], values=(-4096, 4096)), [32, 1000, 320])
// CASE primes: run_gather_axis([3, 11, 13], buffer([7], values=(-11, 11)), [3, 7, 13])
// CASE ones: run_gather_axis([300, 5, 1], buffer([1], values=(0, 5)), [300, 1, 1])
// CASE empty: run_gather_axis([3, 5, 0], [0], [3, 0, 0])
// CASE huge-source: run_gather_axis([3, 2**31 + 5, 4], buffer([50], values=(-2**31, 2**31)), [3, 50, 4])
// CASE above-2-31: run_gather_axis([3, 9, 1025], buffer([700000], values=(0, 9)), [3, 700000, 1025])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @gather_axis(
        %in: memref<?x?x?xf32>, %indices: memref<?xi32>, %out: memref<?x?x?xf32>, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %i = affine.apply affine_map<(b, t) -> (b * 256 + t)>(%bid, %tid)
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %length = memref.dim %in, %c1 : memref<?x?x?xf32>
        %outer = memref.dim %out, %c0 : memref<?x?x?xf32>
        %picks = memref.dim %out, %c1 : memref<?x?x?xf32>
        %inner = memref.dim %out, %c2 : memref<?x?x?xf32>
        %at:3 = affine.delinearize_index %i into (%outer, %picks, %inner) : index, index, index
        %loaded = memref.load %indices[%at#1] : memref<?xi32>
        %signed = arith.index_cast %loaded : i32 to index
        %from_end = arith.cmpi slt, %signed, %c0 : index
        %wrapped = arith.addi %signed, %length : index
        %pick = arith.select %from_end, %wrapped, %signed : index
        %value = memref.load %in[%at#0, %pick, %at#2] : memref<?x?x?xf32>
        memref.store %value, %out[%at#0, %at#1, %at#2] : memref<?x?x?xf32>
      }
      gpu.return
    }
  }

  func.func @run_gather_axis(
      %in: memref<?x?x?xf32>, %indices: memref<?xi32>, %out: memref<?x?x?xf32>) {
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
    gpu.launch_func @kernels::@gather_axis
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?xf32>, %indices : memref<?xi32>, %out : memref<?x?x?xf32>,
             %total : index)
    return
  }
}
