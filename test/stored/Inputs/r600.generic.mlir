"builtin.module"() ({
  "func.func"() <{function_type = (f32, f32, i32, i32, f32, i32, f32, f32, f32, f32, f32, vector<4xf32>, !llvm.ptr<1>, i64, !llvm.ptr<5>, !llvm.ptr<9>) -> (), sym_name = "every_op"}> ({
  ^bb0(%arg0: f32, %arg1: f32, %arg2: i32, %arg3: i32, %arg4: f32, %arg5: i32, %arg6: f32, %arg7: f32, %arg8: f32, %arg9: f32, %arg10: f32, %arg11: vector<4xf32>, %arg12: !llvm.ptr<1>, %arg13: i64, %arg14: !llvm.ptr<5>, %arg15: !llvm.ptr<9>):
    %0 = "r600.set"(%arg0, %arg1) {condition = "eq"} : (f32, f32) -> f32
    %1 = "r600.set"(%arg0, %arg1) {condition = "gt"} : (f32, f32) -> f32
    %2 = "r600.set"(%arg0, %arg1) {condition = "ge"} : (f32, f32) -> f32
    %3 = "r600.set"(%arg0, %arg1) {condition = "ne"} : (f32, f32) -> f32
    %4 = "r600.set_dx10"(%arg0, %arg1) {condition = "eq"} : (f32, f32) -> i32
    %5 = "r600.set_dx10"(%arg0, %arg1) {condition = "gt"} : (f32, f32) -> i32
    %6 = "r600.set_dx10"(%arg0, %arg1) {condition = "ge"} : (f32, f32) -> i32
    %7 = "r600.set_dx10"(%arg0, %arg1) {condition = "ne"} : (f32, f32) -> i32
    %8 = "r600.set_int"(%arg2, %arg3) {condition = "eq"} : (i32, i32) -> i32
    %9 = "r600.set_int"(%arg2, %arg3) {condition = "gt"} : (i32, i32) -> i32
    %10 = "r600.set_int"(%arg2, %arg3) {condition = "ge"} : (i32, i32) -> i32
    %11 = "r600.set_int"(%arg2, %arg3) {condition = "ne"} : (i32, i32) -> i32
    %12 = "r600.set_int"(%arg2, %arg3) {condition = "ugt"} : (i32, i32) -> i32
    %13 = "r600.set_int"(%arg2, %arg3) {condition = "uge"} : (i32, i32) -> i32
    %14 = "r600.cnd"(%arg0, %arg1, %arg4) {condition = "eq"} : (f32, f32, f32) -> f32
    %15 = "r600.cnd"(%arg0, %arg1, %arg4) {condition = "gt"} : (f32, f32, f32) -> f32
    %16 = "r600.cnd"(%arg0, %arg1, %arg4) {condition = "ge"} : (f32, f32, f32) -> f32
    %17 = "r600.cnd_int"(%arg2, %arg3, %arg5) {condition = "eq"} : (i32, i32, i32) -> i32
    %18 = "r600.cnd_int"(%arg2, %arg3, %arg5) {condition = "gt"} : (i32, i32, i32) -> i32
    %19 = "r600.cnd_int"(%arg2, %arg3, %arg5) {condition = "ge"} : (i32, i32, i32) -> i32
    %20 = "r600.lshl"(%arg2, %arg3) : (i32, i32) -> i32
    %21 = "r600.lshr"(%arg2, %arg3) : (i32, i32) -> i32
    %22 = "r600.ashr"(%arg2, %arg3) : (i32, i32) -> i32
    %23 = "r600.bit_align"(%arg2, %arg3, %arg5) : (i32, i32, i32) -> i32
    %24 = "r600.bfe_u"(%arg2, %arg3, %arg5) : (i32, i32, i32) -> i32
    %25 = "r600.bfe_i"(%arg2, %arg3, %arg5) : (i32, i32, i32) -> i32
    %26 = "r600.mul_u24"(%arg2, %arg3) : (i32, i32) -> i32
    %27 = "r600.dot4"(%arg0, %arg1, %arg4, %arg6, %arg7, %arg8, %arg9, %arg10) : (f32, f32, f32, f32, f32, f32, f32, f32) -> f32
    %28 = "r600.vertical"(%arg11) : (vector<4xf32>) -> vector<4xf32>
    %29 = "r600.horizontal"(%arg11) : (vector<4xf32>) -> vector<4xf32>
    "r600.export"(%arg11) {base = 2 : i64, type = 1 : i64, w = 7 : i64, x = 3 : i64, y = 4 : i64, z = 5 : i64} : (vector<4xf32>) -> ()
    %30 = "r600.texture"(%arg11) {kind = "sample", resource = 0 : i64, sampler = 0 : i64} : (vector<4xf32>) -> vector<4xf32>
    %31 = "r600.texture"(%arg11) {kind = "compare", normalized_w, normalized_x, normalized_y, normalized_z, offset_x = -1 : i64, offset_y = 2 : i64, offset_z = 3 : i64, resource = 7 : i64, result_w = 7 : i64, result_x = 3 : i64, result_y = 4 : i64, result_z = 5 : i64, sampler = 5 : i64, w = 0 : i64, x = 1 : i64, y = 2 : i64, z = 3 : i64} : (vector<4xf32>) -> vector<4xf32>
    %32 = "r600.word_address"(%arg12) : (!llvm.ptr<1>) -> !llvm.ptr<1>
    "r600.store_words"(%arg12, %arg13) {volatile} : (!llvm.ptr<1>, i64) -> ()
    "r600.mskor"(%arg12, %arg2, %arg3) {volatile, width = 8 : i64} : (!llvm.ptr<1>, i32, i32) -> ()
    %33 = "r600.frame_object"() {address = 16 : i64, alignment = 8 : i64, size = 32 : i64} : () -> !llvm.ptr<5>
    %34 = "r600.register_load"(%arg14, %arg2) {volatile} : (!llvm.ptr<5>, i32) -> i32
    "r600.register_store"(%arg14, %arg2, %arg3) {volatile} : (!llvm.ptr<5>, i32, i32) -> ()
    %35 = "r600.constant"() {operand = 2053 : i64} : () -> i32
    %36 = "r600.fetch_row"(%arg15) : (!llvm.ptr<9>) -> vector<4xi32>
    %37 = "r600.thread_id"() {axis = "x"} : () -> i32
    %38 = "r600.thread_id"() {axis = "y"} : () -> i32
    %39 = "r600.thread_id"() {axis = "z"} : () -> i32
    %40 = "r600.group_id"() {axis = "x"} : () -> i32
    %41 = "r600.group_id"() {axis = "y"} : () -> i32
    %42 = "r600.group_id"() {axis = "z"} : () -> i32
    %43 = "r600.parameter"() {address = 20 : i64} : () -> i32
    %44 = "r600.implicit_arguments"() {address = 40 : i64} : () -> !llvm.ptr<7>
    %45 = "r600.shader_input"() {register = 2 : i64} : () -> vector<4xf32>
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

