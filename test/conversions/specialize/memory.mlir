// RUN: gpu-opt %s --specialize-index-math | FileCheck %s
// RUN: %python -m harness.launch %s -- --specialize-index-math | FileCheck %s --check-prefix=RAN
// RUN: %python -m harness.launch %s -- --optimize-amdgpu=keep-signatures

!strided = memref<?x?xi32, strided<[?, 1], offset: ?>>
!row = memref<?xi32, strided<[1], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // Every access takes one index into a flat view.
    // CHECK-LABEL: gpu.func @views_fast(
    // CHECK-NOT:     memref.subview
    // CHECK:         vector.transfer_read %{{[a-z_0-9]+}}[%{{[0-9]+}}]
    // CHECK:         memref.load %{{[a-z_0-9]+}}[%{{[0-9]+}}] : memref<?xi32>
    // CHECK:         vector.store %{{.+}}[%{{[0-9]+}}] : memref<?xi32>
    gpu.func @views(%in: !strided, %out: memref<?x?x2xi32>, %width: index) kernel {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %i = gpu.block_id x
      %y, %x = affine.delinearize_index %i into (%width) : index, index
      %row = memref.subview %in[%y, 1] [1, %width] [1, 1] : !strided to !row
      %pair = vector.transfer_read %in[%y, %x], %zero {in_bounds = [true]} : !strided, vector<2xi32>
      %one = memref.load %row[%x] : !row
      %both = vector.broadcast %one : i32 to vector<2xi32>
      %sum = arith.addi %pair, %both : vector<2xi32>
      vector.store %sum, %out[%y, %x, %c0] : memref<?x?x2xi32>, vector<2xi32>
      gpu.return
    }

    // A loaded value keeps its width: the remainder and the row are right for any 64 bits.
    gpu.func @loaded(%ids: memref<?xi64>, %table: memref<?x?xi32>, %out: memref<?x3xi64>, %n: i64)
        kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %i = gpu.block_id x
      %id = memref.load %ids[%i] : memref<?xi64>
      %floor = arith.floordivsi %id, %n : i64
      %rest = arith.remsi %id, %n : i64
      %bucket = arith.remui %id, %n : i64
      %row = arith.index_cast %bucket : i64 to index
      %entry = memref.load %table[%row, %c1] : memref<?x?xi32>
      %wide = arith.extsi %entry : i32 to i64
      memref.store %floor, %out[%i, %c0] : memref<?x3xi64>
      memref.store %rest, %out[%i, %c1] : memref<?x3xi64>
      memref.store %wide, %out[%i, %c2] : memref<?x3xi64>
      gpu.return
    }

    // A view may start before its base, so this offset keeps its sign.
    // CHECK-LABEL: gpu.func @before_base_fast(
    // CHECK:         %[[AT:.+]] = arith.index_cast %{{.+}} : i32 to index
    // CHECK-NEXT:    memref.load %{{.+}}[%[[AT]]]
    gpu.func @before_base(%in: memref<?xi32>, %out: memref<?xi32>, %width: index) kernel {
      %i = gpu.block_id x
      %x = arith.remui %i, %width : index
      %back = arith.constant -2 : index
      %view = memref.reinterpret_cast %in to offset: [%back], sizes: [%width], strides: [1]
          : memref<?xi32> to !row
      %value = memref.load %view[%x] : !row
      memref.store %value, %out[%i] : memref<?xi32>
      gpu.return
    }

    // Affine loops and accesses keep valid operands.
    gpu.func @affine(%in: memref<?x?xi32>, %out: memref<?xi32>, %width: index) kernel {
      %zero = arith.constant 0 : i32
      %i = gpu.block_id x
      %y = arith.divui %i, %width : index
      %total = affine.for %x = 0 to %width iter_args(%sum = %zero) -> i32 {
        %value = affine.load %in[symbol(%y), %x] : memref<?x?xi32>
        %next = arith.addi %sum, %value : i32
        affine.yield %next : i32
      }
      memref.store %total, %out[%i] : memref<?xi32>
      gpu.return
    }
  }

  // CASE views: run_views(buffer([5, 8], strides=[11, 1], offset=3), [5, 7, 2], 7)
  // RAN: views: same {{.*}}@views_tight [
  // CASE far-rows: run_views(buffer([5, 8], strides=[2**30, 1]), [5, 7, 2], 7)
  // RAN: far-rows: same {{.*}}@views [
  // CASE far-start: run_views(buffer([5, 8], offset=2**32), [5, 7, 2], 7)
  // RAN: far-start: same {{.*}}@views [
  func.func @run_views(%in: !strided, %out: memref<?x?x2xi32>, %width: index) {
    %c1 = arith.constant 1 : index
    %c35 = arith.constant 35 : index
    gpu.launch_func @kernels::@views blocks in (%c35, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%in : !strided, %out : memref<?x?x2xi32>, %width : index)
    return
  }

  // CASE loaded: run_loaded(buffer([35], values=(-2**62, 2**62)), [1009, 2], [35, 3], 1009)
  // RAN: loaded: same {{.*}}@loaded_fast [
  // CASE loaded-around-0: run_loaded(buffer([35], values=(-2000, 2000)), [1009, 2], [35, 3], 1009)
  // RAN: loaded-around-0: same {{.*}}@loaded_fast [
  // CASE loaded-around-2-31: run_loaded(
  //   buffer([35], values=(2**31 - 9, 2**31 + 9)), [1009, 2], [35, 3], 1009)
  // RAN: loaded-around-2-31: same {{.*}}@loaded_fast [
  // CASE loaded-by-one: run_loaded(buffer([35], values=(-2**62, 2**62)), [1, 2], [35, 3], 1)
  // RAN: loaded-by-one: same {{.*}}@loaded_fast [
  func.func @run_loaded(%ids: memref<?xi64>, %table: memref<?x?xi32>, %out: memref<?x3xi64>, %n: i64) {
    %c1 = arith.constant 1 : index
    %c35 = arith.constant 35 : index
    gpu.launch_func @kernels::@loaded blocks in (%c35, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%ids : memref<?xi64>, %table : memref<?x?xi32>, %out : memref<?x3xi64>, %n : i64)
    return
  }

  func.func @run_before_base(%in: memref<?xi32>, %out: memref<?xi32>, %width: index) {
    gpu.launch_func @kernels::@before_base blocks in (%width, %width, %width)
        threads in (%width, %width, %width)
        args(%in : memref<?xi32>, %out : memref<?xi32>, %width : index)
    return
  }

  // CASE affine: run_affine([5, 7], [35], 7)
  // RAN: affine: same {{.*}}@affine_fast [
  func.func @run_affine(%in: memref<?x?xi32>, %out: memref<?xi32>, %width: index) {
    %c1 = arith.constant 1 : index
    %c35 = arith.constant 35 : index
    gpu.launch_func @kernels::@affine blocks in (%c35, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%in : memref<?x?xi32>, %out : memref<?xi32>, %width : index)
    return
  }
}
