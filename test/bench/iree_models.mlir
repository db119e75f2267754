// Dynamic-shape models for IREE, each of which becomes one or two kernels.

#id2 = affine_map<(a, b) -> (a, b)>
#id3 = affine_map<(a, b, c) -> (a, b, c)>
#id4 = affine_map<(a, b, c, d) -> (a, b, c, d)>

func.func @permute(%x: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?x?x?x?xf32>
  %c = tensor.dim %x, %c1 : tensor<?x?x?x?xf32>
  %h = tensor.dim %x, %c2 : tensor<?x?x?x?xf32>
  %w = tensor.dim %x, %c3 : tensor<?x?x?x?xf32>
  %empty = tensor.empty(%n, %h, %w, %c) : tensor<?x?x?x?xf32>
  %y = linalg.transpose ins(%x : tensor<?x?x?x?xf32>) outs(%empty : tensor<?x?x?x?xf32>)
      permutation = [0, 2, 3, 1]
  return %y : tensor<?x?x?x?xf32>
}

func.func @bias_relu(%x: tensor<?x?x?x?xf16>, %bias: tensor<?xf16>) -> tensor<?x?x?x?xf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?x?x?x?xf16>
  %c = tensor.dim %x, %c1 : tensor<?x?x?x?xf16>
  %h = tensor.dim %x, %c2 : tensor<?x?x?x?xf16>
  %w = tensor.dim %x, %c3 : tensor<?x?x?x?xf16>
  %zero = arith.constant 0.0 : f16
  %empty = tensor.empty(%n, %c, %h, %w) : tensor<?x?x?x?xf16>
  %y = linalg.generic {indexing_maps = [#id4, affine_map<(a, b, c, d) -> (b)>, #id4],
                       iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%x, %bias : tensor<?x?x?x?xf16>, tensor<?xf16>) outs(%empty : tensor<?x?x?x?xf16>) {
  ^bb0(%a: f16, %b: f16, %unused: f16):
    %sum = arith.addf %a, %b : f16
    %relu = arith.maxnumf %sum, %zero : f16
    linalg.yield %relu : f16
  } -> tensor<?x?x?x?xf16>
  return %y : tensor<?x?x?x?xf16>
}

func.func @embedding(%ids: tensor<?x?xi32>, %table: tensor<?x?xf16>) -> tensor<?x?x?xf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %batch = tensor.dim %ids, %c0 : tensor<?x?xi32>
  %seq = tensor.dim %ids, %c1 : tensor<?x?xi32>
  %width = tensor.dim %table, %c1 : tensor<?x?xf16>
  %empty = tensor.empty(%batch, %seq, %width) : tensor<?x?x?xf16>
  %y = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (a, b)>, #id3],
                       iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%ids : tensor<?x?xi32>) outs(%empty : tensor<?x?x?xf16>) {
  ^bb0(%id: i32, %unused: f16):
    %row = arith.index_cast %id : i32 to index
    %column = linalg.index 2 : index
    %value = tensor.extract %table[%row, %column] : tensor<?x?xf16>
    linalg.yield %value : f16
  } -> tensor<?x?x?xf16>
  return %y : tensor<?x?x?xf16>
}

func.func @resize(%x: tensor<?x?x?xf32>, %oh: index, %ow: index) -> tensor<?x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %planes = tensor.dim %x, %c0 : tensor<?x?x?xf32>
  %h = tensor.dim %x, %c1 : tensor<?x?x?xf32>
  %w = tensor.dim %x, %c2 : tensor<?x?x?xf32>
  %empty = tensor.empty(%planes, %oh, %ow) : tensor<?x?x?xf32>
  %y = linalg.generic {indexing_maps = [#id3], iterator_types = ["parallel", "parallel", "parallel"]}
      outs(%empty : tensor<?x?x?xf32>) {
  ^bb0(%unused: f32):
    %plane = linalg.index 0 : index
    %oy = linalg.index 1 : index
    %ox = linalg.index 2 : index
    %y_scaled = arith.muli %oy, %h : index
    %x_scaled = arith.muli %ox, %w : index
    %row = arith.divui %y_scaled, %oh : index
    %column = arith.divui %x_scaled, %ow : index
    %value = tensor.extract %x[%plane, %row, %column] : tensor<?x?x?xf32>
    linalg.yield %value : f32
  } -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

func.func @repeat(%x: tensor<?x?xf32>, %rows: index, %columns: index) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = tensor.dim %x, %c0 : tensor<?x?xf32>
  %w = tensor.dim %x, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %y = linalg.generic {indexing_maps = [#id2], iterator_types = ["parallel", "parallel"]}
      outs(%empty : tensor<?x?xf32>) {
  ^bb0(%unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %row = arith.remsi %i, %h : index
    %column = arith.remsi %j, %w : index
    %value = tensor.extract %x[%row, %column] : tensor<?x?xf32>
    linalg.yield %value : f32
  } -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

func.func @concat(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %y = tensor.concat dim(1) %a, %b : (tensor<?x?x?xf32>, tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

func.func @pad(%x: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %y = tensor.pad %x low[0, 1, 1] high[0, 1, 1] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : tensor<?x?x?xf32> to tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

func.func @max_pool(%x: tensor<?x?x?x?xf32>, %start: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
  %window = tensor.empty() : tensor<3x3xf32>
  %y = linalg.pooling_nhwc_max {strides = dense<2> : vector<2xi64>}
      ins(%x, %window : tensor<?x?x?x?xf32>, tensor<3x3xf32>) outs(%start : tensor<?x?x?x?xf32>)
      -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}

func.func @softmax(%x: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %heads = tensor.dim %x, %c0 : tensor<?x?x?xf32>
  %queries = tensor.dim %x, %c1 : tensor<?x?x?xf32>
  %keys = tensor.dim %x, %c2 : tensor<?x?x?xf32>
  %empty = tensor.empty(%heads, %queries, %keys) : tensor<?x?x?xf32>
  %y = linalg.softmax dimension(2) ins(%x : tensor<?x?x?xf32>) outs(%empty : tensor<?x?x?xf32>)
      -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>)
      -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
