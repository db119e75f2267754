// Bit fields and funnel shifts need no target op: llc selects each from the form that the pass leaves.

// RUN: gpu-opt %s --gpu-combine=chipset=gfx942 --convert-to-llvm | mlir-translate --mlir-to-llvmir \
// RUN:   | llc -mtriple=amdgcn -mcpu=gfx942 | FileCheck %s

// CHECK-LABEL: shift_then_mask:
// CHECK:         v_bfe_u32 v0, v0, 5, 7
// CHECK-NEXT:    s_setpc_b64
func.func @shift_then_mask(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %mask = arith.constant 127 : i32
  %down = arith.shrui %x, %five : i32
  %r = arith.andi %down, %mask : i32
  return %r : i32
}

// CHECK-LABEL: mask_then_shift:
// CHECK:         v_bfe_u32 v0, v0, 5, 7
// CHECK-NEXT:    s_setpc_b64
func.func @mask_then_shift(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %mask = arith.constant 4095 : i32
  %low = arith.andi %x, %mask : i32
  %r = arith.shrsi %low, %five : i32
  return %r : i32
}

// CHECK-LABEL: two_shifts:
// CHECK-DAG:     v_bfe_u32 v0, v0, 5, 7
// CHECK-DAG:     v_bfe_i32 v1, v1, 5, 7
func.func @two_shifts(%x: i32, %y: i32) -> (i32, i32) {
  %up = arith.constant 20 : i32
  %down = arith.constant 25 : i32
  %a = arith.shli %x, %up : i32
  %b = arith.shli %y, %up : i32
  %unsigned = arith.shrui %a, %down : i32
  %signed = arith.shrsi %b, %down : i32
  return %unsigned, %signed : i32, i32
}

// CHECK-LABEL: funnel:
// CHECK:         v_alignbit_b32 v0, v0, v1, 25
// CHECK-NEXT:    s_setpc_b64
func.func @funnel(%x: i32, %y: i32) -> i32 {
  %up = arith.constant 7 : i32
  %down = arith.constant 25 : i32
  %high = arith.shli %x, %up : i32
  %low = arith.shrui %y, %down : i32
  %r = arith.ori %high, %low : i32
  return %r : i32
}

// CHECK-LABEL: varying_funnel:
// CHECK:         v_alignbit_b32 v0, v0, v1, v2
// CHECK-NEXT:    s_setpc_b64
func.func @varying_funnel(%x: i32, %y: i32, %n: i32) -> i32 {
  %width = arith.constant 32 : i32
  %rest = arith.subi %width, %n : i32
  %high = arith.shli %x, %rest : i32
  %low = arith.shrui %y, %n : i32
  %r = arith.ori %high, %low : i32
  return %r : i32
}
