// RUN: gpu-opt %s --emit-bytecode | gpu-opt --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func @folded(
// CHECK-NEXT:    %[[R:.+]] = arith.constant 6 : i32
// CHECK-NEXT:    return %[[R]]
func.func @folded() -> i32 {
  %x = arith.constant 3 : i32
  %count = arith.constant 33 : i32
  %r = r600.lshl %x, %count : (i32, i32) -> i32
  return %r : i32
}

// Its rounding is not known.
// CHECK-LABEL: func @not_folded(
// CHECK:         r600.dot4
func.func @not_folded() -> f32 {
  %x = arith.constant 0.1 : f32
  %r = r600.dot4 %x, %x, %x, %x, %x, %x, %x, %x : (f32, f32, f32, f32, f32, f32, f32, f32) -> f32
  return %r : f32
}

// CHECK-LABEL:   func @effects(
// CHECK-NOT:       r600.thread_id
// CHECK-COUNT-2:   r600.export
// CHECK-NEXT:      r600.register_load
// CHECK-NEXT:      r600.register_store
// CHECK-NEXT:      r600.register_load
func.func @effects(%v: vector<4xf32>, %p: !llvm.ptr<5>, %i: i32) -> (i32, i32) {
  %unused = r600.thread_id {axis = "x"} : () -> i32
  r600.export %v {base = 0, type = 0} : (vector<4xf32>) -> ()
  r600.export %v {base = 0, type = 0} : (vector<4xf32>) -> ()
  %before = r600.register_load %p, %i : (!llvm.ptr<5>, i32) -> i32
  r600.register_store %p, %i, %i : (!llvm.ptr<5>, i32, i32) -> ()
  %after = r600.register_load %p, %i : (!llvm.ptr<5>, i32) -> i32
  return %before, %after : i32, i32
}
