// RUN: gpu-opt %s --gpu-combine --mlir-pass-statistics -o %t.mlir 2> %t
// RUN: FileCheck %s < %t.mlir
// RUN: FileCheck %s --check-prefix=FIRED < %t
// RUN: gpu-verify diff %s %t.mlir

// FIRED-DAG: {{[0-9]}} op_into_merge
// FIRED-DAG: {{[0-9]}} erase_unused

// CHECK-LABEL: func @op_into_merge(
// CHECK-DAG:     %[[A:.+]] = llvm.mlir.constant(48 : i32)
// CHECK-DAG:     %[[B:.+]] = llvm.mlir.constant(360 : i32)
// CHECK:         llvm.cond_br %{{.+}}, ^[[JOIN:.+]](%[[A]] : i32), ^[[JOIN]](%[[B]] : i32)
// CHECK:       ^[[JOIN]](%[[R:.+]]: i32)
// CHECK-NEXT:    return %[[R]]
llvm.func @op_into_merge(%p: i1) -> i32 {
  %c3 = llvm.mlir.constant(3 : i32) : i32
  %c6 = llvm.mlir.constant(6 : i32) : i32
  %c45 = llvm.mlir.constant(45 : i32) : i32
  llvm.cond_br %p, ^join(%c6 : i32), ^join(%c45 : i32)
^join(%m: i32):
  %r = llvm.shl %m, %c3 : i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @shift_into_arms(
// CHECK-SAME:    %[[X:[^:]+]]: i32
// CHECK-DAG:     %[[SIX:.+]] = arith.constant 6 :
// CHECK-DAG:     %[[FIVE:.+]] = arith.constant 5 :
// CHECK:         %[[R:.+]] = scf.if
// CHECK-NEXT:      %[[S:.+]] = arith.shrui %[[X]], %[[SIX]]
// CHECK-NEXT:      scf.yield %[[S]]
// CHECK:           scf.yield %[[FIVE]]
// CHECK:         return %[[R]]
func.func @shift_into_arms(%x: i32, %p: i1) -> i32 {
  %c3 = arith.constant 3 : i32
  %c45 = arith.constant 45 : i32
  %m = scf.if %p -> i32 {
    %s = arith.shrui %x, %c3 : i32
    scf.yield %s : i32
  } else {
    scf.yield %c45 : i32
  }
  %r = arith.shrui %m, %c3 : i32
  return %r : i32
}

// What was known of the merged value before the first shift is not true after it.
// CHECK-LABEL: func @facts_follow_the_merge(
// CHECK:         %[[R:.+]] = arith.cmpi ugt
// CHECK-NEXT:    return %[[R]]
func.func @facts_follow_the_merge(%p: i1) -> i1 {
  %c3 = arith.constant 3 : i32
  %c45 = arith.constant 45 : i32
  cf.cond_br %p, ^join(%c3 : i32), ^join(%c45 : i32)
^join(%m: i32):
  %s = arith.shli %m, %c3 : i32
  %r = arith.cmpi ugt, %s, %c45 : i32
  return %r : i1
}

// One way in would divide by zero.
// CHECK-LABEL: func @near_miss_op_into_merge(
// CHECK:         arith.divui
func.func @near_miss_op_into_merge(%p: i1) -> i32 {
  %c0 = arith.constant 0 : i32
  %c45 = arith.constant 45 : i32
  cf.cond_br %p, ^join(%c0 : i32), ^join(%c45 : i32)
^join(%m: i32):
  %r = arith.divui %c45, %m : i32
  return %r : i32
}

// The fold waits for the dead use, which comes later, to go.
// CHECK-LABEL: func @erase_unused(
// CHECK-SAME:    %[[X:.+]]: i32
// CHECK-NEXT:    %[[C:.+]] = arith.constant 184 :
// CHECK-NEXT:    %[[R:.+]] = arith.muli %[[X]], %[[C]]
// CHECK-NEXT:    return %[[R]]
func.func @erase_unused(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c23 = arith.constant 23 : i32
  %m = arith.muli %x, %c23 : i32
  %r = arith.shli %m, %c3 : i32
  %dead = arith.addi %m, %x : i32
  return %r : i32
}

// The product in the first arm does not dominate the others; the sum at the top does.
// CHECK-LABEL: func @reuse_follows_dominance(
// CHECK:         %[[SUM:.+]] = arith.addi
// CHECK:       ^bb1:
// CHECK-NEXT:    arith.muli %[[SUM]]
// CHECK:       ^bb2({{.*}}):
// CHECK-NEXT:    arith.muli %[[SUM]]
func.func @reuse_follows_dominance(%x: i8, %y: i8, %p: i1) -> (i8, i8) {
  %sum = arith.addi %x, %y : i8
  cf.cond_br %p, ^arm, ^join(%sum : i8)
^arm:
  %again = arith.addi %y, %x : i8
  %first = arith.muli %again, %x : i8
  cf.br ^join(%first : i8)
^join(%m: i8):
  %second = arith.muli %sum, %x : i8
  return %m, %second : i8, i8
}
