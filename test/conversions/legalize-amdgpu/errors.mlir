// RUN: gpu-opt %s --legalize-amdgpu --split-input-file --verify-diagnostics -o /dev/null

llvm.func @meaningless(%local: !llvm.ptr<3>, %region: !llvm.ptr<2>) {
  // expected-error @below {{'llvm.addrspacecast' op cannot be legalized: a cast from address space 3 to 1 has no meaning}}
  %0 = llvm.addrspacecast %local : !llvm.ptr<3> to !llvm.ptr<1>
  // expected-error @below {{from address space 3 to 5 has no meaning}}
  %1 = llvm.addrspacecast %local : !llvm.ptr<3> to !llvm.ptr<5>
  // expected-error @below {{from address space 2 to 0 has no meaning}}
  %2 = llvm.addrspacecast %region : !llvm.ptr<2> to !llvm.ptr
  llvm.return
}

func.func @memrefs(%m: memref<4xf32, strided<[1], offset: 3>, #gpu.address_space<workgroup>>, %other: memref<4xf32, "own">) {
  // expected-error @below {{'memref.memory_space_cast' op cannot be legalized: a cast from address space 3 to 1}}
  %0 = memref.memory_space_cast %m : memref<4xf32, strided<[1], offset: 3>, #gpu.address_space<workgroup>> to memref<4xf32, strided<[1], offset: 3>, 1>
  %1 = memref.memory_space_cast %m : memref<4xf32, strided<[1], offset: 3>, #gpu.address_space<workgroup>> to memref<4xf32, strided<[1], offset: 3>>
  %2 = memref.memory_space_cast %m : memref<4xf32, strided<[1], offset: 3>, #gpu.address_space<workgroup>> to memref<4xf32, strided<[1], offset: 3>, 3>
  %3 = memref.memory_space_cast %other : memref<4xf32, "own"> to memref<4xf32, 2>
  return
}

llvm.func @high_bits(%p: !llvm.ptr<6>) attributes {passthrough = [["amdgpu-32bit-address-high-bits", "top"]]} {
  // expected-error @below {{"amdgpu-32bit-address-high-bits" must be a 32-bit number, not "top"}}
  %0 = llvm.addrspacecast %p : !llvm.ptr<6> to !llvm.ptr<4>
  llvm.return
}

// -----

gpu.module @kernels [#rocdl.target<chip = "gfx900">, #rocdl.target<chip = "tahiti">] {
  func.func @flat_memref(%m: memref<4xf32, 5>) {
    // expected-error @below {{has no flat address space}}
    %0 = memref.memory_space_cast %m : memref<4xf32, 5> to memref<4xf32>
    return
  }
  llvm.func @flat(%local: !llvm.ptr<3>, %flat: !llvm.ptr) {
    // expected-error @below {{gfx600 (tahiti) has no flat address space}}
    %0 = llvm.addrspacecast %local : !llvm.ptr<3> to !llvm.ptr
    // expected-error @below {{has no flat address space}}
    %1 = llvm.addrspacecast %flat : !llvm.ptr to !llvm.ptr<5>
    // expected-error @below {{has no flat address space}}
    %2 = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
    llvm.return
  }
}

// -----

gpu.module @kernels [#rocdl.target<chip = "gfx942">] {
  llvm.mlir.global internal @set(7 : i32) {addr_space = 3 : i32} : i32
  llvm.mlir.global internal @all() {addr_space = 3 : i32} : !llvm.array<65536 x i8>
  llvm.mlir.global internal @more() {addr_space = 3 : i32} : i8
  llvm.func @initialized() {
    // expected-error @below {{@set is in LDS, which has no initializers}}
    %0 = llvm.mlir.addressof @set : !llvm.ptr<3>
    llvm.return
  }
  llvm.func @just_fits() attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @all : !llvm.ptr<3>
    llvm.return
  }
  // expected-error @below {{it needs 65537 bytes of LDS, but gfx942 has 65536}}
  llvm.func @too_much() attributes {rocdl.kernel} {
    %0 = llvm.mlir.addressof @all : !llvm.ptr<3>
    %1 = llvm.mlir.addressof @more : !llvm.ptr<3>
    llvm.return
  }
}

