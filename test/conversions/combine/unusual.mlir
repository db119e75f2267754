// RUN: gpu-opt %s --allow-unregistered-dialect --gpu-combine | FileCheck %s

// CHECK-LABEL: func @other_types(
// CHECK-COUNT-2: arith.shli {{.*}} : i256
// CHECK-COUNT-2: arith.shli {{.*}} : tensor<2xi32>
func.func @other_types(%x: i256, %t: tensor<2xi32>) -> (i256, tensor<2xi32>) {
  %c = arith.constant 3 : i256
  %a = arith.shli %x, %c : i256
  %b = arith.shli %a, %c : i256
  %d = arith.constant dense<3> : tensor<2xi32>
  %u = arith.shli %t, %d : tensor<2xi32>
  %v = arith.shli %u, %d : tensor<2xi32>
  return %b, %v : i256, tensor<2xi32>
}

// CHECK-LABEL: func @other_vectors(
// CHECK-DAG:     arith.constant dense<6> : vector<[4]xi32>
// CHECK-DAG:     arith.constant dense<6> : vector<i32>
// CHECK-DAG:     arith.constant dense<{{\[}}[2], [4]]> : vector<2x1xi32>
// CHECK-COUNT-3: arith.shli
// CHECK-NEXT:    return
func.func @other_vectors(%x: vector<[4]xi32>, %y: vector<i32>, %z: vector<2x1xi32>)
    -> (vector<[4]xi32>, vector<i32>, vector<2x1xi32>) {
  %c = arith.constant dense<3> : vector<[4]xi32>
  %d = arith.constant dense<3> : vector<i32>
  %e = arith.constant dense<[[1], [2]]> : vector<2x1xi32>
  %x1 = arith.shli %x, %c : vector<[4]xi32>
  %y1 = arith.shli %y, %d : vector<i32>
  %z1 = arith.shli %z, %e : vector<2x1xi32>
  %z2 = arith.shli %z1, %e : vector<2x1xi32>
  %x2 = arith.shli %x1, %c : vector<[4]xi32>
  %y2 = arith.shli %y1, %d : vector<i32>
  return %x2, %y2, %z2 : vector<[4]xi32>, vector<i32>, vector<2x1xi32>
}

// Where no run arrives, or order means nothing, a value may be its own operand.
// CHECK-LABEL: func @cycles(
// CHECK:         %[[A:.+]] = arith.addi %[[A]]
// CHECK:         %[[B:.+]] = arith.addi %[[B]]
func.func @cycles(%x: i32) -> i32 {
  %c = arith.constant 1 : i32
  "test.graph"() ({
    %a = arith.addi %a, %c : i32
    "test.use"(%a) : (i32) -> ()
  }) : () -> ()
  cf.br ^exit(%x : i32)
^never:
  %b = arith.addi %b, %c : i32
  cf.br ^exit(%b : i32)
^exit(%r: i32):
  %s = arith.shli %r, %c : i32
  return %s : i32
}

// The shift must not chase itself round the loop.
// CHECK-LABEL: func @loop(
// CHECK:       ^bb1(%[[M:.+]]: i32):
// CHECK-NEXT:    %[[S:.+]] = arith.shli %[[M]]
// CHECK:         cf.cond_br %{{.+}}, ^bb1(%[[S]] : i32)
func.func @loop(%p: i1) {
  %c = arith.constant 1 : i32
  cf.br ^head(%c : i32)
^head(%m: i32):
  %s = arith.shli %m, %c : i32
  cf.cond_br %p, ^head(%s : i32), ^exit
^exit:
  return
}

// CHECK-LABEL: func @undef(
// CHECK-NEXT:    %[[ZERO:.+]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT:    return %[[ZERO]]
llvm.func @undef(%n: i32) -> i32 {
  %x = llvm.mlir.undef : i32
  %r = llvm.shl %x, %n : i32
  llvm.return %r : i32
}

// CHECK-LABEL: func @index_dialect(
// CHECK-SAME:    %[[X:.+]]: index
// CHECK-NEXT:    %[[C:.+]] = index.constant 6
// CHECK-NEXT:    %[[R:.+]] = index.shru %[[X]], %[[C]]
// CHECK-NEXT:    return %[[R]]
func.func @index_dialect(%x: index) -> index {
  %c = index.constant 3
  %a = index.shru %x, %c
  %b = index.shru %a, %c
  return %b : index
}

// With the width of `index` stated, rules that depend on it fire.
// CHECK-LABEL: func @stated_index_width(
// CHECK:         arith.constant 536870911 : index
// CHECK-NEXT:    arith.andi
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @stated_index_width(%x: index) -> index {
    %c = arith.constant 3 : index
    %a = arith.shli %x, %c : index
    %b = arith.shrui %a, %c : index
    return %b : index
  }
}
