// What `llc` gets wrong alone, and the forms that it must select.
// DEFINE: %{llc} = timeout 60 llc -mtriple=r600
// RUN: gpu-opt %s --legalize-r600 --convert-r600-to-llvm | mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: %{llc} -mcpu=redwood < %t.ll | FileCheck %s
// RUN: %{llc} -mcpu=cayman < %t.ll > %t.s && FileCheck %s < %t.s
// RUN: %python %S/Inputs/cayman.py %s < %t.s

!out = !llvm.ptr<1>
!vec = vector<4xf32>

// Alone, `llc` never ends on this. The model's registers start as 0xDEADBEEF.
// CHECK-LABEL: private_byte:
// CHECK:         MSKOR
// CHECK:         MOVA_INT
// CHECK:         MOV {{.*}}T(0 + AR.x).X+, T
// run: @private_byte(0, 0, 0x42) == 0x42
// run: @private_byte(37, 37, 0x180) == 0x80
// run: @private_byte(63, 63, 7) == 7
// run: @private_byte(5, 4, 0x42) == 0xEF
llvm.func amdgpu_kernelcc @private_byte(%out: !out, %i: i32, %j: i32, %x: i8) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bytes = llvm.alloca %one x !llvm.array<64 x i8> : (i32) -> !llvm.ptr<5>
  %to = llvm.getelementptr %bytes[%i] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i8
  llvm.store %x, %to : i8, !llvm.ptr<5>
  %from = llvm.getelementptr %bytes[%j] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i8
  %r = llvm.load %from : !llvm.ptr<5> -> i8
  llvm.store %r, %out : i8, !out
  llvm.return
}

// Alone, it gives channel x at every address.
// CHECK-LABEL:   any_channel:
// CHECK:           VTX_READ_eg [[ROW:T[0-9]+]],
// CHECK-DAG:       CNDE_INT {{.*}}[[ROW]].X, [[ROW]].Y
// CHECK-DAG:       CNDE_INT {{.*}}[[ROW]].Z, [[ROW]].W
// run: @any_channel(32) == 0x23222120
// run: @any_channel(36) == 0x27262524
// run: @any_channel(40) == 0x2B2A2928
// run: @any_channel(44) == 0x2F2E2D2C
llvm.func amdgpu_kernelcc @any_channel(%out: !out, %address: i32) {
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<9>
  %r = llvm.load %p : !llvm.ptr<9> -> i32
  llvm.store %r, %out : i32, !out
  llvm.return
}

// Alone, it reads local memory.
// CHECK-LABEL: constant_byte:
// CHECK-NOT:     LDS
// CHECK:         BFE_UINT {{.*}}KC{{[01]}}[1].Y
// run: @constant_byte() == 21
llvm.func amdgpu_kernelcc @constant_byte(%out: !out) {
  %address = llvm.mlir.constant(21 : i32) : i32
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<9>
  %byte = llvm.load %p : !llvm.ptr<9> -> i8
  %r = llvm.zext %byte : i8 to i32
  llvm.store %r, %out : i32, !out
  llvm.return
}

// Alone, it crashes.
// CHECK-LABEL: lane_of_a_row:
// CHECK:         VTX_READ_eg
// CHECK:         MOVA_INT
// run: @lane_of_a_row(16, 2) == 0x1B1A1918
// run: @lane_of_a_row(16, 7) == 0x1F1E1D1C
llvm.func amdgpu_kernelcc @lane_of_a_row(%out: !out, %p: !llvm.ptr<9>, %i: i32) {
  %row = llvm.load %p : !llvm.ptr<9> -> !vec
  %r = llvm.extractelement %row[%i : i32] : !vec
  llvm.store %r, %out : f32, !out
  llvm.return
}

// Alone, it crashes.
// CHECK-LABEL: byte_lanes:
// CHECK:         MSKOR
// run: @byte_lanes(11, 11, 9) == 9
// run: @byte_lanes(11, 3, 9) == 0
llvm.func amdgpu_kernelcc @byte_lanes(%out: !out, %i: i32, %j: i32, %x: i8) {
  %zeros = llvm.mlir.zero : vector<16xi8>
  %bytes = llvm.insertelement %x, %zeros[%i : i32] : vector<16xi8>
  %r = llvm.extractelement %bytes[%j : i32] : vector<16xi8>
  llvm.store %r, %out : i8, !out
  llvm.return
}

// Alone, it gives 0.
// CHECK-LABEL: most_negative_integer:
// CHECK:         MUL_UINT24
// CHECK-NOT:     CND{{.*}} 0.0
// CHECK:         CNDGT
// run: @most_negative_integer(0x3F800000, 5) == 0x80000000
// run: @most_negative_integer(0, 5) == 5
llvm.func amdgpu_kernelcc @most_negative_integer(%out: !out, %x: f32, %y: i32) {
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %minimum = llvm.mlir.constant(0x80000000 : i32) : i32
  %positive = llvm.fcmp "ogt" %x, %zero : f32
  %r = llvm.select %positive, %minimum, %y : i1, i32
  llvm.store %r, %out : i32, !out
  llvm.return
}

// Alone, it exports X010.
// CHECK-LABEL: negative_zero_lane:
// CHECK:         EXPORT T{{[0-9]+}}.XY10
llvm.func amdgpu_vscc @negative_zero_lane(%v: !vec {llvm.inreg}) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %constants = llvm.mlir.constant(dense<[2.0, -0.0, 1.0, 0.0]> : !vec) : !vec
  %r = llvm.shufflevector %v, %constants [0, 5, 6, 7] : !vec
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%r, %0, %0) : (!vec, i32, i32) -> ()
  llvm.return
}

// CHECK-LABEL: selectors:
// CHECK:         EXPORT T0.YXWZ
// CHECK:         TEX_SAMPLE_C {{.*}} RID:1 SID:2 CT:NUUN
llvm.func amdgpu_vscc @selectors(%v: !vec {llvm.inreg}) {
  r600.export %v {base = 0, type = 2, x = 1, y = 0, z = 3, w = 2} : (!vec) -> ()
  %t = r600.texture %v {kind = "compare", resource = 1, sampler = 2, normalized_x, normalized_w}
      : (!vec) -> !vec
  r600.export %t {base = 1, type = 2} : (!vec) -> ()
  llvm.return
}

// The `set` and `cnd` merge again.
// CHECK-LABEL: minimum:
// CHECK-NOT:     CND
// CHECK:         MIN
llvm.func amdgpu_kernelcc @minimum(%out: !out, %a: f32, %b: f32) {
  %less = llvm.fcmp "olt" %a, %b : f32
  %r = llvm.select %less, %a, %b : i1, f32
  llvm.store %r, %out : f32, !out
  llvm.return
}

// `llc` puts the argument at 52 and the implicit ones at 68, as the ops say.
// CHECK-LABEL: layout:
// CHECK:         ADD_INT {{.*}}KC0[{{3].Y, KC0.4|4].Y, KC0.3}}].Y
llvm.func amdgpu_kernelcc @layout(%out: !out, %v: vector<4xi32>) {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %same = r600.parameter {address = 52} : () -> vector<4xi32>
  %first = llvm.extractelement %same[%0 : i32] : vector<4xi32>
  %p = r600.implicit_arguments {address = 68} : () -> !llvm.ptr<7>
  %implicit = llvm.load %p : !llvm.ptr<7> -> i32
  %r = llvm.add %first, %implicit : i32
  llvm.store %r, %out : i32, !out
  llvm.return
}
