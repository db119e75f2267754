// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm -- --legalize-amdgpu=chipset=gfx1200 --emulate-target-ops

llvm.mlir.global internal @amdgcn.workitem_ids(0 : i32) : i32
llvm.mlir.global internal @amdgcn.workgroup_ids(0 : i32) : i32

// run: @workitem_ids(0xC0000000) == 0, 0, 0
// run: @workitem_ids(0xFFFFFFFF) == 1023, 1023, 1023
// run: @workitem_ids(0x80300801) == 1, 2, 3
func.func @workitem_ids(%packed: i32) -> (i32, i32, i32) {
  %register = llvm.mlir.addressof @amdgcn.workitem_ids : !llvm.ptr
  llvm.store %packed, %register : i32, !llvm.ptr
  %x = rocdl.workitem.id.x : i32
  %y = rocdl.workitem.id.y : i32
  %z = rocdl.workitem.id.z : i32
  return %x, %y, %z : i32, i32, i32
}

// run: @workgroup_ids(0xFFFE0007) == 0, 7, 0xFFFE
func.func @workgroup_ids(%packed: i32) -> (i32, i32, i32) {
  %register = llvm.mlir.addressof @amdgcn.workgroup_ids : !llvm.ptr
  llvm.store %packed, %register : i32, !llvm.ptr
  %x = rocdl.workgroup.id.x : i32
  %y = rocdl.workgroup.id.y : i32
  %z = rocdl.workgroup.id.z : i32
  return %x, %y, %z : i32, i32, i32
}

llvm.mlir.global internal @results() : !llvm.array<3 x i64>

llvm.func @reads_its_arguments(%a: i8, %b: i64, %c: i8) attributes {rocdl.kernel, sym_visibility = "private"} {
  %explicit = llvm.call_intrinsic "llvm.amdgcn.kernarg.segment.ptr"() : () -> !llvm.ptr<4>
  %implicit = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
  %start = llvm.ptrtoint %explicit : !llvm.ptr<4> to i64
  %end = llvm.ptrtoint %implicit : !llvm.ptr<4> to i64
  %distance = llvm.sub %end, %start : i64
  %at_b = llvm.getelementptr %explicit[8] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i8
  %loaded_b = llvm.load %at_b : !llvm.ptr<4> -> i64
  %at_apertures = llvm.getelementptr %implicit[192] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i8
  %apertures = llvm.load %at_apertures : !llvm.ptr<4> -> i64
  %first = llvm.mlir.addressof @results : !llvm.ptr
  %second = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %third = llvm.getelementptr %first[2] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %distance, %first : i64, !llvm.ptr
  llvm.store %loaded_b, %second : i64, !llvm.ptr
  llvm.store %apertures, %third : i64, !llvm.ptr
  llvm.return
}

// run: @arguments(1, 0x123456789) == [24, 0x123456789, 0x1000000020000]
func.func @arguments(%a: i8, %b: i64) -> vector<3xi64> {
  llvm.call @reads_its_arguments(%a, %b, %a) : (i8, i64, i8) -> ()
  %results = llvm.mlir.addressof @results : !llvm.ptr
  %all = llvm.load %results {alignment = 8 : i64} : !llvm.ptr -> vector<3xi64>
  return %all : vector<3xi64>
}

llvm.mlir.global internal @bytes() {addr_space = 3 : i32} : !llvm.array<3 x i8>
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<5 x i32>
llvm.mlir.global internal @wide() {addr_space = 3 : i32} : i64
llvm.mlir.global external @dynamic() {addr_space = 3 : i32} : !llvm.array<0 x i64>

// Fills every variable, then reads them back: an overlap would show.
llvm.func @fills_lds() attributes {rocdl.kernel, sym_visibility = "private"} {
  %ones = llvm.mlir.constant(dense<1> : vector<3xi8>) : vector<3xi8>
  %twos = llvm.mlir.constant(dense<2> : vector<20xi8>) : vector<20xi8>
  %threes = llvm.mlir.constant(dense<3> : vector<8xi8>) : vector<8xi8>
  %fours = llvm.mlir.constant(dense<4> : vector<8xi8>) : vector<8xi8>
  %bytes = llvm.mlir.addressof @bytes : !llvm.ptr<3>
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %wide = llvm.mlir.addressof @wide : !llvm.ptr<3>
  %dynamic = llvm.mlir.addressof @dynamic : !llvm.ptr<3>
  llvm.store %ones, %bytes {alignment = 1 : i64} : vector<3xi8>, !llvm.ptr<3>
  llvm.store %threes, %wide : vector<8xi8>, !llvm.ptr<3>
  llvm.store %twos, %tile {alignment = 16 : i64} : vector<20xi8>, !llvm.ptr<3>
  llvm.store %fours, %dynamic : vector<8xi8>, !llvm.ptr<3>
  %results = llvm.mlir.addressof @results : !llvm.ptr
  %after_tile = llvm.getelementptr %results[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %after_wide = llvm.getelementptr %results[16] : (!llvm.ptr) -> !llvm.ptr, i8
  %tile_end = llvm.getelementptr %tile[12] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  %0 = llvm.load %tile_end {alignment = 4 : i64} : !llvm.ptr<3> -> i64
  %1 = llvm.load %wide : !llvm.ptr<3> -> i64
  %2 = llvm.load %bytes {alignment = 1 : i64} : !llvm.ptr<3> -> i24
  %3 = llvm.zext %2 : i24 to i64
  llvm.store %0, %results : i64, !llvm.ptr
  llvm.store %1, %after_tile : i64, !llvm.ptr
  llvm.store %3, %after_wide : i64, !llvm.ptr
  llvm.return
}

// run: @lds() == [0x0202020202020202, 0x0303030303030303, 0x010101]
func.func @lds() -> vector<3xi64> {
  llvm.call @fills_lds() : () -> ()
  %results = llvm.mlir.addressof @results : !llvm.ptr
  %all = llvm.load %results {alignment = 8 : i64} : !llvm.ptr -> vector<3xi64>
  return %all : vector<3xi64>
}
