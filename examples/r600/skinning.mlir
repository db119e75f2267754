// A vertex shader that moves each vertex by the offset of its bone, a row of constant buffer 2.
// expect: VTX_READ EXPORT
llvm.func amdgpu_vscc @skinning(%ids: vector<4xf32> {llvm.inreg},
    %position: vector<4xf32> {llvm.inreg}, %bones: vector<4xf32> {llvm.inreg}) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %position_base = llvm.mlir.constant(60 : i32) : i32
  %first = llvm.extractelement %bones[%0 : i32] : vector<4xf32>
  %bone = llvm.bitcast %first : f32 to i32
  %offsets = llvm.mlir.zero : !llvm.ptr<10>
  %at = llvm.getelementptr %offsets[%bone] : (!llvm.ptr<10>, i32) -> !llvm.ptr<10>, vector<4xf32>
  %offset = llvm.load %at : !llvm.ptr<10> -> vector<4xf32>
  %moved = llvm.fadd %position, %offset : vector<4xf32>
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%moved, %position_base, %1) : (vector<4xf32>, i32, i32) -> ()
  llvm.return
}
