// Each function returns a value that only a faithful run of its kernel gives.
// RUN: %python -m harness.launch %s | FileCheck %s --check-prefixes=CHECK,HOST64
// RUN: %python -m harness.launch %s --index=32 --chip=gfx1200 | FileCheck %s --check-prefixes=CHECK,HOST32

module attributes {gpu.container_module} {
  // Sums a number made of all six ids over the grid.
  // CASE ids: ids(buffer([], values=(0, 1)))
  // CHECK: ids: same after 2880 bytes stored; launched {{.*}} [2x3x4, 5x3x2]; returned 115604640
  func.func @ids(%sum: memref<i32>) -> i32 {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c3, %gz = %c4)
               threads(%tx, %ty, %tz) in (%sx = %c5, %sy = %c3, %sz = %c2) {
      %digits = affine.linearize_index [%bz, %by, %bx, %tz, %ty, %tx] by (10, 10, 10, 10, 10) : index
      %sizes = affine.apply affine_map<()[a, b, c] -> (a + b - c * 2)>()[%digits, %gz, %sz]
      %value = arith.index_cast %sizes : index to i32
      %old = memref.atomic_rmw addi %value, %sum[] : (i32, memref<i32>) -> i32
      gpu.terminator
    }
    %result = memref.load %sum[] : memref<i32>
    return %result : i32
  }

  gpu.module @kernels {
    gpu.func @reverse(%out: memref<?xi32, strided<[?], offset: ?>>)
        workgroup(%fixed: memref<64xi32, #gpu.address_space<workgroup>>) kernel {
      %c0 = arith.constant 0 : index
      %c63 = arith.constant 63 : index
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %dynamic = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>>
          to memref<64xi32, #gpu.address_space<workgroup>>
      %i = gpu.thread_id x
      %mirror = arith.subi %c63, %i : index
      %own = arith.index_cast %i : index to i32
      memref.store %own, %fixed[%i] : memref<64xi32, #gpu.address_space<workgroup>>
      memref.store %own, %dynamic[%i] : memref<64xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %a = memref.load %fixed[%mirror] : memref<64xi32, #gpu.address_space<workgroup>>
      %b = memref.load %dynamic[%mirror] : memref<64xi32, #gpu.address_space<workgroup>>
      %sum = arith.addi %a, %b : i32
      memref.store %sum, %out[%i] : memref<?xi32, strided<[?], offset: ?>>
      gpu.return
    }

    gpu.func @intrinsics(%out: memref<64xi32>) kernel {
      %id = rocdl.workitem.id.x : i32
      %big = arith.constant 0x1000003 : i32
      %product = llvm.call_intrinsic "llvm.amdgcn.mul.u24"(%id, %big) : (i32, i32) -> i32
      %i = gpu.thread_id x
      memref.store %product, %out[%i] : memref<64xi32>
      gpu.return
    }

    gpu.func @shift(%buffer: memref<4xi32>, %by: i32) kernel {
      %c0 = arith.constant 0 : i32
      %value = amdgpu.raw_buffer_load {boundsCheck = true} %buffer[%by] : memref<4xi32>, i32 -> i32
      amdgpu.raw_buffer_store {boundsCheck = true} %value -> %buffer[%c0] : i32 -> memref<4xi32>, i32
      gpu.return
    }
  }

  // CASE barrier: reverse(buffer([64], strides=[3], offset=5))
  // CHECK: barrier: same {{.*}} @kernels::@reverse [1x1x1, 64x1x1, 256 bytes]; returned 124
  func.func @reverse(%out: memref<?xi32, strided<[?], offset: ?>>) -> i32 {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %bytes = arith.constant 256 : i32
    %start = gpu.wait async
    %done = gpu.launch_func async [%start] @kernels::@reverse
        blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1) dynamic_shared_memory_size %bytes
        args(%out : memref<?xi32, strided<[?], offset: ?>>)
    gpu.wait [%done]
    %result = memref.load %out[%c1] : memref<?xi32, strided<[?], offset: ?>>
    return %result : i32
  }

  // CASE in-bounds: shift(buffer([4], values=(7, 8)), 3)
  // CHECK: in-bounds: same {{.*}}; returned 7
  // CASE out-of-bounds: shift(buffer([4], values=(7, 8)), 4)
  // CHECK: out-of-bounds: same {{.*}}; returned 0
  // CASE direct: shift[2, (1, 3)]([4], 1)
  // CHECK: direct: same after 24 bytes stored; launched @kernels::@shift [2x1x1, 1x3x1]
  func.func @shift(%buffer: memref<4xi32>, %by: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@shift blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%buffer : memref<4xi32>, %by : i32)
    %result = memref.load %buffer[%c0] : memref<4xi32>
    return %result : i32
  }

  // CASE intrinsics: intrinsics([64])
  // CHECK: intrinsics: same {{.*}}; returned 189
  func.func @intrinsics(%out: memref<64xi32>) -> i32 {
    %c1 = arith.constant 1 : index
    %c63 = arith.constant 63 : index
    %c64 = arith.constant 64 : index
    gpu.launch_func @kernels::@intrinsics blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%out : memref<64xi32>)
    %result = memref.load %out[%c63] : memref<64xi32>
    return %result : i32
  }

  // CASE width: square(2**16 + 1)
  // HOST64: width: same {{.*}}; returned 4295098369
  // HOST32: width: same {{.*}}; returned 131073
  func.func @square(%x: index) -> index {
    %square = arith.muli %x, %x : index
    return %square : index
  }
}
