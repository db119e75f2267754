// RUN: %python -m harness.launch %s --threads 2048 -- --optimize-amdgpu | FileCheck %s
// CHECK: typical: same {{.*}}@grouped_dequant_tight [
// CHECK: above-2-32: same {{.*}}@grouped_dequant [

// Dequantizes int8 weights whose scale is shared by a run-time number of columns. The kernel is in
// the llvm dialect and takes bare pointers.
//
// CASE typical: run_grouped_dequant(
//   buffer([4096 * 11008]), buffer([4096 * 86], element="f16"), buffer([4096 * 11008], element="f16"),
//   4096, 11008, 128)
// CASE primes: run_grouped_dequant(
//   buffer([7 * 53]), buffer([7 * 5], element="f16"), buffer([7 * 53], element="f16"), 7, 53, 11)
// CASE ones: run_grouped_dequant(
//   buffer([300]), buffer([300], element="f16"), buffer([300], element="f16"), 300, 1, 1)
// CASE empty: run_grouped_dequant(buffer([0]), buffer([0]), buffer([0]), 5, 0, 0)
// CASE above-2-32: run_grouped_dequant(
//   buffer([2**33]), buffer([2**27], element="f16"), buffer([2**33], element="f16"), 65537, 65536, 64)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    llvm.func @grouped_dequant(
        %weights: !llvm.ptr<1>, %scales: !llvm.ptr<1>, %out: !llvm.ptr<1>, %rows: i64,
        %columns: i64, %group: i64)
        attributes {gpu.kernel, rocdl.kernel, rocdl.reqd_work_group_size = array<i32: 256, 1, 1>,
                    rocdl.flat_work_group_size = "256,256"} {
      %c1 = llvm.mlir.constant(1 : i64) : i64
      %c256 = llvm.mlir.constant(256 : i64) : i64
      %tid32 = rocdl.workitem.id.x : i32
      %bid32 = rocdl.workgroup.id.x : i32
      %tid = llvm.zext %tid32 : i32 to i64
      %bid = llvm.zext %bid32 : i32 to i64
      %first = llvm.mul %bid, %c256 : i64
      %i = llvm.add %first, %tid : i64
      %total = llvm.mul %rows, %columns : i64
      %live = llvm.icmp "slt" %i, %total : i64
      llvm.cond_br %live, ^work, ^done
    ^work:
      %spare = llvm.sub %group, %c1 : i64
      %padded = llvm.add %columns, %spare : i64
      %groups = llvm.sdiv %padded, %group : i64
      %row = llvm.sdiv %i, %columns : i64
      %column = llvm.srem %i, %columns : i64
      %within = llvm.sdiv %column, %group : i64
      %row_start = llvm.mul %row, %groups : i64
      %which = llvm.add %row_start, %within : i64
      %scale_at = llvm.getelementptr inbounds %scales[%which] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f16
      %weight_at = llvm.getelementptr inbounds %weights[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
      %out_at = llvm.getelementptr inbounds %out[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f16
      %scale = llvm.load %scale_at : !llvm.ptr<1> -> f16
      %weight = llvm.load %weight_at : !llvm.ptr<1> -> i8
      %real = llvm.sitofp %weight : i8 to f16
      %result = llvm.fmul %real, %scale : f16
      llvm.store %result, %out_at : f16, !llvm.ptr<1>
      llvm.br ^done
    ^done:
      llvm.return
    }
  }

  func.func @run_grouped_dequant(
      %weights: !llvm.ptr<1>, %scales: !llvm.ptr<1>, %out: !llvm.ptr<1>, %rows: i64,
      %columns: i64, %group: i64) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %count = arith.muli %rows, %columns : i64
    %total = arith.index_cast %count : i64 to index
    %blocks = arith.ceildivui %total, %c256 : index
    gpu.launch_func @kernels::@grouped_dequant
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%weights : !llvm.ptr<1>, %scales : !llvm.ptr<1>, %out : !llvm.ptr<1>, %rows : i64,
             %columns : i64, %group : i64)
    return
  }
}
