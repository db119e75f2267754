// A vertex shader. It multiplies the position by the matrix in the first four rows of constant
// buffer 1, and passes on two texture coordinates as (u, v, 0, 1).
// expect: DOT4 EXPORT
llvm.func amdgpu_vscc @transform(%ids: vector<4xf32> {llvm.inreg},
    %position: vector<4xf32> {llvm.inreg}, %uv: vector<4xf32> {llvm.inreg}) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %2 = llvm.mlir.constant(2 : i32) : i32
  %3 = llvm.mlir.constant(3 : i32) : i32
  %position_base = llvm.mlir.constant(60 : i32) : i32
  %at0 = llvm.mlir.zero : !llvm.ptr<9>
  %at1 = llvm.getelementptr %at0[1] : (!llvm.ptr<9>) -> !llvm.ptr<9>, vector<4xf32>
  %at2 = llvm.getelementptr %at0[2] : (!llvm.ptr<9>) -> !llvm.ptr<9>, vector<4xf32>
  %at3 = llvm.getelementptr %at0[3] : (!llvm.ptr<9>) -> !llvm.ptr<9>, vector<4xf32>
  %row0 = llvm.load %at0 : !llvm.ptr<9> -> vector<4xf32>
  %row1 = llvm.load %at1 : !llvm.ptr<9> -> vector<4xf32>
  %row2 = llvm.load %at2 : !llvm.ptr<9> -> vector<4xf32>
  %row3 = llvm.load %at3 : !llvm.ptr<9> -> vector<4xf32>
  %x = llvm.call_intrinsic "llvm.r600.dot4"(%row0, %position) : (vector<4xf32>, vector<4xf32>) -> f32
  %y = llvm.call_intrinsic "llvm.r600.dot4"(%row1, %position) : (vector<4xf32>, vector<4xf32>) -> f32
  %z = llvm.call_intrinsic "llvm.r600.dot4"(%row2, %position) : (vector<4xf32>, vector<4xf32>) -> f32
  %w = llvm.call_intrinsic "llvm.r600.dot4"(%row3, %position) : (vector<4xf32>, vector<4xf32>) -> f32
  %none = llvm.mlir.poison : vector<4xf32>
  %p1 = llvm.insertelement %x, %none[%0 : i32] : vector<4xf32>
  %p2 = llvm.insertelement %y, %p1[%1 : i32] : vector<4xf32>
  %p3 = llvm.insertelement %z, %p2[%2 : i32] : vector<4xf32>
  %clip = llvm.insertelement %w, %p3[%3 : i32] : vector<4xf32>
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%clip, %position_base, %1) : (vector<4xf32>, i32, i32) -> ()
  %defaults = llvm.mlir.constant(dense<[0.0, 0.0, 0.0, 1.0]> : vector<4xf32>) : vector<4xf32>
  %coordinates = llvm.shufflevector %uv, %defaults [0, 1, 6, 7] : vector<4xf32>
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%coordinates, %0, %2) : (vector<4xf32>, i32, i32) -> ()
  llvm.return
}
