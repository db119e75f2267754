// The hard cases of each division, with their values stated and not taken from the host.
// RUN: %python -m harness.execute %s --compare --then=--convert-amdgcn-to-llvm \
// RUN:   -- --legalize-amdgpu=chipset=gfx942 --emulate-target-ops=rcp={rcp}
// RUN: %python -m harness.execute %root/test/Inputs/pitfalls.mlir --then=--convert-amdgcn-to-llvm \
// RUN:   -- --legalize-amdgpu --emulate-target-ops=rcp={rcp}

// run: @unsigned32(0xFFFFFFFF, 65537) == (65535, 0, 65535)
// run: @unsigned32(0xFFFFFFFF, 1) == (0xFFFFFFFF, 0, 0xFFFFFFFF)
// run: @unsigned32(0xFFFFFFFF, 0x80000000) == (1, 0x7FFFFFFF, 2)
// run: @unsigned32(0xFFFFFFFF, 0xFFFFFFFF) == (1, 0, 1)
// run: @unsigned32(0xFFFFFFFE, 0xFFFFFFFF) == (0, 0xFFFFFFFE, 1)
// run: @unsigned32(4270283733, 24683721) == (173, 0, 173)
// run: @unsigned32(4270283732, 24683721) == (172, 24683720, 173)
// run: @unsigned32(0, 5) == (0, 0, 0)
func.func @unsigned32(%n: i32, %d: i32) -> (i32, i32, i32) {
  %q = arith.divui %n, %d : i32
  %r = arith.remui %n, %d : i32
  %up = arith.ceildivui %n, %d : i32
  return %q, %r, %up : i32, i32, i32
}

// run: @unsigned64(0xFFFFFCD4FB802AF0, 0x2310926650BEB0) == (1869, 0x0)
// run: @unsigned64(-1, 1) == (-1, 0)
// run: @unsigned64(-1, 0xFFFFFFFF) == (0x100000001, 0)
// run: @unsigned64(-1, 0x100000001) == (0xFFFFFFFF, 0)
// run: @unsigned64(-1, 0x8000000000000000) == (1, 0x7FFFFFFFFFFFFFFF)
// run: @unsigned64(-1, -1) == (1, 0)
// run: @unsigned64(0xA00000011, 0x500000009) == (1, 0x500000008)
// run: @unsigned64(0xFFFFFFFF, 0x100000000) == (0, 0xFFFFFFFF)
// run: @unsigned64(0x100000000, 3) == (0x55555555, 1)
llvm.func @unsigned64(%n: i64, %d: i64) -> !llvm.struct<(i64, i64)> {
  %q = llvm.udiv %n, %d : i64
  %r = llvm.urem %n, %d : i64
  %none = llvm.mlir.poison : !llvm.struct<(i64, i64)>
  %one = llvm.insertvalue %q, %none[0] : !llvm.struct<(i64, i64)>
  %both = llvm.insertvalue %r, %one[1] : !llvm.struct<(i64, i64)>
  llvm.return %both : !llvm.struct<(i64, i64)>
}

// run: @signed(7, 2) == (3, 1, 3, 4)
// run: @signed(-7, 2) == (-3, -1, -4, -3)
// run: @signed(7, -2) == (-3, 1, -4, -3)
// run: @signed(-7, -2) == (3, -1, 3, 4)
// run: @signed(0, -2) == (0, 0, 0, 0)
// run: @signed(-2147483648, 1) == (-2147483648, 0, -2147483648, -2147483648)
// run: @signed(-2147483648, 2) == (-1073741824, 0, -1073741824, -1073741824)
// run: @signed(-2147483648, -2147483648) == (1, 0, 1, 1)
// run: @signed(5, -2147483648) == (0, 5, -1, 0)
// run(64): @signed(0x8000000000000000, 1) == (0x8000000000000000, 0, 0x8000000000000000, 0x8000000000000000)
// run(64): @signed(0x8000000000000000, 0x8000000000000000) == (1, 0, 1, 1)
// run(64): @signed(-5, 0x8000000000000000) == (0, -5, 0, 1)
func.func @signed(%n: index, %d: index) -> (index, index, index, index) {
  %q = arith.divsi %n, %d : index
  %r = arith.remsi %n, %d : index
  %down = arith.floordivsi %n, %d : index
  %up = arith.ceildivsi %n, %d : index
  return %q, %r, %down, %up : index, index, index, index
}

// The quotient needs one bit more than its operands.
// run: @short_operands(-32768, -1) == 32768
func.func @short_operands(%a: i16, %b: i16) -> i32 {
  %n = arith.extsi %a : i16 to i32
  %d = arith.extsi %b : i16 to i32
  %q = arith.divsi %n, %d : i32
  return %q : i32
}

// run: @word_by_wide(0xFFFFFFFF, 0x100000000) == (0, 0xFFFFFFFF)
// run: @word_by_wide(0xFFFFFFFF, 0x100000002) == (0, 0xFFFFFFFF)
// run: @word_by_wide(0xFFFFFFFF, 0xFFFFFFFF) == (1, 0)
func.func @word_by_wide(%a: i32, %d: i64) -> (i64, i64) {
  %n = arith.extui %a : i32 to i64
  %q = arith.divui %n, %d : i64
  %r = arith.remui %n, %d : i64
  return %q, %r : i64, i64
}

// The divisor is 7 if `index` has 32 bits.
// run(32): @constant_of_either_width(100) == 14
// run(64): @constant_of_either_width(100) == 0
func.func @constant_of_either_width(%n: index) -> index {
  %d = arith.constant 4294967303 : index
  %q = arith.divui %n, %d : index
  return %q : index
}

// The guard keeps the original from dividing by 0. The reciprocal moves past it, and must not trap.
// run: @guarded_in_loop(10, 0) == 0
// run: @guarded_in_loop(10, 3) == 12
func.func @guarded_in_loop(%count: i8, %d: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.extsi %count : i8 to i64
  %sum = scf.for %i = %zero to %end step %one iter_args(%s = %zero) -> i64 : i64 {
    %safe = arith.cmpi ne, %d, %zero : i64
    %q = scf.if %safe -> i64 {
      %part = arith.divui %i, %d : i64
      scf.yield %part : i64
    } else {
      scf.yield %zero : i64
    }
    %next = arith.addi %s, %q : i64
    scf.yield %next : i64
  }
  return %sum : i64
}

// run: @shapes([7, 8, 9, 10], [2, 3, 4, 5], 9, 2) == ([3, 2, 2, 2], 1)
func.func @shapes(%n: vector<2x2xi64>, %d: vector<2x2xi64>, %a: vector<i16>, %b: vector<i16>)
    -> (vector<2x2xi64>, vector<i16>) {
  %q = arith.divsi %n, %d : vector<2x2xi64>
  %r = arith.remui %a, %b : vector<i16>
  return %q, %r : vector<2x2xi64>, vector<i16>
}

// run: @one_bit(1, 1) == (1, 0, 0)
func.func @one_bit(%n: i1, %d: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %q = arith.divui %n, %d : i1
  %r = arith.remui %n, %d : i1
  %s = arith.divsi %false, %d : i1
  return %q, %r, %s : i1, i1, i1
}
