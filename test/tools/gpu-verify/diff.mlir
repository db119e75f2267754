// Each function is checked against the one that its `// after:` lines make of it.

// RUN: %python %S/Inputs/edited.py %s > %t
// RUN: %python %S/Inputs/status.py gpu-verify diff %s %t | FileCheck %s

// CHECK: @times_eight: proved
func.func @times_eight(%x: i32) -> i32 {
  %c = arith.constant 8 : i32 // after: %c = arith.constant 3 : i32
  %r = arith.muli %x, %c : i32 // after: %r = arith.shli %x, %c : i32
  return %r : i32
}

// CHECK-NEXT: @signed_halving: counterexample: the rewrite changes a value
// CHECK-NEXT:   %arg0 = -1 : i32
// CHECK-NEXT:   before: 0
// CHECK-NEXT:   after: -1
func.func @signed_halving(%x: i32) -> i32 {
  %c = arith.constant 2 : i32 // after: %c = arith.constant 1 : i32
  %r = arith.divsi %x, %c : i32 // after: %r = arith.shrsi %x, %c : i32
  return %r : i32
}

// Only a solver finds the one input that matters.
// CHECK-NEXT: @needle: counterexample: the rewrite changes a value
// CHECK-NEXT:   %arg0 = 123456789 : i64
// CHECK-NEXT:   before: true
// CHECK-NEXT:   after: false
func.func @needle(%x: i64) -> i1 {
  %seven = arith.constant 7 : i64
  %wanted = arith.constant 864197523 : i64
  %product = arith.muli %x, %seven : i64
  %r = arith.cmpi eq, %product, %wanted : i64 // after: %r = arith.constant false
  return %r : i1
}

// CHECK-NEXT: @magic_number: proved
func.func @magic_number(%x: i32) -> i32 {
  %c = arith.constant 10 : i32 // after: %c = arith.constant 3435973837 : i32
  // after: %low, %high = arith.mului_extended %x, %c : i32
  // after: %three = arith.constant 3 : i32
  %r = arith.divui %x, %c : i32 // after: %r = arith.shrui %high, %three : i32
  return %r : i32
}

// A select shields the arm that it does not take.
// CHECK-NEXT: @select_to_and: counterexample: the rewrite turns a value into poison
// CHECK-NEXT:   %arg0 = false : i1
// CHECK-NEXT:   %arg1 = poison : i1
func.func @select_to_and(%p: i1, %q: i1) -> i1 {
  %no = arith.constant false
  %r = arith.select %p, %q, %no : i1 // after: %r = arith.andi %p, %q : i1
  return %r : i1
}

// CHECK: @defined_select_to_and: proved
llvm.func @defined_select_to_and(%p: i1, %q: i1 {llvm.noundef}) -> i1 {
  %no = llvm.mlir.constant(false) : i1
  %r = llvm.select %p, %q, %no : i1, i1 // after: %r = llvm.and %p, %q : i1
  llvm.return %r : i1
}

// CHECK-NEXT: @hoisted_division: counterexample: the rewrite introduces undefined behaviour
// CHECK-NEXT:   %arg0 = 0 : i8
// CHECK-NEXT:   %arg1 = 0 : i8
// CHECK-NEXT:   before: 0
// CHECK-NEXT:   after: undefined behaviour
func.func @hoisted_division(%n: i8, %d: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %safe = arith.cmpi ne, %d, %zero : i8
  // after: %early = arith.divui %n, %d : i8
  %r = scf.if %safe -> i8 {
    %q = arith.divui %n, %d : i8
    scf.yield %q : i8
  } else {
    scf.yield %zero : i8
  }
  return %r : i8
}

// CHECK-NEXT: @branches: proved
func.func @branches(%x: i32, %y: i32) -> i32 {
  %less = arith.cmpi slt, %x, %y : i32 // after: %least = arith.minsi %x, %y : i32
  cf.cond_br %less, ^done(%x : i32), ^other // after: cf.br ^done(%least : i32)
^other:
  cf.switch %x : i32, [default: ^done(%y : i32), 7: ^seven]
^seven:
  cf.br ^done(%y : i32)
^done(%r: i32):
  return %r : i32
}

// CHECK-NEXT: @switch_case: counterexample: the rewrite changes a value
// CHECK-NEXT:   %arg0 = 4242 : i32
llvm.func @switch_case(%x: i32, %y: i32) -> i32 {
  llvm.switch %x : i32, ^done(%x : i32) [
    4242: ^done(%y : i32) // after: 4242: ^done(%x : i32)
  ]
^done(%r: i32):
  llvm.return %r : i32
}

// CHECK: @lanes: proved
func.func @lanes(%v: vector<2xi16>) -> i16 {
  // after: %word = vector.bitcast %v : vector<2xi16> to vector<1xi32>
  // after: %bits = vector.extract %word[0] : i32 from vector<1xi32>
  // after: %sixteen = arith.constant 16 : i32
  // after: %high = arith.shrui %bits, %sixteen : i32
  // after: %halves = arith.xori %bits, %high : i32
  %r = vector.reduction <xor>, %v : vector<2xi16> into i16 // after: %r = arith.trunci %halves : i32 to i16
  return %r : i16
}

