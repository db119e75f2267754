// Scales signed 16-bit samples, and damps the negative ones.
// expect: BFE_INT CNDGT
llvm.func amdgpu_kernelcc @leaky_relu(%out: !llvm.ptr<1>, %in: !llvm.ptr<1>, %gain: f32) {
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %leak = llvm.mlir.constant(0.125 : f32) : f32
  %i = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i32
  %from = llvm.getelementptr %in[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i16
  %sample = llvm.load %from : !llvm.ptr<1> -> i16
  %wide = llvm.sext %sample : i16 to i32
  %real = llvm.sitofp %wide : i32 to f32
  %x = llvm.fmul %real, %gain : f32
  %damped = llvm.fmul %x, %leak : f32
  %positive = llvm.fcmp "ogt" %x, %zero : f32
  %y = llvm.select %positive, %x, %damped : i1, f32
  %to = llvm.getelementptr %out[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
  llvm.store %y, %to : f32, !llvm.ptr<1>
  llvm.return
}
