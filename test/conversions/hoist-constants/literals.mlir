// RUN: gpu-opt %s --hoist-constants='chipset=gfx942 size' | FileCheck %s --check-prefixes=CHECK,GFX9
// RUN: gpu-opt %s --hoist-constants='chipset=gfx1100 size' | FileCheck %s --check-prefixes=CHECK,GFX11
// RUN: gpu-opt %s --hoist-constants=chipset=gfx942 | FileCheck %s --check-prefix=DEFAULT

// DEFAULT-NOT: fence

// CHECK-LABEL: func @repeated(
// CHECK:         %[[FENCE:.+]] = llvm.call_intrinsic "llvm.arithmetic.fence"
// CHECK-NEXT:    %[[BASE:.+]] = arith.bitcast %[[FENCE]] : f32 to i32
// CHECK-NEXT:    arith.addi %arg0, %[[BASE]]
// CHECK-NEXT:    arith.xori %arg1, %[[BASE]]
// CHECK-NEXT:    arith.minsi %arg2, %[[BASE]]
func.func @repeated(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %k = arith.constant 305419897 : i32
  %a = arith.addi %x, %k : i32
  %b = arith.xori %y, %k : i32
  %c = arith.minsi %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: func @behind_a_cast(
// CHECK:         fence
// CHECK-NOT:     index_cast
func.func @behind_a_cast(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %wide = arith.constant 305419897 : index
  %k = arith.index_cast %wide : index to i32
  %a = arith.addi %x, %k : i32
  %b = arith.addi %y, %k : i32
  %c = arith.addi %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// Before gfx10 a multiply takes no literal. The most used constant is the base.
// CHECK-LABEL: func @nearby(
// GFX11-NOT:     fence
// GFX9:          %[[BACK:.+]] = arith.constant -20 : i32
// GFX9:          %[[BASE:.+]] = arith.bitcast
// GFX9-NEXT:     %[[LOW:.+]] = arith.addi %[[BASE]], %[[BACK]] : i32
// GFX9-NEXT:     arith.muli %arg0, %[[LOW]]
// GFX9-NEXT:     arith.muli %arg1, %[[BASE]]
func.func @nearby(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %low = arith.constant 1000001 : i32
  %k = arith.constant 1000021 : i32
  %a = arith.muli %x, %low : i32
  %b = arith.muli %y, %k : i32
  %c = arith.muli %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// The move costs as much as two literals.
// CHECK-LABEL: func @twice(
// CHECK-NOT:     fence
func.func @twice(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %k = arith.constant 305419897 : i32
  %a = arith.addi %x, %k : i32
  %b = arith.addi %y, %k : i32
  %c = arith.addi %z, %x : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: func @inline(
// CHECK-NOT:     fence
func.func @inline(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %k = arith.constant -16 : i32
  %a = arith.addi %x, %k : i32
  %b = arith.addi %y, %k : i32
  %c = arith.addi %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: func @divisors(
// CHECK-NOT:     fence
func.func @divisors(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %k = arith.constant 1000001 : i32
  %a = arith.divui %x, %k : i32
  %b = arith.remsi %y, %k : i32
  %c = arith.divsi %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// LLVM makes use of the bits that a mask clears.
// CHECK-LABEL: func @masks(
// CHECK-NOT:     fence
func.func @masks(%x: i32, %y: i32, %z: i32) -> (i32, i32, i32) {
  %k = arith.constant 16776960 : i32
  %a = arith.andi %x, %k : i32
  %b = arith.andi %y, %k : i32
  %c = arith.andi %z, %k : i32
  return %a, %b, %c : i32, i32, i32
}

// Hidden, the zero high half would cost an instruction for each use.
// CHECK-LABEL: func @half_inline(
// CHECK-NOT:     fence
func.func @half_inline(%x: i64, %y: i64, %z: i64) -> (i64, i64, i64) {
  %k = arith.constant 305419897 : i64
  %a = arith.xori %x, %k : i64
  %b = arith.xori %y, %k : i64
  %c = arith.xori %z, %k : i64
  return %a, %b, %c : i64, i64, i64
}
