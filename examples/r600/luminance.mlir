// A shader that samples a transposed texture and exports its luminance as an opaque grey, or black
// where the texel is transparent.
// expect: TEX_SAMPLE DOT4 CNDGT EXPORT
llvm.func amdgpu_vscc @luminance(%uv: vector<4xf32> {llvm.inreg}) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %2 = llvm.mlir.constant(2 : i32) : i32
  %3 = llvm.mlir.constant(3 : i32) : i32
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %weights = llvm.mlir.constant(dense<[0.2126, 0.7152, 0.0722, 0.0]> : vector<4xf32>) : vector<4xf32>
  %opaque = llvm.mlir.constant(dense<1.0> : vector<4xf32>) : vector<4xf32>
  %vu = llvm.shufflevector %uv, %opaque [1, 0, -1, 7] : vector<4xf32>
  %texel = llvm.call_intrinsic "llvm.r600.tex"(%vu, %0, %0, %0, %2, %0, %1, %1, %1, %1)
      : (vector<4xf32>, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> vector<4xf32>
  %light = llvm.call_intrinsic "llvm.r600.dot4"(%texel, %weights) : (vector<4xf32>, vector<4xf32>) -> f32
  %alpha = llvm.extractelement %texel[%3 : i32] : vector<4xf32>
  %visible = llvm.fcmp "ogt" %alpha, %zero : f32
  %grey = llvm.select %visible, %light, %zero : i1, f32
  %r = llvm.insertelement %grey, %opaque[%0 : i32] : vector<4xf32>
  %rg = llvm.insertelement %grey, %r[%1 : i32] : vector<4xf32>
  %rgb = llvm.insertelement %grey, %rg[%2 : i32] : vector<4xf32>
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%rgb, %0, %2) : (vector<4xf32>, i32, i32) -> ()
  llvm.return
}
