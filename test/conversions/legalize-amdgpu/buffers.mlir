// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-amdgpu=chipset=gfx942 | diff %t -
// RUN: gpu-opt %t --convert-amdgcn-to-llvm -o %t.back
// RUN: FileCheck %s --check-prefix=BACK --implicit-check-not=' amdgcn.' < %t.back
// RUN: mlir-translate --mlir-to-llvmir %t.back | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 | FileCheck %s --check-prefix=ISA

#scope = #llvm.alias_scope<id = "tile", domain = <id = "kernel">>

// CHECK-LABEL: func @narrow(
// CHECK:         %[[WORD:.+]] = amdgcn.buffer_load {{.*}} {alias_scopes = [#{{.+}}], aux = 2 : i64, bytes = 2 : i64, imm = 6 : i64} : {{.*}} -> i32
// CHECK-NEXT:    %[[BITS:.+]] = llvm.trunc %[[WORD]] : i32 to i16
// CHECK-NEXT:    %[[HALF:.+]] = llvm.bitcast %[[BITS]] : i16 to f16
// CHECK-NEXT:    %[[DATA:.+]] = llvm.zext %arg2 : i8 to i32
// CHECK-NEXT:    amdgcn.buffer_store %[[DATA]], {{.*}} bytes = 1 : i64}
// CHECK-NEXT:    llvm.return %[[HALF]]
// BACK-LABEL:  func @narrow(
// BACK:          %[[AT:.+]] = llvm.add %arg1, %{{.+}} overflow<nuw>
// BACK-NEXT:     %[[HALF:.+]] = rocdl.raw.ptr.buffer.load %arg0, %[[AT]], {{.*}} {alias_scopes = [#{{.+}}]} : f16
// BACK-NEXT:     rocdl.raw.ptr.buffer.store %arg2, %arg0, %arg1, {{.*}} : i8
// BACK-NEXT:     llvm.return %[[HALF]]
// ISA-LABEL:   narrow:
// ISA:           buffer_load_ushort {{.*}} offen offset:6 nt
// ISA:           buffer_store_byte
llvm.func @narrow(%r: !llvm.ptr<8> {llvm.inreg}, %v: i32, %byte: i8) -> f16 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %six = llvm.mlir.constant(6 : i32) : i32
  %at = llvm.add %v, %six overflow<nuw> : i32
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %two {alias_scopes = [#scope]} : f16
  rocdl.raw.ptr.buffer.store %byte, %r, %v, %zero, %two : i8
  llvm.return %x : f16
}

// CHECK-LABEL: func @index_zero_is_still_checked(
// CHECK:         amdgcn.buffer_load {{.*}} {idxen} : (vector<4xi32>, i32, i32, i32) -> vector<3xf32>
// BACK:          "llvm.amdgcn.struct.buffer.load"
// ISA:           buffer_load_dwordx3 {{.*}} idxen offen
llvm.func @index_zero_is_still_checked(%r: vector<4xi32> {llvm.inreg}, %v: i32) -> vector<3xf32> {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %x = llvm.call_intrinsic "llvm.amdgcn.struct.buffer.load.v3f32"(%r, %zero, %v, %zero, %zero)
      : (vector<4xi32>, i32, i32, i32, i32) -> vector<3xf32>
  llvm.return %x : vector<3xf32>
}

// CHECK-LABEL: func @formats(
// CHECK:         amdgcn.buffer_load {{.*}} {formatted} : {{.*}} -> vector<4xf16>
// CHECK:         amdgcn.buffer_store {{.*}} {format = 78 : i64, formatted, idxen}
// BACK:          "llvm.amdgcn.raw.ptr.buffer.load.format"
// BACK:          "llvm.amdgcn.struct.ptr.tbuffer.store"
// ISA:           buffer_load_format_d16_xyzw
// ISA:           tbuffer_store_format_d16_xyzw {{.*}} format:[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT] idxen offen
llvm.func @formats(%r: !llvm.ptr<8> {llvm.inreg}, %v: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %format = llvm.mlir.constant(78 : i32) : i32
  %x = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.load.format"(%r, %v, %zero, %zero)
      : (!llvm.ptr<8>, i32, i32, i32) -> vector<4xf16>
  llvm.call_intrinsic "llvm.amdgcn.struct.ptr.tbuffer.store"(%x, %r, %v, %v, %zero, %format, %zero)
      : (vector<4xf16>, !llvm.ptr<8>, i32, i32, i32, i32, i32) -> ()
  llvm.return
}

// `llc` aborts on each of these types.
// ISA-LABEL:   no_such_instruction:
// ISA-DAG:       buffer_load_dwordx4 {{.*}} offen{{$}}
// ISA-DAG:       buffer_load_dwordx4 {{.*}} offen offset:16
// ISA-DAG:       buffer_store_dword v
// ISA-DAG:       buffer_store_short {{.*}} offset:4
llvm.func @no_such_instruction(%r: !llvm.ptr<8> {llvm.inreg}, %v: i32, %bytes: vector<4xi8>, %halves: vector<3xf16>) -> vector<8xf32> {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %x = rocdl.raw.ptr.buffer.load %r, %v, %zero, %zero : vector<8xf32>
  rocdl.raw.ptr.buffer.store %bytes, %r, %v, %zero, %zero : vector<4xi8>
  rocdl.raw.ptr.buffer.store %halves, %r, %v, %zero, %zero : vector<3xf16>
  llvm.return %x : vector<8xf32>
}

// CHECK-LABEL: func @unused_but_not_dead(
// CHECK:         amdgcn.buffer_load_volatile {{.*}} {aux = 2147483648 : i64, bytes = 1 : i64}
// CHECK:         amdgcn.buffer_atomic %arg2, {{.*}} {kind = "fadd"}
// CHECK:         amdgcn.buffer_atomic %arg1, {{.*}} {kind = "umin"}
// CHECK:         amdgcn.buffer_cmpswap %arg1, %arg4, %arg0
// BACK-LABEL:  func @unused_but_not_dead(
// BACK:          "llvm.amdgcn.raw.ptr.buffer.load"{{.*}} -> i8
// BACK:          rocdl.raw.ptr.buffer.atomic.fadd %arg2
// BACK:          rocdl.raw.buffer.atomic.umin %arg1
// BACK:          rocdl.raw.ptr.buffer.atomic.cmpswap %arg1, %arg4, %arg0
// ISA:           buffer_atomic_add_f32
// ISA:           buffer_atomic_umin
// ISA:           buffer_atomic_cmpswap
llvm.func @unused_but_not_dead(%r: !llvm.ptr<8> {llvm.inreg}, %v: i32, %x: f32, %words: vector<4xi32> {llvm.inreg}, %expected: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %volatile = llvm.mlir.constant(0x80000000 : i32) : i32
  %0 = rocdl.raw.ptr.buffer.load %r, %v, %zero, %volatile : i8
  rocdl.raw.ptr.buffer.atomic.fadd %x, %r, %v, %zero, %zero : f32
  rocdl.raw.buffer.atomic.umin %v, %words, %v, %zero, %zero : i32
  %1 = rocdl.raw.ptr.buffer.atomic.cmpswap %v, %expected, %r, %v, %zero, %zero : i32
  llvm.return
}

// CHECK-LABEL: func @straight_to_lds(
// CHECK:         rocdl.raw.ptr.buffer.load.lds
llvm.func @straight_to_lds(%r: !llvm.ptr<8> {llvm.inreg}, %to: !llvm.ptr<3> {llvm.inreg}, %v: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  rocdl.raw.ptr.buffer.load.lds %r, %to, %four, %v, %zero, %zero, %zero
  llvm.return
}
