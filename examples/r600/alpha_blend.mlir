// Blends two rows of bytes by a third. Products of bytes fit the 24-bit multiplier.
// expect: MSKOR MULADD_UINT24
llvm.func amdgpu_kernelcc @alpha_blend(
    %out: !llvm.ptr<1>, %front: !llvm.ptr<1>, %back: !llvm.ptr<1>, %alphas: !llvm.ptr<1>) {
  %opaque = llvm.mlir.constant(255 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %i = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i32
  %front_at = llvm.getelementptr %front[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  %back_at = llvm.getelementptr %back[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  %alpha_at = llvm.getelementptr %alphas[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  %front_byte = llvm.load %front_at : !llvm.ptr<1> -> i8
  %back_byte = llvm.load %back_at : !llvm.ptr<1> -> i8
  %alpha_byte = llvm.load %alpha_at : !llvm.ptr<1> -> i8
  %f = llvm.zext %front_byte : i8 to i32
  %b = llvm.zext %back_byte : i8 to i32
  %alpha = llvm.zext %alpha_byte : i8 to i32
  %rest = llvm.sub %opaque, %alpha : i32
  %near = llvm.mul %f, %alpha : i32
  %far = llvm.mul %b, %rest : i32
  %sum = llvm.add %near, %far : i32
  %scaled = llvm.lshr %sum, %eight : i32
  %byte = llvm.trunc %scaled : i32 to i8
  %to = llvm.getelementptr %out[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  llvm.store %byte, %to : i8, !llvm.ptr<1>
  llvm.return
}
