// RUN: gpu-opt %s --verify-diagnostics --convert-r600-to-llvm

llvm.func amdgpu_kernelcc @kernel(%a: i32, %v: vector<4xf32>) {
  // expected-error @+1 {{reads i32 at byte 40, where the function has no such argument}}
  %padding = r600.parameter {address = 40} : () -> i32
  // expected-error @+1 {{reads f32 at byte 36}}
  %other_type = r600.parameter {address = 36} : () -> f32
  // expected-error @+1 {{reads vector<4xf32> in register 2}}
  %input = r600.shader_input {register = 2} : () -> vector<4xf32>
  // expected-error @+1 {{says 40, but the function's arguments do not end there}}
  %implicit = r600.implicit_arguments {address = 40} : () -> !llvm.ptr<7>
  // expected-error @+1 {{cannot be converted: LLVM has no instruction for 'llvm.r600.ddx'}}
  %slope = llvm.call_intrinsic "llvm.r600.ddx"(%v) : (vector<4xf32>) -> vector<4xf32>
  llvm.return
}

llvm.func amdgpu_kernelcc @halves(%a: vector<2xf16>, %b: i16) {
  // expected-error @+1 {{reads vector<2xf16>, on which llc aborts}}
  %floats = r600.parameter {address = 36} : () -> vector<2xf16>
  %bits = r600.parameter {address = 40} : () -> i16
  llvm.return
}

llvm.func amdgpu_kernelcc @half_in_a_struct(%s: !llvm.struct<(i32, f16)>) {
  %both = r600.parameter {address = 36} : () -> !llvm.struct<(i32, f16)>
  %word = llvm.extractvalue %both[0] : !llvm.struct<(i32, f16)>
  // expected-error @+1 {{reads f16, on which llc aborts}}
  %half = llvm.extractvalue %both[1] : !llvm.struct<(i32, f16)>
  llvm.return
}

// A flat pointer may be passed on, but not followed.
llvm.func amdgpu_kernelcc @flat(%p: !llvm.ptr, %out: !llvm.ptr<1>) {
  %flat = r600.parameter {address = 36} : () -> !llvm.ptr
  %global = r600.parameter {address = 40} : () -> !llvm.ptr<1>
  llvm.store %flat, %global : !llvm.ptr, !llvm.ptr<1>
  %next = llvm.getelementptr %flat[1] : (!llvm.ptr) -> !llvm.ptr, i32
  // expected-error @+1 {{cannot be converted: R600 chips have no flat pointers}}
  %x = llvm.load %next : !llvm.ptr -> i32
  llvm.return
}
