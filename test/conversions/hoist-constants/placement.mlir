// RUN: gpu-opt %s --split-input-file --allow-unregistered-dialect --hoist-constants | FileCheck %s

// The base goes as late as it can.
// CHECK-LABEL: func @structured(
// CHECK:         scf.if %arg2
// CHECK-NEXT:      "test.first"
// CHECK-NEXT:      fence
// CHECK:           scf.if %arg3
func.func @structured(%p: !llvm.ptr<3>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  scf.if %k0 {
    "test.first"() : () -> ()
    scf.if %k1 {
      %a = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      llvm.store %x, %a : i32, !llvm.ptr<3>
    } else {
      %a = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      llvm.store %x, %a : i32, !llvm.ptr<3>
    }
    %b = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %b : i32, !llvm.ptr<3>
  }
  return
}

// CHECK-LABEL: func @branches(
// CHECK:         "test.first"
// CHECK-NEXT:    fence
// CHECK:         cf.cond_br %arg3
// CHECK:         llvm.getelementptr %arg0[-800]
func.func @branches(%p: !llvm.ptr<3>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  cf.cond_br %k0, ^split, ^end
^split:
  "test.first"() : () -> ()
  cf.cond_br %k1, ^left, ^right
^left:
  %a = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  cf.br ^join
^right:
  %b = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  cf.br ^join
^join:
  %c = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  cf.cond_br %k2, ^split, ^end
^unreachable:
  %d = llvm.getelementptr %p[-800] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %d : i32, !llvm.ptr<3>
  cf.br ^join
^end:
  return
}

// Neither block of the loop dominates the other.
// CHECK-LABEL: func @two_entries(
// CHECK-NOT:     fence
func.func @two_entries(%p: !llvm.ptr<3>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  cf.cond_br %k0, ^left, ^right
^left:
  %a = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  cf.cond_br %k1, ^right, ^end
^right:
  %b = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  cf.br ^left
^end:
  return
}

// CHECK-LABEL: func @unknown_region(
// CHECK-NOT:     fence
func.func @unknown_region(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  "test.elsewhere"() ({
    %b = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %b : i32, !llvm.ptr<3>
    %c = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %c : i32, !llvm.ptr<3>
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

// -----

// Host code stays as it is, and no base leaves its launch.
// CHECK-LABEL: func @host(
// CHECK-NOT:     fence
// CHECK:         gpu.launch
// CHECK:           fence
// CHECK:         gpu.launch
// CHECK-NEXT:      llvm.getelementptr %arg0[-800]
func.func @host(%p: !llvm.ptr<3>, %x: i32, %n: index) {
  %d = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %d : i32, !llvm.ptr<3>
  %e = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %e : i32, !llvm.ptr<3>
  %f = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %f : i32, !llvm.ptr<3>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = llvm.getelementptr %p[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %a : i32, !llvm.ptr<3>
    %b = llvm.getelementptr %p[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %b : i32, !llvm.ptr<3>
    %c = llvm.getelementptr %p[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %c : i32, !llvm.ptr<3>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = llvm.getelementptr %p[-800] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
    llvm.store %x, %a : i32, !llvm.ptr<3>
    gpu.terminator
  }
  return
}
