// Each function applies one atomic to `%old`, and gives its result and what it stored.
// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=gfx1200 --emulate-target-ops

func.func private @holding(%old: i32, %cell: !llvm.ptr) -> !llvm.ptr<8> {
  %stride = arith.constant 0 : i16
  %size = arith.constant 4 : i64
  %flags = arith.constant 0 : i32
  llvm.store %old, %cell : i32, !llvm.ptr
  %resource = rocdl.make.buffer.rsrc %cell, %stride, %size, %flags : !llvm.ptr to !llvm.ptr<8>
  return %resource : !llvm.ptr<8>
}

llvm.mlir.global internal @cell(0 : i32) : i32

// run: @swap(5, -3) == 5, -3
func.func @swap(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.swap"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @add(5, -3) == 5, 2
func.func @add(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.add"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @sub(5, -3) == 5, 8
func.func @sub(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.sub"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @smin(5, -3) == 5, -3
func.func @smin(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.smin"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @umin(5, -3) == 5, 5
// run: @umin(5, 4) == 5, 4
func.func @umin(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.umin"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @smax(5, -3) == 5, 5
// run: @smax(5, 6) == 5, 6
func.func @smax(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.smax"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @umax(5, -3) == 5, -3
func.func @umax(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.umax"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @and(5, 6) == 5, 4
func.func @and(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.and"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @or(5, 6) == 5, 7
func.func @or(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.or"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @xor(5, 6) == 5, 3
func.func @xor(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.xor"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @inc(5, 6) == 5, 6
// run: @inc(6, 6) == 6, 0
// run: @inc(-1, 6) == -1, 0
func.func @inc(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.inc"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @dec(6, 6) == 6, 5
// run: @dec(0, 6) == 0, 6
// run: @dec(7, 3) == 7, 3
func.func @dec(%old: i32, %x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.dec"(%x, %r, %zero, %zero, %zero)
      : (i32, !llvm.ptr<8>, i32, i32, i32) -> i32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : i32, i32
}

// run: @float_add(0x3F800000, 0x40000000) == 0x3F800000, 0x40400000
func.func @float_add(%old: i32, %x: f32) -> (f32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.fadd"(%x, %r, %zero, %zero, %zero)
      : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : f32, i32
}

// run: @float_min(0x3F800000, 0xC0000000) == 0x3F800000, 0xC0000000
func.func @float_min(%old: i32, %x: f32) -> (f32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.fmin"(%x, %r, %zero, %zero, %zero)
      : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : f32, i32
}

// run: @float_max(0x3F800000, 0x40000000) == 0x3F800000, 0x40000000
func.func @float_max(%old: i32, %x: f32) -> (f32, i32) {
  %zero = arith.constant 0 : i32
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %r = call @holding(%old, %cell) : (i32, !llvm.ptr) -> !llvm.ptr<8>
  %result = llvm.call_intrinsic "llvm.amdgcn.raw.ptr.buffer.atomic.fmax"(%x, %r, %zero, %zero, %zero)
      : (f32, !llvm.ptr<8>, i32, i32, i32) -> f32
  %stored = llvm.load %cell : !llvm.ptr -> i32
  return %result, %stored : f32, i32
}
