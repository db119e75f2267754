// RUN: gpu-opt %s --legalize-amdgpu=chipset=tahiti | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx700 | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: gpu-opt %s --legalize-amdgpu=chipset=tahiti -o %t
// RUN: gpu-opt %t --legalize-amdgpu=chipset=tahiti | cmp - %t
// RUN: %python -m harness.execute %s --compare --cases=3000 --then=--convert-amdgcn-to-llvm \
// RUN:   -- --legalize-amdgpu=chipset=tahiti --emulate-target-ops

// run: @truncate(0x0000000000000000) == 0x0000000000000000
// run: @truncate(0x8000000000000000) == 0x8000000000000000
// run: @truncate(0xBFE0000000000000) == 0x8000000000000000
// run: @truncate(0x800FFFFFFFFFFFFF) == 0x8000000000000000
// run: @truncate(0x3FEFFFFFFFFFFFFF) == 0x0000000000000000
// run: @truncate(0x4320000000000001) == 0x4320000000000000
// run: @truncate(0x4330000000000001) == 0x4330000000000001
// run: @truncate(0x413FFFFFFFFFFFFF) == 0x413FFFFF00000000
// run: @truncate(0x414FFFFFFFFFFFFF) == 0x414FFFFF80000000
// run: @truncate(0xFFF0000000000000) == 0xFFF0000000000000
// run: @truncate(0x7FF0000000000001) == 0x7FF0000000000001
// CHECK-LABEL: func @truncate(
// OLD:         amdgcn.bfe_u
// OLD:         %[[R:.+]] = arith.bitcast %{{.+}} : i64 to f64
// NEW:         %[[R:.+]] = math.trunc
// CHECK-NEXT:  return %[[R]]
func.func @truncate(%x: f64) -> f64 {
  %r = math.trunc %x : f64
  return %r : f64
}

// CHECK-LABEL: func @trunc_lanes(
// OLD-NOT:     llvm.intr.trunc
// CHECK:       return
llvm.func @trunc_lanes(%x: vector<2xf64>) -> vector<2xf64> {
  %r = llvm.intr.trunc(%x) : (vector<2xf64>) -> vector<2xf64>
  llvm.return %r : vector<2xf64>
}

// Going through f64 would round the first of these twice.
// run: @unsigned(0x8000008000000001) == (0x5F000001, 0x43E0000010000000, 0x7C00)
// run: @unsigned(0x8000008000000000) == (0x5F000000, 0x43E0000010000000, 0x7C00)
// run: @unsigned(0x80000080FFFFFFFF) == (0x5F000001, 0x43E0000010200000, 0x7C00)
// run: @unsigned(0x8000007FFFFFFFFF) == (0x5F000000, 0x43E0000010000000, 0x7C00)
// run: @unsigned(0) == (0, 0, 0)
// run: @unsigned(65519) == (0x477FEF00, 0x40EFFDE000000000, 0x7BFF)
// run: @unsigned(0x1000001) == (0x4B800000, 0x4170000010000000, 0x7C00)
// run: @unsigned(0x100000000) == (0x4F800000, 0x41F0000000000000, 0x7C00)
// run: @unsigned(0x20000000000001) == (0x5A000000, 0x4340000000000000, 0x7C00)
// run: @unsigned(-1) == (0x5F800000, 0x43F0000000000000, 0x7C00)
// CHECK-LABEL: func @unsigned(
// CHECK-NOT:   i64 to f
// CHECK:       %[[SINGLE:.+]] = amdgcn.ldexp
// CHECK-NOT:   i64 to f
// CHECK:       %[[DOUBLE:.+]] = math.fma
// CHECK:       %[[HALF:.+]] = arith.uitofp %{{.+}} : i32 to f16
// CHECK-NEXT:  return %[[SINGLE]], %[[DOUBLE]], %[[HALF]]
func.func @unsigned(%x: i64) -> (f32, f64, f16) {
  %single = arith.uitofp %x : i64 to f32
  %double = arith.uitofp %x : i64 to f64
  %half = arith.uitofp %x : i64 to f16
  return %single, %double, %half : f32, f64, f16
}

// run: @signed(-1) == (0xBF800000, 0xBFF0000000000000, 0xBC00)
// run: @signed(1) == (0x3F800000, 0x3FF0000000000000, 0x3C00)
// run: @signed(0x80000000) == (0x4F000000, 0x41E0000000000000, 0x7C00)
// run: @signed(-2147483649) == (0xCF000000, 0xC1E0000000200000, 0xFC00)
// run: @signed(0x4000003FFFFFFFFF) == (0x5E800000, 0x43D0000010000000, 0x7C00)
// run: @signed(0x8000000000000000) == (0xDF000000, 0xC3E0000000000000, 0xFC00)
// CHECK-LABEL: func @signed(
// CHECK:       amdgcn.ffbh_i
// CHECK-NOT:   i64 to f
// CHECK:       return
func.func @signed(%x: i64) -> (f32, f64, f16) {
  %single = llvm.sitofp %x : i64 to f32
  %double = llvm.sitofp %x : i64 to f64
  %half = llvm.sitofp %x : i64 to f16
  return %single, %double, %half : f32, f64, f16
}

// The top 26 bits of `%a` and a nudge: half of these lie on or beside a tie.
func.func @beside_ties(%a: i64, %amount: i6, %nudge: i2) -> (f32, f32) {
  %mask = arith.constant 0xFFFFFFC000000000 : i64
  %shift = arith.extui %amount : i6 to i64
  %step = arith.extsi %nudge : i2 to i64
  %top = arith.andi %a, %mask : i64
  %moved = arith.shrsi %top, %shift : i64
  %x = arith.addi %moved, %step : i64
  %u = arith.uitofp %x : i64 to f32
  %s = arith.sitofp %x : i64 to f32
  return %u, %s : f32, f32
}

// CHECK-LABEL: func @odd_lanes(
// CHECK-NOT:   tofp {{.*}}xi40>
// CHECK:       return
func.func @odd_lanes(%x: vector<3xi40>) -> (vector<3xf32>, vector<3xf64>) {
  %single = arith.sitofp %x : vector<3xi40> to vector<3xf32>
  %double = arith.uitofp %x : vector<3xi40> to vector<3xf64>
  return %single, %double : vector<3xf32>, vector<3xf64>
}

// CHECK-LABEL: func @fits_a_word(
// CHECK:       %[[R:.+]] = arith.uitofp %{{.+}} : i32 to f32
// CHECK-NEXT:  return %[[R]]
func.func @fits_a_word(%a: i32) -> f32 {
  %x = arith.extui %a : i32 to i64
  %r = arith.sitofp %x : i64 to f32
  return %r : f32
}
