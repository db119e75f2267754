// RUN: gpu-opt %s --legalize-amdgpu -o %t
// RUN: FileCheck %s < %t
// RUN: gpu-opt %t --legalize-amdgpu | cmp - %t
// RUN: gpu-opt %t --affine-expand-index-ops --lower-affine | not grep -E 'arith\.[a-z]*(div|rem)'
// RUN: %python -m harness.execute %s --compare -- --legalize-amdgpu --emulate-target-ops

// Divisors in affine expressions must be positive, so these functions make them so.
func.func private @positive(%x: index) -> index {
  %one = arith.constant 1 : index
  %r = arith.maxsi %x, %one : index
  return %r : index
}

// The two maps compute the same sum, and share its division.
// run: @apply(-8, 1, 2) == (-4, 1)
// CHECK-LABEL: func @apply(
// CHECK:         scf.if
// CHECK-NOT:     scf.if
// CHECK:         return
func.func @apply(%i: index, %j: index, %size: index) -> (index, index) {
  %s = func.call @positive(%size) : (index) -> index
  %q = affine.apply affine_map<(i, j)[s] -> ((i + j) floordiv s)>(%i, %j)[%s]
  %r = affine.apply affine_map<(i, j)[s] -> ((i + j) mod s)>(%i, %j)[%s]
  return %q, %r : index, index
}

// run: @constants(-1) == (-1, 6, 0, -1, 7, 0)
func.func @constants(%x: i31) -> (index, index, index, index, index, index) {
  %i = arith.index_cast %x : i31 to index
  %0 = affine.apply affine_map<(i) -> (i floordiv 7)>(%i)
  %1 = affine.apply affine_map<(i) -> (i mod 7)>(%i)
  %2 = affine.apply affine_map<(i) -> (i ceildiv 7)>(%i)
  %3 = affine.apply affine_map<(i) -> (i floordiv 8)>(%i)
  %4 = affine.apply affine_map<(i) -> (i mod 8)>(%i)
  %5 = affine.apply affine_map<(i) -> (i ceildiv 8)>(%i)
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

func.func @extremes(%x: i31, %y: index, %size: index) -> (index, index) {
  %i = arith.index_cast %x : i31 to index
  %s = func.call @positive(%size) : (index) -> index
  %least = affine.min affine_map<(i, j)[s] -> (i ceildiv s, j mod 1000, 50)>(%i, %y)[%s]
  %most = affine.max affine_map<(i, j)[s] -> ((j floordiv 3) mod s, i)>(%i, %y)[%s]
  return %least, %most : index, index
}

// A `mod` assumes that its divisor is positive. The unsigned division beside it may not.
// run: @no_assumption_leaks(100, -3, 0) == 100
func.func @no_assumption_leaks(%a: i8, %b: i8, %c: i1) -> index {
  %n = arith.index_castui %a : i8 to index
  %d = arith.index_cast %b : i8 to index
  %zero = arith.constant 0 : index
  %m = affine.apply affine_map<(i)[s] -> (i mod s)>(%n)[%d]
  %r = arith.remui %n, %d : index
  %positive = arith.cmpi sgt, %d, %zero : index
  %use = arith.andi %positive, %c : i1
  %result = arith.select %use, %m, %r : index
  return %result : index
}

// run: @delinearize(-1, 3, 4) == (-1, 2, 4, 3, -1, 3)
func.func @delinearize(%i: index, %a: i8, %b: i12) -> (index, index, index, index, index, index) {
  %rows = arith.index_castui %a : i8 to index
  %columns = arith.index_castui %b : i12 to index
  %p:4 = affine.delinearize_index %i into (%rows, 5, %columns) : index, index, index, index
  %q:2 = affine.delinearize_index %i into (%rows, %columns) : index, index
  return %p#0, %p#1, %p#2, %p#3, %q#0, %q#1 : index, index, index, index, index, index
}

// CHECK-LABEL: func @no_division(
// CHECK:         affine.for
// CHECK-NEXT:      affine.apply
// CHECK-NEXT:      affine.store
func.func @no_division(%out: memref<?xindex>, %n: index, %d: index) {
  %rows = arith.divui %n, %d : index
  affine.for %i = 0 to %rows {
    %j = affine.apply affine_map<(i) -> (i * 2)>(%i)
    affine.store %i, %out[%j] : memref<?xindex>
  }
  return
}

// These ops take only dimensions and symbols, so all `affine` ops of the function are lowered.
// CHECK-LABEL: func @restricted(
// CHECK-NOT:     affine.
// CHECK:         return
func.func @restricted(%count: i6) -> index {
  %n = arith.index_castui %count : i6 to index
  %zero = arith.constant 0 : index
  %table = memref.alloca() : memref<3xindex>
  affine.for %i = 0 to 3 {
    affine.store %zero, %table[%i] : memref<3xindex>
  }
  affine.for %i = 0 to affine_map<()[n] -> (n ceildiv 2)>()[%n] {
    affine.if affine_set<(i) : (i mod 5 == 0)>(%i) {
      affine.store %i, %table[%i mod 3] : memref<3xindex>
    }
  }
  %r = affine.load %table[2] : memref<3xindex>
  return %r : index
}

// CHECK-LABEL: func @feeds_restricted(
// CHECK-NOT:     affine.
// CHECK:         return
func.func @feeds_restricted(%out: memref<?xindex>) {
  affine.for %i = 0 to 100 {
    %j = affine.apply affine_map<(i) -> (i floordiv 3)>(%i)
    affine.store %i, %out[%j] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func @condition_only(
// CHECK-NOT:     affine.
// CHECK:         return
func.func @condition_only(%out: memref<index>, %i: index) {
  affine.if affine_set<(i) : (i floordiv 5 - 1 >= 0)>(%i) {
    memref.store %i, %out[] : memref<index>
  }
  return
}
