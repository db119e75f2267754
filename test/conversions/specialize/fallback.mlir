// The slow version of a kernel that guards itself is rebuilt, so it is run too.
//
// RUN: gpu-opt %s --specialize-index-math | FileCheck %s
// RUN: %python -m harness.launch %s --rcp=up -- --optimize-amdgpu=chipset=gfx942
// RUN: %python -m harness.launch %s --rcp=down -- --optimize-amdgpu=chipset=gfx1100
// RUN: %python -m harness.launch %s --index=32 --skip-undefined -- --specialize-index-math

!strided = memref<?x?xi64, strided<[?, ?], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CASE small: roundings[1, 64](buffer([64, 6]), 1000, 7)
    // CASE words: roundings[1, 64](buffer([64, 6]), 2**32 - 40, 65537)
    // CASE one: roundings[1, 64](buffer([64, 6]), 2**63 - 64, 1)
    // CASE negative: roundings[1, 64](buffer([64, 6]), -2**52 - 20, 3)
    // CASE negative-divisor: roundings[1, 64](buffer([64, 6]), -20, -7)
    // CASE wide-divisor: roundings[1, 64](buffer([64, 6]), 5 * (2**40 + 1) - 20, 2**40 + 1)
    // CHECK-LABEL: gpu.func @roundings(
    // CHECK:         scf.if
    // CHECK-NOT:     arith.{{.*(div|rem)}}
    // CHECK:         "llvm.sideeffect"
    gpu.func @roundings(%out: memref<?x?xi64>, %start: i64, %d: i64) kernel {
      %id = gpu.thread_id x
      %wide = arith.index_cast %id : index to i64
      %n = arith.addi %start, %wide : i64
      %0 = arith.divsi %n, %d : i64
      %1 = arith.remsi %n, %d : i64
      %2 = arith.floordivsi %n, %d : i64
      %3 = arith.ceildivsi %n, %d : i64
      %4 = arith.remui %0, %d : i64
      %5 = arith.ceildivui %3, %d : i64
      %all = vector.from_elements %0, %1, %2, %3, %4, %5 : vector<6xi64>
      %c0 = arith.constant 0 : index
      vector.store %all, %out[%id, %c0] : memref<?x?xi64>, vector<6xi64>
      gpu.return
    }

    // The divisions leave the loop, even if that never runs and the divisor is 0. The access takes one
    // offset, whose first product leaves too.
    // CASE small: steady[2, 32](buffer([7, 5], strides=[3, 40], offset=2), buffer([64]), 0, 7, 5)
    // CASE wide: steady[2, 32](buffer([7, 5], strides=[3, 40], offset=2), buffer([64]), 2**45, 7, 5)
    // CASE idle: steady[2, 32](buffer([7, 5], strides=[3, 40], offset=2), buffer([64]), 2**45, 0, 0)
    // CHECK-LABEL: gpu.func @steady(
    // CHECK:         scf.if
    // CHECK:           "llvm.amdgcn.sched.barrier"
    // CHECK:           scf.for
    // CHECK-NOT:         {{amdgcn|scf.if}}
    // CHECK:             memref.load %{{[^,]+}} : memref<?xi64>
    // CHECK:           "llvm.sideeffect"
    gpu.func @steady(%in: !strided, %out: memref<?xi64>, %start: index, %d: index, %count: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %zero = arith.constant 0 : i64
      %id = gpu.global_id x
      %sum = scf.for %j = %c0 to %count step %c1 iter_args(%so_far = %zero) -> i64 {
        %n = arith.addi %start, %id : index
        %row = affine.apply affine_map<(n)[d] -> ((n floordiv d) mod d)>(%n)[%d]
        %x = memref.load %in[%row, %j] : !strided
        %next = arith.addi %so_far, %x : i64
        scf.yield %next : i64
      }
      memref.store %sum, %out[%id] : memref<?xi64>
      gpu.return
    }

    // A division splits its block, and the stack slot after it stays in the entry block.
    // CASE small: slot[1, 32](buffer([32], element="i64"), 100, 7)
    // CASE wide: slot[1, 32](buffer([32], element="i64"), 2**50, 7)
    // CHECK-LABEL:   llvm.func @slot(
    // CHECK-NOT:     ^bb
    // CHECK-COUNT-2:   llvm.alloca
    // CHECK:           llvm.cond_br
    // CHECK-NOT:       llvm.alloca
    llvm.func @slot(%out: !llvm.ptr, %start: i64, %d: i64) attributes {gpu.kernel, rocdl.kernel} {
      %0 = rocdl.workitem.id.x : i32
      %id = llvm.sext %0 : i32 to i64
      %n = llvm.add %start, %id : i64
      %q = llvm.sdiv %n, %d : i64
      %r = llvm.srem %q, %d : i64
      %one = llvm.mlir.constant(1 : i32) : i32
      %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr<5>
      llvm.store %r, %slot : i64, !llvm.ptr<5>
      %back = llvm.load %slot : !llvm.ptr<5> -> i64
      %at = llvm.getelementptr %out[%id] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      llvm.store %back, %at : i64, !llvm.ptr
      llvm.return
    }
  }
}
