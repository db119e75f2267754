// Inference batch norm on raw pointers, as a C++ front end spells it.
//
// CASE typical: run_batch_norm(buffer([32 * 256 * 3136], element="f32"),
//   buffer([256], element="f32"), buffer([256], element="f32"),
//   buffer([32 * 256 * 3136], element="f32"), 32, 256, 3136)
// CASE primes: run_batch_norm(buffer([1001], element="f32"), buffer([11], element="f32"),
//   buffer([11], element="f32"), buffer([1001], element="f32"), 7, 11, 13)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @batch_norm(%x: !llvm.ptr<1>, %scale: !llvm.ptr<1>, %shift: !llvm.ptr<1>,
        %out: !llvm.ptr<1>, %n: i64, %c: i64, %hw: i64, %total: i64)
        kernel {
      %0 = gpu.block_id x
      %1 = arith.index_cast %0 : index to i64
      %2 = gpu.block_dim x
      %3 = arith.index_cast %2 : index to i64
      %4 = llvm.mul %1, %3 overflow<nsw> : i64
      %5 = gpu.thread_id x
      %6 = arith.index_cast %5 : index to i64
      %7 = llvm.add %4, %6 overflow<nsw> : i64
      %8 = gpu.grid_dim x
      %9 = arith.index_cast %8 : index to i64
      %10 = gpu.block_dim x
      %11 = arith.index_cast %10 : index to i64
      %12 = llvm.mul %9, %11 overflow<nsw> : i64
      llvm.br ^head(%7 : i64)
    ^head(%i: i64):
      %13 = llvm.icmp "slt" %i, %total : i64
      llvm.cond_br %13, ^body, ^done
    ^body:
      %14 = llvm.sdiv %i, %hw : i64
      %channel = llvm.srem %14, %c : i64
      %15 = llvm.getelementptr inbounds %x[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
      %16 = llvm.load %15 : !llvm.ptr<1> -> f32
      %17 = llvm.getelementptr inbounds %scale[%channel] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
      %18 = llvm.load %17 : !llvm.ptr<1> -> f32
      %19 = arith.mulf %16, %18 : f32
      %20 = llvm.getelementptr inbounds %shift[%channel] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
      %21 = llvm.load %20 : !llvm.ptr<1> -> f32
      %22 = arith.addf %19, %21 : f32
      %23 = llvm.getelementptr inbounds %out[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
      llvm.store %22, %23 : f32, !llvm.ptr<1>
      %24 = llvm.add %i, %12 overflow<nsw> : i64
      llvm.br ^head(%24 : i64)
    ^done:
      gpu.return
    }
  }

  func.func @run_batch_norm(%x: !llvm.ptr<1>, %scale: !llvm.ptr<1>, %shift: !llvm.ptr<1>,
      %out: !llvm.ptr<1>, %n: i64, %c: i64, %hw: i64) {
    %c256_i64 = arith.constant 256 : i64
    %c4096_i64 = arith.constant 4096 : i64
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %0 = arith.muli %n, %c : i64
    %1 = arith.muli %0, %hw : i64
    %2 = arith.ceildivsi %1, %c256_i64 : i64
    %3 = arith.minsi %2, %c4096_i64 : i64
    %4 = arith.index_cast %3 : i64 to index
    gpu.launch_func @kernels::@batch_norm
        blocks in (%4, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !llvm.ptr<1>, %scale : !llvm.ptr<1>, %shift : !llvm.ptr<1>, %out : !llvm.ptr<1>,
            %n : i64, %c : i64, %hw : i64, %1 : i64)
    return
  }
}
