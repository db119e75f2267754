// The lanes of -0.0 that one run has hidden are not hidden again.

// RUN: gpu-opt %s --convert-r600-to-llvm -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --convert-r600-to-llvm | diff %t -

// CHECK-LABEL: func @in_arith
// CHECK-COUNT-2: vector.insert
func.func @in_arith(%x: vector<2xf32>) -> vector<2xf32> {
  %zeros = arith.constant dense<-0.0> : vector<2xf32>
  %product = arith.mulf %x, %zeros : vector<2xf32>
  return %product : vector<2xf32>
}

// CHECK-LABEL: func @in_llvm
// CHECK-COUNT-2: llvm.insertelement
llvm.func @in_llvm(%x: vector<4xf32>) -> vector<4xf32> {
  %mixed = llvm.mlir.constant(dense<[1.0, -0.0, 2.0, -0.0]> : vector<4xf32>) : vector<4xf32>
  %product = llvm.fmul %x, %mixed : vector<4xf32>
  llvm.return %product : vector<4xf32>
}
