// RUN: %python -m harness.execute %s --then=--convert-r600-to-llvm -- --emulate-target-ops
// RUN: gpu-opt %s --emulate-target-ops | FileCheck %s --implicit-check-not=r600.

// CHECK-DAG: llvm.mlir.global weak @r600_implicit_arguments
// CHECK-DAG: llvm.mlir.global external @r600_dispatch

!vec = vector<4xf32>
llvm.mlir.global @r600_dispatch(dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]> : tensor<15xi32>)
    : !llvm.array<15 x i32>
llvm.mlir.global @r600_exports(#llvm.zero) {alignment = 16} : !llvm.array<98304 x i32>

// run: @dispatch(0) == [5, 10, 12]
func.func @dispatch(%unused: i32) -> (i32, i32, i32) {
  %size = r600.parameter {address = 20} : () -> i32
  %group = r600.group_id {axis = "y"} : () -> i32
  %item = r600.thread_id {axis = "x"} : () -> i32
  return %size, %group, %item : i32, i32, i32
}

// run: @arguments(3, 4) == [4, 0]
func.func @arguments(%a: i8, %b: i16) -> (i16, i32) {
  %same = r600.parameter {address = 38} : () -> i16
  %p = r600.implicit_arguments {address = 40} : () -> !llvm.ptr<7>
  %implicit = llvm.load %p : !llvm.ptr<7> -> i32
  return %same, %implicit : i16, i32
}

// 2 * 3 + 1 * 1 + 1 * 1 + 1 * 1, and the same with zero times infinity first.
// run: @dot(0x40000000, 0x40400000, 0x3F800000) == 0x41100000
// run: @dot(0, 0x7F800000, 0x3F800000) == 0x40400000
func.func @dot(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = r600.dot4 %a, %b, %c, %c, %c, %c, %c, %c : (f32, f32, f32, f32, f32, f32, f32, f32) -> f32
  return %r : f32
}

// run: @export([5, 6, 7, 8]) == [8, 0, 0x3F800000, 5]
func.func @export(%v: !vec) -> !vec {
  r600.export %v {base = 2, type = 1, x = 3, y = 4, z = 5, w = 0} : (!vec) -> ()
  %exports = llvm.mlir.addressof @r600_exports : !llvm.ptr
  %slot = llvm.getelementptr %exports[7] : (!llvm.ptr) -> !llvm.ptr, !vec
  %r = llvm.load %slot : !llvm.ptr -> !vec
  return %r : !vec
}

// run: @texture([4, 8, 12, 16]) == [17, 9, 0, 5]
func.func @texture(%v: !vec) -> !vec {
  %t = r600.texture %v {kind = "compare", resource = 0, sampler = 0, x = 3, w = 0, result_z = 4}
      : (!vec) -> !vec
  return %t : !vec
}

// run: @masked_store(0x11223344, 0xAB0000, 16) == 0x11AB3344
func.func @masked_store(%old: i32, %data: i32, %position: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %old, %slot : i32, !llvm.ptr
  %p = llvm.addrspacecast %slot : !llvm.ptr to !llvm.ptr<1>
  %word = r600.word_address %p : (!llvm.ptr<1>) -> !llvm.ptr<1>
  r600.mskor %word, %data, %position {width = 8} : (!llvm.ptr<1>, i32, i32) -> ()
  %r = llvm.load %slot : !llvm.ptr -> i32
  return %r : i32
}

// run: @signed_field(0x80, 8) == -128
// run: @signed_field(0x18000, 16) == -32768
// run: @signed_field(0x17F, 8) == 127
func.func @signed_field(%x: i32, %width: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = r600.bfe_i %x, %zero, %width : (i32, i32, i32) -> i32
  return %r : i32
}
