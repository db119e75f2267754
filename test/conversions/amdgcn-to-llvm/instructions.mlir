// Each op reaches the instruction that it is named after.
// DEFINE: %{chip} = gfx90a
// DEFINE: %{compile} = gpu-opt %s --convert-amdgcn-to-llvm=chipset=%{chip} | mlir-translate --mlir-to-llvmir \
// DEFINE:   | llc -mtriple=amdgcn-amd-amdhsa -mcpu=%{chip} | FileCheck %s
// RUN: %{compile} --check-prefixes=CHECK,MAD
// REDEFINE: %{chip} = gfx1100
// RUN: %{compile} --check-prefixes=CHECK,NO-MAD

// CHECK-LABEL: {{^}}is_rcp:
// CHECK:         v_rcp_f32
llvm.func @is_rcp(%a: f32) -> f32 {
  %0 = amdgcn.rcp %a : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: {{^}}is_cvt_u32:
// CHECK:         v_cvt_u32_f32
llvm.func @is_cvt_u32(%a: f32) -> i32 {
  %0 = amdgcn.cvt_u32 %a : (f32) -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_cvt_i32:
// CHECK:         v_cvt_i32_f32
llvm.func @is_cvt_i32(%a: f32) -> i32 {
  %0 = amdgcn.cvt_i32 %a : (f32) -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_bfe_u:
// CHECK:         v_bfe_u32
llvm.func @is_bfe_u(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = amdgcn.bfe_u %a, %b, %c : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_bfe_i:
// CHECK:         v_bfe_i32
llvm.func @is_bfe_i(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = amdgcn.bfe_i %a, %b, %c : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_ffbh_u:
// CHECK:         v_{{ffbh_u32|clz_i32_u32}}
llvm.func @is_ffbh_u(%a: i32) -> i32 {
  %0 = amdgcn.ffbh_u %a : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_ffbh_i:
// CHECK:         v_{{ffbh|cls}}_i32
llvm.func @is_ffbh_i(%a: i32) -> i32 {
  %0 = amdgcn.ffbh_i %a : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_ldexp:
// CHECK:         v_ldexp_f32
llvm.func @is_ldexp(%a: f32, %b: i32) -> f32 {
  %0 = amdgcn.ldexp %a, %b : (f32, i32) -> f32
  llvm.return %0 : f32
}

// CHECK-LABEL: {{^}}is_fma:
// CHECK:         v_fma{{c?}}_f32
llvm.func @is_fma(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = amdgcn.fma %a, %b, %c : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: {{^}}is_mul_hi:
// CHECK:         v_mul_hi_u32
llvm.func @is_mul_hi(%a: i32, %b: i32) -> i32 {
  %0 = amdgcn.mul_hi %a, %b : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mul_u24:
// CHECK:         v_mul_u32_u24
llvm.func @is_mul_u24(%a: i32, %b: i32) -> i32 {
  %0 = amdgcn.mul_u24 %a, %b : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mul_i24:
// CHECK:         v_mul_i32_i24
llvm.func @is_mul_i24(%a: i32, %b: i32) -> i32 {
  %0 = amdgcn.mul_i24 %a, %b : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mulhi_u24:
// CHECK:         v_mul_hi_u32_u24
llvm.func @is_mulhi_u24(%a: i32, %b: i32) -> i32 {
  %0 = amdgcn.mulhi_u24 %a, %b : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mulhi_i24:
// CHECK:         v_mul_hi_i32_i24
llvm.func @is_mulhi_i24(%a: i32, %b: i32) -> i32 {
  %0 = amdgcn.mulhi_i24 %a, %b : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mad_u64_u32:
// CHECK:         v_mad_u64_u32
llvm.func @is_mad_u64_u32(%a: i32, %b: i32, %c: i64) -> i64 {
  %0 = amdgcn.mad_u64_u32 %a, %b, %c : (i32, i32, i64) -> i64
  llvm.return %0 : i64
}

// CHECK-LABEL: {{^}}is_alignbit:
// CHECK:         v_alignbit_b32
llvm.func @is_alignbit(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = amdgcn.alignbit %a, %b, %c : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: {{^}}is_mad:
// MAD:           v_ma{{[cd]}}_f32
// NO-MAD:        v_mul_f32
// NO-MAD:        v_add_f32
llvm.func @is_mad(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = amdgcn.mad %a, %b, %c : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: {{^}}is_aperture:
// CHECK:         src_shared_base
llvm.func @is_aperture() -> i32 {
  %0 = amdgcn.aperture {segment = "local"} : i32
  llvm.return %0 : i32
}
