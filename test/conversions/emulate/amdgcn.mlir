// The model's behaviour is tested with the patterns that need it, in ../legalize-amdgpu/*-run.mlir.
// RUN: gpu-opt %s --emulate-target-ops --split-input-file --verify-diagnostics | FileCheck %s

// A kernel of the `gpu` dialect goes on reading that dialect's ids, through a packed register.
// CHECK-LABEL: func @packed(
// CHECK:         gpu.thread_id x
// CHECK:         gpu.thread_id y
// CHECK:         gpu.thread_id z
// CHECK:         %[[SHIFTED:.+]] = arith.shrui %{{.+}}, %c10_i32
// CHECK-NEXT:    %[[Y:.+]] = arith.andi %[[SHIFTED]], %c1023_i32
// CHECK-NEXT:    %[[INDEX:.+]] = arith.index_castui %[[Y]]
// CHECK-NEXT:    return %[[INDEX]]
func.func @packed() -> index {
  %0 = amdgcn.packed_id {register = "workitem", mask = 0xFFC00, upper_bound = 4} : index
  return %0 : index
}

// Where no op sees the value of a segment pointer, the CPU's own pointers serve.
// CHECK-LABEL: func @untranslated(
// CHECK-NEXT:    llvm.load %arg0 : !llvm.ptr<3>
func.func @untranslated(%p: !llvm.ptr<3>) -> i32 {
  %0 = llvm.load %p : !llvm.ptr<3> -> i32
  return %0 : i32
}

// -----

func.func @formatted(%r: !llvm.ptr<8>, %v: i32) -> f32 {
  // expected-error @below {{cannot be emulated: formats are not modelled}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {formatted} : (!llvm.ptr<8>, i32, i32, i32) -> f32
  return %0 : f32
}
