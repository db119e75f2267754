// RUN: gpu-opt %s --gpu-combine --mlir-pass-statistics 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=FIRED < %t

// FIRED: {{[0-9]}} known_value

module attributes {gpu.container_module} {
  gpu.module @kernels [#rocdl.target<chip = "gfx942">] {
    // CHECK-LABEL: func @thread_id_is_small(
    // CHECK-NEXT:    %[[ZERO:.+]] = arith.constant 0 : index
    // CHECK-NEXT:    return %[[ZERO]]
    func.func @thread_id_is_small() -> index {
      %c10 = arith.constant 10 : index
      %id = gpu.thread_id x
      %r = arith.shrui %id, %c10 : index
      return %r : index
    }

    // CHECK-LABEL: func @known_value(
    // CHECK-NEXT:    %[[ID:.+]] = gpu.thread_id x
    // CHECK-NEXT:    memref.store %[[ID]], %{{.+}}[%[[ID]]]
    gpu.func @known_value(%out: memref<?xindex>) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %id = gpu.thread_id x
      %size = gpu.block_dim x
      %r = arith.remsi %id, %size : index
      memref.store %r, %out[%id] : memref<?xindex>
      gpu.return
    }

    // No size is stated.
    // CHECK-LABEL: func @near_miss_known_value(
    // CHECK-NEXT:    %[[SIZE:.+]] = gpu.block_dim x
    // CHECK-NEXT:    return %[[SIZE]]
    func.func @near_miss_known_value() -> index {
      %size = gpu.block_dim x
      return %size : index
    }

    // CHECK-LABEL: func @loop_bounds(
    // CHECK:         scf.for %[[I:.+]] = %
    // CHECK-NEXT:      memref.store %[[I]]
    func.func @loop_bounds(%out: memref<i32>) {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c16 = arith.constant 16 : i32
      scf.for %i = %c0 to %c16 step %c1 : i32 {
        %r = arith.remsi %i, %c16 : i32
        memref.store %r, %out[] : memref<i32>
      }
      return
    }

    // The assumption folds the shift, and is not folded by itself.
    // CHECK-LABEL: func @assumption(
    // CHECK:         %[[ZERO:.+]] = llvm.mlir.constant(0 : i32)
    // CHECK:         %[[SMALL:.+]] = llvm.icmp "ult"
    // CHECK-NEXT:    llvm.intr.assume %[[SMALL]]
    // CHECK-NEXT:    return %[[ZERO]]
    llvm.func @assumption(%x: i32) -> i32 {
      %c4 = llvm.mlir.constant(4 : i32) : i32
      %c16 = llvm.mlir.constant(16 : i32) : i32
      %small = llvm.icmp "ult" %x, %c16 : i32
      llvm.intr.assume %small : i1
      %r = llvm.lshr %x, %c4 : i32
      llvm.return %r : i32
    }

    // CHECK-LABEL: func @legalized_id(
    // CHECK-NEXT:    %[[ID:.+]] = amdgcn.packed_id
    // CHECK-NEXT:    return %[[ID]]
    func.func @legalized_id() -> i32 {
      %c255 = arith.constant 255 : i32
      %id = amdgcn.packed_id {register = "workitem", mask = 0x3FF, upper_bound = 256} : i32
      %r = arith.andi %id, %c255 : i32
      return %r : i32
    }

    // The backend pairs them on its path for small operands.
    // CHECK-LABEL: func @wide_remainder_stays(
    // CHECK:         arith.remui
    func.func @wide_remainder_stays(%x: index, %y: index) -> (index, index) {
      %q = arith.divui %x, %y : index
      %r = arith.remui %x, %y : index
      return %q, %r : index, index
    }

    // CHECK-LABEL: func @chip_from_target(
    // CHECK:         math.fma
    func.func @chip_from_target(%x: f16, %y: f16, %z: f32) -> f32 {
      %m = arith.mulf %x, %y fastmath<contract> : f16
      %wide = arith.extf %m : f16 to f32
      %r = arith.addf %wide, %z fastmath<contract> : f32
      return %r : f32
    }
  }

  // The host may have no fused instruction, and a launch takes no value that it can compute.
  // CHECK-LABEL: func @host(
  // CHECK:         arith.mulf
  // CHECK-NEXT:    arith.addf
  // CHECK-NEXT:    arith.subf
  // CHECK:         gpu.launch
  // CHECK-NEXT:      arith.subf
  // CHECK-NEXT:      math.fma
  func.func @host(%x: f32, %y: f32, %n: index, %out: memref<f32>) -> f32 {
    %m = arith.mulf %x, %y fastmath<contract> : f32
    %r = arith.addf %m, %y fastmath<contract> : f32
    %d = arith.subf %x, %y : f32
    memref.store %d, %out[] : memref<f32>
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      %same = arith.subf %x, %y : f32
      %product = arith.mulf %same, %y fastmath<contract> : f32
      %sum = arith.addf %product, %y fastmath<contract> : f32
      memref.store %sum, %out[] : memref<f32>
      gpu.terminator
    }
    return %r : f32
  }
}
