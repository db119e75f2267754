// Turns a row of floats into bytes: 255 above the level, 0 elsewhere.
// Work-items that are neighbours share a word, so each store must be a masked one.
// expect: MSKOR CNDE
llvm.func amdgpu_kernelcc @threshold(%out: !llvm.ptr<1>, %in: !llvm.ptr<1>, %level: f32) {
  %white = llvm.mlir.constant(255 : i32) : i32
  %black = llvm.mlir.constant(0 : i32) : i32
  %group = llvm.call_intrinsic "llvm.r600.read.tgid.x"() : () -> i32
  %size = llvm.call_intrinsic "llvm.r600.read.local.size.x"() : () -> i32
  %item = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i32
  %first = llvm.mul %group, %size : i32
  %i = llvm.add %first, %item : i32
  %from = llvm.getelementptr %in[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
  %x = llvm.load %from : !llvm.ptr<1> -> f32
  %above = llvm.fcmp "ogt" %x, %level : f32
  %shade = llvm.select %above, %white, %black : i1, i32
  %byte = llvm.trunc %shade : i32 to i8
  %to = llvm.getelementptr %out[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  llvm.store %byte, %to : i8, !llvm.ptr<1>
  llvm.return
}
