// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,M12 < %t
// RUN: gpu-opt %t --legalize-amdgpu=chipset=gfx942 | diff %t -
// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx1200 | FileCheck %s --check-prefixes=CHECK,M23
// The smallest field is right on every candidate.
// RUN: gpu-opt %s --legalize-amdgpu | diff %t -

// CHECK-LABEL: func @edges_of_the_field(
// CHECK:         amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 :
// CHECK-NEXT:    amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 {imm = 4095 : i64}
// M12-NEXT:      %[[SUM:.+]] = llvm.add
// M12-NEXT:      amdgcn.buffer_load %arg0, %{{.+}}, %[[SUM]], %arg2 :
// M23-NEXT:      amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 {imm = 4096 : i64}
llvm.func @edges_of_the_field(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c4095 = llvm.mlir.constant(4095 : i32) : i32
  %c4096 = llvm.mlir.constant(4096 : i32) : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %v, %s, %aux : f32
  %a = llvm.add %v, %c4095 overflow<nuw> : i32
  %x1 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  %b = llvm.add %c4096, %v overflow<nuw> : i32
  %x2 = rocdl.raw.ptr.buffer.load %r, %b, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @neighbours_share_a_sum(
// M12:           %[[C:.+]] = llvm.mlir.constant(4096 : i32)
// M12-NEXT:      %[[SUM:.+]] = llvm.add %arg1, %[[C]] overflow<nuw>
// M12-NEXT:      amdgcn.buffer_load %arg0, %{{.+}}, %[[SUM]], %arg2 {imm = 904 : i64}
// M12-NEXT:      amdgcn.buffer_load %arg0, %{{.+}}, %[[SUM]], %arg2 {imm = 908 : i64}
// M23:           amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 {imm = 5000 : i64}
// M23-NEXT:      amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 {imm = 5004 : i64}
llvm.func @neighbours_share_a_sum(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c5000 = llvm.mlir.constant(5000 : i32) : i32
  %c4 = llvm.mlir.constant(4 : i32) : i32
  %a = llvm.add %v, %c5000 overflow<nuw> : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  %b = llvm.add %a, %c4 overflow<nuw> : i32
  %x1 = rocdl.raw.ptr.buffer.load %r, %b, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @constant_offset(
// M12:           %[[C:.+]] = llvm.mlir.constant(8392704 : i32)
// M12:           amdgcn.buffer_load %arg0, %{{.+}}, %[[C]], %arg2 {imm = 4 : i64}
// M23:           %[[C:.+]] = llvm.mlir.constant(8388608 : i32)
// M23:           amdgcn.buffer_load %arg0, %{{.+}}, %[[C]], %arg2 {imm = 4100 : i64}
llvm.func @constant_offset(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c = llvm.mlir.constant(0x801004 : i32) : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %c, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @largest_positive(
// M12:           {imm = 4095 : i64}
// M23:           {imm = 8388607 : i64}
llvm.func @largest_positive(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c = llvm.mlir.constant(0x7FFFFFFF : i32) : i32
  %a = llvm.add %v, %c overflow<nuw> : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @proved_not_to_wrap(
// CHECK:         %[[LOW:.+]] = llvm.and
// CHECK-COUNT-2: amdgcn.buffer_load %arg0, %{{.+}}, %[[LOW]], %arg2 {imm = 8 : i64}
// CHECK-NEXT:    amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %arg2 {imm = 8 : i64}
llvm.func @proved_not_to_wrap(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %mask = llvm.mlir.constant(0xFF00 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %low = llvm.and %v, %mask : i32
  %a = llvm.add %low, %c8 : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  %b = llvm.or %low, %c8 : i32
  %x1 = rocdl.raw.ptr.buffer.load %r, %b, %s, %aux : f32
  %d = llvm.or disjoint %v, %c8 : i32
  %x2 = rocdl.raw.ptr.buffer.load %r, %d, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @negative(
// CHECK-NOT:     imm =
// CHECK:         llvm.return
llvm.func @negative(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %min = llvm.mlir.constant(0x80000000 : i32) : i32
  %ones = llvm.mlir.constant(-1 : i32) : i32
  %a = llvm.add %v, %min overflow<nuw> : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  %b = llvm.add %v, %ones overflow<nuw> : i32
  %x1 = rocdl.raw.ptr.buffer.load %r, %b, %s, %aux : f32
  %x2 = rocdl.raw.ptr.buffer.load %r, %ones, %s, %aux : f32
  llvm.return
}

// With -4 for %v the sum is 4, but the hardware may see 2^32 + 4.
// CHECK-LABEL: func @may_wrap(
// CHECK-NOT:     imm =
// CHECK:         llvm.return
llvm.func @may_wrap(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %a = llvm.add %v, %c8 overflow<nsw> : i32
  %x0 = rocdl.raw.ptr.buffer.load %r, %a, %s, %aux : f32
  %b = llvm.or %v, %c8 : i32
  %x1 = rocdl.raw.ptr.buffer.load %r, %b, %s, %aux : f32
  llvm.return
}

// CHECK-LABEL: func @scalar_offset_stays(
// CHECK:         %[[SUM:.+]] = llvm.add %arg2
// CHECK-NEXT:    amdgcn.buffer_load %arg0, %{{.+}}, %arg1, %[[SUM]] :
llvm.func @scalar_offset_stays(%r: !llvm.ptr<8>, %v: i32, %s: i32) {
  %aux = llvm.mlir.constant(0 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %a = llvm.add %s, %c8 overflow<nuw> : i32
  %x = rocdl.raw.ptr.buffer.load %r, %v, %a, %aux : f32
  llvm.return
}
