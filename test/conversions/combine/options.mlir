// RUN: gpu-opt %s --gpu-combine --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FIRST,SECOND,LOCATION
// RUN: gpu-opt %s --gpu-combine=max-rewrites=1 | FileCheck %s --check-prefixes=CHECK,FIRST,NO-SECOND
// RUN: gpu-opt %s --gpu-combine=max-rewrites=0 | FileCheck %s --check-prefixes=CHECK,NO-FIRST,NO-SECOND
// RUN: gpu-opt %s --gpu-combine=disable=urem_pow2 | FileCheck %s --check-prefixes=CHECK,NO-FIRST,SECOND
// RUN: gpu-opt %s --gpu-combine=disable=urem_pow2,reuse_equal_op \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NO-FIRST,NO-SECOND

// RUN: not gpu-opt %s --gpu-combine=disable=urem_pow3 2>&1 | FileCheck %s --check-prefix=RULE
// RULE: error: unknown rule 'urem_pow3'
// RUN: not gpu-opt %s --gpu-combine=max-rewrites=-1 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: error: max-rewrites must be a count, not '-1'
// RUN: not gpu-opt %s --gpu-combine=chipset=gfx1 2>&1 | FileCheck %s --check-prefix=CHIP
// CHIP: error: unknown AMDGCN chip 'gfx1'

// CHECK-LABEL: func @first(
// FIRST:         arith.andi
// LOCATION-SAME: loc("remainder")
// NO-FIRST:      arith.remui
func.func @first(%x: i32) -> i32 {
  %c = arith.constant 16 : i32
  %r = arith.remui %x, %c : i32 loc("remainder")
  return %r : i32
}

// CHECK-LABEL: func @second(
// CHECK-NEXT:     arith.subi
// SECOND-NEXT:    return
// NO-SECOND-NEXT: arith.subi
func.func @second(%x: i32, %y: i32) -> (i32, i32) {
  %a = arith.subi %x, %y : i32
  %b = arith.subi %x, %y : i32
  return %a, %b : i32, i32
}
