// Rolls both image axes by signed amounts, as shifted-window attention does. The remainders have
// negative dividends. One element per thread.
//
// CASE typical: run_roll([32, 56, 56, 96], [32, 56, 56, 96], 3, 3)
// CASE backwards: run_roll([2, 7, 5, 13], [2, 7, 5, 13], -3, -11)
// CASE forwards: run_roll([2, 8, 4, 16], [2, 8, 4, 16], 19, 4)
// CASE ones: run_roll([300, 1, 1, 1], [300, 1, 1, 1], 1, -1)
// CASE far: run_roll([2, 7, 5, 3], [2, 7, 5, 3], 2**32 + 1, -2**31)
// CASE empty: run_roll([2, 0, 0, 3], [2, 0, 0, 3], 1, 1)
// CASE above-2-31: run_roll([3, 1024, 1025, 683], [3, 1024, 1025, 683], 3, -3)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @roll(
        %in: memref<?x?x?x?xf16>, %out: memref<?x?x?x?xf16>, %down: index, %right: index,
        %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c256 = arith.constant 256 : index
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %h = memref.dim %out, %c1 : memref<?x?x?x?xf16>
      %w = memref.dim %out, %c2 : memref<?x?x?x?xf16>
      %ch = memref.dim %out, %c3 : memref<?x?x?x?xf16>
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %at:4 = affine.delinearize_index %i into (%h, %w, %ch) : index, index, index, index
        %y = affine.apply affine_map<(o)[by, n] -> ((o - by) mod n)>(%at#1)[%down, %h]
        %x = affine.apply affine_map<(o)[by, n] -> ((o - by) mod n)>(%at#2)[%right, %w]
        %value = memref.load %in[%at#0, %y, %x, %at#3] : memref<?x?x?x?xf16>
        memref.store %value, %out[%at#0, %at#1, %at#2, %at#3] : memref<?x?x?x?xf16>
      }
      gpu.return
    }
  }

  func.func @run_roll(
      %in: memref<?x?x?x?xf16>, %out: memref<?x?x?x?xf16>, %down: index, %right: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c256 = arith.constant 256 : index
    %d0 = memref.dim %out, %c0 : memref<?x?x?x?xf16>
    %d1 = memref.dim %out, %c1 : memref<?x?x?x?xf16>
    %d2 = memref.dim %out, %c2 : memref<?x?x?x?xf16>
    %d3 = memref.dim %out, %c3 : memref<?x?x?x?xf16>
    %size1 = arith.muli %d0, %d1 : index
    %size2 = arith.muli %size1, %d2 : index
    %total = arith.muli %size2, %d3 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@roll
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?x?x?xf16>, %out : memref<?x?x?x?xf16>, %down : index,
             %right : index, %total : index)
    return
  }
}
