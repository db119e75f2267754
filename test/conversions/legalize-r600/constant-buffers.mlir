// RUN: gpu-opt %s --legalize-r600 -o %t && FileCheck %s < %t
// RUN: gpu-opt %t --legalize-r600 | cmp - %t
// RUN: %python -m harness.execute %s --compare --reference=--emulate-target-ops \
// RUN:   --then=--convert-r600-to-llvm -- --legalize-r600 --emulate-target-ops

// Buffer 1 starts 16,384 words into the emulated buffers.
llvm.mlir.global @r600_constant_buffers(#llvm.zero) {alignment = 16} : !llvm.array<262144 x i32>

// CHECK-LABEL: func @constant_address(
// CHECK:         %[[WORD:.+]] = r600.constant {operand = 18437 : i64}
// CHECK:         %[[SAME:.+]] = r600.constant {operand = 18437 : i64}
// CHECK-NEXT:    r600.bfe_u %[[SAME]]
// CHECK-NOT:     fetch_row
// run: @constant_address([0, 0x11223344, 0, 0]) == [0x11223344, 0x22]
func.func @constant_address(%row: vector<4xi32>) -> (i32, i8) {
  %buffers = llvm.mlir.addressof @r600_constant_buffers : !llvm.ptr
  %second_row = llvm.getelementptr %buffers[16388] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %row, %second_row : vector<4xi32>, !llvm.ptr
  %twenty = llvm.mlir.constant(20 : i64) : i64
  %p = llvm.inttoptr %twenty : i64 to !llvm.ptr<9>
  %word = llvm.load %p : !llvm.ptr<9> -> i32
  %q = llvm.getelementptr %p[2] : (!llvm.ptr<9>) -> !llvm.ptr<9>, i8
  %byte = llvm.load %q : !llvm.ptr<9> -> i8
  return %word, %byte : i32, i8
}

// CHECK-LABEL:   func @any_channel(
// CHECK:           r600.fetch_row
// CHECK-COUNT-3:   r600.cnd_int
// run: @any_channel([10, 11, 12, 13], 0) == 10
// run: @any_channel([10, 11, 12, 13], 1) == 11
// run: @any_channel([10, 11, 12, 13], 2) == 12
// run: @any_channel([10, 11, 12, 13], 3) == 13
func.func @any_channel(%row: vector<4xi32>, %channel: i2) -> i32 {
  %buffers = llvm.mlir.addressof @r600_constant_buffers : !llvm.ptr
  llvm.store %row, %buffers : vector<4xi32>, !llvm.ptr
  %start = llvm.mlir.zero : !llvm.ptr<8>
  %i = llvm.zext %channel : i2 to i32
  %p = llvm.getelementptr %start[%i] : (!llvm.ptr<8>, i32) -> !llvm.ptr<8>, f32
  %r = llvm.load %p : !llvm.ptr<8> -> i32
  return %r : i32
}

// The second word lies in the next row.
// CHECK-LABEL:   func @known_channels(
// CHECK-COUNT-2:   r600.fetch_row
// CHECK-NOT:       r600.cnd_int
// run: @known_channels([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], 1) == [7, 8]
func.func @known_channels(%rows: vector<12xi32>, %row: i1) -> vector<2xi32> {
  %buffers = llvm.mlir.addressof @r600_constant_buffers : !llvm.ptr
  llvm.store %rows, %buffers {alignment = 16} : vector<12xi32>, !llvm.ptr
  %start = llvm.mlir.zero : !llvm.ptr<8>
  %i = llvm.zext %row : i1 to i32
  %p = llvm.getelementptr %start[%i, 3] : (!llvm.ptr<8>, i32) -> !llvm.ptr<8>, !llvm.array<4 x i32>
  %r = llvm.load %p {alignment = 4} : !llvm.ptr<8> -> vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: func private @past_the_last_buffer(
// CHECK-NEXT:    llvm.load
func.func private @past_the_last_buffer(%p: !llvm.ptr<24>) -> i32 {
  %r = llvm.load %p : !llvm.ptr<24> -> i32
  return %r : i32
}
