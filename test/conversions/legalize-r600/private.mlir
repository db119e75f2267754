// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --compare --then=--convert-r600-to-llvm \
// RUN:   -- --legalize-r600 --emulate-target-ops

!private = !llvm.ptr<5>

// CHECK-LABEL: func private @frame(
// CHECK:         r600.frame_object {address = 8 : i64, size = 4 : i64}
// CHECK-NEXT:    r600.frame_object {address = 12 : i64, size = 4 : i64}
// CHECK-NEXT:    r600.frame_object {address = 16 : i64, alignment = 16 : i64, size = 16 : i64}
// CHECK-NEXT:    r600.frame_object {address = 32 : i64, size = 8 : i64}
// Another address space is no private memory.
// CHECK-NEXT:    llvm.alloca
// CHECK-NEXT:    return
func.func private @frame() -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %a = llvm.alloca %one x !llvm.array<3 x i8> : (i32) -> !private
  %b = llvm.alloca %one x i32 : (i32) -> !private
  %c = llvm.alloca %one x vector<4xi32> : (i32) -> !private
  %d = llvm.alloca %three x i16 : (i32) -> !private
  %e = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %a : !private
  return %e : !llvm.ptr
}

// CHECK-LABEL: func @allocated_in_a_branch(
// CHECK:         r600.frame_object
// CHECK:         cf.cond_br
func.func @allocated_in_a_branch(%c: i1, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  cf.cond_br %c, ^then, ^done(%one : i32)
^then:
  %slot = llvm.alloca %one x i32 : (i32) -> !private
  llvm.store %x, %slot : i32, !private
  %y = llvm.load %slot : !private -> i32
  cf.br ^done(%y : i32)
^done(%r: i32):
  return %r : i32
}

// Each word has its own register, also when the vector does not start at a multiple of 16.
// CHECK-LABEL: func @words(
// CHECK:         %[[OBJECT:.+]] = r600.frame_object
// CHECK-COUNT-4: r600.register_store %[[OBJECT]]
// CHECK:         %[[LANE:.+]] = llvm.zext %arg1
// CHECK:         %[[INDEX:.+]] = llvm.add %[[LANE]]
// CHECK-NEXT:    r600.register_load %[[OBJECT]], %[[INDEX]]
// CHECK-NOT:     bfe
// run: @words([10, 11, 12, 13], 3) == 13
func.func @words(%v: vector<4xi32>, %i: i2) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %object = llvm.alloca %one x !llvm.struct<(i8, array<4 x i32>)> : (i32) -> !private
  %array = llvm.getelementptr %object[0, 1] : (!private) -> !private, !llvm.struct<(i8, array<4 x i32>)>
  llvm.store %v, %array {alignment = 4} : vector<4xi32>, !private
  %lane = llvm.zext %i : i2 to i32
  %at = llvm.getelementptr %array[%lane] : (!private, i32) -> !private, i32
  %r = llvm.load %at : !private -> i32
  return %r : i32
}

// The word was never written, and the byte might be poison.
// CHECK-LABEL: func @byte_in_a_fresh_word(
// CHECK:         %[[OLD:.+]] = r600.register_load
// CHECK-NEXT:    llvm.freeze %[[OLD]]
// CHECK:         llvm.freeze
// CHECK:         %[[NEW:.+]] = llvm.or
// CHECK-NEXT:    r600.register_store %{{.+}}, %{{.+}}, %[[NEW]]
// CHECK:         r600.bfe_u
func.func @byte_in_a_fresh_word(%x: i8, %i: i4) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bytes = llvm.alloca %one x !llvm.array<16 x i8> : (i32) -> !private
  %offset = llvm.zext %i : i4 to i32
  %at = llvm.getelementptr %bytes[%offset] : (!private, i32) -> !private, i8
  llvm.store %x, %at : i8, !private
  %r = llvm.load %at : !private -> i8
  return %r : i8
}

// run: @extended(0x1122337F, 0) == [0x7F, 0x7F, 0x337F]
// run: @extended(0x11228033, 1) == [0xFFFFFF80, 0x80, 0xFFFF8033]
// run: @extended(0x80001122, 2) == [0, 0, 0xFFFF8000]
// run: @extended(0x80001122, 3) == [0xFFFFFF80, 0x80, 0xFFFF8000]
func.func @extended(%word: i32, %i: i2) -> (i32, i32, i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !private
  llvm.store %word, %slot : i32, !private
  %offset = llvm.zext %i : i2 to i32
  %at = llvm.getelementptr %slot[%offset] : (!private, i32) -> !private, i8
  %byte = llvm.load %at : !private -> i8
  %signed = llvm.sext %byte : i8 to i32
  %unsigned = llvm.zext %byte : i8 to i32
  %which = llvm.lshr %offset, %one : i32
  %half_at = llvm.getelementptr %slot[%which] : (!private, i32) -> !private, i16
  %half = llvm.load %half_at : !private -> i16
  %wide = llvm.sext %half : i16 to i32
  return %signed, %unsigned, %wide : i32, i32, i32
}

