// RUN: gpu-opt %s --specialize-index-math -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %python -m harness.launch %s -- --specialize-index-math | FileCheck %s --check-prefix=RAN
// RUN: %python -m harness.launch %s --index=64/32 --case prime -- --specialize-index-math
// RUN: gpu-opt %t.mlir --specialize-index-math | diff %t.mlir -

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // The original stays, and the fast version takes a free name.
    // CHECK:      gpu.func @digits(%{{.+}}: memref<?xi64>, %{{.+}}: index) workgroup(
    // CHECK:        arith.remsi {{.*}} : index
    // CHECK:      gpu.func @digits_fast_1(%{{.+}}: memref<?xi64>, %{{.+}}: i32) workgroup(
    // CHECK-NOT:    arith.{{rem|div}}
    // CHECK:        gpu.return
    gpu.func @digits(%out: memref<?xi64>, %base: index)
        workgroup(%tile: memref<8xi64, #gpu.address_space<workgroup>>) kernel {
      %c8 = arith.constant 8 : index
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %first = arith.muli %block, %c8 : index
      %i = arith.addi %first, %thread : index
      %digit = arith.remsi %i, %base : index
      %wide = arith.index_cast %digit : index to i64
      memref.store %wide, %tile[%thread] : memref<8xi64, #gpu.address_space<workgroup>>
      gpu.barrier
      %other = affine.apply affine_map<(t) -> (7 - t)>(%thread)
      %value = memref.load %tile[%other] : memref<8xi64, #gpu.address_space<workgroup>>
      memref.store %value, %out[%i] : memref<?xi64>
      gpu.return
    }
    gpu.func @digits_fast() kernel {
      gpu.return
    }
  }

  // CASE one: twice([64], 8, 1, 16)
  // RAN: one: same {{.*}}@digits_fast_1 {{.*}}@digits_fast_1 [
  // CASE prime: twice([64], 8, 13, -13)
  // RAN: prime: same {{.*}}@digits_fast_1 {{.*}}@digits [
  // CASE divisor-2-31: twice([64], 8, 2**31 - 1, 2**31)
  // RAN: divisor-2-31: same {{.*}}@digits_fast_1 {{.*}}@digits [
  // CASE below-2-32-bytes: twice([2**29], 2**26 - 128, 7, 7)
  // RAN: below-2-32-bytes: same {{.*}}@digits_fast_1 [
  // CASE above-2-32-bytes: twice([2**29 + 8], 2**26 + 1, 7, 7)
  // RAN: above-2-32-bytes: same {{.*}}@digits [67108865x
  // CASE empty: twice([8], 0, 0, 3)
  // RAN: empty: same
  // CHECK-LABEL: func.func @twice(
  // CHECK:         scf.if
  // CHECK-NEXT:      gpu.launch_func @kernels::@digits_fast_1 {{.*}} dynamic_shared_memory_size
  // CHECK-NEXT:    else
  // CHECK-NEXT:      gpu.launch_func @kernels::@digits {{.*}} dynamic_shared_memory_size
  func.func @twice(%out: memref<?xi64>, %blocks: index, %first: index, %second: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %bytes = arith.constant 128 : i32
    gpu.launch_func @kernels::@digits blocks in (%blocks, %c1, %c1) threads in (%c8, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%out : memref<?xi64>, %first : index)
    gpu.launch_func @kernels::@digits blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%out : memref<?xi64>, %second : index)
    return
  }

  // No token leaves a branch. Only the last launch of a chain can have one.
  // CASE stream: stream([64], 5, -5)
  // RAN: stream: same {{.*}}@digits_either {{.*}}@digits [
  // CHECK-LABEL: func.func @stream(
  // CHECK-NOT:     scf.yield
  // CHECK:         return
  func.func @stream(%out: memref<?xi64>, %first: index, %second: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %t0 = gpu.wait async
    %t1 = gpu.launch_func async [%t0] @kernels::@digits blocks in (%c8, %c1, %c1)
        threads in (%c8, %c1, %c1) args(%out : memref<?xi64>, %first : index)
    %t2 = gpu.launch_func async [%t1] @kernels::@digits blocks in (%c1, %c1, %c1)
        threads in (%c8, %c1, %c1) args(%out : memref<?xi64>, %second : index)
    gpu.wait [%t2]
    return
  }

  // A token that is waited for in another block: one kernel holds both versions.
  // CASE far: far([64], 5)
  // RAN: far: same {{.*}}@digits_either [
  // CASE far-negative: far([64], -5)
  // RAN: far-negative: same {{.*}}@digits_either [
  func.func @far(%out: memref<?xi64>, %base: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %t0 = gpu.wait async
    %t1 = gpu.launch_func async [%t0] @kernels::@digits blocks in (%c8, %c1, %c1)
        threads in (%c8, %c1, %c1) args(%out : memref<?xi64>, %base : index)
    cf.br ^wait
  ^wait:
    gpu.wait [%t1]
    return
  }
}
