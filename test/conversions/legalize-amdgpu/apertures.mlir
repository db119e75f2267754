// RUN: gpu-opt %s --legalize-amdgpu -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-amdgpu | diff %t -

// CHECK-LABEL: gpu.module @from_implicit_arguments
gpu.module @from_implicit_arguments [#rocdl.target<chip = "gfx700">] {
  // Here `llc` would load the aperture from an absolute address, so the cast is always expanded.
  // CHECK:      %[[ARGS:.+]] = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"
  // CHECK-NEXT: %[[AT:.+]] = llvm.getelementptr %[[ARGS]][196]
  // CHECK-NEXT: llvm.load %[[AT]] invariant
  llvm.func @callee(%p: !llvm.ptr<3>) -> !llvm.ptr {
    %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
    llvm.return %flat : !llvm.ptr
  }
  // CHECK:      %[[ARGS:.+]] = amdgcn.implicit_args {offset = 8 : i64}
  // CHECK-NEXT: llvm.getelementptr %[[ARGS]][192]
  llvm.func @kernel(%flat: !llvm.ptr) attributes {rocdl.kernel} {
    %is = llvm.call_intrinsic "llvm.amdgcn.is.private"(%flat) : (!llvm.ptr) -> i1
    llvm.return
  }
}

// CHECK-LABEL: gpu.module @from_the_queue
// CHECK:         %[[QUEUE:.+]] = llvm.call_intrinsic "llvm.amdgcn.queue.ptr"
// CHECK-NEXT:    llvm.getelementptr %[[QUEUE]][64]
// CHECK:         llvm.getelementptr %{{.+}}[68]
gpu.module @from_the_queue [#rocdl.target<chip = "fiji", abi = "400">] {
  llvm.func @both(%flat: !llvm.ptr) {
    %0 = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
    %1 = llvm.call_intrinsic "llvm.amdgcn.is.private"(%flat) : (!llvm.ptr) -> i1
    llvm.return
  }
}

// CHECK-LABEL: gpu.module @flag_is_what_llc_sees
// CHECK:         llvm.amdgcn.queue.ptr
gpu.module @flag_is_what_llc_sees [#rocdl.target<chip = "gfx803">] {
  llvm.func @test(%flat: !llvm.ptr) {
    %0 = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
    llvm.return
  }
  llvm.module_flags [#llvm.mlir.module_flag<error, "amdhsa_code_object_version", 400 : i32>]
}

// CHECK-LABEL: gpu.module @candidates_disagree
// CHECK:         llvm.amdgcn.is.shared
gpu.module @candidates_disagree [#rocdl.target<chip = "gfx803">, #rocdl.target<chip = "gfx90a">] {
  llvm.func @test(%flat: !llvm.ptr) {
    %0 = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
    llvm.return
  }
}
