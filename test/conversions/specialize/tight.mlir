// RUN: gpu-opt %s --specialize-index-math=chipset=gfx1100 | FileCheck %s
// RUN: %python -m harness.launch %s --threads 1024 -- --optimize-amdgpu=chipset=gfx1100 \
// RUN:   | FileCheck %s --check-prefix=RAN

!matrix = memref<?x?xi8>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // Where the rows of both are equally long, the first access needs no digits.
    // CHECK-LABEL: gpu.func @transpose_tight(
    // CHECK-NOT:     arith.muli %{{.+}}, %arg
    // CHECK:         amdgcn.mul_i24
    // CHECK:         gpu.return
    gpu.func @transpose(%in: !matrix, %out: !matrix, %width: index, %total: index) kernel
        attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c64 = arith.constant 64 : index
      %block = gpu.block_id x
      %thread = gpu.thread_id x
      %first = arith.muli %block, %c64 : index
      %i = arith.addi %first, %thread : index
      %live = arith.cmpi slt, %i, %total : index
      scf.if %live {
        %y, %x = affine.delinearize_index %i into (%width) : index, index
        %value = memref.load %in[%y, %x] : !matrix
        memref.store %value, %out[%x, %y] : !matrix
      }
      gpu.return
    }
  }

  // CASE equal: transpose([5, 7], [7, 5], 7, 35)
  // RAN: equal: same {{.*}}@transpose_tight [
  // CASE longer-rows: transpose([5, 8], [7, 5], 7, 35)
  // RAN: longer-rows: same {{.*}}@transpose_fast [
  // CASE short-quotient: transpose([2**23 - 1, 3], [3, 2**23 - 1], 3, 3 * 2**23 - 3)
  // RAN: short-quotient: same {{.*}}@transpose_tight [
  // CASE long-quotient: transpose([2**23 + 1, 3], [3, 2**23 + 1], 3, 3 * 2**23 + 3)
  // RAN: long-quotient: same {{.*}}@transpose_fast [
  // CASE short-divisor: transpose([3, 2**23], [2**23, 3], 2**23, 3 * 2**23)
  // RAN: short-divisor: same {{.*}}@transpose_tight [
  // CASE long-divisor: transpose([3, 2**23 + 1], [2**23 + 1, 3], 2**23 + 1, 3 * 2**23 + 3)
  // RAN: long-divisor: same {{.*}}@transpose_fast [
  // CASE above-2-31: transpose([2**16, 2**15 + 1], [2**15 + 1, 2**16], 2**15 + 1, 2**31 + 2**16)
  // RAN: above-2-31: same {{.*}}@transpose [
  // CASE empty: transpose([0, 0], [0, 0], 0, 0)
  // RAN: empty: same
  func.func @transpose(%in: !matrix, %out: !matrix, %width: index, %total: index) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %blocks = arith.ceildivui %total, %c64 : index
    gpu.launch_func @kernels::@transpose blocks in (%blocks, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%in : !matrix, %out : !matrix, %width : index, %total : index)
    return
  }

  // A launch in clusters on a stream, and one from a host that is made of blocks.
  // CASE clusters: clusters([16, 8], [8, 16], 8, 128)
  // RAN: clusters: same {{.*}}@transpose_tight {{.*}}@transpose_tight [
  // CASE clusters-longer-rows: clusters([16, 9], [8, 16], 8, 128)
  // RAN: clusters-longer-rows: same {{.*}}@transpose_fast {{.*}}@transpose_fast [
  // CASE clusters-negative: clusters([16, 8], [8, 16], -8, -1)
  // RAN: clusters-negative: same {{.*}}@transpose {{.*}}@transpose [
  // CHECK-LABEL:   func.func @clusters(
  // CHECK-COUNT-3:   gpu.launch_func async {{.*}} clusters in
  func.func @clusters(%in: !matrix, %out: !matrix, %width: index, %total: index) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c64 = arith.constant 64 : index
    %t0 = gpu.wait async
    %t1 = gpu.launch_func async [%t0] @kernels::@transpose clusters in (%c2, %c1, %c1)
        blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%in : !matrix, %out : !matrix, %width : index, %total : index)
    gpu.wait [%t1]
    cf.br ^again
  ^again:
    gpu.launch_func @kernels::@transpose blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1)
        args(%in : !matrix, %out : !matrix, %width : index, %total : index)
    return
  }
}
