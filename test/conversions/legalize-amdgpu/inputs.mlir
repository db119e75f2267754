// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx900 | FileCheck %s --check-prefixes=CHECK,APART,NOT12,WAVE64
// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx1100 | FileCheck %s --check-prefixes=CHECK,PACKED,NOT12,EITHER
// RUN: gpu-opt %s --legalize-amdgpu | FileCheck %s --check-prefixes=CHECK,APART,NOT12,EITHER
// RUN: gpu-opt %s --legalize-amdgpu="chipset=gfx1200 wave-size=64" -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,PACKED,GFX12,WAVE64 < %t
// RUN: gpu-opt %t --legalize-amdgpu="chipset=gfx1200 wave-size=64" | diff %t -

gpu.module @kernels {
  // CHECK-LABEL: func @thread_ids(
  // CHECK:         %[[Z:.+]] = arith.constant 0 : index
  // APART:         %[[X:.+]] = gpu.thread_id x
  // APART:         %[[Y:.+]] = gpu.thread_id y
  // PACKED:        %[[X:.+]] = amdgcn.packed_id {mask = 1023 : i64, register = "workitem", upper_bound = 96 : i64} : index
  // PACKED:        %[[Y:.+]] = amdgcn.packed_id {mask = 1047552 : i64, register = "workitem", upper_bound = 3 : i64}
  // CHECK:         memref.store %[[X]], %arg0[%[[Y]], %[[Z]]]
  gpu.func @thread_ids(%out: memref<?x?xindex>) kernel attributes {known_block_size = array<i32: 96, 4, 1>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y upper_bound 3
    %z = gpu.thread_id z
    memref.store %x, %out[%y, %z] : memref<?x?xindex>
    gpu.return
  }

  // CHECK-LABEL: func @always_packed_in_a_callee(
  // CHECK-NEXT:    %[[Z:.+]] = amdgcn.packed_id {mask = 1072693248 : i64, register = "workitem", upper_bound = 8 : i64} : i32
  // CHECK-NEXT:    llvm.return %[[Z]]
  llvm.func @always_packed_in_a_callee() -> i32 {
    %z = rocdl.workitem.id.z range <i32, 0, 8> : i32
    llvm.return %z : i32
  }

  // CHECK-LABEL: func @group_ids(
  // CHECK-NEXT:    rocdl.workgroup.id.x
  // NOT12-NEXT:    rocdl.workgroup.id.y
  // NOT12-NEXT:    llvm.amdgcn.workgroup.id.z
  // GFX12-NEXT:    amdgcn.packed_id {mask = 65535 : i64, register = "workgroup", upper_bound = 65536 : i64}
  // GFX12-NEXT:    amdgcn.packed_id {mask = 4294901760 : i64, register = "workgroup"
  llvm.func @group_ids() attributes {rocdl.kernel} {
    %x = rocdl.workgroup.id.x : i32
    %y = rocdl.workgroup.id.y : i32
    %z = llvm.call_intrinsic "llvm.amdgcn.workgroup.id.z"() : () -> i32
    llvm.return
  }

  // CHECK-LABEL: func @wave_size(
  // WAVE64-DAG:    %[[A:.+]] = arith.constant 64 : index
  // WAVE64-DAG:    %[[B:.+]] = llvm.mlir.constant(64 : i32)
  // EITHER-DAG:    %[[A:.+]] = gpu.subgroup_size
  // EITHER-DAG:    %[[B:.+]] = rocdl.wavefrontsize
  // CHECK:         return %[[A]], %[[B]]
  func.func @wave_size() -> (index, i32) {
    %0 = gpu.subgroup_size : index
    %1 = rocdl.wavefrontsize : i32
    return %0, %1 : index, i32
  }

  // CHECK-LABEL: func @own_wave_size(
  // CHECK-NEXT:    llvm.mlir.constant(64 : i32)
  llvm.func @own_wave_size() -> i32 attributes {target_features = #llvm.target_features<["+wavefrontsize64"]>} {
    %0 = rocdl.wavefrontsize : i32
    llvm.return %0 : i32
  }

  // CHECK-LABEL: func @not_a_kernel(
  // CHECK-NEXT:    llvm.amdgcn.implicitarg.ptr
  // CHECK-NEXT:    %[[NULL:.+]] = llvm.mlir.zero : !llvm.ptr<4>
  // CHECK-NEXT:    llvm.return %[[NULL]]
  llvm.func @not_a_kernel() -> !llvm.ptr<4> {
    %0 = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %1 = llvm.call_intrinsic "llvm.amdgcn.kernarg.segment.ptr"() : () -> !llvm.ptr<4>
    llvm.return %1 : !llvm.ptr<4>
  }

  // CHECK-LABEL: func @never_inlined(
  // CHECK-NEXT:    llvm.mlir.zero
  llvm.func @never_inlined() -> !llvm.ptr<4> attributes {no_inline} {
    %0 = llvm.call_intrinsic "llvm.amdgcn.kernarg.segment.ptr"() : () -> !llvm.ptr<4>
    llvm.return %0 : !llvm.ptr<4>
  }

  // CHECK-LABEL: func @may_be_inlined(
  // CHECK-NEXT:    llvm.amdgcn.kernarg.segment.ptr
  llvm.func @may_be_inlined() -> !llvm.ptr<4> {
    %0 = llvm.call_intrinsic "llvm.amdgcn.kernarg.segment.ptr"() : () -> !llvm.ptr<4>
    llvm.return %0 : !llvm.ptr<4>
  }

  // The size of a memref or an index is not settled yet.
  // CHECK-LABEL: func @unlowered_arguments(
  // CHECK-NEXT:    llvm.amdgcn.implicitarg.ptr
  // CHECK-NEXT:    llvm.amdgcn.kernarg.segment.ptr
  gpu.func @unlowered_arguments(%n: index) kernel {
    %0 = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %1 = llvm.call_intrinsic "llvm.amdgcn.kernarg.segment.ptr"() : () -> !llvm.ptr<4>
    %2 = llvm.call @may_be_inlined() : () -> !llvm.ptr<4>
    %3 = llvm.call @never_inlined() : () -> !llvm.ptr<4>
    gpu.return
  }
}
