// RUN: gpu-opt %s | gpu-opt | FileCheck %s
// RUN: gpu-opt %s --mlir-print-op-generic | gpu-opt --emit-bytecode | gpu-opt | FileCheck %s
// RUN: gpu-opt %s --cse --canonicalize | FileCheck %s --check-prefix=EFFECTS

// CHECK-LABEL: func @inputs(
// CHECK-NEXT:    amdgcn.aperture {segment = "private"} : i32
// CHECK-NEXT:    amdgcn.aperture {segment = "private"} : i32
// CHECK-NEXT:    amdgcn.aperture {segment = "local"} : i32
// CHECK-NEXT:    amdgcn.to_flat %arg0 : (vector<2x!llvm.ptr<3>>) -> vector<2x!llvm.ptr>
// CHECK-NEXT:    amdgcn.implicit_args {offset = 24 : i64} : !llvm.ptr<4>
// CHECK-NEXT:    amdgcn.packed_id {mask = 4294901760 : i64, register = "workgroup", upper_bound = 9 : i64} : index
// EFFECTS-LABEL: func @inputs(
// EFFECTS-NEXT:    %[[PRIVATE:.+]] = amdgcn.aperture
// EFFECTS-NEXT:    %[[LOCAL:.+]] = amdgcn.aperture
// EFFECTS-NEXT:    return %[[PRIVATE]], %[[PRIVATE]], %[[LOCAL]]
func.func @inputs(%p: vector<2x!llvm.ptr<3>>) -> (i32, i32, i32) {
  %0 = amdgcn.aperture {segment = "private"} : i32
  %1 = amdgcn.aperture {segment = "private"} : i32
  %2 = amdgcn.aperture {segment = "local"} : i32
  %3 = amdgcn.to_flat %p : (vector<2x!llvm.ptr<3>>) -> vector<2x!llvm.ptr>
  %4 = amdgcn.implicit_args {offset = 24} : !llvm.ptr<4>
  %5 = amdgcn.packed_id {register = "workgroup", mask = 0xFFFF0000, upper_bound = 9} : index
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func @buffers(
// CHECK-COUNT-2: amdgcn.buffer_load %arg0, %arg1, %arg1, %arg1 {bytes = 1 : i64, idxen, imm = 4 : i64} : (!llvm.ptr<8>, i32, i32, i32) -> i32
// CHECK-NEXT:    amdgcn.buffer_store %0, %arg0, %arg1, %arg1, %arg1 : (i32, !llvm.ptr<8>, i32, i32, i32) -> ()
// CHECK-NEXT:    amdgcn.buffer_load %
// CHECK-NEXT:    amdgcn.buffer_load {{.*}} {format = 22 : i64, formatted} : {{.*}} -> vector<3xf16>
// CHECK-NEXT:    amdgcn.buffer_load_volatile
// CHECK-NEXT:    amdgcn.buffer_atomic {{.*}} {kind = "dec"}
// CHECK-NEXT:    amdgcn.buffer_cmpswap
// A load is merged unless a store is in between, and erased if unused. The rest stay.
// EFFECTS-LABEL: func @buffers(
// EFFECTS-NEXT:    %[[BEFORE:.+]] = amdgcn.buffer_load
// EFFECTS-NEXT:    amdgcn.buffer_store
// EFFECTS-NEXT:    %[[AFTER:.+]] = amdgcn.buffer_load
// EFFECTS-NEXT:    amdgcn.buffer_load_volatile
// EFFECTS-NEXT:    amdgcn.buffer_atomic
// EFFECTS-NEXT:    amdgcn.buffer_cmpswap
// EFFECTS-NEXT:    return %[[BEFORE]], %[[AFTER]]
func.func @buffers(%r: !llvm.ptr<8>, %v: i32) -> (i32, i32) {
  %0 = amdgcn.buffer_load %r, %v, %v, %v {imm = 4, bytes = 1, idxen} : (!llvm.ptr<8>, i32, i32, i32) -> i32
  %1 = amdgcn.buffer_load %r, %v, %v, %v {imm = 4, bytes = 1, idxen} : (!llvm.ptr<8>, i32, i32, i32) -> i32
  amdgcn.buffer_store %0, %r, %v, %v, %v : (i32, !llvm.ptr<8>, i32, i32, i32) -> ()
  %2 = amdgcn.buffer_load %r, %v, %v, %v {imm = 4, bytes = 1, idxen} : (!llvm.ptr<8>, i32, i32, i32) -> i32
  %3 = amdgcn.buffer_load %r, %v, %v, %v {formatted, format = 22} : (!llvm.ptr<8>, i32, i32, i32) -> vector<3xf16>
  %4 = amdgcn.buffer_load_volatile %r, %v, %v, %v {aux = 0x80000000} : (!llvm.ptr<8>, i32, i32, i32) -> f32
  %5 = amdgcn.buffer_atomic %v, %r, %v, %v, %v {kind = "dec"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %6 = amdgcn.buffer_cmpswap %v, %0, %r, %v, %v, %v : (i32, i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  return %1, %2 : i32, i32
}
