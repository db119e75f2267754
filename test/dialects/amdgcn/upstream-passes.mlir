// RUN: gpu-opt %s --inline --loop-invariant-code-motion --canonicalize --cse | FileCheck %s
// RUN: gpu-opt %s --emit-bytecode | gpu-opt --inline --loop-invariant-code-motion --canonicalize --cse | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%plugin --inline --loop-invariant-code-motion --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func @merged_and_erased(
// CHECK-NEXT:    %[[R:.+]] = amdgcn.mul_hi %arg0, %arg1 : i32
// CHECK-NEXT:    return %[[R]], %[[R]]
func.func @merged_and_erased(%a: i32, %b: i32) -> (i32, i32) {
  %0 = amdgcn.mul_hi %a, %b : i32
  %1 = amdgcn.mul_hi %b, %a : i32
  %unused = amdgcn.ffbh_u %a : i32
  return %0, %1 : i32, i32
}

func.func private @scale(%x: f32, %n: i32) -> f32 {
  %0 = amdgcn.ldexp %x, %n : (f32, i32) -> f32
  return %0 : f32
}

// CHECK-LABEL: func @inlined_and_hoisted(
// CHECK:         amdgcn.ldexp %arg0, %arg1 : (f32, i32) -> f32
// CHECK-NEXT:    scf.for
func.func @inlined_and_hoisted(%x: f32, %n: i32, %out: memref<8xf32>, %end: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %end step %c1 {
    %0 = func.call @scale(%x, %n) : (f32, i32) -> f32
    memref.store %0, %out[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func @folded(
// CHECK-NEXT:    %[[R:.+]] = llvm.mlir.constant(-8 : i32)
// CHECK-NEXT:    llvm.return %[[R]]
llvm.func @folded() -> i32 {
  %x = llvm.mlir.constant(0x80 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %0 = amdgcn.bfe_i %x, %four, %four : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: func @reciprocal_never_folds(
// CHECK:         amdgcn.rcp
func.func @reciprocal_never_folds() -> f32 {
  %two = arith.constant 2.0 : f32
  %0 = amdgcn.rcp %two : f32
  return %0 : f32
}
