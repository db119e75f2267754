// Conversion may come before or after upstream's.
// RUN: gpu-opt %s --convert-amdgcn-to-llvm | FileCheck %s --implicit-check-not=' amdgcn.'
// RUN: gpu-opt %s --convert-amdgcn-to-llvm --convert-gpu-to-rocdl | FileCheck %s --check-prefix=LOWERED
// RUN: gpu-opt %s --convert-gpu-to-rocdl --convert-amdgcn-to-llvm | FileCheck %s --check-prefix=LOWERED

gpu.module @kernels {
  // CHECK-LABEL: func @index_id(
  // CHECK-NEXT:    gpu.thread_id y upper_bound 96
  // LOWERED-LABEL: func @index_id(
  // LOWERED-NEXT:    %[[ID:.+]] = rocdl.workitem.id.y range <i32, 0, 96>
  // LOWERED-NEXT:    %[[WIDE:.+]] = llvm.{{[sz]}}ext %[[ID]]
  // LOWERED-NEXT:    llvm.return %[[WIDE]]
  gpu.func @index_id() -> index {
    %0 = amdgcn.packed_id {register = "workitem", mask = 0xFFC00, upper_bound = 96} : index
    gpu.return %0 : index
  }

  // CHECK-LABEL: func @unbounded_id(
  // CHECK-NEXT:    gpu.thread_id x{{$}}
  gpu.func @unbounded_id() -> index {
    %0 = amdgcn.packed_id {register = "workitem", mask = 0x3FF, upper_bound = 1024} : index
    gpu.return %0 : index
  }

  // CHECK-LABEL: func @word_id(
  // CHECK-NEXT:    rocdl.workgroup.id.z range <i32, 0, 7>
  llvm.func @word_id() -> i32 {
    %0 = amdgcn.packed_id {register = "workgroup", mask = 0xFFFF0000, upper_bound = 7} : i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: func @aperture(
  // CHECK:         %[[FIRST:.+]] = llvm.mlir.zero : !llvm.ptr<5>
  // CHECK-NEXT:    llvm.call_intrinsic "llvm.amdgcn.addrspacecast.nonnull"(%[[FIRST]])
  llvm.func @aperture() -> i32 {
    %0 = amdgcn.aperture {segment = "private"} : i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: func @unreachable(
  // CHECK:         llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"
  // CHECK-NEXT:    llvm.addrspacecast %arg0 : !llvm.ptr<3> to !llvm.ptr
  llvm.func @unreachable(%p: !llvm.ptr<3>) {
    llvm.return
  ^never:
    %0 = amdgcn.implicit_args {offset = 8} : !llvm.ptr<4>
    %1 = amdgcn.to_flat %p : (!llvm.ptr<3>) -> !llvm.ptr
    llvm.store %1, %0 : !llvm.ptr, !llvm.ptr<4>
    llvm.return
  }
}
