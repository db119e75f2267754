// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t

!vec = vector<4xf32>

// CHECK-LABEL: func amdgpu_vscc @exports(
// CHECK-DAG:     %[[A:.+]] = r600.shader_input {register = 0 : i64}
// CHECK-DAG:     %[[B:.+]] = r600.shader_input {register = 1 : i64}
// CHECK:         r600.export %[[B]] {base = 60 : i64, type = 1 : i64}
// CHECK-NEXT:    r600.export %[[A]] {base = 0 : i64, type = 2 : i64}
// CHECK:         r600.export %{{.+}} {base = 1 : i64, type = 0 : i64, w = 7 : i64, x = 7 : i64, y = 7 : i64, z = 7 : i64}
llvm.func amdgpu_vscc @exports(%a: !vec {llvm.inreg}, %b: !vec {llvm.inreg}) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %2 = llvm.mlir.constant(2 : i32) : i32
  %60 = llvm.mlir.constant(60 : i32) : i32
  %nothing = llvm.mlir.undef : !vec
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%b, %60, %1) : (!vec, i32, i32) -> ()
  llvm.call @llvm.r600.store.swizzle(%a, %0, %2) : (!vec, i32, i32) -> ()
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%nothing, %1, %0) : (!vec, i32, i32) -> ()
  llvm.return
}
llvm.func @llvm.r600.store.swizzle(!vec, i32, i32)

// CHECK-LABEL: func @fetch(
// CHECK:         r600.texture %arg0 {kind = "compare", normalized_w, normalized_x,
// CHECK-SAME:      offset_x = 1 : i64, offset_y = -2 : i64, resource = 3 : i64, sampler = 4 : i64}
func.func @fetch(%at: !vec) -> !vec {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %m2 = arith.constant -2 : i32
  %3 = arith.constant 3 : i32
  %4 = arith.constant 4 : i32
  %t = llvm.call_intrinsic "llvm.r600.texc"(%at, %1, %m2, %0, %3, %4, %1, %0, %0, %1)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @dot(
// CHECK-NEXT:    r600.dot4 %arg0, %arg4, %arg1, %arg4, %arg2, %arg4, %arg3, %arg4
func.func @dot(%x: f32, %y: f32, %z: f32, %w: f32, %s: f32) -> f32 {
  %a = vector.from_elements %x, %y, %z, %w : !vec
  %b = vector.broadcast %s : f32 to !vec
  %r = llvm.call_intrinsic "llvm.r600.dot4"(%a, %b) : (!vec, !vec) -> f32
  return %r : f32
}

// Zero times infinity is NaN here, and zero in `dot4`.
// CHECK-LABEL: func @products_and_sum(
// CHECK-NOT:     r600
func.func @products_and_sum(%a: !vec, %b: !vec) -> f32 {
  %products = arith.mulf %a, %b fastmath<contract> : !vec
  %r = vector.reduction <add>, %products : !vec into f32
  return %r : f32
}
