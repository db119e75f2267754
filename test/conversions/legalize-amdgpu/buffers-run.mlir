// Without legalization the intrinsics themselves are emulated; tahiti splits 12-byte accesses.
// RUN: %python -m harness.execute %s -- --emulate-target-ops
// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=gfx1200 --emulate-target-ops
// RUN: %python -m harness.execute %s --compare --cases=100 --reference=--emulate-target-ops \
// RUN:   --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=tahiti --emulate-target-ops

llvm.mlir.global internal @memory() {alignment = 16 : i64} : !llvm.array<2048 x i32>

// A resource over `@memory`, whose word i is reset to i * 0x01010101.
func.func private @buffer(%stride: i16, %records: i64) -> !llvm.ptr<8> {
  %base = llvm.mlir.addressof @memory : !llvm.ptr
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = arith.constant 2048 : i32
  %spread = arith.constant 0x01010101 : i32
  scf.for %i = %zero to %count step %one : i32 {
    %at = llvm.getelementptr %base[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %word = arith.muli %i, %spread : i32
    llvm.store %word, %at : i32, !llvm.ptr
  }
  %resource = rocdl.make.buffer.rsrc %base, %stride, %records, %zero : !llvm.ptr to !llvm.ptr<8>
  return %resource : !llvm.ptr<8>
}

func.func private @raw(%bytes: i64) -> !llvm.ptr<8> {
  %stride = arith.constant 0 : i16
  %resource = call @buffer(%stride, %bytes) : (i16, i64) -> !llvm.ptr<8>
  return %resource : !llvm.ptr<8>
}

func.func private @first_words() -> vector<4xi32> {
  %base = llvm.mlir.addressof @memory : !llvm.ptr
  %words = llvm.load %base : !llvm.ptr -> vector<4xi32>
  return %words : vector<4xi32>
}

// run: @split_offset(0) == 0xe6e6e6e2
// run: @split_offset(4) == 0xe7e7e7e3
// run: @split_offset(8) == 0
func.func @split_offset(%v: i8) -> i32 {
  %zero = arith.constant 0 : i32
  %size = arith.constant 5008 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %wide = arith.extui %v : i8 to i32
  %far = arith.constant 5000 : i32
  %at = arith.addi %wide, %far : i32
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : i32
  return %x : i32
}

// run: @wrapping_offset(-4) == 0x1010101
// run: @wrapping_offset(-12) == 0
func.func @wrapping_offset(%v: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %eight = arith.constant 8 : i32
  %at = arith.addi %v, %eight : i32
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : i32
  return %x : i32
}

// The bounds check does not see it.
// run: @scalar_offset(0) == 0x3030303
// run: @scalar_offset(4) == 0
func.func @scalar_offset(%at: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %size = arith.constant 4 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %skip = arith.constant 12 : i32
  %x = rocdl.raw.ptr.buffer.load %r, %at, %skip, %zero : i32
  return %x : i32
}

// run: @load_byte(1020) == 0xFF
// run: @load_byte(1023) == 0
func.func @load_byte(%at: i32) -> i8 {
  %zero = arith.constant 0 : i32
  %size = arith.constant 1023 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : i8
  return %x : i8
}

// run: @load_half(6) == 0x0101
// run: @load_half(7) == 0x0201
// run: @load_half(15) == 0
func.func @load_half(%at: i32) -> f16 {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : f16
  return %x : f16
}

// run: @load_three(4) == [0x1010101, 0x2020202, 0x3030303]
// run: @load_three(12) == [0x3030303, 0, 0]
func.func @load_three(%at: i32) -> vector<3xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : vector<3xi32>
  return %x : vector<3xi32>
}

// The second half of a masked load must not wrap into the buffer.
// run: @load_eight(4) == [0x1010101, 0x2020202, 0x3030303, 0x4040404, 0x5050505, 0x6060606, 0x7070707, 0]
// run: @load_eight(-12) == [0, 0, 0, 0, 0, 0, 0, 0]
func.func @load_eight(%at: i32) -> vector<8xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 32 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : vector<8xi32>
  return %x : vector<8xi32>
}

