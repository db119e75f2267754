// What cannot be expressed is never proved, even against itself.

// RUN: %python %S/Inputs/edited.py %s > %t
// RUN: %python %S/Inputs/status.py gpu-verify diff --timeout 0.2 %s %t | FileCheck %s --implicit-check-not=proved

// CHECK: @counted_loop: undecided: a loop ('scf.for' at loc("{{.*}}undecided.mlir":[[@LINE+2]]:3))
func.func @counted_loop(%n: index) {
  scf.for %i = %n to %n step %n {}
  return
}

// CHECK-NEXT: @cycle: undecided: a loop ('cf.cond_br'
func.func @cycle(%p: i1) {
  cf.br ^again
^again:
  cf.cond_br %p, ^again, ^done
^done:
  return
}

// CHECK-NEXT: @memory: undecided: unsupported op 'memref.store'
func.func @memory(%m: memref<i32>, %x: i32) {
  memref.store %x, %m[] : memref<i32>
  return
}

// CHECK-NEXT: @calls: undecided: unsupported op 'func.call'
func.func @calls(%p: i1) {
  call @cycle(%p) : (i1) -> ()
  return
}

// CHECK-NEXT: @unknown: undecided: unsupported op 'other.op'
func.func @unknown() -> i32 {
  %r = "other.op"() : () -> i32
  return %r : i32
}

// CHECK-NEXT: @wide: undecided: unsupported op 'arith.addi'
func.func @wide(%x: i256) -> i256 {
  %r = arith.addi %x, %x : i256
  return %r : i256
}

// CHECK-NEXT: @scalable: undecided: unsupported type 'vector<[4]xi32>'
func.func @scalable(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  return %x : vector<[4]xi32>
}

// CHECK-NEXT: @undef: undecided: a result depends on 'llvm.mlir.undef'
llvm.func @undef() -> i32 {
  %r = llvm.mlir.undef : i32
  llvm.return %r : i32
}

// CHECK-NEXT: @wave_size: undecided: the wave size depends on the chip
func.func @wave_size() -> index {
  %r = gpu.subgroup_size : index
  return %r : index
}

// CHECK-NEXT: @retyped: undecided: the two functions have different argument types
func.func @retyped(%x: i32) { // after: func.func @retyped(%x: i64) {
  return
}

// CHECK-NEXT: @new_name: undecided: {{.*}} has no namesake
func.func @old_name() { // after: func.func @new_name() {
  return
}

// Right, but only after factoring a 128-bit prime.
// CHECK-NEXT: @too_hard: undecided: the solver reached its limit
func.func @too_hard(%x: i64, %y: i64) -> i1 {
  %prime = arith.constant 170141183460469231731687303715884105727 : i128
  %a = arith.extui %x : i64 to i128
  %b = arith.extui %y : i64 to i128
  %product = arith.muli %a, %b : i128
  %r = arith.cmpi eq, %product, %prime : i128 // after: %r = arith.constant false
  return %r : i1
}

// CHECK-NEXT: exit status 2
