// RUN: gpu-opt %s --split-input-file --verify-diagnostics --legalize-r600=chipset=redwood

func.func @double(%x: f64, %v: vector<2xf64>, %c: i1, %p: !llvm.ptr<1>) -> i1 {
  // expected-error @+1 {{'arith.addf' op cannot be legalized: R600 chips have no f64 arithmetic}}
  %sum = arith.addf %x, %x : f64
  // expected-error @+1 {{no f64 arithmetic}}
  %root = math.sqrt %v : vector<2xf64>
  // Moving one around is no arithmetic.
  %chosen = arith.select %c, %x, %sum : f64
  llvm.store %chosen, %p : f64, !llvm.ptr<1>
  // expected-error @+1 {{no f64 arithmetic}}
  %r = llvm.fcmp "olt" %x, %x : f64
  return %r : i1
}

// -----

// 0x8000008000000001 rounds twice here, to another value than it would directly.
func.func @double_rounding(%x: i64) -> f32 {
  // expected-error @+1 {{no f64 arithmetic}}
  %wide = arith.uitofp %x : i64 to f64
  // expected-error @+1 {{no f64 arithmetic}}
  %r = arith.truncf %wide : f64 to f32
  return %r : f32
}

// -----

llvm.func @callee()
func.func @calls(%x: f32) -> f32 {
  // expected-error @+1 {{R600 chips have no calls; inline the callee first}}
  llvm.call @callee() : () -> ()
  // expected-error @+1 {{no calls}}
  %r = func.call @calls(%x) : (f32) -> f32
  // expected-error @+1 {{redwood has no fused multiply-add}}
  %s = math.fma %r, %x, %x : f32
  return %s : f32
}

// -----

func.func @allocations(%n: i32, %c: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // expected-error @+1 {{private memory is registers, so its size must be a constant}}
  %a = llvm.alloca %n x i32 : (i32) -> !llvm.ptr<5>
  scf.for %i = %one to %n step %one : i32 {
    // expected-error @+1 {{in a loop it takes new registers each time}}
    %b = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  }
  cf.br ^head
^head:
  cf.br ^body
^body:
  // expected-error @+1 {{in a loop}}
  %d = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  cf.cond_br %c, ^head, ^done
^done:
  %e = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  return
}

// -----

func.func @too_much(%n: i32, %byte: i8, %p: !llvm.ptr<5>) -> vector<256xi32> {
  %count = llvm.mlir.constant(123 : i32) : i32
  // expected-error @+1 {{the private objects here take 492 bytes, and the registers hold 488}}
  %a = llvm.alloca %count x i32 : (i32) -> !llvm.ptr<5>
  // expected-error @+1 {{its length must be a constant}}
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr<5>, i8, i32) -> ()
  // expected-error @+1 {{vector<256xi32> is too large or irregular to move as words}}
  %r = llvm.load %p : !llvm.ptr<5> -> vector<256xi32>
  return %r : vector<256xi32>
}

// -----

func.func @constant_buffers(%x: i32) -> i64 {
  %last = llvm.mlir.constant(65532 : i32) : i32
  %p = llvm.inttoptr %last : i32 to !llvm.ptr<8>
  // expected-error @+1 {{a constant buffer cannot be written}}
  llvm.store %x, %p : i32, !llvm.ptr<8>
  // expected-error @+1 {{8 bytes at address 65532 do not lie in a constant buffer of 65536 bytes}}
  %r = llvm.load %p : !llvm.ptr<8> -> i64
  return %r : i64
}

// -----

!vec = vector<4xf32>
func.func @intrinsics(%v: !vec, %n: i32) {
  %0 = arith.constant 0 : i32
  %3 = arith.constant 3 : i32
  // expected-error @+1 {{'sampler' must be a constant}}
  %a = llvm.call_intrinsic "llvm.r600.tex"(%v, %0, %0, %0, %0, %n, %0, %0, %0, %0)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  // expected-error @+1 {{LLVM has no instruction for 'llvm.r600.txl'}}
  %b = llvm.call_intrinsic "llvm.r600.txl"(%v, %0, %0, %0, %0, %0, %0, %0, %0, %0)
      : (!vec, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> !vec
  // expected-error @+1 {{'base' must be a constant}}
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%v, %n, %0) : (!vec, i32, i32) -> ()
  // expected-error @+1 {{'type' must be from 0 to 2, but is 3}}
  llvm.call_intrinsic "llvm.r600.store.swizzle"(%v, %0, %3) : (!vec, i32, i32) -> ()
  // expected-error @+1 {{'llvm.r600.dot4' has the type (vector<4xf32>, vector<4xf32>) -> f32}}
  %c = llvm.call_intrinsic "llvm.r600.dot4"(%v) : (!vec) -> f32
  return
}

// -----

// expected-error @+1 {{argument 1 of a shader must be a vector<4xf32> marked 'llvm.inreg'}}
llvm.func amdgpu_gscc @shader(%a: vector<4xf32> {llvm.inreg}, %b: vector<4xf32>) {
  llvm.return
}

// -----

llvm.func @atomics(%private: !llvm.ptr<5>, %local: !llvm.ptr<3>, %x: i32) {
  // expected-error @+1 {{private memory has no atomic ops}}
  %a = llvm.atomicrmw add %private, %x monotonic : !llvm.ptr<5>, i32
  // expected-error @+1 {{private memory has no atomic ops}}
  %b = llvm.cmpxchg %private, %x, %x monotonic monotonic : !llvm.ptr<5>, i32
  %c = llvm.atomicrmw add %local, %x monotonic : !llvm.ptr<3>, i32
  llvm.return
}
