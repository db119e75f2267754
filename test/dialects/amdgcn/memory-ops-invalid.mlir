// RUN: gpu-opt %s --split-input-file --verify-diagnostics

func.func @invalid() {
  // expected-error @below {{attribute 'segment' must be one of ["local", "private"], but is "global"}}
  %0 = amdgcn.aperture {segment = "global"} : i32
  return
}

// -----

func.func @invalid(%p: !llvm.ptr<1>) {
  // expected-error @below {{'pointer' must point into address space 3 or 5, but is !llvm.ptr<1>}}
  %0 = amdgcn.to_flat %p : (!llvm.ptr<1>) -> !llvm.ptr
  return
}

// -----

func.func @invalid(%p: vector<2x!llvm.ptr<3>>) {
  // expected-error @below {{'result' must be vector<2x!llvm.ptr>, but is !llvm.ptr}}
  %0 = amdgcn.to_flat %p : (vector<2x!llvm.ptr<3>>) -> !llvm.ptr
  return
}

// -----

func.func @invalid() {
  // expected-error @below {{needs the attribute 'offset'}}
  %0 = amdgcn.implicit_args : !llvm.ptr<4>
  return
}

// -----

func.func @invalid() {
  // expected-error @below {{'mask' must select one id of the register: 0x3FF, 0xFFC00, 0x3FF00000}}
  %0 = amdgcn.packed_id {register = "workitem", mask = 0xFFFF, upper_bound = 4} : i32
  return
}

// -----

func.func @invalid() {
  // expected-error @below {{'upper_bound' must be at most 1024, but is 1025}}
  %0 = amdgcn.packed_id {register = "workitem", mask = 0x3FF, upper_bound = 1025} : i32
  return
}

// -----

func.func @invalid() {
  // expected-error @below {{'result' must be i32 or index, but is i64}}
  %0 = amdgcn.packed_id {register = "workitem", mask = 0x3FF, upper_bound = 4} : i64
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{must move 4, 8, 12 or 16 bytes}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v : (!llvm.ptr<8>, i32, i32, i32) -> vector<8xf32>
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{with 'bytes' must move an i32, but moves f16}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {bytes = 2} : (!llvm.ptr<8>, i32, i32, i32) -> f16
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{has a 'format' but is not 'formatted'}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {format = 3} : (!llvm.ptr<8>, i32, i32, i32) -> f32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{cannot be 'formatted' and have 'bytes'}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {formatted, bytes = 1} : (!llvm.ptr<8>, i32, i32, i32) -> i32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{the data must be one to four lanes of 16 or 32 bits, but is f64}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {formatted} : (!llvm.ptr<8>, i32, i32, i32) -> f64
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{attribute 'imm' must be an integer from 0 to 8388607}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {imm = 0x800000} : (!llvm.ptr<8>, i32, i32, i32) -> f32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{bit 31 of 'aux' must be clear}}
  %0 = amdgcn.buffer_load %r, %v, %v, %v {aux = 0x80000000} : (!llvm.ptr<8>, i32, i32, i32) -> f32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{bit 31 of 'aux' must be set}}
  %0 = amdgcn.buffer_load_volatile %r, %v, %v, %v : (!llvm.ptr<8>, i32, i32, i32) -> f32
  return
}

// -----

func.func @invalid(%v: i32) {
  // expected-error @below {{the resource must be !llvm.ptr<8> or vector<4xi32>, but is i32}}
  %0 = amdgcn.buffer_load %v, %v, %v, %v : i32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32) {
  // expected-error @below {{the data must be f32 or f64, but is i32}}
  %0 = amdgcn.buffer_atomic %v, %r, %v, %v, %v {kind = "fmax"} : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  return
}

// -----

func.func @invalid(%r: !llvm.ptr<8>, %v: i32, %x: i64) {
  // expected-error @below {{'expected' must be i32 like 'new', but is i64}}
  %0 = amdgcn.buffer_cmpswap %v, %x, %r, %v, %v, %v : (i32, i64, !llvm.ptr<8>, i32, i32, i32) -> i32
  return
}
