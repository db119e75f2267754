// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --then=--convert-r600-to-llvm \
// RUN:   -- --legalize-r600 --emulate-target-ops

// CHECK-LABEL: func @extract(
// CHECK:         %[[INDEX:.+]] = llvm.and %arg1
// CHECK-NEXT:    %[[COLUMN:.+]] = r600.vertical %arg0
// CHECK-NEXT:    %[[R:.+]] = llvm.extractelement %[[COLUMN]][%[[INDEX]] : i32]
// CHECK-NEXT:    return %[[R]]
// run: @extract([10, 11, 12, 13], 0) == 10
// run: @extract([10, 11, 12, 13], 1) == 11
// run: @extract([10, 11, 12, 13], 2) == 12
// run: @extract([10, 11, 12, 13], 3) == 13
// run: @extract([10, 11, 12, 13], 7) == 13
func.func @extract(%v: vector<4xi32>, %i: i32) -> i32 {
  %r = llvm.extractelement %v[%i : i32] : vector<4xi32>
  return %r : i32
}

// CHECK-LABEL: func @insert(
// CHECK:         %[[INDEX:.+]] = arith.andi %arg2, %c1
// CHECK-NEXT:    %[[COLUMN:.+]] = r600.vertical %arg0
// CHECK-NEXT:    %[[NEW:.+]] = vector.insert %arg1, %[[COLUMN]] [%[[INDEX]]]
// CHECK-NEXT:    %[[R:.+]] = r600.horizontal %[[NEW]]
// CHECK-NEXT:    return %[[R]]
// run: @insert([10, 11], 5, 0) == [5, 11]
// run: @insert([10, 11], 5, 1) == [10, 5]
func.func @insert(%v: vector<2xf32>, %x: f32, %i: index) -> vector<2xf32> {
  %r = vector.insert %x, %v[%i] : f32 into vector<2xf32>
  return %r : vector<2xf32>
}

// CHECK-LABEL: func @index_in_range(
// CHECK-NOT:     llvm.and
// CHECK:         r600.vertical
func.func @index_in_range(%v: vector<4xi32>, %i: i2) -> i32 {
  %wide = llvm.zext %i : i2 to i32
  %r = llvm.extractelement %v[%wide : i32] : vector<4xi32>
  return %r : i32
}

// CHECK-LABEL: func @constant_index(
// CHECK-NOT:     r600
func.func @constant_index(%v: vector<4xi32>) -> i32 {
  %c = llvm.mlir.constant(2 : i32) : i32
  %r = llvm.extractelement %v[%c : i32] : vector<4xi32>
  return %r : i32
}

// Other shapes have no vertical form.
// CHECK-LABEL:   func @seven_lanes(
// CHECK-NOT:     r600.vertical
// CHECK-COUNT-6: r600.cnd_int
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 0) == 10
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 1) == 11
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 2) == 12
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 3) == 13
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 4) == 14
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 5) == 15
// run: @seven_lanes([10, 11, 12, 13, 14, 15, 16], 6) == 16
func.func @seven_lanes(%v: vector<7xf32>, %i: i3) -> f32 {
  %wide = llvm.zext %i : i3 to i32
  %r = llvm.extractelement %v[%wide : i32] : vector<7xf32>
  return %r : f32
}

// CHECK-LABEL:   func @narrow_lanes(
// CHECK-COUNT-4: llvm.select
// run: @narrow_lanes([1, 2, 3, 4], 9, 0) == [9, 2, 3, 4]
// run: @narrow_lanes([1, 2, 3, 4], 9, 3) == [1, 2, 3, 9]
func.func @narrow_lanes(%v: vector<4xi8>, %x: i8, %i: i2) -> vector<4xi8> {
  %r = llvm.insertelement %x, %v[%i : i2] : vector<4xi8>
  return %r : vector<4xi8>
}
