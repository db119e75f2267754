"builtin.module"() ({
  "func.func"() <{function_type = (i64) -> i64, sym_name = "fence_wide"}> ({
  ^bb0(%arg0: i64):
    %0 = "amdgcn.fence_wide"(%arg0) : (i64) -> i64
    "func.return"(%0) : (i64) -> ()
  }) : () -> ()
}) : () -> ()

