// An op that one function erases may serve in the next. It must bring nothing along.
//
// RUN: gpu-opt %s --gpu-combine --mlir-disable-threading --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s

func.func @erases(%x: i32) -> i32 {
  %unused = arith.shli %x, %x overflow<nsw> {note = "old"} : i32 loc("old")
  return %x : i32
}

// CHECK-LABEL: func @builds(
// CHECK:         %[[C:.+]] = arith.constant 3 : i64
// CHECK-NEXT:    %[[R:.+]] = arith.shli %arg0, %[[C]] : i64 loc("new")
// CHECK-NEXT:    return %[[R]]
func.func @builds(%x: i64) -> i64 {
  %eight = arith.constant 8 : i64
  %r = arith.muli %x, %eight : i64 loc("new")
  return %r : i64
}
