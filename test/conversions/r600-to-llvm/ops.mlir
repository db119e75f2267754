// RUN: gpu-opt %s --convert-r600-to-llvm | FileCheck %s --implicit-check-not="= r600."

// `llc` does the shifts itself.
// CHECK-LABEL: func @masked_store(
// CHECK-NOT:     llvm.shl
// CHECK:         llvm.store %arg1, %arg0 {alignment = 4 : i64} : i8, !llvm.ptr<1>
llvm.func @masked_store(%p: !llvm.ptr<1>, %x: i8) {
  %3 = llvm.mlir.constant(3 : i32) : i32
  %address = llvm.ptrtoint %p : !llvm.ptr<1> to i32
  %byte = llvm.and %address, %3 : i32
  %position = llvm.shl %byte, %3 : i32
  %wide = llvm.zext %x : i8 to i32
  %data = r600.lshl %wide, %position : (i32, i32) -> i32
  %word = r600.word_address %p : (!llvm.ptr<1>) -> !llvm.ptr<1>
  r600.mskor %word, %data, %position {alignment = 4, width = 8} : (!llvm.ptr<1>, i32, i32) -> ()
  llvm.return
}

// The position need not be that of the pointer.
// CHECK-LABEL: func @masked_store_anywhere(
// CHECK:         %[[PIECE:.+]] = llvm.lshr %arg1, %arg2
// CHECK:         %[[AT:.+]] = llvm.getelementptr
// CHECK:         %[[HALF:.+]] = llvm.trunc %[[PIECE]] : i32 to i16
// CHECK-NEXT:    llvm.store %[[HALF]], %[[AT]]
llvm.func @masked_store_anywhere(%p: !llvm.ptr<1>, %data: i32, %position: i32) {
  %word = r600.word_address %p : (!llvm.ptr<1>) -> !llvm.ptr<1>
  r600.mskor %word, %data, %position {width = 16} : (!llvm.ptr<1>, i32, i32) -> ()
  llvm.return
}

// CHECK-LABEL: func @objects(
// CHECK:         %[[SMALL:.+]] = llvm.alloca %{{.+}} x !llvm.array<4 x i32> {alignment = 4 : i64}
// CHECK:         %[[LARGE:.+]] = llvm.alloca %{{.+}} x !llvm.struct<(array<8 x i32>, {{.+}} {alignment = 8 : i64}
// CHECK:         llvm.getelementptr %[[SMALL]][%arg0] {{.*}} i32
// CHECK:         llvm.getelementptr %[[LARGE]][%arg0] {{.*}} i32
llvm.func @objects(%i: i32) {
  %small = r600.frame_object {address = 8, size = 16} : () -> !llvm.ptr<5>
  %large = r600.frame_object {address = 24, size = 32, alignment = 8} : () -> !llvm.ptr<5>
  %x = r600.register_load %small, %i : (!llvm.ptr<5>, i32) -> i32
  r600.register_store %large, %i, %x : (!llvm.ptr<5>, i32, i32) -> ()
  llvm.return
}

// A count of 32 or more would be poison.
// CHECK-LABEL: func @shift(
// CHECK:         %[[COUNT:.+]] = llvm.and %arg1
// CHECK-NEXT:    llvm.ashr %arg0, %[[COUNT]]
llvm.func @shift(%x: i32, %n: i32) -> i32 {
  %r = r600.ashr %x, %n : (i32, i32) -> i32
  llvm.return %r : i32
}

// As two comparisons and an `or`, this takes five more instructions.
// CHECK-LABEL: func @two_masks(
// CHECK:         %[[DIFFER:.+]] = llvm.fcmp "one" %arg0, %arg1
// CHECK-NEXT:    llvm.select %[[DIFFER]], %arg3, %arg2
llvm.func @two_masks(%a: f32, %b: f32, %t: i32, %f: i32) -> i32 {
  %above = r600.set_dx10 %a, %b {condition = "gt"} : (f32, f32) -> i32
  %below = r600.set_dx10 %b, %a {condition = "gt"} : (f32, f32) -> i32
  %either = llvm.or %above, %below : i32
  %r = r600.cnd_int %either, %t, %f {condition = "eq"} : (i32, i32, i32) -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @negative_zero(
// CHECK:         %[[BITS:.+]] = llvm.call_intrinsic "llvm.amdgcn.mul.u24"
// CHECK-NEXT:    %[[HIDDEN:.+]] = llvm.bitcast %[[BITS]]
// CHECK-NEXT:    llvm.fmul %arg0, %[[HIDDEN]]
// LLVM makes a negation of this before the sign could be lost.
// CHECK-NEXT:    llvm.fsub
llvm.func @negative_zero(%x: f32) -> f32 {
  %zero = llvm.mlir.constant(-0.0 : f32) : f32
  %product = llvm.fmul %x, %zero : f32
  %r = llvm.fsub %zero, %product : f32
  llvm.return %r : f32
}

// CHECK-LABEL: func @unreachable(
// CHECK:         llvm.call_intrinsic "llvm.r600.read.local.size.z"
llvm.func @unreachable(%x: i32) -> i32 {
  llvm.return %x : i32
^dead:
  %size = r600.parameter {address = 32} : () -> i32
  llvm.return %size : i32
}