// CHECK-NEXT: @one_wrong_lane: counterexample: the rewrite changes a value
// CHECK:        before: 1, 2, 3, 4
// CHECK-NEXT:   after: 1, 2, 3, 5
func.func @one_wrong_lane(%v: vector<2x2xi8>) -> vector<2x2xi8> {
  %c = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi8> // after: %c = arith.constant dense<[[1, 2], [3, 5]]> : vector<2x2xi8>
  %r = arith.addi %v, %c : vector<2x2xi8>
  return %r : vector<2x2xi8>
}

// CHECK-NEXT: @index_may_be_narrow: counterexample with a 32-bit index
func.func @index_may_be_narrow(%x: i64) -> i64 {
  %i = arith.index_cast %x : i64 to index
  %r = arith.index_cast %i : index to i64
  return %r : i64 // after: return %x : i64
}

// CHECK: @wide::@index_is_stated: proved
module @wide attributes {dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  func.func @index_is_stated(%x: i64) -> i64 {
    %i = arith.index_cast %x : i64 to index
    %r = arith.index_cast %i : index to i64
    return %r : i64 // after: return %x : i64
  }
}

// CHECK-NEXT: @bounded_id: proved
func.func @bounded_id() -> index attributes {gpu.known_block_size = array<i32: 64, 1, 1>} {
  %id = gpu.thread_id x
  %r = affine.apply affine_map<(i) -> (i mod 64)>(%id)
  return %r : index // after: return %id : index
}

// CHECK-NEXT: @unbounded_id: counterexample
// CHECK:        thread_id.x = 64 : i32
func.func @unbounded_id() -> index {
  %id = gpu.thread_id x
  %r = affine.apply affine_map<(i) -> (i mod 64)>(%id)
  return %r : index // after: return %id : index
}

// CHECK: @target_op: proved
func.func @target_op(%x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %mask = arith.constant 255 : i32
  %high = arith.shrui %x, %eight : i32
  %r = arith.andi %high, %mask : i32 // after: %r = "amdgcn.bfe_u"(%x, %eight, %eight) : (i32, i32, i32) -> i32
  return %r : i32
}

// CHECK-NEXT: @freeze_added: proved
llvm.func @freeze_added(%x: i8) -> i8 {
  // after: %frozen = llvm.freeze %x : i8
  llvm.return %x : i8 // after: llvm.return %frozen : i8
}

// CHECK-NEXT: @freeze_removed: counterexample: the rewrite turns a value into poison
llvm.func @freeze_removed(%x: i8) -> i8 {
  %frozen = llvm.freeze %x : i8
  llvm.return %frozen : i8 // after: llvm.return %x : i8
}

// CHECK: @frozen_poison_is_anything: proved
llvm.func @frozen_poison_is_anything() -> i8 {
  %poison = llvm.mlir.poison : i8
  %r = llvm.freeze %poison : i8 // after: %r = llvm.mlir.constant(42 : i8) : i8
  llvm.return %r : i8
}

// CHECK-NEXT: @freeze_duplicated: counterexample: the rewrite changes a value
llvm.func @freeze_duplicated(%x: i8) -> i8 {
  %a = llvm.freeze %x : i8
  // after: %b = llvm.freeze %x : i8
  %r = llvm.sub %a, %a : i8 // after: %r = llvm.sub %a, %b : i8
  llvm.return %r : i8
}

// CHECK: @reciprocal_is_inexact: counterexample: the rewrite changes a value
func.func @reciprocal_is_inexact(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %r = arith.divf %one, %x : f32 // after: %r = "amdgcn.rcp"(%x) : (f32) -> f32
  return %r : f32
}

// CHECK: @negative_zero: counterexample: the rewrite changes a value
// CHECK-NEXT: %arg0 = -0.0 (0x80000000) : f32
func.func @negative_zero(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.addf %x, %zero : f32
  return %r : f32 // after: return %x : f32
}

// CHECK: @no_signed_zeros: proved
func.func @no_signed_zeros(%x: f16) -> f16 {
  %zero = arith.constant 0.0 : f16
  %r = arith.addf %x, %zero fastmath<nsz> : f16
  return %r : f16 // after: return %x : f16
}

// CHECK-NEXT: @fusion: proved
func.func @fusion(%x: f32, %y: f32, %z: f32) -> f32 {
  %p = arith.mulf %x, %y fastmath<fast> : f32
  %r = arith.addf %z, %p fastmath<fast> : f32 // after: %r = math.fma %x, %y, %z fastmath<fast> : f32
  return %r : f32
}

// The unused product has the permission; the used one does not.
// CHECK-NEXT: @fusion_not_allowed: counterexample: the rewrite changes a value
func.func @fusion_not_allowed(%x: f32, %y: f32, %z: f32) -> f32 {
  %unused = arith.mulf %x, %y fastmath<contract> : f32
  %p = arith.mulf %x, %y : f32
  %r = arith.addf %z, %p fastmath<contract> : f32 // after: %r = math.fma %x, %y, %z : f32
  return %r : f32
}

// CHECK: @permission_added: undecided: the result depends on what reassoc, arcp or afn is taken to allow
func.func @permission_added(%x: f16, %y: f16) -> f16 {
  %r = arith.divf %x, %y : f16 // after: %r = arith.divf %x, %y fastmath<arcp> : f16
  return %r : f16
}

// A counterexample outranks a doubt.
// CHECK-NEXT: exit status 1
