// A constant `index` outside 0..2^31 divides as the original does, whether `index` gets 32 or 64 bits.
//
// RUN: %python -m harness.launch %s --index=32 -- --specialize-index-math --emulate-target-ops | FileCheck %s
// RUN: %python -m harness.launch %s --index=32 -- --optimize-amdgpu=keep-signatures
// RUN: %python -m harness.launch %s --index=32 -- --legalize-amdgpu --emulate-target-ops
// RUN: %python -m harness.launch %s -- --optimize-amdgpu | FileCheck %s

// CASE small: run(buffer([8, 4]), 641)
// CHECK: small: same {{.*}} @kernels::@constants_{{fast|tight}} [
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @constants(%out: memref<?x4xi64>, %d: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %ones = arith.constant -1 : index
      %beyond = arith.constant 0x100001000 : index
      %negative = arith.subi %c0, %c2 : index
      %id = gpu.thread_id x
      %0 = arith.divui %ones, %d : index
      %1 = arith.divsi %beyond, %d : index
      %2 = arith.remui %negative, %d : index
      // Once the divisor is known to be positive, this is a constant.
      %3 = arith.floordivsi %ones, %d : index
      %first = arith.index_castui %0 : index to i64
      %second = arith.index_cast %1 : index to i64
      %third = arith.index_castui %2 : index to i64
      %fourth = arith.index_castui %3 : index to i64
      memref.store %first, %out[%id, %c0] : memref<?x4xi64>
      memref.store %second, %out[%id, %c1] : memref<?x4xi64>
      memref.store %third, %out[%id, %c2] : memref<?x4xi64>
      memref.store %fourth, %out[%id, %c3] : memref<?x4xi64>
      gpu.return
    }
  }

  func.func @run(%out: memref<?x4xi64>, %d: index) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    gpu.launch_func @kernels::@constants blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
        args(%out : memref<?x4xi64>, %d : index)
    return
  }
}
