// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --compare --then=--convert-r600-to-llvm \
// RUN:   -- --legalize-r600 --emulate-target-ops
// RUN: gpu-verify diff %s %t

// CHECK-LABEL: func @shift_left(
// CHECK:         %[[CROSSED:.+]] = r600.bit_align
// CHECK:         %[[HIGH:.+]] = r600.cnd_int %{{.+}}, %{{.+}}, %[[CROSSED]] {condition = "eq"}
// CHECK:         %[[LOW:.+]] = r600.lshl
// CHECK:         %[[MOVES:.+]] = arith.andi %{{.+}}, %c32_i32
// CHECK-NEXT:    r600.cnd_int %[[MOVES]], %[[HIGH]], %[[LOW]]
// CHECK-NEXT:    r600.cnd_int %[[MOVES]], %[[LOW]], %c0_i32
// run: @shift_left(0x8123456789ABCDEF, 0) == 0x8123456789ABCDEF
// run: @shift_left(0x8123456789ABCDEF, 1) == 0x02468ACF13579BDE
// run: @shift_left(0x8123456789ABCDEF, 31) == 0xC4D5E6F780000000
// run: @shift_left(0x8123456789ABCDEF, 32) == 0x89ABCDEF00000000
// run: @shift_left(0x8123456789ABCDEF, 33) == 0x13579BDE00000000
// run: @shift_left(0x8123456789ABCDEF, 63) == 0x8000000000000000
func.func @shift_left(%x: i64, %n: i64) -> i64 {
  %r = arith.shli %x, %n : i64
  return %r : i64
}

// CHECK-LABEL: func @constant_shifted_left(
// CHECK:         r600.bit_align
// CHECK-COUNT-2: r600.cnd_int
// CHECK-NOT:     r600.cnd_int
// run: @constant_shifted_left(0) == 0x180000001
// run: @constant_shifted_left(31) == 0xC000000080000000
// run: @constant_shifted_left(32) == 0x8000000100000000
func.func @constant_shifted_left(%n: i64) -> i64 {
  %x = arith.constant 0x180000001 : i64
  %r = arith.shli %x, %n : i64
  return %r : i64
}

// CHECK-LABEL: func @shift_right(
// CHECK-NOT:     arith.
// CHECK:         %[[LOW:.+]] = r600.bit_align
// CHECK:         %[[HIGH:.+]] = r600.lshr
// CHECK:         r600.cnd_int %{{.+}}, %[[LOW]], %[[HIGH]]
// run: @shift_right(0x8123456789ABCDEF, 0) == 0x8123456789ABCDEF
// run: @shift_right(0x8123456789ABCDEF, 1) == 0x4091A2B3C4D5E6F7
// run: @shift_right(0x8123456789ABCDEF, 31) == 0x102468ACF
// run: @shift_right(0x8123456789ABCDEF, 32) == 0x81234567
// run: @shift_right(0x8123456789ABCDEF, 33) == 0x4091A2B3
// run: @shift_right(0x8123456789ABCDEF, 63) == 1
func.func @shift_right(%x: i64, %n: i64) -> i64 {
  %r = llvm.lshr %x, %n : i64
  return %r : i64
}

// CHECK-LABEL: func @shift_right_signed(
// CHECK:         %[[FILL:.+]] = arith.shrsi %{{.+}}, %c31_i32
// CHECK:         %[[HIGH:.+]] = r600.ashr
// CHECK:         r600.cnd_int %{{.+}}, %[[HIGH]], %[[FILL]]
// run: @shift_right_signed(0x8123456789ABCDEF, 0) == 0x8123456789ABCDEF
// run: @shift_right_signed(0x8123456789ABCDEF, 1) == 0xC091A2B3C4D5E6F7
// run: @shift_right_signed(0x8123456789ABCDEF, 31) == 0xFFFFFFFF02468ACF
// run: @shift_right_signed(0x8123456789ABCDEF, 32) == 0xFFFFFFFF81234567
// run: @shift_right_signed(0x8123456789ABCDEF, 33) == 0xFFFFFFFFC091A2B3
// run: @shift_right_signed(0x8123456789ABCDEF, 63) == -1
// run: @shift_right_signed(0x80000000, 31) == 1
func.func @shift_right_signed(%x: i64, %n: i64) -> i64 {
  %r = arith.shrsi %x, %n : i64
  return %r : i64
}

// CHECK-LABEL:   func @shift_lanes(
// CHECK-COUNT-2: r600.ashr
func.func @shift_lanes(%x: vector<2xi64>, %n: vector<2xi64>) -> vector<2xi64> {
  %limit = arith.constant dense<63> : vector<2xi64>
  %m = arith.andi %n, %limit : vector<2xi64>
  %r = arith.shrsi %x, %m : vector<2xi64>
  return %r : vector<2xi64>
}

// A constant count moves bits between words, and a word shifts natively.
// CHECK-LABEL: func @other_shifts(
// CHECK-NOT:     r600
func.func @other_shifts(%x: i64, %y: i32, %n: i32) -> (i64, i32) {
  %c = arith.constant 40 : i64
  %r = arith.shli %x, %c : i64
  %s = arith.shli %y, %n : i32
  return %r, %s : i64, i32
}

// CHECK-LABEL: func @funnel_shift(
// CHECK-NEXT:    r600.bit_align %arg0, %arg1, %arg2
func.func @funnel_shift(%high: i32, %low: i32, %n: i32) -> i32 {
  %r = llvm.intr.fshr(%high, %low, %n) : (i32, i32, i32) -> i32
  return %r : i32
}

// CHECK-LABEL: func @multiply(
// CHECK:         %[[NARROW:.+]] = r600.mul_u24
// A factor of 25 bits does not fit.
// CHECK:         %[[WIDE:.+]] = arith.muli
// CHECK:         return %[[NARROW]], %[[WIDE]]
func.func @multiply(%a: i24, %b: i25) -> (i32, i32) {
  %x = arith.extui %a : i24 to i32
  %y = arith.extui %b : i25 to i32
  %r = arith.muli %x, %x : i32
  %s = arith.muli %x, %y : i32
  return %r, %s : i32, i32
}
