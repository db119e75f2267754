// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-amdgpu=chipset=gfx942 | diff %t -

// CHECK-LABEL: func @local_to_flat_bits(
// CHECK-DAG:     %[[NULL:.+]] = llvm.mlir.constant(-1 : i32)
// CHECK-DAG:     %[[ZERO:.+]] = llvm.mlir.constant(0 : i64)
// CHECK:         %[[AP:.+]] = amdgcn.aperture {segment = "local"}
// CHECK:         %[[LOW:.+]] = llvm.ptrtoint %arg0 : !llvm.ptr<3> to i32
// CHECK:         llvm.zext %[[AP]]
// CHECK:         %[[BOTH:.+]] = llvm.or
// CHECK:         %[[VALID:.+]] = llvm.icmp "ne" %[[LOW]], %[[NULL]]
// CHECK:         %[[BITS:.+]] = llvm.select %[[VALID]], %[[BOTH]], %[[ZERO]]
// CHECK:         llvm.inttoptr %[[BITS]]
llvm.func @local_to_flat_bits(%p: !llvm.ptr<3>) -> i64 {
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  %bits = llvm.ptrtoint %flat : !llvm.ptr to i64
  llvm.return %bits : i64
}

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32

// CHECK-LABEL: func @never_null(
// CHECK-NOT:     llvm.select
// CHECK-NOT:     addrspacecast
// CHECK:         llvm.return
llvm.func @never_null(%p: !llvm.ptr<3>, %out: !llvm.ptr<1>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %stack = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  %0 = llvm.addrspacecast %stack : !llvm.ptr<5> to !llvm.ptr
  llvm.store %0, %out : !llvm.ptr, !llvm.ptr<1>
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %1 = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  llvm.store %1, %out : !llvm.ptr, !llvm.ptr<1>
  %first = llvm.mlir.zero : !llvm.ptr<3>
  %2 = llvm.addrspacecast %first : !llvm.ptr<3> to !llvm.ptr
  llvm.store %2, %out : !llvm.ptr, !llvm.ptr<1>
  %3 = llvm.call_intrinsic "llvm.amdgcn.addrspacecast.nonnull.p0.p3"(%p) : (!llvm.ptr<3>) -> !llvm.ptr
  llvm.store %3, %out : !llvm.ptr, !llvm.ptr<1>
  llvm.return
}

// CHECK-LABEL: func @accesses_go_to_the_segment(
// CHECK-NEXT:    %[[AT:.+]] = llvm.getelementptr inbounds %arg0[%arg1] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i32
// CHECK-NEXT:    %[[X:.+]] = llvm.load %[[AT]] : !llvm.ptr<3>
// CHECK-NEXT:    llvm.store %[[X]], %arg0 : i32, !llvm.ptr<3>
// CHECK-NEXT:    llvm.atomicrmw add %[[AT]], %[[X]] monotonic : !llvm.ptr<3>
// CHECK-NEXT:    llvm.return
llvm.func @accesses_go_to_the_segment(%p: !llvm.ptr<3>, %i: i64) {
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  %at = llvm.getelementptr inbounds %flat[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %x = llvm.load %at : !llvm.ptr -> i32
  llvm.store %x, %flat : i32, !llvm.ptr
  %old = llvm.atomicrmw add %at, %x monotonic : !llvm.ptr, i32
  llvm.return
}

// A pointer that is stored is data, and a volatile access keeps its instruction.
// CHECK-LABEL: func @stays_flat(
// CHECK-NEXT:    %[[FLAT:.+]] = amdgcn.to_flat %arg0 : (!llvm.ptr<5>) -> !llvm.ptr
// CHECK-NEXT:    llvm.store %[[FLAT]], %arg0 : !llvm.ptr, !llvm.ptr<5>
// CHECK-NEXT:    llvm.load volatile %[[FLAT]]
llvm.func @stays_flat(%p: !llvm.ptr<5>) {
  %flat = llvm.addrspacecast %p : !llvm.ptr<5> to !llvm.ptr
  llvm.store %flat, %flat : !llvm.ptr, !llvm.ptr
  %x = llvm.load volatile %flat : !llvm.ptr -> i32
  llvm.return
}

// CHECK-LABEL: func @flat_to_private(
// CHECK:         %[[BITS:.+]] = llvm.ptrtoint %arg0 : !llvm.ptr to i64
// CHECK-NEXT:    %[[LOW:.+]] = llvm.trunc %[[BITS]]
// CHECK-NEXT:    %[[VALID:.+]] = llvm.icmp "ne" %[[BITS]], %{{.+}} : i64
// CHECK-NEXT:    %[[ADDRESS:.+]] = llvm.select %[[VALID]], %[[LOW]]
// CHECK-NEXT:    %[[P:.+]] = llvm.inttoptr %[[ADDRESS]] : i32 to !llvm.ptr<5>
// CHECK-NEXT:    llvm.return %[[P]]
llvm.func @flat_to_private(%flat: !llvm.ptr) -> !llvm.ptr<5> {
  %p = llvm.addrspacecast %flat : !llvm.ptr to !llvm.ptr<5>
  llvm.return %p : !llvm.ptr<5>
}

// CHECK-LABEL: func @there_and_back(
// CHECK-NEXT:    llvm.return %arg0
llvm.func @there_and_back(%p: !llvm.ptr<3>) -> !llvm.ptr<3> {
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  %back = llvm.addrspacecast %flat : !llvm.ptr to !llvm.ptr<3>
  llvm.return %back : !llvm.ptr<3>
}

// CHECK-LABEL: func @nothing_to_compute(
// CHECK-NEXT:    llvm.addrspacecast %arg0 : !llvm.ptr<1> to !llvm.ptr{{$}}
// CHECK-NEXT:    llvm.addrspacecast %arg0 : !llvm.ptr<1> to !llvm.ptr<4>
// CHECK-NEXT:    llvm.addrspacecast %arg1 : !llvm.ptr<8> to !llvm.ptr<7>
llvm.func @nothing_to_compute(%global: !llvm.ptr<1>, %resource: !llvm.ptr<8>) {
  %0 = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr
  %1 = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr<4>
  %2 = llvm.addrspacecast %resource : !llvm.ptr<8> to !llvm.ptr<7>
  llvm.return
}

// CHECK-LABEL: func @is_private(
// CHECK:         %[[AP:.+]] = amdgcn.aperture {segment = "private"}
// CHECK:         %[[HIGH:.+]] = llvm.trunc
// CHECK-NEXT:    %[[IS:.+]] = llvm.icmp "eq" %[[HIGH]], %[[AP]]
// CHECK-NEXT:    llvm.return %[[IS]]
llvm.func @llvm.amdgcn.is.private(!llvm.ptr) -> i1
llvm.func @is_private(%flat: !llvm.ptr) -> i1 {
  %is = llvm.call @llvm.amdgcn.is.private(%flat) : (!llvm.ptr) -> i1
  llvm.return %is : i1
}
