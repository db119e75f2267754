func.func @f(%x: f32) -> f32 {
  %r = amdgcn.rcp %x : f32
  return %r : f32
}