// -----

// With no chip named, what some chip can do is no error.
llvm.mlir.global internal @large() {addr_space = 3 : i32} : !llvm.array<100000 x i8>
llvm.func @for_gfx950(%r: !llvm.ptr<8>, %x: vector<2xbf16>) attributes {rocdl.kernel} {
  %0 = llvm.mlir.addressof @large : !llvm.ptr<3>
  %zero = llvm.mlir.constant(0 : i32) : i32
  rocdl.raw.ptr.buffer.atomic.fadd %x, %r, %zero, %zero, %zero : vector<2xbf16>
  llvm.return
}

// -----

gpu.module @old [#rocdl.target<chip = "gfx700">] {
  llvm.func @lacking(%r: !llvm.ptr<8>, %x: f32) {
    %zero = llvm.mlir.constant(0 : i32) : i32
    // expected-error @below {{gfx700 (kaveri) has no buffer atomic fadd of f32}}
    rocdl.raw.ptr.buffer.atomic.fadd %x, %r, %zero, %zero, %zero : f32
    rocdl.raw.ptr.buffer.atomic.fmax %x, %r, %zero, %zero, %zero : f32
    // expected-error @below {{has no buffer format access to 16-bit data}}
    %0 = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.load.format"(%r, %zero, %zero, %zero) : (!llvm.ptr<8>, i32, i32, i32) -> f16
    llvm.return
  }
}

gpu.module @cdna [#rocdl.target<chip = "gfx908">] {
  llvm.func @old_value(%r: !llvm.ptr<8>, %x: f32) -> f32 {
    %zero = llvm.mlir.constant(0 : i32) : i32
    rocdl.raw.ptr.buffer.atomic.fadd %x, %r, %zero, %zero, %zero : f32
    // expected-error @below {{gfx908 has no buffer atomic fadd of f32 that gives the old value}}
    %0 = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.fadd"(%x, %r, %zero, %zero, %zero) : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
    llvm.return %0 : f32
  }
}

// -----

llvm.func @malformed(%r: !llvm.ptr<8>, %v: i32, %short: i16, %wide: i64) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  // expected-error @below {{its cache policy must be a constant}}
  %0 = rocdl.raw.ptr.buffer.load %r, %v, %zero, %v : f32
  // expected-error @below {{the data must be i32 or i64, but is i16}}
  rocdl.raw.ptr.buffer.atomic.smax %short, %r, %v, %zero, %zero : i16
  // expected-error @below {{vector<3xi4> is not 1 to 1024 whole bytes of numbers}}
  %1 = rocdl.raw.ptr.buffer.load %r, %v, %zero, %zero : vector<3xi4>
  // expected-error @below {{no instruction moves vector<4x!llvm.ptr>}}
  %2 = rocdl.raw.ptr.buffer.load %r, %v, %zero, %zero : vector<4x!llvm.ptr>
  // expected-error @below {{it must have 5 operands, but has 2}}
  %3 = llvm.call_intrinsic "llvm.amdgcn.struct.ptr.buffer.load"(%r, %v) : (!llvm.ptr<8>, i32) -> f32
  // expected-error @below {{its operands after the resource must be i32, not i64}}
  %4 = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.load"(%r, %wide, %zero, %zero) : (!llvm.ptr<8>, i64, i32, i32) -> f32
  // expected-error @below {{the resource must be !llvm.ptr<8> or vector<4xi32>, but is i32}}
  %5 = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.load"(%v, %v, %zero, %zero) : (i32, i32, i32, i32) -> f32
  llvm.return
}

// -----

// expected-error @below {{unknown AMDGCN chip 'gfx1250'; the known ones are gfx600, tahiti,}}
gpu.module @kernels [#rocdl.target<chip = "gfx1250">] {
  gpu.func @kernel() kernel {
    gpu.return
  }
}

// -----

// expected-error @below {{gfx90a has no waves of 32 lanes}}
gpu.module @kernels [#rocdl.target<chip = "gfx90a", features = "+wavefrontsize32">] {
  gpu.func @kernel() kernel {
    gpu.return
  }
}
