// Reads a paged key cache into the layout of grouped-query attention, eight f16 per thread.
//
// CASE typical: run_paged_kv(
//   [4096, 16, 8, 128], buffer([8, 128], values=(0, 4096)), [8, 32, 2048, 128], 4)
// CASE primes: run_paged_kv([11, 3, 2, 40], buffer([2, 3], values=(0, 11)), [2, 6, 7, 40], 3)
// CASE ones: run_paged_kv([5, 1, 1, 8], buffer([300, 1], values=(0, 5)), [300, 1, 1, 8], 1)
// CASE empty: run_paged_kv([5, 0, 0, 0], [2, 0], [2, 0, 0, 0], 0)
// CASE huge-cache: run_paged_kv([2**22, 16, 8, 16], buffer([2, 2], values=(0, 2**22)), [2, 8, 20, 16], 1)
// CASE above-2-32: run_paged_kv(
//   [99, 16, 8, 128], buffer([129, 512], values=(0, 99)), [129, 32, 8191, 128], 4)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @paged_kv(
        %cache: memref<?x?x?x?xf16>, %pages: memref<?x?xi32>, %out: memref<?x?x?x?xf16>,
        %group: index, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c8 = arith.constant 8 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %element = arith.muli %i, %c8 : index
      %live = arith.cmpi ult, %element, %total : index
      scf.if %live {
        %page_size = memref.dim %cache, %c1 : memref<?x?x?x?xf16>
        %heads = memref.dim %out, %c1 : memref<?x?x?x?xf16>
        %seq = memref.dim %out, %c2 : memref<?x?x?x?xf16>
        %width = memref.dim %out, %c3 : memref<?x?x?x?xf16>
        %at:4 = affine.delinearize_index %element into (%heads, %seq, %width)
            : index, index, index, index
        %kv_head = arith.divui %at#1, %group : index
        %logical = arith.divui %at#2, %page_size : index
        %slot = arith.remui %at#2, %page_size : index
        %entry = memref.load %pages[%at#0, %logical] : memref<?x?xi32>
        %page = arith.index_cast %entry : i32 to index
        %keys = vector.load %cache[%page, %slot, %kv_head, %at#3]
            : memref<?x?x?x?xf16>, vector<8xf16>
        vector.store %keys, %out[%at#0, %at#1, %at#2, %at#3] : memref<?x?x?x?xf16>, vector<8xf16>
      }
      gpu.return
    }
  }

  func.func @run_paged_kv(
      %cache: memref<?x?x?x?xf16>, %pages: memref<?x?xi32>, %out: memref<?x?x?x?xf16>,
      %group: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c256 = arith.constant 256 : index
    %c2048 = arith.constant 2048 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?x?xf16>
    %d1 = memref.dim %out, %c1 : memref<?x?x?x?xf16>
    %d2 = memref.dim %out, %c2 : memref<?x?x?x?xf16>
    %d3 = memref.dim %out, %c3 : memref<?x?x?x?xf16>
    %size1 = arith.muli %d0, %d1 : index
    %size2 = arith.muli %size1, %d2 : index
    %total = arith.muli %size2, %d3 : index
    %blocks = arith.ceildivui %total, %c2048 : index
    gpu.launch_func @kernels::@paged_kv
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%cache : memref<?x?x?x?xf16>, %pages : memref<?x?xi32>, %out : memref<?x?x?x?xf16>,
             %group : index, %total : index)
    return
  }
}
