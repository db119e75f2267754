module {
  func.func @every_op(%arg0: f32, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: f32, %arg5: f32, %arg6: i64, %arg7: !llvm.ptr<3>, %arg8: !llvm.ptr<8>, %arg9: i32, %arg10: vector<4xf32>, %arg11: i64) {
    %0 = amdgcn.rcp %arg0 : f32
    %1 = amdgcn.rcp_iflag %arg0 : f32
    %2 = amdgcn.cvt_u32 %arg0 : (f32) -> i32
    %3 = amdgcn.cvt_i32 %arg0 : (f32) -> i32
    %4 = amdgcn.bfe_u %arg1, %arg2, %arg3 : i32
    %5 = amdgcn.bfe_i %arg1, %arg2, %arg3 : i32
    %6 = amdgcn.ffbh_u %arg1 : i32
    %7 = amdgcn.ffbh_i %arg1 : i32
    %8 = amdgcn.ldexp %arg0, %arg1 : (f32, i32) -> f32
    %9 = amdgcn.mad %arg0, %arg4, %arg5 : f32
    %10 = amdgcn.fma %arg0, %arg4, %arg5 : f32
    %11 = amdgcn.mul_hi %arg1, %arg2 : i32
    %12 = amdgcn.mul_u24 %arg1, %arg2 : i32
    %13 = amdgcn.mul_i24 %arg1, %arg2 : i32
    %14 = amdgcn.mulhi_u24 %arg1, %arg2 : i32
    %15 = amdgcn.mulhi_i24 %arg1, %arg2 : i32
    %16 = amdgcn.mad_u64_u32 %arg1, %arg2, %arg6 : (i32, i32, i64) -> i64
    %17 = amdgcn.alignbit %arg1, %arg2, %arg3 : i32
    %18 = amdgcn.freeze %arg1 : i32
    %19 = amdgcn.fence %arg1 : i32
    %20 = amdgcn.high_word %arg6 : (i64) -> i32
    %21 = amdgcn.aperture {segment = "local"} : i32
    %22 = amdgcn.aperture {segment = "private"} : i32
    %23 = amdgcn.to_flat %arg7 : (!llvm.ptr<3>) -> !llvm.ptr
    %24 = amdgcn.implicit_args {offset = 24 : i64} : !llvm.ptr<4>
    %25 = amdgcn.packed_id {mask = 1047552 : i64, register = "workitem", upper_bound = 4 : i64} : index
    %26 = amdgcn.packed_id {mask = 4294901760 : i64, register = "workgroup", upper_bound = 9 : i64} : i32
    %27 = amdgcn.buffer_load %arg8, %arg1, %arg2, %arg3 {aux = 2 : i64, bytes = 2 : i64, idxen, imm = 904 : i64} : (!llvm.ptr<8>, i32, i32, i32) -> i32
    %28 = amdgcn.buffer_load %arg8, %arg1, %arg2, %arg3 {aux = 2 : i64, format = 22 : i64, formatted} : (!llvm.ptr<8>, i32, i32, i32) -> vector<4xf32>
    %29 = amdgcn.buffer_load_volatile %arg8, %arg1, %arg2, %arg3 {aux = 2147483649 : i64, bytes = 2 : i64, idxen, imm = 904 : i64} : (!llvm.ptr<8>, i32, i32, i32) -> i32
    %30 = amdgcn.buffer_load_volatile %arg8, %arg1, %arg2, %arg3 {aux = 2147483649 : i64, format = 22 : i64, formatted} : (!llvm.ptr<8>, i32, i32, i32) -> vector<4xf32>
    amdgcn.buffer_store %arg1, %arg8, %arg2, %arg3, %arg9 {aux = 2 : i64, bytes = 2 : i64, idxen, imm = 904 : i64} : (i32, !llvm.ptr<8>, i32, i32, i32) -> ()
    amdgcn.buffer_store %arg10, %arg8, %arg1, %arg2, %arg3 {aux = 2 : i64, format = 22 : i64, formatted} : (vector<4xf32>, !llvm.ptr<8>, i32, i32, i32) -> ()
    %31 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "swap"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %32 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {aux = 1 : i64, idxen, imm = 8 : i64, kind = "add"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %33 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "sub"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %34 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "smin"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %35 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "umin"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %36 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "smax"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %37 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "umax"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %38 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "and"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %39 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "or"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %40 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "xor"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %41 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "inc"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %42 = amdgcn.buffer_atomic %arg1, %arg8, %arg2, %arg3, %arg9 {kind = "dec"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
    %43 = amdgcn.buffer_atomic %arg0, %arg8, %arg1, %arg2, %arg3 {kind = "fadd"} : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
    %44 = amdgcn.buffer_atomic %arg0, %arg8, %arg1, %arg2, %arg3 {kind = "fmin"} : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
    %45 = amdgcn.buffer_atomic %arg0, %arg8, %arg1, %arg2, %arg3 {kind = "fmax"} : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
    %46 = amdgcn.buffer_cmpswap %arg6, %arg11, %arg8, %arg1, %arg2, %arg3 {aux = 1 : i64, idxen, imm = 16 : i64} : (i64, i64, !llvm.ptr<8>, i32, i32, i32) -> i64
    return
  }
}

