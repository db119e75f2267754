// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 | FileCheck %s

// CHECK-LABEL: func @power_of_two(
// CHECK-SAME:    %[[N:.+]]: index, %[[K:.+]]: index
// CHECK:         %[[D:.+]] = arith.shli
// CHECK-NEXT:    %[[Q:.+]] = arith.shrui %[[N]], %[[K]]
// CHECK-NEXT:    %[[MASK:.+]] = arith.subi %[[D]]
// CHECK-NEXT:    %[[R:.+]] = arith.andi %[[N]], %[[MASK]]
// CHECK-NEXT:    return %[[Q]], %[[R]]
func.func @power_of_two(%n: index, %k: index) -> (index, index) {
  %one = arith.constant 1 : index
  %d = arith.shli %one, %k : index
  %q = arith.divui %n, %d : index
  %r = arith.remui %n, %d : index
  return %q, %r : index, index
}

// Extending the sign of 1 << 7 sets 25 bits.
// CHECK-LABEL: func @power_of_two_no_longer(
// CHECK:         amdgcn.rcp
func.func @power_of_two_no_longer(%n: i32, %k: i8) -> i32 {
  %one = arith.constant 1 : i8
  %bit = arith.shli %one, %k : i8
  %d = arith.extsi %bit : i8 to i32
  %q = arith.divui %n, %d : i32
  return %q : i32
}

// CHECK-LABEL: func @constant(
// CHECK-SAME:    %[[N:.+]]: i32
// CHECK-DAG:     %[[MAGIC:.+]] = llvm.mlir.constant(-858993459 : i32)
// CHECK-DAG:     %[[THREE:.+]] = llvm.mlir.constant(3 : i32)
// CHECK:         %[[HIGH:.+]] = amdgcn.mul_hi %[[N]], %[[MAGIC]]
// CHECK-NEXT:    %[[Q:.+]] = llvm.lshr %[[HIGH]], %[[THREE]]
// CHECK-NEXT:    return %[[Q]]
llvm.func @constant(%n: i32) -> i32 {
  %ten = llvm.mlir.constant(10 : i32) : i32
  %q = llvm.udiv %n, %ten : i32
  llvm.return %q : i32
}

// A thread id is below 1024, so the low word of a product is enough.
// CHECK-LABEL: func @constant_and_range(
// CHECK:         %[[PRODUCT:.+]] = arith.muli %{{.+}}, %c205_i32 overflow<nuw>
// CHECK-NEXT:    %[[Q:.+]] = arith.shrui %[[PRODUCT]], %c11_i32
// CHECK-NEXT:    %[[R:.+]] = arith.index_castui %[[Q]]
// CHECK-NEXT:    return %[[R]]
func.func @constant_and_range() -> index {
  %ten = arith.constant 10 : index
  %n = gpu.thread_id x
  %q = arith.divsi %n, %ten : index
  return %q : index
}

// CHECK-LABEL: func @exact(
// CHECK:         %[[HALF:.+]] = arith.shrsi %{{.+}}, %c1_i32 exact
// CHECK-NEXT:    %[[Q:.+]] = arith.muli %[[HALF]], %c-1431655765_i32
// CHECK-NEXT:    return %[[Q]]
func.func @exact(%n: i32) -> i32 {
  %six = arith.constant 6 : i32
  %q = arith.divsi %n, %six exact : i32
  return %q : i32
}

// CHECK-LABEL: func @small(
// CHECK:         amdgcn.rcp
// CHECK:         %[[PRODUCT:.+]] = arith.mulf
// CHECK-NEXT:    %[[Q:.+]] = arith.fptosi %[[PRODUCT]]
// CHECK-NEXT:    %[[WORD:.+]] = arith.extsi %[[Q]]
// CHECK-NEXT:    %[[R:.+]] = arith.trunci %[[WORD]]
// CHECK-NEXT:    return %[[R]]
func.func @small(%n: i16, %d: i16) -> i16 {
  %q = arith.divsi %n, %d : i16
  return %q : i16
}

// Its sign bits say nothing of its size as an unsigned number.
// CHECK-LABEL: func @small_only_if_signed(
// CHECK-COUNT-2: amdgcn.mul_hi
func.func @small_only_if_signed(%a: i16, %d: i32) -> i32 {
  %n = arith.extsi %a : i16 to i32
  %q = arith.divui %n, %d : i32
  return %q : i32
}

// The scale is 0x4F7FFFFD. The remainder dominated by the quotient shares all of the work, and
// another dividend shares the reciprocal.
// CHECK-LABEL: func @shared(
// CHECK:         arith.constant 4.29496653E+9 : f32
// CHECK:         amdgcn.rcp
// CHECK-NOT:     amdgcn.rcp
// CHECK:         scf.if
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    else
// CHECK-NEXT:      amdgcn.mul_hi
// CHECK-NOT:     amdgcn.rcp
// CHECK:         return
func.func @shared(%n: i32, %m: i32, %d: i32, %c: i1) -> (i32, i32) {
  %q = arith.divui %n, %d : i32
  %r = scf.if %c -> i32 {
    %same = arith.remui %n, %d : i32
    scf.yield %same : i32
  } else {
    %other = arith.remui %m, %d : i32
    scf.yield %other : i32
  }
  return %q, %r : i32, i32
}

