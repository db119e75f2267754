// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --compare --then=--convert-r600-to-llvm \
// RUN:   -- --legalize-r600 --emulate-target-ops
// RUN: gpu-verify diff %s %t

// CHECK-LABEL: func @one_or_zero(
// CHECK:         %[[R:.+]] = r600.set %arg1, %arg0 {condition = "gt"}
// CHECK-NEXT:    return %[[R]]
func.func @one_or_zero(%a: f32, %b: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf olt, %a, %b : f32
  %r = arith.select %c, %one, %zero : f32
  return %r : f32
}

// `set` gives +0.0.
// CHECK-LABEL: func @one_or_negative_zero(
// CHECK:         %[[ZERO:.+]] = arith.constant -0.0
// CHECK:         %[[SET:.+]] = r600.set
// CHECK-NEXT:    r600.cnd %[[SET]], %[[ZERO]], %{{.+}} {condition = "eq"}
func.func @one_or_negative_zero(%a: f32, %b: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %zero = arith.constant -0.0 : f32
  %c = arith.cmpf ogt, %a, %b : f32
  %r = arith.select %c, %one, %zero : f32
  return %r : f32
}

// CHECK-LABEL: func @masks(
// CHECK:         %[[FLOAT:.+]] = r600.set_dx10 %arg0, %arg1 {condition = "ne"}
// CHECK-NEXT:    %[[INT:.+]] = r600.set_int %arg2, %arg3 {condition = "uge"}
// CHECK-NEXT:    return %[[FLOAT]], %[[INT]]
func.func @masks(%a: f32, %b: f32, %x: i32, %y: i32) -> (i32, i32) {
  %ones = llvm.mlir.constant(-1 : i32) : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %c = llvm.fcmp "une" %a, %b : f32
  %r = llvm.sext %c : i1 to i32
  %d = llvm.icmp "ult" %x, %y : i32
  %s = llvm.select %d, %zero, %ones : i1, i32
  return %r, %s : i32, i32
}

// CHECK-LABEL: func @signed_against_zero(
// CHECK:         %[[R:.+]] = r600.cnd_int %arg0, %arg2, %arg1 {condition = "ge"}
// CHECK-NEXT:    return %[[R]]
func.func @signed_against_zero(%x: i32, %t: i32, %f: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %c = arith.cmpi slt, %x, %zero : i32
  %r = arith.select %c, %t, %f : i32
  return %r : i32
}

// `cnd_int` is signed.
// CHECK-LABEL: func @unsigned_against_zero(
// CHECK:         %[[SET:.+]] = r600.set_int %arg0, %c0_i32 {condition = "ugt"}
// CHECK-NEXT:    r600.cnd_int %[[SET]], %arg2, %arg1 {condition = "eq"}
// run: @unsigned_against_zero(0x80000000, 5, 9) == 5
func.func @unsigned_against_zero(%x: i32, %t: i32, %f: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %c = arith.cmpi ugt, %x, %zero : i32
  %r = arith.select %c, %t, %f : i32
  return %r : i32
}

// CHECK-LABEL: func @float_against_zero(
// CHECK:         %[[F:.+]] = arith.bitcast %arg2
// CHECK:         %[[T:.+]] = arith.bitcast %arg1
// CHECK-NEXT:    r600.cnd %arg0, %[[F]], %[[T]] {condition = "ge"}
func.func @float_against_zero(%x: f32, %t: i32, %f: i32) -> i32 {
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf ult, %x, %zero : f32
  %r = arith.select %c, %t, %f : i32
  return %r : i32
}

// This is not the inverse of `x >= 0`: a NaN fails both.
// CHECK-LABEL: func @ordered_below_zero(
// CHECK:         %[[SET:.+]] = r600.set %{{.+}}, %arg0 {condition = "gt"}
// CHECK-NEXT:    r600.cnd %[[SET]], %arg2, %arg1 {condition = "eq"}
func.func @ordered_below_zero(%x: f32, %t: f32, %f: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf olt, %x, %zero : f32
  %r = arith.select %c, %t, %f : f32
  return %r : f32
}

// CHECK-LABEL: func @two_comparisons(
// CHECK-NEXT:    %[[ABOVE:.+]] = r600.set_dx10 %arg0, %arg1 {condition = "gt"}
// CHECK-NEXT:    %[[BELOW:.+]] = r600.set_dx10 %arg1, %arg0 {condition = "gt"}
// CHECK-NEXT:    %[[EITHER:.+]] = arith.ori %[[ABOVE]], %[[BELOW]]
// CHECK-NEXT:    r600.cnd_int %[[EITHER]], %arg2, %arg3 {condition = "eq"}
func.func @two_comparisons(%a: f32, %b: f32, %t: i32, %f: i32) -> i32 {
  %c = arith.cmpf ueq, %a, %b : f32
  %r = arith.select %c, %t, %f : i32
  return %r : i32
}

// CHECK-LABEL:   func @lanes(
// CHECK-COUNT-2: r600.cnd_int
func.func @lanes(%a: vector<2xi32>, %b: vector<2xi32>) -> vector<2xi32> {
  %c = arith.cmpi sgt, %a, %b : vector<2xi32>
  %r = arith.select %c, %a, %b : vector<2xi1>, vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: func @other_widths(
// CHECK-NOT:     r600
func.func @other_widths(%a: i64, %b: i64, %x: i32, %y: i32) -> (i32, i64) {
  %wide = arith.cmpi sgt, %a, %b : i64
  %r = arith.select %wide, %x, %y : i32
  %narrow = arith.cmpi sgt, %x, %y : i32
  %s = arith.select %narrow, %a, %b : i64
  return %r, %s : i32, i64
}
