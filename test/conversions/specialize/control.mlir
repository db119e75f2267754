// RUN: gpu-opt %s --specialize-index-math | FileCheck %s
// RUN: %python -m harness.launch %s --threads 1024 -- --optimize-amdgpu | FileCheck %s --check-prefix=RAN
// RUN: %python -m harness.launch %s --threads 1024 -- "--optimize-amdgpu=keep-signatures chipset=gfx942"

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @digit_sum(%i: index, %base: index) -> i64 {
      %high = arith.divsi %i, %base : index
      %low = arith.remsi %i, %base : index
      %sum = func.call @add(%high, %low) : (index, index) -> i64
      return %sum : i64
    }
    func.func private @add(%a: index, %b: index) -> i64 {
      %sum = arith.addi %a, %b : index
      %wide = arith.index_cast %sum : index to i64
      return %wide : i64
    }

    // Helpers are copied in. One loop tests before its body, and the other after.
    // CHECK-LABEL: gpu.func @loops_fast(
    // CHECK-NOT:     {{func.call|arith.divsi|arith.remsi}}
    // CHECK:         gpu.return
    gpu.func @loops(%out: memref<?x2xi64>, %start: index, %end: index, %base: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %thread = gpu.thread_id x
      %first = arith.addi %start, %thread : index
      scf.while (%i = %first) : (index) -> index {
        %more = arith.cmpi slt, %i, %end : index
        scf.condition(%more) %i : index
      } do {
      ^body(%i: index):
        %sum = func.call @digit_sum(%i, %base) : (index, index) -> i64
        %row = arith.subi %i, %start : index
        memref.store %sum, %out[%row, %c0] : memref<?x2xi64>
        %next = arith.addi %i, %c8 : index
        scf.yield %next : index
      }
      scf.while (%i = %first) : (index) -> index {
        %sum = func.call @digit_sum(%i, %base) : (index, index) -> i64
        %row = arith.subi %i, %start : index
        memref.store %sum, %out[%row, %c1] : memref<?x2xi64>
        %next = arith.addi %i, %c8 : index
        %more = arith.cmpi slt, %next, %end : index
        scf.condition(%more) %next : index
      } do {
      ^again(%i: index):
        scf.yield %i : index
      }
      gpu.return
    }

    // Copying ends although the helper calls itself.
    func.func private @root(%n: index, %base: index) -> index {
      %is_digit = arith.cmpi ult, %n, %base : index
      %root = scf.if %is_digit -> index {
        scf.yield %n : index
      } else {
        %rest = arith.divui %n, %base : index
        %inner = func.call @root(%rest, %base) : (index, index) -> index
        scf.yield %inner : index
      }
      return %root : index
    }
    gpu.func @recursive(%out: memref<?xindex>, %base: index) kernel {
      %i = gpu.block_id x
      %root = func.call @root(%i, %base) : (index, index) -> index
      memref.store %root, %out[%i] : memref<?xindex>
      gpu.return
    }
  }

  // CASE small: loops([40, 2], 5, 45, 7)
  // RAN: small: same {{.*}}@loops_tight [
  // CASE no-turn: loops([40, 2], 45, 5, 7)
  // RAN: no-turn: same {{.*}}@loops_tight [
  // CASE up-to-2-31: loops([40, 2], 2**31 - 41, 2**31 - 1, 7)
  // RAN: up-to-2-31: same {{.*}}@loops [
  // CASE negative: loops([40, 2], -20, 20, 7)
  // RAN: negative: same {{.*}}@loops [
  func.func @loops(%out: memref<?x2xi64>, %start: index, %end: index, %base: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @kernels::@loops blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%out : memref<?x2xi64>, %start : index, %end : index, %base : index)
    return
  }

  // CASE recursive: recursive[200, 1]([200], 3)
  // RAN: recursive: same
}
