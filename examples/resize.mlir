// Nearest-neighbour resize of an image whose sizes are known only at run time: the input of the
// compilers in cpp/ and rust/. Each pixel costs two divisions.
func.func @resize(%source: memref<?x?xf32>, %target: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %source_rows = memref.dim %source, %c0 : memref<?x?xf32>
  %source_columns = memref.dim %source, %c1 : memref<?x?xf32>
  %rows = memref.dim %target, %c0 : memref<?x?xf32>
  %columns = memref.dim %target, %c1 : memref<?x?xf32>
  linalg.generic {
    indexing_maps = [affine_map<(y, x) -> (y, x)>],
    iterator_types = ["parallel", "parallel"]
  } outs(%target : memref<?x?xf32>) {
  ^bb0(%old: f32):
    %y = linalg.index 0 : index
    %x = linalg.index 1 : index
    %scaled_y = arith.muli %y, %source_rows : index
    %scaled_x = arith.muli %x, %source_columns : index
    %source_y = arith.divui %scaled_y, %rows : index
    %source_x = arith.divui %scaled_x, %columns : index
    %pixel = memref.load %source[%source_y, %source_x] : memref<?x?xf32>
    linalg.yield %pixel : f32
  }
  return
}