// run: @load_three_shorts(6) == [0x0101, 0x0202, 0]
func.func @load_three_shorts(%at: i32) -> vector<3xi16> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 10 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %x = rocdl.raw.ptr.buffer.load %r, %at, %zero, %zero : vector<3xi16>
  return %x : vector<3xi16>
}

// The neighbouring bytes survive.
// run: @store_byte(0xAB, 5) == [0, 0x0101AB01, 0x2020202, 0x3030303]
// run: @store_byte(0xAB, 16) == [0, 0x1010101, 0x2020202, 0x3030303]
func.func @store_byte(%x: i8, %at: i32) -> vector<4xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  rocdl.raw.ptr.buffer.store %x, %r, %at, %zero, %zero : i8
  %words = call @first_words() : () -> vector<4xi32>
  return %words : vector<4xi32>
}

// run: @store_half(0xABCD, 6) == [0, 0xABCD0101, 0x2020202, 0x3030303]
func.func @store_half(%x: f16, %at: i32) -> vector<4xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  rocdl.raw.ptr.buffer.store %x, %r, %at, %zero, %zero : f16
  %words = call @first_words() : () -> vector<4xi32>
  return %words : vector<4xi32>
}

// run: @store_three([7, 8, 9], 4) == [0, 7, 8, 0x3030303]
func.func @store_three(%x: vector<3xi32>, %at: i32) -> vector<4xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 12 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  rocdl.raw.ptr.buffer.store %x, %r, %at, %zero, %zero : vector<3xi32>
  %words = call @first_words() : () -> vector<4xi32>
  return %words : vector<4xi32>
}

// run: @store_three_bytes([7, 8, 9], 3) == [0x07000000, 0x01010908, 0x2020202, 0x3030303]
func.func @store_three_bytes(%x: vector<3xi8>, %at: i32) -> vector<4xi32> {
  %zero = arith.constant 0 : i32
  %size = arith.constant 16 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  rocdl.raw.ptr.buffer.store %x, %r, %at, %zero, %zero : vector<3xi8>
  %words = call @first_words() : () -> vector<4xi32>
  return %words : vector<4xi32>
}

// run: @record(2) == 0x07070707
// run: @record(3) == 0
func.func @record(%index: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %field = arith.constant 4 : i32
  %stride = arith.constant 12 : i16
  %records = arith.constant 3 : i64
  %r = call @buffer(%stride, %records) : (i16, i64) -> !llvm.ptr<8>
  %x = llvm.call_intrinsic "llvm.amdgcn.struct.ptr.buffer.load"(%r, %index, %field, %zero, %zero)
      : (!llvm.ptr<8>, i32, i32, i32, i32) -> i32
  return %x : i32
}

// run: @compare_swap(5, 0x0101010100000000, 0) == 0x0101010100000000, [5, 0, 0x2020202, 0x3030303]
// run: @compare_swap(0x0101010100000000, 5, 0) == 0x0101010100000000, [0, 0x1010101, 0x2020202, 0x3030303]
// run: @compare_swap(5, 0x0303030302020202, 1) == 0, [0, 0x1010101, 0x2020202, 0x3030303]
func.func @compare_swap(%new: i64, %expected: i64, %outside: i1) -> (i64, vector<4xi32>) {
  %zero = arith.constant 0 : i32
  %size = arith.constant 8 : i64
  %r = call @raw(%size) : (i64) -> !llvm.ptr<8>
  %eight = arith.constant 8 : i32
  %offset = arith.select %outside, %eight, %zero : i32
  %old = rocdl.raw.ptr.buffer.atomic.cmpswap %new, %expected, %r, %offset, %zero, %zero : i64
  %words = call @first_words() : () -> vector<4xi32>
  return %old, %words : i64, vector<4xi32>
}