// Neither branch dominates the other.
// CHECK-LABEL: func @not_shared(
// CHECK:       ^bb1:
// CHECK:         amdgcn.rcp
// CHECK:       ^bb2:
// CHECK:         amdgcn.rcp
func.func @not_shared(%n: i32, %d: i32, %c: i1) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %q = arith.divui %n, %d : i32
  return %q : i32
^right:
  %r = arith.remui %n, %d : i32
  return %r : i32
}

// The magnitude of the most negative number wraps.
// CHECK-LABEL: func @signed(
// CHECK-NOT:     overflow
// CHECK:         return
func.func @signed(%n: i32, %d: i32) -> i32 {
  %q = arith.divsi %n, %d : i32
  return %q : i32
}

// CHECK-LABEL: func @wide(
// CHECK:         %[[HIGH:.+]] = amdgcn.high_word
// CHECK-NEXT:    %[[FROZEN:.+]] = amdgcn.freeze %[[HIGH]]
// CHECK-NEXT:    %[[WORD:.+]] = amdgcn.fence %[[FROZEN]]
// CHECK-NEXT:    %[[FITS:.+]] = arith.cmpi eq, %[[WORD]], %c0_i32
// CHECK:         %[[R:.+]]:2 = scf.if %[[FITS]]
// CHECK-NEXT:      amdgcn.mul_hi
// CHECK:         else
// CHECK:           amdgcn.rcp
// CHECK:         return %[[R]]#0, %[[R]]#1
func.func @wide(%n: i64, %d: i64) -> (i64, i64) {
  %q = arith.divsi %n, %d : i64
  %r = arith.remsi %n, %d : i64
  return %q, %r : i64, i64
}

// CHECK-LABEL: func @wide_in_blocks(
// CHECK-NOT:     arith
// CHECK:         llvm.cond_br
// CHECK-NOT:     arith
// CHECK:       ^bb3(%[[Q:[0-9]+]]: i64):
// CHECK-NEXT:    llvm.return %[[Q]]
llvm.func @wide_in_blocks(%n: i64, %d: i64) -> i64 {
  %q = llvm.udiv %n, %d : i64
  llvm.return %q : i64
}

// The remainder is known to be below 1000, although its expansion would not show it.
// CHECK-LABEL: func @ranges_pass_through(
// CHECK-NOT:     scf.if
// CHECK:         arith.fptoui {{.*}} to i24
func.func @ranges_pass_through(%n: i64, %d: i64) -> i64 {
  %c1000 = arith.constant 1000 : i64
  %r = arith.remui %n, %c1000 : i64
  %q = arith.divui %r, %d : i64
  return %q : i64
}

// CHECK-LABEL: func @splat_divisor(
// CHECK:         amdgcn.rcp
// CHECK-NOT:     amdgcn.rcp
// CHECK:         return
func.func @splat_divisor(%n: vector<4xi32>, %d: i32) -> vector<4xi32> {
  %all = vector.broadcast %d : i32 to vector<4xi32>
  %q = arith.divui %n, %all : vector<4xi32>
  return %q : vector<4xi32>
}

// CHECK-LABEL: func @by_zero(
// CHECK-NEXT:    %[[R:.+]] = ub.poison
// CHECK-NEXT:    return %[[R]]
func.func @by_zero(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %q = arith.divsi %n, %zero : i32
  return %q : i32
}

// CHECK-LABEL: func @left_alone(
// CHECK-NEXT:    arith.divui %{{.+}} : i65
// CHECK-NEXT:    arith.divui %{{.+}} : i256
// CHECK-NEXT:    arith.divui %{{.+}} : tensor<4xi32>
// CHECK-NEXT:    arith.divui %{{.+}} : vector<[4]xi32>
func.func @left_alone(%a: i65, %b: i256, %t: tensor<4xi32>, %v: vector<[4]xi32>)
    -> (i65, i256, tensor<4xi32>, vector<[4]xi32>) {
  %0 = arith.divui %a, %a : i65
  %1 = arith.divui %b, %b : i256
  %2 = arith.divui %t, %t : tensor<4xi32>
  %3 = arith.divui %v, %v : vector<[4]xi32>
  return %0, %1, %2, %3 : i65, i256, tensor<4xi32>, vector<[4]xi32>
}

// The hardware has the first two. The expansion would round a bf16 twice.
// CHECK-LABEL: func @conversions_left_alone(
// CHECK-NEXT:  math.trunc %{{.+}} : f32
// CHECK-NEXT:  arith.sitofp %{{.+}} : i32 to f64
// CHECK-NEXT:  arith.sitofp %{{.+}} : i64 to bf16
func.func @conversions_left_alone(%x: f32, %n: i32, %wide: i64) -> (f32, f64, bf16) {
  %whole = math.trunc %x : f32
  %double = arith.sitofp %n : i32 to f64
  %brain = arith.sitofp %wide : i64 to bf16
  return %whole, %double, %brain : f32, f64, bf16
}

// CHECK-LABEL: module @narrow_index
// CHECK-NOT:     i64
// CHECK:         return
module @narrow_index attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%n: index, %d: index) -> index {
    %q = index.ceildivs %n, %d
    return %q : index
  }
}
