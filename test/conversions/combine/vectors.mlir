// RUN: gpu-opt %s --gpu-combine --mlir-pass-statistics -o %t.mlir 2> %t
// RUN: FileCheck %s < %t.mlir
// RUN: FileCheck %s --check-prefix=FIRED < %t
// RUN: gpu-verify diff %s %t.mlir

// FIRED-DAG: {{[0-9]}} shift_before_shuffle
// FIRED-DAG: {{[0-9]}} settle_operand

// CHECK-LABEL: func @shift_before_shuffle(
// CHECK-SAME:    %[[X:.+]]: vector<2xi8>, %[[N:.+]]: vector<2xi8>
// CHECK:         %[[S:.+]] = llvm.shl %[[X]], %[[N]]
// CHECK-NEXT:    %[[R:.+]] = llvm.shufflevector %[[S]], %{{.+}} [1, 0, 1]
// CHECK-NEXT:    return %[[R]]
llvm.func @shift_before_shuffle(%x: vector<2xi8>, %n: vector<2xi8>) -> vector<3xi8> {
  %none = llvm.mlir.poison : vector<2xi8>
  %a = llvm.shufflevector %x, %none [1, 0, 1] : vector<2xi8>
  %b = llvm.shufflevector %n, %none [1, 0, 1] : vector<2xi8>
  %r = llvm.shl %a, %b : vector<3xi8>
  llvm.return %r : vector<3xi8>
}

// CHECK-LABEL: func @shift_before_broadcast(
// CHECK-SAME:    %[[X:.+]]: i8
// CHECK:         %[[S:.+]] = arith.shrsi %[[X]], %{{.+}} : i8
// CHECK-NEXT:    %[[R:.+]] = vector.broadcast %[[S]]
// CHECK-NEXT:    return %[[R]]
func.func @shift_before_broadcast(%x: i8) -> vector<4xi8> {
  %c = arith.constant dense<3> : vector<4xi8>
  %a = vector.broadcast %x : i8 to vector<4xi8>
  %r = arith.shrsi %a, %c : vector<4xi8>
  return %r : vector<4xi8>
}

// The masks differ.
// CHECK-LABEL: func @near_miss_shift_before_shuffle(
// CHECK:         %[[R:.+]] = arith.shli
// CHECK-NEXT:    return %[[R]]
func.func @near_miss_shift_before_shuffle(%x: vector<2xi8>, %n: vector<2xi8>) -> vector<2xi8> {
  %a = vector.shuffle %x, %x [1, 0] : vector<2xi8>, vector<2xi8>
  %b = vector.shuffle %n, %n [1, 1] : vector<2xi8>, vector<2xi8>
  %r = arith.shli %a, %b : vector<2xi8>
  return %r : vector<2xi8>
}

// This is how a constant with a poison lane is imported.
// CHECK-LABEL: func @poison_lane(
// CHECK-SAME:    %[[X:.+]]: vector<2xi8>
// CHECK-NEXT:    %[[MASK:.+]] = llvm.mlir.constant(dense<31>
// CHECK-NEXT:    %[[R:.+]] = llvm.and %[[X]], %[[MASK]]
// CHECK-NEXT:    return %[[R]]
llvm.func @poison_lane(%x: vector<2xi8>) -> vector<2xi8> {
  %i0 = llvm.mlir.constant(0 : i32) : i32
  %c3 = llvm.mlir.constant(3 : i8) : i8
  %none = llvm.mlir.poison : vector<2xi8>
  %amount = llvm.insertelement %c3, %none[%i0 : i32] : vector<2xi8>
  %up = llvm.shl %x, %amount : vector<2xi8>
  %r = llvm.lshr %up, %amount : vector<2xi8>
  llvm.return %r : vector<2xi8>
}

// One condition for all lanes has no extension to the vector.
// CHECK-LABEL: func @scalar_condition(
// CHECK:         %[[R:.+]] = arith.select
// CHECK-NEXT:    return %[[R]]
func.func @scalar_condition(%p: i1) -> vector<2xi8> {
  %zeros = arith.constant dense<0> : vector<2xi8>
  %ones = arith.constant dense<1> : vector<2xi8>
  %r = arith.select %p, %ones, %zeros : vector<2xi8>
  return %r : vector<2xi8>
}
