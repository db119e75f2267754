// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: gpu-verify diff %s %t

// Without NaN, `x < 0` is the inverse of `x >= 0`.
// CHECK-LABEL: func @below_zero(
// CHECK:         %[[R:.+]] = r600.cnd %arg0, %arg2, %arg1 {condition = "ge"}
// CHECK-NEXT:    return %[[R]]
func.func @below_zero(%x: f32, %t: f32, %f: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf olt, %x, %zero fastmath<nnan> : f32
  %r = arith.select %c, %t, %f : f32
  return %r : f32
}

// CHECK-LABEL: func @differ(
// CHECK-NEXT:    %[[R:.+]] = r600.set_dx10 %arg0, %arg1 {condition = "ne"}
// CHECK-NEXT:    return %[[R]]
func.func @differ(%a: f32, %b: f32) -> i32 {
  %c = arith.cmpf one, %a, %b fastmath<nnan> : f32
  %r = arith.extsi %c : i1 to i32
  return %r : i32
}
