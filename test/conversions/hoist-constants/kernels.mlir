// RUN: gpu-opt %s --hoist-constants=chipset=gfx942 | FileCheck %s
// RUN: %python -m harness.launch %s -- --hoist-constants=chipset=gfx942
// RUN: %python -m harness.launch %s --index=32 -- --hoist-constants=chipset=gfx942

!tile = memref<256xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  // CASE window: window[1, 256]([256])
  // CHECK-LABEL: func @window(
  // CHECK:         %[[I:.+]] = gpu.thread_id
  // CHECK:         scf.if
  // CHECK:           %[[BITS:.+]] = arith.bitcast %{{.+}} : f32 to i32
  // CHECK-NEXT:      %[[OFFSET:.+]] = arith.index_cast %[[BITS]] : i32 to index
  // CHECK-NEXT:      %[[BASE:.+]] = arith.addi %[[I]], %[[OFFSET]]
  // CHECK-NEXT:      %[[A:.+]] = arith.addi %[[BASE]], %c32
  // CHECK-NEXT:      memref.load %{{.+}}[%[[A]]]
  // CHECK:           memref.load %{{.+}}[%[[BASE]]]
  gpu.func @window(%data: memref<256xi32>) workgroup(%tile: !tile) kernel {
    %c16 = arith.constant 16 : index
    %c48 = arith.constant 48 : index
    %i = gpu.thread_id x
    %own = memref.load %data[%i] : memref<256xi32>
    memref.store %own, %tile[%i] : !tile
    gpu.barrier
    %inside = arith.cmpi uge, %i, %c48 : index
    scf.if %inside {
      %near = arith.subi %i, %c16 : index
      %mid = index.sub %near, %c16
      %far = arith.subi %i, %c48 : index
      %a = memref.load %tile[%near] : !tile
      %b = memref.load %tile[%mid] : !tile
      %c = memref.load %tile[%far] : !tile
      %ab = arith.muli %a, %b : i32
      %abc = arith.addi %ab, %c : i32
      memref.store %abc, %data[%i] : memref<256xi32>
    }
    gpu.return
  }

  // The second variable may lie far enough in for these offsets to fit.
  // CHECK-LABEL: func @two_variables(
  // CHECK-NOT:     fence
  gpu.func @two_variables(%x: i32) workgroup(%other: !tile, %tile: !tile) kernel {
    %c16 = arith.constant 16 : index
    %i = gpu.thread_id x
    %near = arith.subi %i, %c16 : index
    %mid = arith.subi %near, %c16 : index
    %far = arith.subi %mid, %c16 : index
    memref.store %x, %tile[%near] : !tile
    memref.store %x, %tile[%mid] : !tile
    memref.store %x, %tile[%far] : !tile
    gpu.return
  }

  // The root and the offsets are both near 2^63, and only their wrapped sums are in bounds.
  // CASE wrapping: wrapping[1, 4](buffer([4096]), -2**63)
  // CHECK-LABEL: func @wrapping(
  // CHECK:         "llvm.arithmetic.fence"(%{{.+}}) : (f64) -> f64
  // CHECK:         scf.index_switch
  gpu.func @wrapping(%p: !llvm.ptr<1>, %start: i64) kernel {
    %i = gpu.thread_id x
    %x = arith.index_cast %i : index to i32
    %k0 = llvm.mlir.constant(-9223372036854775808 : i64) : i64
    %k1 = llvm.mlir.constant(-9223372036854775608 : i64) : i64
    %k2 = llvm.mlir.constant(-9223372036854775408 : i64) : i64
    %k3 = llvm.mlir.constant(-9223372036854775208 : i64) : i64
    %own = llvm.getelementptr %p[%x] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    %root = llvm.getelementptr %own[%start] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
    scf.index_switch %i
    case 0 {
      %at = llvm.getelementptr %root[%k0] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
      llvm.store %x, %at : i32, !llvm.ptr<1>
      scf.yield
    }
    case 1 {
      %at = llvm.getelementptr %root[%k1] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
      llvm.store %x, %at : i32, !llvm.ptr<1>
      scf.yield
    }
    case 2 {
      %at = llvm.getelementptr %root[%k2] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
      llvm.store %x, %at : i32, !llvm.ptr<1>
      scf.yield
    }
    default {
      %at = llvm.getelementptr %root[%k3] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
      llvm.store %x, %at : i32, !llvm.ptr<1>
      scf.yield
    }
    gpu.return
  }
}
