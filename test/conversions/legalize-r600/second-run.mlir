// RUN: gpu-opt %s --legalize-r600 -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | diff - %t

// Each lowering works lane by lane, and no vector is built only to be taken apart by the next.
// CHECK-LABEL: func @lanes_of_lowered_ops(
// CHECK-NOT:     llvm.insertelement
// CHECK:         return
func.func @lanes_of_lowered_ops(%v: vector<2xi64>, %x: i64, %at: i32) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %with = llvm.insertelement %x, %v[%at : i32] : vector<2xi64>
  %shifted = llvm.lshr %with, %v : vector<2xi64>
  %r = llvm.extractelement %shifted[%one : i32] : vector<2xi64>
  return %r : i64
}
