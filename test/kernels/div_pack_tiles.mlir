// Cuts a matrix into tiles, and pads those at its edges with zeros.
//
// CASE typical: run_pack_tiles([1000, 1300], [63, 82, 16, 16])
// CASE primes: run_pack_tiles([13, 31], [3, 5, 5, 7])
// CASE ones: run_pack_tiles([3, 1], [3, 1, 1, 1])
// CASE empty: run_pack_tiles([3, 0], [1, 0, 4, 4])
// CASE above-2-32: run_pack_tiles([65539, 65537], [4097, 4097, 16, 16])
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @pack_tiles(
        %in: memref<?x?xf32>, %out: memref<?x?x?x?xf32>, %total: index)
        kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %c256 = arith.constant 256 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %bid = gpu.block_id x
      %first = arith.muli %bid, %c256 : index
      %i = arith.addi %first, %tid : index
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %width = memref.dim %out, %c3 : memref<?x?x?x?xf32>
        %height = memref.dim %out, %c2 : memref<?x?x?x?xf32>
        %across = memref.dim %out, %c1 : memref<?x?x?x?xf32>
        %x = arith.remui %i, %width : index
        %line = arith.divui %i, %width : index
        %y = arith.remui %line, %height : index
        %tile = arith.divui %line, %height : index
        %tile_x = arith.remui %tile, %across : index
        %tile_y = arith.divui %tile, %across : index
        %top = arith.muli %tile_y, %height : index
        %row = arith.addi %top, %y : index
        %left = arith.muli %tile_x, %width : index
        %column = arith.addi %left, %x : index
        %rows = memref.dim %in, %c0 : memref<?x?xf32>
        %columns = memref.dim %in, %c1 : memref<?x?xf32>
        %has_row = arith.cmpi ult, %row, %rows : index
        %has_column = arith.cmpi ult, %column, %columns : index
        %is_inside = arith.andi %has_row, %has_column : i1
        scf.if %is_inside {
          %value = memref.load %in[%row, %column] : memref<?x?xf32>
          memref.store %value, %out[%tile_y, %tile_x, %y, %x] : memref<?x?x?x?xf32>
        } else {
          memref.store %zero, %out[%tile_y, %tile_x, %y, %x] : memref<?x?x?x?xf32>
        }
      }
      gpu.return
    }
  }

  func.func @run_pack_tiles(%in: memref<?x?xf32>, %out: memref<?x?x?x?xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c256 = arith.constant 256 : index
    %size0 = memref.dim %out, %c0 : memref<?x?x?x?xf32>
    %size1 = memref.dim %out, %c1 : memref<?x?x?x?xf32>
    %size2 = memref.dim %out, %c2 : memref<?x?x?x?xf32>
    %size3 = memref.dim %out, %c3 : memref<?x?x?x?xf32>
    %outer1 = arith.muli %size0, %size1 : index
    %outer2 = arith.muli %outer1, %size2 : index
    %total = arith.muli %outer2, %size3 : index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@pack_tiles
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%in : memref<?x?xf32>, %out : memref<?x?x?x?xf32>, %total : index)
    return
  }
}
