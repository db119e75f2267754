// RUN: gpu-opt %s --split-input-file --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --split-input-file --legalize-r600 | cmp - %t

// CHECK-LABEL: func @dispatch(
// CHECK-NEXT:    r600.parameter {address = 8 : i64}
// CHECK-NEXT:    r600.parameter {address = 12 : i64}
// CHECK-NEXT:    r600.parameter {address = 28 : i64}
// CHECK-NEXT:    r600.thread_id {axis = "y"}
// CHECK-NEXT:    r600.group_id {axis = "z"}
func.func @dispatch() -> (i32, i32, i32, i32, i32) {
  %a = llvm.call_intrinsic "llvm.r600.read.ngroups.z"() : () -> i32
  %b = llvm.call_intrinsic "llvm.r600.read.global.size.x"() : () -> i32
  %c = llvm.call_intrinsic "llvm.r600.read.local.size.y"() : () -> i32
  %d = llvm.call_intrinsic "llvm.r600.read.tidig.y"() : () -> i32
  %e = llvm.call_intrinsic "llvm.r600.read.tgid.z"() : () -> i32
  return %a, %b, %c, %d, %e : i32, i32, i32, i32, i32
}

// None of these is a dispatch value: there is no fourth axis, each is a word, and the hardware has
// no register for a lane's id.
// CHECK-LABEL: func @no_dispatch_value(
// CHECK-NEXT:    %[[A:.+]] = llvm.call_intrinsic "llvm.r600.read.ngroups.w"
// CHECK-NEXT:    %[[B:.+]] = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i64
// CHECK-NEXT:    %[[C:.+]] = llvm.call_intrinsic "llvm.r600.read.size.x"
// CHECK-NEXT:    %[[D:.+]] = gpu.lane_id
// CHECK-NEXT:    return %[[A]], %[[B]], %[[C]], %[[D]]
func.func @no_dispatch_value() -> (i32, i64, i32, index) {
  %a = llvm.call_intrinsic "llvm.r600.read.ngroups.w"() : () -> i32
  %b = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i64
  %c = llvm.call_intrinsic "llvm.r600.read.size.x"() : () -> i32
  %d = gpu.lane_id
  return %a, %b, %c, %d : i32, i64, i32, index
}

// The offsets are aligned from 0, and then moved by 36.
// CHECK-LABEL: func amdgpu_kernelcc @vector_after_pointer(
// CHECK-NEXT:    r600.parameter {address = 36 : i64} : !llvm.ptr<3>
// CHECK-NEXT:    r600.parameter {address = 52 : i64} : vector<3xi32>
// CHECK-NEXT:    r600.parameter {address = 68 : i64} : i32
llvm.func amdgpu_kernelcc @vector_after_pointer(%p: !llvm.ptr<3>, %v: vector<3xi32>, %x: i32) {
  llvm.store %v, %p : vector<3xi32>, !llvm.ptr<3>
  llvm.store %x, %p : i32, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: func amdgpu_kernelcc @narrow_and_wide(
// CHECK:         r600.parameter {address = 41 : i64} : i8
// CHECK-NEXT:    r600.parameter {address = 42 : i64} : i16
// CHECK-NEXT:    r600.parameter {address = 44 : i64} : i64
llvm.func amdgpu_kernelcc @narrow_and_wide(%p: !llvm.ptr<3>, %a: i8, %b: i8, %c: i16, %d: i64) {
  llvm.store %b, %p : i8, !llvm.ptr<3>
  llvm.store %c, %p : i16, !llvm.ptr<3>
  llvm.store %d, %p : i64, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: func amdgpu_kernelcc @implicit(
// CHECK:         r600.implicit_arguments {address = 44 : i64} : !llvm.ptr<7>
llvm.func amdgpu_kernelcc @implicit(%p: !llvm.ptr<3>, %a: i8) {
  %q = llvm.call_intrinsic "llvm.r600.implicitarg.ptr"() : () -> !llvm.ptr<7>
  llvm.store %q, %p : !llvm.ptr<7>, !llvm.ptr<3>
  llvm.return
}

// Only a kernel has a parameter buffer of its own.
// CHECK-LABEL: func @no_kernel(
// CHECK-NOT:     = r600.
// CHECK:         llvm.store %{{.+}}, %arg0
llvm.func @no_kernel(%p: !llvm.ptr<3>) {
  %q = llvm.call_intrinsic "llvm.r600.implicitarg.ptr"() : () -> !llvm.ptr<7>
  llvm.store %q, %p : !llvm.ptr<7>, !llvm.ptr<3>
  llvm.return
}

// -----

gpu.module @device {
  // The size of a memref is not settled yet, so neither is the place of what follows it.
  // CHECK-LABEL: gpu.func @memref_argument(
  // CHECK-NEXT:    %[[FIRST:.+]] = r600.parameter {address = 36 : i64}
  // CHECK-NEXT:    %[[ID:.+]] = r600.thread_id {axis = "x"}
  // CHECK-NEXT:    arith.index_castui %[[ID]]
  // CHECK:         r600.parameter {address = 4 : i64}
  // CHECK:         arith.addf %[[FIRST]], %arg2
  gpu.func @memref_argument(%a: f32, %m: memref<?x?xf32>, %b: f32) kernel {
    %i = gpu.thread_id x
    %j = gpu.grid_dim y
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %m[%i, %j] : memref<?x?xf32>
    gpu.return
  }
}

// CHECK-LABEL: func @host(
// CHECK-NOT:     r600
// CHECK:         gpu.launch
// CHECK:           r600.group_id {axis = "y"}
// CHECK:           r600.parameter {address = 28 : i64}
// CHECK:           r600.thread_id {axis = "y"}
// CHECK:           r600.lshl
func.func @host(%x: i64, %n: index, %m: memref<?xi64>, %d: f64) -> (i64, f64) {
  %r = arith.shli %x, %x : i64
  %e = arith.addf %d, %d : f64
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %i = gpu.global_id y
    %s = arith.shli %x, %r : i64
    memref.store %s, %m[%i] : memref<?xi64>
    gpu.terminator
  }
  return %r, %e : i64, f64
}
