// RUN: gpu-opt %s --specialize-index-math -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %python -m harness.launch %s --rcp=up -- --optimize-amdgpu
// RUN: gpu-opt %t.mlir --specialize-index-math | diff %t.mlir -

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // A grid-stride loop made of blocks, over a size that comes in two halves.
    // CASE small: stride[3, 8](buffer([100], element="i64"), 100, 0, 7)
    // CASE one: stride[3, 8](buffer([100], element="i64"), 100, 0, 1)
    // CASE negative: stride[3, 8](buffer([100], element="i64"), 100, 0, -7)
    // CASE wide: stride[3, 8](buffer([100], element="i64"), 100, 0, 2**32 + 7)
    // CASE empty: stride[3, 8](buffer([0], element="i64"), 0, 0, 0)
    // CHECK-LABEL: llvm.func @stride(
    // CHECK:         llvm.cond_br %{{.+}}, ^[[SLOW:bb[0-9]+]], ^[[FAST:bb[0-9]+]]
    // CHECK:       ^[[FAST]]:
    // CHECK-NOT:     llvm.{{sdiv|srem}}
    // CHECK:       ^[[SLOW]]:
    // CHECK:         llvm.call_intrinsic "llvm.amdgcn.sched.barrier"
    llvm.func @stride(%out: !llvm.ptr, %low: i32, %high: i32, %d: i64)
        attributes {gpu.kernel, rocdl.kernel} {
      %c8 = llvm.mlir.constant(8 : i64) : i64
      %c24 = llvm.mlir.constant(24 : i64) : i64
      %c32 = llvm.mlir.constant(32 : i64) : i64
      %0 = llvm.zext %low : i32 to i64
      %1 = llvm.zext %high : i32 to i64
      %2 = llvm.shl %1, %c32 : i64
      %total = llvm.or %0, %2 : i64
      %3 = rocdl.workgroup.id.x : i32
      %4 = rocdl.workitem.id.x : i32
      %block = llvm.sext %3 : i32 to i64
      %thread = llvm.sext %4 : i32 to i64
      %5 = llvm.mul %block, %c8 : i64
      %start = llvm.add %5, %thread : i64
      llvm.br ^test(%start : i64)
    ^test(%i: i64):
      %more = llvm.icmp "slt" %i, %total : i64
      llvm.cond_br %more, ^body, ^done
    ^body:
      %q = llvm.sdiv %i, %d : i64
      %r = llvm.srem %q, %d : i64
      %sum = llvm.add %q, %r : i64
      %at = llvm.getelementptr %out[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      llvm.store %sum, %at : i64, !llvm.ptr
      %next = llvm.add %i, %c24 : i64
      llvm.br ^test(%next : i64)
    ^done:
      llvm.return
    }

    // The arguments of a function that is no kernel may differ between threads, so it gets no
    // guard. What is proved is still used.
    // CHECK-LABEL: func.func @proved(
    // CHECK-NOT:     {{scf.if|arith.divsi}}
    // CHECK:         return
    func.func @proved(%a: i16, %b: i16) -> i64 {
      %n = arith.extui %a : i16 to i64
      %d = arith.extui %b : i16 to i64
      %q = arith.divsi %n, %d : i64
      return %q : i64
    }

    // CHECK-LABEL: func.func @unproved(
    // CHECK-NEXT:    arith.divsi {{.*}} : i64
    // CHECK-NEXT:    return
    func.func @unproved(%n: i64, %d: i64) -> i64 {
      %q = arith.divsi %n, %d : i64
      return %q : i64
    }
  }
}
