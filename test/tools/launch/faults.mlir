// The harness must notice each way in which a rewrite can go wrong. `sed` plays the faulty pass.
// RUN: sed 's|// wrong: ||; /\/\/ right$/d' %s > %t.mlir
// RUN: not %python -m harness.launch %s --against %t.mlir | FileCheck %s

// CASE sound: truncate([300])
// CHECK: sound: same after 1200 bytes stored; launched @kernels::@iota [2x1x1, 256x1x1]
// CASE beyond-32-bits: truncate([2**32 + 9])
// CHECK: beyond-32-bits: DIFFERENT: element 4294967296 of buffer 0 is 0, not 1
// CASE zero-divisor: divide(0)
// CHECK: zero-divisor: DIFFERENT: a division traps
// CASE result: divide(5)
// CHECK: result: DIFFERENT: the result is 20, not 100
// CASE no-overflow: promise(7)
// CHECK: no-overflow: same
// CASE overflow: promise(2**31 - 1)
// CHECK: overflow: DIFFERENT: the result is
// CASE assumption: assume(-1)
// CHECK: assumption: DIFFERENT: an assumption is false
// CASE bounds: last([4])
// CHECK: bounds: DIFFERENT: access to byte 16 of buffer 0, which has 16 bytes
// CASE undefined: last([0])
// CHECK: undefined: the original is undefined: access to
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @iota(%out: memref<?xi32>) kernel {
      %c0 = arith.constant 0 : index
      %c32 = arith.constant 32 : index
      %i = gpu.global_id x
      %size = memref.dim %out, %c0 : memref<?xi32>
      %live = arith.cmpi ult, %i, %size : index
      scf.if %live {
        %high = arith.shrui %i, %c32 : index // right
        // wrong: %high = arith.constant 0 : index
        %value = arith.index_cast %high : index to i32
        memref.store %value, %out[%i] : memref<?xi32>
      }
      gpu.return
    }
  }

  func.func @truncate(%out: memref<?xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %size = memref.dim %out, %c0 : memref<?xi32>
    %blocks = arith.ceildivui %size, %c256 : index
    gpu.launch_func @kernels::@iota blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%out : memref<?xi32>)
    return
  }

  func.func @divide(%d: i32) -> i32 {
    %c100 = arith.constant 100 : i32
    return %c100 : i32 // right
    // wrong: %q = arith.divui %c100, %d : i32
    // wrong: return %q : i32
  }

  func.func @promise(%x: i32) -> i32 {
    %sum = arith.addi %x, %x : i32 // right
    // wrong: %sum = arith.addi %x, %x overflow<nsw> : i32
    return %sum : i32
  }

  func.func @assume(%x: i32) {
    %c0 = arith.constant 0 : i32
    %positive = arith.cmpi sgt, %x, %c0 : i32
    // wrong: llvm.intr.assume %positive : i1
    return
  }

  func.func @last(%buffer: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %size = memref.dim %buffer, %c0 : memref<?xi32>
    %at = arith.subi %size, %c1 : index // right
    // wrong: %at = arith.addi %size, %c0 : index
    %value = memref.load %buffer[%at] : memref<?xi32>
    return %value : i32
  }
}