// CHECK-LABEL: func @short_array(
// CHECK:         r600.frame_object {address = 8 : i64, size = 8 : i64}
// CHECK-NOT:     llvm.freeze
// CHECK-NOT:     r600.bfe_u
func.func @short_array(%a: i8, %b: i8, %c: i8, %i: i1, %j: i1) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bytes = llvm.alloca %one x !llvm.array<2 x i8> : (i32) -> !private
  %second = llvm.getelementptr %bytes[1] : (!private) -> !private, i8
  llvm.store %a, %bytes : i8, !private
  llvm.store %b, %second : i8, !private
  %written = llvm.zext %i : i1 to i32
  %to = llvm.getelementptr %bytes[0, %written] : (!private, i32) -> !private, !llvm.array<2 x i8>
  llvm.store %c, %to : i8, !private
  %read = llvm.zext %j : i1 to i32
  %from = llvm.getelementptr %bytes[%read] : (!private, i32) -> !private, i8
  %r = llvm.load %from : !private -> i8
  return %r : i8
}

// One store spans both elements, so they must stay together.
// CHECK-LABEL: func @short_array_as_a_whole(
// CHECK:         r600.frame_object {address = 8 : i64, size = 4 : i64}
func.func @short_array_as_a_whole(%both: i16, %j: i1) -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bytes = llvm.alloca %one x !llvm.array<2 x i8> {alignment = 2} : (i32) -> !private
  llvm.store %both, %bytes : i16, !private
  %read = llvm.zext %j : i1 to i32
  %from = llvm.getelementptr %bytes[%read] : (!private, i32) -> !private, i8
  %r = llvm.load %from : !private -> i8
  return %r : i8
}

// CHECK-LABEL: func @aggregate(
// CHECK-NOT:     llvm.store
// CHECK-NOT:     llvm.load
func.func @aggregate(%a: i8, %b: i16, %c: i64) -> (i8, i16, i64) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i64> : (i32) -> !private
  %0 = llvm.mlir.poison : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %1 = llvm.insertvalue %a, %0[0] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %2 = llvm.insertvalue %b, %1[1, 0] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %3 = llvm.insertvalue %c, %2[2] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  llvm.store %3, %slot : !llvm.struct<packed (i8, array<1 x i16>, i64)>, !private
  %4 = llvm.load %slot : !private -> !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %x = llvm.extractvalue %4[0] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %y = llvm.extractvalue %4[1, 0] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  %z = llvm.extractvalue %4[2] : !llvm.struct<packed (i8, array<1 x i16>, i64)>
  return %x, %y, %z : i8, i16, i64
}

// CHECK-LABEL:   func @wide_integer(
// CHECK-COUNT-5:   r600.register_store
// CHECK-COUNT-5:   r600.register_load
func.func @wide_integer(%v: vector<5xi32>) -> vector<5xi32> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i160 : (i32) -> !private
  %x = llvm.bitcast %v : vector<5xi32> to i160
  llvm.store %x, %slot : i160, !private
  %y = llvm.load %slot : !private -> i160
  %r = llvm.bitcast %y : i160 to vector<5xi32>
  return %r : vector<5xi32>
}

// CHECK-LABEL: func @transfers(
// CHECK-NOT:     llvm.intr.mem
func.func @transfers(%fill: i8, %source: i64, %i: i2) -> (vector<4xi32>, i64) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %sixteen = llvm.mlir.constant(16 : i32) : i32
  %outside = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %source, %outside : i64, !llvm.ptr
  %bytes = llvm.alloca %one x vector<4xi32> : (i32) -> !private
  "llvm.intr.memset"(%bytes, %fill, %sixteen) <{isVolatile = false}> : (!private, i8, i32) -> ()
  %offset = llvm.zext %i : i2 to i32
  %at = llvm.getelementptr %bytes[%offset] : (!private, i32) -> !private, i8
  "llvm.intr.memcpy"(%at, %outside, %seven) <{isVolatile = false}> : (!private, !llvm.ptr, i32) -> ()
  %later = llvm.getelementptr %bytes[4] : (!private) -> !private, i8
  "llvm.intr.memmove"(%later, %at, %seven) <{isVolatile = false}> : (!private, !private, i32) -> ()
  %global = llvm.addrspacecast %outside : !llvm.ptr to !llvm.ptr<1>
  "llvm.intr.memcpy.inline"(%global, %bytes) <{isVolatile = false, len = 6 : i32}>
      : (!llvm.ptr<1>, !private) -> ()
  %r = llvm.load %bytes : !private -> vector<4xi32>
  %s = llvm.load %outside : !llvm.ptr -> i64
  return %r, %s : vector<4xi32>, i64
}
