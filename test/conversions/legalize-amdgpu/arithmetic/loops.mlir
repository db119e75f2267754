// RUN: gpu-opt %s --legalize-amdgpu | FileCheck %s
// RUN: gpu-opt %s --convert-scf-to-cf --legalize-amdgpu | FileCheck %s --check-prefix=BLOCKS
// RUN: %python -m harness.execute %s --compare -- --legalize-amdgpu --emulate-target-ops
// RUN: %python -m harness.execute %s --compare -- --convert-scf-to-cf --legalize-amdgpu --emulate-target-ops

// One reciprocal leaves both loops. That of `%e` leaves only the inner one, and that of `%j` none.
// CHECK-LABEL:  func @nested(
// CHECK:          amdgcn.rcp
// CHECK-NOT:      amdgcn.rcp
// CHECK:          scf.for
// CHECK:            amdgcn.rcp
// CHECK-NOT:        amdgcn.rcp
// CHECK:            scf.for
// CHECK:              amdgcn.rcp
// CHECK-NOT:          amdgcn.rcp
// CHECK:          return
// BLOCKS-LABEL: func @nested(
// BLOCKS:         amdgcn.rcp
// BLOCKS:       ^bb1(
// BLOCKS:       ^bb2:
// BLOCKS:         amdgcn.rcp
// BLOCKS:       ^bb3(
// BLOCKS:       ^bb4:
// BLOCKS:         amdgcn.rcp
// BLOCKS-NOT:     amdgcn.rcp
// BLOCKS:         return
func.func @nested(%n: i32, %d: i32) -> i32 {
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %outer = scf.for %i = %one to %four step %one iter_args(%a = %n) -> i32 : i32 {
    %e = arith.addi %d, %i : i32
    %inner = scf.for %j = %one to %four step %one iter_args(%b = %a) -> i32 : i32 {
      %0 = arith.divsi %b, %d : i32
      %1 = arith.remui %b, %e : i32
      %2 = arith.divui %b, %j : i32
      %3 = arith.xori %0, %1 : i32
      %4 = arith.addi %2, %3 : i32
      scf.yield %4 : i32
    }
    %5 = arith.remsi %inner, %d : i32
    %6 = arith.addi %5, %inner : i32
    scf.yield %6 : i32
  }
  return %outer : i32
}

// Only the 32-bit reciprocal of each lane leaves. The 64-bit one stays in its rarely taken arm.
// CHECK-LABEL:   func @wide_lanes(
// CHECK-COUNT-2:   amdgcn.rcp
// CHECK:           scf.for
// CHECK-NOT:         amdgcn.rcp
// CHECK:             else
// CHECK:               amdgcn.rcp
func.func @wide_lanes(%n: vector<2xi64>, %d: vector<2xi64>) -> vector<2xi64> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %r = scf.for %i = %zero to %three step %one iter_args(%a = %n) -> vector<2xi64> : i32 {
    %q = arith.divui %a, %d : vector<2xi64>
    %next = arith.addi %q, %n : vector<2xi64>
    scf.yield %next : vector<2xi64>
  }
  return %r : vector<2xi64>
}

// LLVM could not lift a branch, so a wide division leaves the loop that does not change it. That is
// safe even where the original skips a divisor of 0.
// CHECK-LABEL:  func @steady(
// CHECK:          arith.muli
// CHECK:          amdgcn.rcp
// CHECK:          scf.for
// CHECK-NOT:        amdgcn.rcp
// CHECK:          return
// BLOCKS-LABEL: func @steady(
// BLOCKS:         amdgcn.rcp
// BLOCKS:         arith.cmpi slt, %{{.+}} : i32
// BLOCKS-NOT:     amdgcn.rcp
// BLOCKS:         return
// run: @steady(5, 0) == 5
// run: @steady(0x300000000, 3) == 0xA00000000
func.func @steady(%n: i64, %d: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %divides = arith.cmpi ne, %d, %zero : i64
  %r = scf.for %i = %one to %two step %one iter_args(%a = %n) -> i64 : i32 {
    %part = scf.if %divides -> i64 {
      %seven = arith.constant 7 : i64
      %scaled = arith.muli %n, %seven : i64
      %q = arith.divui %scaled, %d : i64
      scf.yield %q : i64
    } else {
      scf.yield %zero : i64
    }
    %next = arith.addi %a, %part : i64
    scf.yield %next : i64
  }
  return %r : i64
}

// The second loop has no block of its own before it, and the first loop is no better a place.
// CHECK-LABEL: func @back_to_back(
// CHECK-NOT:     amdgcn.rcp
// CHECK:       ^bb2(
// CHECK:         amdgcn.rcp
func.func @back_to_back(%n: i32, %d: i32) -> i32 {
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  cf.br ^first(%one : i32)
^first(%i: i32):
  %next = arith.addi %i, %one : i32
  %again = arith.cmpi ult, %next, %four : i32
  cf.cond_br %again, ^first(%next : i32), ^second(%next, %n : i32, i32)
^second(%j: i32, %a: i32):
  %q = arith.divui %a, %d : i32
  %fewer = arith.subi %j, %one : i32
  %more = arith.cmpi ugt, %j, %one : i32
  cf.cond_br %more, ^second(%fewer, %q : i32, i32), ^done
^done:
  return %q : i32
}

// A cycle with two entries has no header, and neither block sees the other's work.
func.func @irreducible(%n: i64, %d: i64, %c: i1) -> i64 {
  %zero = arith.constant 0 : i64
  cf.cond_br %c, ^left(%c : i1), ^right(%n : i64)
^left(%onward: i1):
  %q = arith.divsi %n, %d : i64
  cf.cond_br %onward, ^right(%q : i64), ^done(%q : i64)
^right(%x: i64):
  %r = arith.remsi %n, %d : i64
  %sum = arith.addi %r, %x : i64
  %whole = arith.cmpi eq, %r, %zero : i64
  %false = arith.constant false
  cf.cond_br %whole, ^left(%false : i1), ^done(%sum : i64)
^done(%result: i64):
  return %result : i64
}
