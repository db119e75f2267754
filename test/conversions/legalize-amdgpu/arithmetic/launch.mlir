// RUN: gpu-opt %s --legalize-amdgpu --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// The host keeps its division, and the reciprocal stays in the kernel although the host's loop does
// not change the divisor. New ops take the location of the one that they replace.
// CHECK-LABEL: func @host(
// CHECK-NOT:     amdgcn
// CHECK:         arith.divui
// CHECK-NOT:     amdgcn
// CHECK:         gpu.launch
// CHECK:           amdgcn.rcp {{.*}} loc("quotient")
// CHECK-NOT:       arith.divui
func.func @host(%out: memref<i32>, %n: i32, %d: i32, %count: index) {
  %one = arith.constant 1 : index
  %first = arith.divui %n, %d : i32
  memref.store %first, %out[] : memref<i32>
  scf.for %i = %one to %count step %one {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
               threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
      %q = arith.divui %n, %d : i32 loc("quotient")
      memref.store %q, %out[] : memref<i32>
      gpu.terminator
    }
  }
  return
}
