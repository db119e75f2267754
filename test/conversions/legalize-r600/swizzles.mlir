// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// The emulated texture gives back its coordinates, bit for bit.
// RUN: %python -m harness.execute %s --compare --cases 50 --reference=--emulate-target-ops \
// RUN:   --then=--convert-r600-to-llvm -- --legalize-r600 --emulate-target-ops

!vec = vector<4xf32>

// CHECK-LABEL: func @constants_and_repeat(
// CHECK-COUNT-1: llvm.insertelement
// CHECK-NOT:     llvm.insertelement
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 0 : i64, y = 4 : i64, z = 5 : i64}
func.func @constants_and_repeat(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %c = vector.from_elements %s, %zero, %one, %s : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @all_equal(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 0 : i64, y = 0 : i64, z = 0 : i64}
func.func @all_equal(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %c = vector.from_elements %s, %s, %s, %s : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @all_constant(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 1 : i64, x = 5 : i64, z = 4 : i64}
func.func @all_constant(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %c = arith.constant dense<[1.0, 2.0, 0.0, 2.0]> : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// The selector 4 is +0.0.
// CHECK-LABEL: func @negative_zero(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 1 : i64, z = 4 : i64}
// run: @negative_zero(7, [0, 0, 0, 0], [0, 0, 0, 0]) == [7, 0x80000000, 0, 0x80000000]
func.func @negative_zero(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %minus = arith.constant -0.0 : f32
  %zero = arith.constant 0.0 : f32
  %c = vector.from_elements %s, %minus, %zero, %minus : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @pairs_exchanged(
// CHECK:         r600.texture %arg1 {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 2 : i64, x = 1 : i64, y = 0 : i64, z = 3 : i64}
func.func @pairs_exchanged(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %vy = vector.extract %v[1] : f32 from !vec
  %vx = vector.extract %v[0] : f32 from !vec
  %vw = vector.extract %v[3] : f32 from !vec
  %vz = vector.extract %v[2] : f32 from !vec
  %c = vector.from_elements %vy, %vx, %vw, %vz : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @displaced_scalar(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 5 : i64, x = 2 : i64, y = 2 : i64, z = 0 : i64}
func.func @displaced_scalar(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %vx = vector.extract %v[0] : f32 from !vec
  %one = arith.constant 1.0 : f32
  %c = vector.from_elements %s, %s, %vx, %one : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @three_cycle(
// CHECK:         r600.texture %arg1 {kind = "sample", resource = 0 : i64, sampler = 0 : i64, x = 1 : i64, y = 2 : i64, z = 0 : i64}
func.func @three_cycle(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %vy = vector.extract %v[1] : f32 from !vec
  %vz = vector.extract %v[2] : f32 from !vec
  %vx = vector.extract %v[0] : f32 from !vec
  %vw = vector.extract %v[3] : f32 from !vec
  %c = vector.from_elements %vy, %vz, %vx, %vw : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @two_want_one_channel(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 5 : i64, x = 2 : i64, z = 0 : i64}
func.func @two_want_one_channel(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %vz = vector.extract %v[2] : f32 from !vec
  %uz = vector.extract %u[2] : f32 from !vec
  %one = arith.constant 1.0 : f32
  %c = vector.from_elements %vz, %uz, %s, %one : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// Channel x already holds a lane that came from there.
// CHECK-LABEL: func @channel_is_taken(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64}
func.func @channel_is_taken(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %vx = vector.extract %v[0] : f32 from !vec
  %ux = vector.extract %u[0] : f32 from !vec
  %vz = vector.extract %v[2] : f32 from !vec
  %c = vector.from_elements %vx, %ux, %vz, %s : !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// CHECK-LABEL: func @shuffled(
// CHECK:         r600.texture %arg2 {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 0 : i64, x = 3 : i64, y = 2 : i64, z = 1 : i64}
func.func @shuffled(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %c = vector.shuffle %v, %u [7, 6, 5, 4] : !vec, !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// Its channel is not known.
// CHECK-LABEL: func @dynamic_extract(
// CHECK:         r600.texture %{{.+}} {kind = "sample", resource = 0 : i64, sampler = 0 : i64}
func.func @dynamic_extract(%s: f32, %v: !vec, %u: !vec) -> !vec {
  %bits = arith.bitcast %s : f32 to i32
  %low = arith.trunci %bits : i32 to i2
  %any = llvm.extractelement %v[%low : i2] : !vec
  %c = vector.insert %any, %u[1] : f32 into !vec
  %n = llvm.mlir.constant(0 : i32) : i32
  %t = llvm.call_intrinsic "llvm.r600.tex"(%c, %n, %n, %n, %n, %n, %n, %n, %n, %n)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  return %t : !vec
}

// New selectors compose with old ones, and constant ones stay.
// CHECK-LABEL: func @composed(
// CHECK:         r600.texture %arg0 {kind = "sample", resource = 0 : i64, sampler = 0 : i64, w = 4 : i64, x = 2 : i64, y = 5 : i64, z = 3 : i64}
func.func @composed(%v: !vec) -> !vec {
  %zero = arith.constant dense<0.0> : !vec
  %c = vector.shuffle %v, %zero [3, 2, 4, 0] : !vec, !vec
  %t = r600.texture %c {kind = "sample", resource = 0, sampler = 0, x = 1, y = 5, z = 0, w = 2}
      : (!vec) -> !vec
  return %t : !vec
}
