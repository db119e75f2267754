// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --compare --then=--convert-r600-to-llvm \
// RUN:   -- --legalize-r600 --emulate-target-ops

// CHECK-LABEL: func @negated_set(
// CHECK:         %[[R:.+]] = r600.set_dx10 %arg0, %arg1 {condition = "ge"}
// CHECK-NEXT:    return %[[R]]
func.func @negated_set(%a: f32, %b: f32) -> i32 {
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf oge, %a, %b : f32
  %s = arith.select %c, %one, %zero : f32
  %n = arith.negf %s : f32
  %r = arith.fptosi %n : f32 to i32
  return %r : i32
}

// Without the negation the result is 1, not -1.
// CHECK-LABEL: func @converted_set(
// CHECK:         %[[SET:.+]] = r600.set %arg0, %arg1
// CHECK-NEXT:    arith.fptosi %[[SET]]
func.func @converted_set(%a: f32, %b: f32) -> i32 {
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf oge, %a, %b : f32
  %s = arith.select %c, %one, %zero : f32
  %r = arith.fptosi %s : f32 to i32
  return %r : i32
}

// From 54 bits on, f64 rounds too; unsupported.mlir has that case.
// CHECK-LABEL: func @through_f64(
// CHECK-NEXT:    %[[U:.+]] = arith.uitofp %arg0 : i53 to f32
// CHECK-NEXT:    %[[S:.+]] = llvm.sitofp %arg1 : i32 to f32
// CHECK-NEXT:    return %[[U]], %[[S]]
func.func @through_f64(%x: i53, %y: i32) -> (f32, f32) {
  %wide = arith.uitofp %x : i53 to f64
  %r = arith.truncf %wide : f64 to f32
  %signed = llvm.sitofp %y : i32 to f64
  %s = llvm.fptrunc %signed : f64 to f32
  return %r, %s : f32, f32
}

// CHECK-LABEL: func @select_again(
// CHECK-NEXT:    %[[SAME:.+]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    %[[OTHER:.+]] = arith.select %arg0, %arg2, %arg1
// CHECK-NEXT:    return %[[SAME]], %[[OTHER]]
func.func @select_again(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %s = arith.select %c, %a, %b : i32
  %differs = arith.cmpi ne, %s, %b : i32
  %same = arith.select %differs, %a, %b : i32
  %equals = arith.cmpi eq, %b, %s : i32
  %other = arith.select %equals, %a, %b : i32
  return %same, %other : i32, i32
}

// A NaN differs from itself, and +0.0 equals -0.0.
// CHECK-LABEL: func @select_float_again(
// CHECK:         %[[S:.+]] = arith.select
// CHECK-NEXT:    r600.set %[[S]], %arg2
// run: @select_float_again(1, 0, 0x80000000) == 0x80000000
// run: @select_float_again(0, 0x3F800000, 0x7FC00000) == 0x3F800000
func.func @select_float_again(%c: i1, %a: f32, %b: f32) -> f32 {
  %s = arith.select %c, %a, %b : f32
  %differs = arith.cmpf une, %s, %b : f32
  %r = arith.select %differs, %a, %b : f32
  return %r : f32
}

// CHECK-LABEL: func @extract_assembled(
// CHECK-NEXT:    %[[BITS:.+]] = arith.bitcast %arg2 : f32 to i32
// CHECK-NEXT:    return %arg0, %[[BITS]]
func.func @extract_assembled(%a: f32, %b: f32, %c: f32) -> (f32, i32) {
  %v = vector.from_elements %a, %b : vector<2xf32>
  %w = vector.insert %c, %v[1] : f32 into vector<2xf32>
  %first = vector.extract %w[0] : f32 from vector<2xf32>
  %bits = vector.bitcast %w : vector<2xf32> to vector<2xi32>
  %second = vector.extract %bits[1] : i32 from vector<2xi32>
  return %first, %second : f32, i32
}

// CHECK-LABEL: func @insert_assembled(
// CHECK-NEXT:    %[[R:.+]] = vector.from_elements %arg0, %arg2
// CHECK-NEXT:    return %[[R]]
func.func @insert_assembled(%a: i32, %b: i32, %c: i32) -> vector<2xi32> {
  %v = vector.from_elements %a, %b : vector<2xi32>
  %w = vector.insert %c, %v[1] : i32 into vector<2xi32>
  return %w : vector<2xi32>
}

// The lanes of the result are not those of the source.
// CHECK-LABEL: func @bitcast_to_more_lanes(
// CHECK:         vector.extract
func.func @bitcast_to_more_lanes(%a: i32, %b: i32) -> i16 {
  %v = vector.from_elements %a, %b : vector<2xi32>
  %halves = vector.bitcast %v : vector<2xi32> to vector<4xi16>
  %r = vector.extract %halves[1] : i16 from vector<4xi16>
  return %r : i16
}

// CHECK-LABEL: func private @out_of_range(
// CHECK-DAG:     %[[LANE:.+]] = llvm.mlir.poison : i32
// CHECK-DAG:     %[[VECTOR:.+]] = llvm.mlir.poison : vector<2xi32>
// CHECK:         return %[[LANE]], %[[VECTOR]]
func.func private @out_of_range(%v: vector<2xi32>, %x: i32) -> (i32, vector<2xi32>) {
  %far = llvm.mlir.constant(-1 : i64) : i64
  %r = llvm.extractelement %v[%far : i64] : vector<2xi32>
  %w = llvm.insertelement %x, %v[%far : i64] : vector<2xi32>
  return %r, %w : i32, vector<2xi32>
}

// The old lane may be poison, which an undef must not become.
// CHECK-LABEL: func private @insert_undefined(
// CHECK:         %[[KEPT:.+]] = llvm.insertelement
// CHECK-NEXT:    return %arg0, %[[KEPT]]
func.func private @insert_undefined(%v: vector<2xi32>, %i: i1) -> (vector<2xi32>, vector<2xi32>) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %poison = llvm.mlir.poison : i32
  %undef = llvm.mlir.undef : i32
  %r = llvm.insertelement %poison, %v[%one : i32] : vector<2xi32>
  %s = llvm.insertelement %undef, %v[%one : i32] : vector<2xi32>
  return %r, %s : vector<2xi32>, vector<2xi32>
}
