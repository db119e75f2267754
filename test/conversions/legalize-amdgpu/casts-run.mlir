// The model's apertures are 0x10000 for LDS and 0x20000 for private memory. They come from registers,
// from the implicit arguments, or, with the module flag put in, from the queue.
// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=gfx942 --emulate-target-ops
// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=gfx700 --emulate-target-ops
// RUN: sed 's|^// version 4: ||' %s | %python -m harness.execute - -- --legalize-amdgpu=chipset=gfx803 --emulate-target-ops

// version 4: llvm.module_flags [#llvm.mlir.module_flag<error, "amdhsa_code_object_version", 400 : i32>]

// run: @local_to_flat(0) == 0x1000000000000
// run: @local_to_flat(-1) == 0
// run: @local_to_flat(0xFFFFFFFE) == 0x10000FFFFFFFE
func.func @local_to_flat(%address: i32) -> i64 {
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<3>
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  %bits = llvm.ptrtoint %flat : !llvm.ptr to i64
  return %bits : i64
}

// run: @private_lanes_to_flat([8, -1]) == [0x2000000000008, 0]
func.func @private_lanes_to_flat(%addresses: vector<2xi32>) -> vector<2xi64> {
  %p = llvm.inttoptr %addresses : vector<2xi32> to vector<2x!llvm.ptr<5>>
  %flat = llvm.addrspacecast %p : vector<2x!llvm.ptr<5>> to vector<2x!llvm.ptr>
  %bits = llvm.ptrtoint %flat : vector<2x!llvm.ptr> to vector<2xi64>
  return %bits : vector<2xi64>
}

// run: @constants_to_flat() == 0x1000000000000, 0
func.func @constants_to_flat() -> (i64, i64) {
  %first = llvm.mlir.zero : !llvm.ptr<3>
  %ones = llvm.mlir.constant(-1 : i64) : i64
  %null = llvm.inttoptr %ones : i64 to !llvm.ptr<3>
  %0 = llvm.addrspacecast %first : !llvm.ptr<3> to !llvm.ptr
  %1 = llvm.addrspacecast %null : !llvm.ptr<3> to !llvm.ptr
  %2 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %3 = llvm.ptrtoint %1 : !llvm.ptr to i64
  return %2, %3 : i64, i64
}

// run: @flat_to_local(0) == -1
// run: @flat_to_local(0x1000000000000) == 0
// run: @flat_to_local(0x7700000012) == 0x12
func.func @flat_to_local(%bits: i64) -> i32 {
  %flat = llvm.inttoptr %bits : i64 to !llvm.ptr
  %p = llvm.addrspacecast %flat : !llvm.ptr to !llvm.ptr<3>
  %address = llvm.ptrtoint %p : !llvm.ptr<3> to i32
  return %address : i32
}

llvm.func @hide(%flat: !llvm.ptr) -> !llvm.ptr attributes {sym_visibility = "private"} {
  llvm.return %flat : !llvm.ptr
}

// run: @there_and_back(0) == 0
// run: @there_and_back(-1) == -1
// run: @there_and_back(0xFFFFFFFE) == 0xFFFFFFFE
func.func @there_and_back(%address: i32) -> i32 {
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<5>
  %flat = llvm.addrspacecast %p : !llvm.ptr<5> to !llvm.ptr
  %hidden = llvm.call @hide(%flat) : (!llvm.ptr) -> !llvm.ptr
  %back = llvm.addrspacecast %hidden : !llvm.ptr to !llvm.ptr<5>
  %result = llvm.ptrtoint %back : !llvm.ptr<5> to i32
  return %result : i32
}

// run: @segment_of(0) == 0, 0
// run: @segment_of(0x10000FFFFFFFF) == 1, 0
// run: @segment_of(0x2000000000000) == 0, 1
// run: @segment_of(0x1000100000000) == 0, 0
func.func @segment_of(%bits: i64) -> (i1, i1) {
  %flat = llvm.inttoptr %bits : i64 to !llvm.ptr
  %shared = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
  %private = llvm.call_intrinsic "llvm.amdgcn.is.private"(%flat) : (!llvm.ptr) -> i1
  return %shared, %private : i1, i1
}

// run: @segment_of_cast(0) == 1, 0
// run: @segment_of_cast(-1) == 0, 0
func.func @segment_of_cast(%address: i32) -> (i1, i1) {
  %p = llvm.inttoptr %address : i32 to !llvm.ptr<3>
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  %shared = llvm.call_intrinsic "llvm.amdgcn.is.shared"(%flat) : (!llvm.ptr) -> i1
  %private = llvm.call_intrinsic "llvm.amdgcn.is.private"(%flat) : (!llvm.ptr) -> i1
  return %shared, %private : i1, i1
}

llvm.func @widen(%p: !llvm.ptr<6>) -> !llvm.ptr<4> attributes {
    sym_visibility = "private", passthrough = [["amdgpu-32bit-address-high-bits", "0xffff8000"]]} {
  %wide = llvm.addrspacecast %p : !llvm.ptr<6> to !llvm.ptr<4>
  llvm.return %wide : !llvm.ptr<4>
}

// Null is not special here.
// run: @through_32_bits(0x500000000) == 0xFFFF800000000000, 0
// run: @through_32_bits(0x5FFFFFFFF) == 0xFFFF8000FFFFFFFF, 0xFFFFFFFF
func.func @through_32_bits(%bits: i64) -> (i64, i64) {
  %global = llvm.inttoptr %bits : i64 to !llvm.ptr<1>
  %narrow = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr<6>
  %stated = llvm.call @widen(%narrow) : (!llvm.ptr<6>) -> !llvm.ptr<4>
  %default = llvm.addrspacecast %narrow : !llvm.ptr<6> to !llvm.ptr<1>
  %0 = llvm.ptrtoint %stated : !llvm.ptr<4> to i64
  %1 = llvm.ptrtoint %default : !llvm.ptr<1> to i64
  return %0, %1 : i64, i64
}

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<4 x i32>

// Each store is redirected to its segment, and the load stays flat.
// run: @both_views(1, 5, 6) == 5
// run: @both_views(0, 5, 6) == 6
func.func @both_views(%in_lds: i1, %a: i32, %b: i32) -> i32 {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %one = llvm.mlir.constant(1 : i32) : i32
  %stack = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  %flat_tile = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %local = llvm.getelementptr %flat_tile[3] : (!llvm.ptr) -> !llvm.ptr, i32
  %private = llvm.addrspacecast %stack : !llvm.ptr<5> to !llvm.ptr
  llvm.store %a, %local : i32, !llvm.ptr
  llvm.store %b, %private : i32, !llvm.ptr
  %either = llvm.select %in_lds, %local, %private : i1, !llvm.ptr
  %x = llvm.load %either : !llvm.ptr -> i32
  return %x : i32
}
