// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t

// CHECK-LABEL: func @half(
// CHECK:         %[[VALUE:.+]] = llvm.zext %arg1 : i16 to i32
// CHECK:         %[[POSITION:.+]] = llvm.shl
// CHECK-NEXT:    %[[DATA:.+]] = r600.lshl %[[VALUE]], %[[POSITION]]
// CHECK-NEXT:    %[[WORD:.+]] = r600.word_address %arg0
// CHECK-NEXT:    r600.mskor %[[WORD]], %[[DATA]], %[[POSITION]] {volatile, width = 16 : i64}
// CHECK-NEXT:    return
func.func @half(%p: !llvm.ptr<1>, %x: i16) {
  llvm.store volatile %x, %p : i16, !llvm.ptr<1>
  return
}

// Nothing reads the word, so a neighbour's byte cannot be lost.
// CHECK-LABEL: func @unaligned_half(
// CHECK-NOT:     load
// CHECK:         r600.mskor {{.*}}width = 8
// CHECK-NOT:     load
// CHECK:         r600.mskor {{.*}}width = 8
// CHECK-NEXT:    return
func.func @unaligned_half(%p: !llvm.ptr<1>, %x: i16) {
  llvm.store %x, %p {alignment = 1} : i16, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @words(
// CHECK-NEXT:    %[[WORD:.+]] = r600.word_address %arg0
// CHECK-NEXT:    r600.store_words %[[WORD]], %arg1 {alignment = 4 : i64}
// CHECK:         r600.store_words %{{.+}}, %arg2
// Loads address by the byte.
// CHECK-NEXT:    llvm.load %arg0
func.func @words(%p: !llvm.ptr<1>, %x: vector<4xf32>, %bytes: vector<4xi8>) -> i32 {
  llvm.store %x, %p {alignment = 4} : vector<4xf32>, !llvm.ptr<1>
  llvm.store %bytes, %p : vector<4xi8>, !llvm.ptr<1>
  %r = llvm.load %p : !llvm.ptr<1> -> i32
  return %r : i32
}

// CHECK-LABEL: func @atomic(
// CHECK-NEXT:    llvm.store
func.func @atomic(%p: !llvm.ptr<1>, %x: i32) {
  llvm.store %x, %p atomic release {alignment = 4} : i32, !llvm.ptr<1>
  return
}

// CHECK-LABEL: func @local(
// CHECK:         llvm.store %arg1, %arg0 : i8
// CHECK:         llvm.store %{{.+}}, %arg0 {alignment = 8 : i64} : f32
// CHECK:         %[[NEXT:.+]] = llvm.getelementptr %arg0[4]
// CHECK:         llvm.store %{{.+}}, %[[NEXT]] {alignment = 4 : i64} : f32
func.func @local(%p: !llvm.ptr<3>, %x: i8, %v: vector<2xf32>) {
  llvm.store %x, %p : i8, !llvm.ptr<3>
  llvm.store %v, %p : vector<2xf32>, !llvm.ptr<3>
  return
}

// CHECK-LABEL: func @extending_loads(
// CHECK-DAG:     %[[ZERO:.+]] = llvm.mlir.constant(0 : i32)
// CHECK-DAG:     %[[EIGHT:.+]] = llvm.mlir.constant(8 : i32)
// CHECK:         %[[WORD:.+]] = llvm.zext %{{.+}} : i8 to i32
// CHECK-NEXT:    %[[SIGNED:.+]] = r600.bfe_i %[[WORD]], %[[ZERO]], %[[EIGHT]]
// CHECK:         %[[UNSIGNED:.+]] = llvm.zext %{{.+}} : i16 to i32
// CHECK-NEXT:    return %[[SIGNED]], %[[UNSIGNED]]
func.func @extending_loads(%p: !llvm.ptr<1>, %q: !llvm.ptr<4>) -> (i32, i32) {
  %byte = llvm.load %p : !llvm.ptr<1> -> i8
  %signed = llvm.sext %byte : i8 to i32
  %half = llvm.load %q : !llvm.ptr<4> -> i16
  %unsigned = llvm.zext %half : i16 to i32
  return %signed, %unsigned : i32, i32
}
