// A counter is bounded by the end of its loop, whatever its type and the form of the loop. So a
// product with it fits 32 bits, and a division of that takes a magic number.
//
// RUN: gpu-opt %s --specialize-index-math=remarks --verify-diagnostics | FileCheck %s
// RUN: %python -m harness.launch %s -- --optimize-amdgpu=chipset=gfx942 | FileCheck %s --check-prefix=LAUNCHED
// RUN: %python -m harness.launch %s --index=32 --skip-undefined -- --optimize-amdgpu

// CASE usual: run([100], [8, 9], [8, 9], [8, 9], [8, 9], [8, 9], 9, 37)
// CASE idle: run([100], [8, 9], [8, 9], [8, 9], [8, 9], [8, 9], 0, 37)
// CASE far: run([100], [8, 9], [8, 9], [8, 9], [8, 9], [8, 9], 9, 2**28)
// LAUNCHED: usual: same {{.*}} @kernels::@index_for_{{fast|tight}} [
// LAUNCHED: far: same {{.*}} @kernels::@index_for [
module attributes {gpu.container_module} {
  gpu.module @kernels {
    // The store's offset steps in bytes.
    // CHECK-LABEL: gpu.func @index_for_fast(
    // CHECK:         scf.for %[[J:.+]] = %{{.+}} : i32 {
    // CHECK:           %[[START:.+]] = amdgcn.fence
    // CHECK-NEXT:      %[[STEP:.+]] = arith.muli %[[J]], %arg
    // CHECK-NEXT:      %[[BYTES:.+]] = arith.addi %[[START]], %[[STEP]]
    // CHECK-NEXT:      arith.shrui %[[BYTES]], %c2_i32 exact
    gpu.func @index_for(%in: memref<?xi32>, %out: memref<?x?xi32>, %count: index, %hop: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %id = gpu.thread_id x
      %size = memref.dim %in, %c0 : memref<?xi32>
      scf.for %j = %c0 to %count step %c1 {
        %far = arith.muli %j, %hop : index
        %n = arith.addi %far, %id : index
        // expected-remark @+1 {{magic number}}
        %at = arith.remsi %n, %size : index
        %x = memref.load %in[%at] : memref<?xi32>
        memref.store %x, %out[%id, %j] : memref<?x?xi32>
      }
      gpu.return
    }

    gpu.func @wide_for(%in: memref<?xi32>, %out: memref<?x?xi32>, %count: index, %hop: index) kernel {
      %c0 = arith.constant 0 : index
      %id = gpu.thread_id x
      %size = memref.dim %in, %c0 : memref<?xi32>
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      %end = arith.index_cast %count : index to i64
      scf.for %k = %zero to %end step %one : i64 {
        %j = arith.index_cast %k : i64 to index
        %far = arith.muli %j, %hop : index
        %n = arith.addi %far, %id : index
        // expected-remark @+1 {{magic number}}
        %at = arith.remsi %n, %size : index
        %x = memref.load %in[%at] : memref<?xi32>
        memref.store %x, %out[%id, %j] : memref<?x?xi32>
      }
      gpu.return
    }

    gpu.func @affine_for(%in: memref<?xi32>, %out: memref<?x?xi32>, %count: index, %hop: index) kernel {
      %c0 = arith.constant 0 : index
      %id = gpu.thread_id x
      %size = memref.dim %in, %c0 : memref<?xi32>
      affine.for %j = 0 to %count {
        %far = arith.muli %j, %hop : index
        %n = arith.addi %far, %id : index
        // expected-remark @+1 {{magic number}}
        %at = arith.remsi %n, %size : index
        %x = memref.load %in[%at] : memref<?xi32>
        memref.store %x, %out[%id, %j] : memref<?x?xi32>
      }
      gpu.return
    }

    gpu.func @while(%in: memref<?xi32>, %out: memref<?x?xi32>, %count: index, %hop: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %id = gpu.thread_id x
      %size = memref.dim %in, %c0 : memref<?xi32>
      scf.while (%k = %c0) : (index) -> index {
        %more = arith.cmpi slt, %k, %count : index
        scf.condition(%more) %k : index
      } do {
      ^body(%j: index):
        %far = arith.muli %j, %hop : index
        %n = arith.addi %far, %id : index
        // expected-remark @+1 {{magic number}}
        %at = arith.remsi %n, %size : index
        %x = memref.load %in[%at] : memref<?xi32>
        memref.store %x, %out[%id, %j] : memref<?x?xi32>
        %next = arith.addi %j, %c1 : index
        scf.yield %next : index
      }
      gpu.return
    }

    gpu.func @branches(%in: memref<?xi32>, %out: memref<?x?xi32>, %count: index, %hop: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %id = gpu.thread_id x
      %size = memref.dim %in, %c0 : memref<?xi32>
      cf.br ^test(%c0 : index)
    ^test(%j: index):
      %more = arith.cmpi slt, %j, %count : index
      cf.cond_br %more, ^body, ^end
    ^body:
      %far = arith.muli %j, %hop : index
      %n = arith.addi %far, %id : index
      // expected-remark @+1 {{magic number}}
      %at = arith.remsi %n, %size : index
      %x = memref.load %in[%at] : memref<?xi32>
      memref.store %x, %out[%id, %j] : memref<?x?xi32>
      %next = arith.addi %j, %c1 : index
      cf.br ^test(%next : index)
    ^end:
      gpu.return
    }
  }

  func.func @run(%in: memref<?xi32>, %out0: memref<?x?xi32>, %out1: memref<?x?xi32>,
                 %out2: memref<?x?xi32>, %out3: memref<?x?xi32>, %out4: memref<?x?xi32>,
                 %count: index, %hop: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @kernels::@index_for blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%in : memref<?xi32>, %out0 : memref<?x?xi32>, %count : index, %hop : index)
    gpu.launch_func @kernels::@wide_for blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%in : memref<?xi32>, %out1 : memref<?x?xi32>, %count : index, %hop : index)
    gpu.launch_func @kernels::@affine_for blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%in : memref<?xi32>, %out2 : memref<?x?xi32>, %count : index, %hop : index)
    gpu.launch_func @kernels::@while blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%in : memref<?xi32>, %out3 : memref<?x?xi32>, %count : index, %hop : index)
    gpu.launch_func @kernels::@branches blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%in : memref<?xi32>, %out4 : memref<?x?xi32>, %count : index, %hop : index)
    return
  }
}
