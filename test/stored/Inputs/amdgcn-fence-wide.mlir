module {
  func.func @fence_wide(%arg0: i64) -> i64 {
    %0 = amdgcn.fence_wide %arg0 : i64
    return %0 : i64
  }
}

