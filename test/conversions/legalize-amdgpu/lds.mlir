// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-amdgpu=chipset=gfx942 | diff %t -
// RUN: gpu-opt %t --convert-gpu-to-rocdl | FileCheck %s --check-prefix=LOWERED
// LOWERED: llvm.func @with_dynamic() {{.*}}["amdgpu-lds-size", "64"]

gpu.module @kernels {
  llvm.mlir.global internal @bytes() {addr_space = 3 : i32} : !llvm.array<3 x i8>
  llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<5 x i32>
  llvm.mlir.global internal @wide() {addr_space = 3 : i32} : i64 {
    %undefined = llvm.mlir.undef : i64
    llvm.return %undefined : i64
  }
  llvm.mlir.global external @dynamic() {addr_space = 3 : i32, alignment = 64 : i64} : !llvm.array<0 x i8>
  llvm.mlir.global external @dynamic_too() {addr_space = 3 : i32} : !llvm.array<0 x i32>
  llvm.mlir.global internal @table(7 : i32) {addr_space = 1 : i32} : i32
  memref.global "private" @lowered_later : memref<8xf32, #gpu.address_space<workgroup>>

  llvm.func @without_lds() {
    llvm.return
  }

  // CHECK-LABEL: func @placed(
  // CHECK-SAME:    passthrough = ["nounwind", ["amdgpu-lds-size", "35"]]
  // CHECK-DAG:     %[[C0:.+]] = llvm.mlir.constant(0 : i32)
  // CHECK-DAG:     %[[C24:.+]] = llvm.mlir.constant(24 : i32)
  // CHECK-DAG:     %[[C32:.+]] = llvm.mlir.constant(32 : i32)
  // CHECK:         llvm.inttoptr %[[C32]]
  // CHECK-NEXT:    llvm.inttoptr %[[C0]]
  // CHECK-NEXT:    llvm.inttoptr %[[C24]]
  // CHECK-NEXT:    llvm.inttoptr %[[C0]]
  // CHECK-NEXT:    llvm.mlir.addressof @table
  llvm.func @placed() attributes {rocdl.kernel, passthrough = ["nounwind"]} {
    %0 = llvm.mlir.addressof @bytes : !llvm.ptr<3>
    %1 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %2 = llvm.mlir.addressof @wide : !llvm.ptr<3>
    %3 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %4 = llvm.mlir.addressof @table : !llvm.ptr<1>
    llvm.call @without_lds() : () -> ()
    llvm.return
  }

  // Each kernel starts at 0, and its size includes the padding before dynamic LDS.
  // CHECK-LABEL: func @with_dynamic(
  // CHECK-SAME:    ["amdgpu-lds-size", "64"]
  // CHECK-DAG:     %[[C0:.+]] = llvm.mlir.constant(0 : i32)
  // CHECK-DAG:     %[[C64:.+]] = llvm.mlir.constant(64 : i32)
  // CHECK:         llvm.inttoptr %[[C64]]
  // CHECK-NEXT:    llvm.inttoptr %[[C0]]
  // CHECK-NEXT:    llvm.inttoptr %[[C64]]
  gpu.func @with_dynamic() kernel {
    %0 = llvm.mlir.addressof @dynamic_too : !llvm.ptr<3>
    %1 = llvm.mlir.addressof @bytes : !llvm.ptr<3>
    %2 = llvm.mlir.addressof @dynamic : !llvm.ptr<3>
    gpu.return
  }

  // From here on, LLVM may allocate LDS as well, or knows better what overlaps, so it allocates all.
  // CHECK-LABEL: func @uses_lds(
  // CHECK-NOT:     amdgpu-lds-size
  // CHECK-NOT:     llvm.inttoptr
  llvm.func @uses_lds() {
    %0 = llvm.mlir.addressof @wide : !llvm.ptr<3>
    llvm.return
  }
  llvm.func @between() {
    llvm.call @between() : () -> ()
    llvm.call @uses_lds() : () -> ()
    llvm.return
  }
  llvm.func @reaches_a_use() attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    llvm.call @between() : () -> ()
    llvm.return
  }
  llvm.func @picks_a_variable(%which: i1) attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %1 = llvm.mlir.addressof @wide : !llvm.ptr<3>
    %2 = llvm.select %which, %0, %1 : i1, !llvm.ptr<3>
    llvm.return
  }
  llvm.func @linked_later()
  llvm.func @calls_unknown_code() attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    llvm.call @linked_later() : () -> ()
    llvm.return
  }
  llvm.func @calls_indirectly(%callee: !llvm.ptr) attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    llvm.call %callee() : !llvm.ptr, () -> ()
    llvm.return
  }
  llvm.func @has_a_private_array(%count: i32) attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @dynamic : !llvm.ptr<3>
    %1 = llvm.alloca %count x i32 : (i32) -> !llvm.ptr<5>
    llvm.return
  }
  gpu.func @has_an_attribution() workgroup(%own: memref<4xf32, #gpu.address_space<workgroup>>) kernel {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    gpu.return
  }
  gpu.func @has_a_memref() kernel {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %1 = memref.get_global @lowered_later : memref<8xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
  gpu.func @reduces(%x: f32) kernel {
    %0 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %1 = gpu.all_reduce add %x uniform {} : (f32) -> f32
    gpu.return
  }
}
