// RUN: gpu-opt %s --legalize-amdgpu | FileCheck %s
// RUN: %python -m harness.execute %s --then=--convert-amdgcn-to-llvm \
// RUN:   -- --legalize-amdgpu --emulate-target-ops=rcp={rcp}

// With a true division for the intrinsic, @is_close holds everywhere; so it must with the expansion.
// RUN: sed '/^func.func @fast/,/^}/s/llvm.call_intrinsic.*/llvm.fdiv %%a, %%b : f32/' %s > %t
// RUN: %python -m harness.execute %s --compare --original=%t --only=is_close --cases=5000 \
// RUN:   -- --legalize-amdgpu --emulate-target-ops=rcp={rcp}

// RUN: echo 'func.func @f(%%a: f64) -> f64 { \
// RUN:   %%q = llvm.call_intrinsic "llvm.amdgcn.fdiv.fast"(%%a, %%a) : (f64, f64) -> f64 \
// RUN:   return %%q : f64 }' | not gpu-opt --legalize-amdgpu 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: cannot be legalized: llvm.amdgcn.fdiv.fast takes two f32 operands and gives an f32

// Up to 2^96 there is no scaling. Without it, 2^127 / 2^127 would be 0.
// run: @fast(0x6F800000, 0x6F800000) == 0x3F800000
// run: @fast(0x00000000, 0x6F800001) == 0x00000000
// run: @fast(0x7F000000, 0x7F000000) == 0x3F800000
// run: @fast(0x7F000000, 0xFE800000) == 0xC0000000
// run: @fast(0x3F800000, 0x00000000) == 0x7F800000
// run: @fast(0x3F800000, 0x80000000) == 0xFF800000
// run: @fast(0x3F800000, 0x00000001) == 0x7F800000
// run: @fast(0x3F800000, 0x7F800000) == 0x00000000
// CHECK-LABEL: func @fast(
// CHECK-SAME:    %[[A:.+]]: f32, %[[B:.+]]: f32
// CHECK:         %[[SCALE:.+]] = llvm.select
// CHECK-NEXT:    %[[SCALED:.+]] = llvm.fmul %[[B]], %[[SCALE]] : f32
// CHECK-NEXT:    %[[INVERSE:.+]] = amdgcn.rcp %[[SCALED]]
// CHECK-NEXT:    %[[PRODUCT:.+]] = llvm.fmul %[[A]], %[[INVERSE]] : f32
// CHECK-NEXT:    %[[R:.+]] = llvm.fmul %[[SCALE]], %[[PRODUCT]] : f32
// CHECK-NEXT:    return %[[R]]
func.func @fast(%a: f32, %b: f32) -> f32 {
  %q = llvm.call_intrinsic "llvm.amdgcn.fdiv.fast"(%a, %b) : (f32, f32) -> f32
  return %q : f32
}

// run: @is_nan(0x00000000, 0x00000000) == 1
// run: @is_nan(0x7F800000, 0x7F800000) == 1
// run: @is_nan(0x3F800000, 0x7FC00000) == 1
// run: @is_nan(0x6F800001, 0x6F800001) == 0
func.func @is_nan(%a: f32, %b: f32) -> i1 {
  %q = func.call @fast(%a, %b) : (f32, f32) -> f32
  %nan = arith.cmpf uno, %q, %q : f32
  return %nan : i1
}

// An error of 2.5 units is at most 3 floats from the nearest. The exponents run from 63 to 126.
func.func @is_close(%x: i29, %y: i29) -> i1 {
  %base = arith.constant 0x5F000000 : i32
  %a_offset = arith.extui %x : i29 to i32
  %b_offset = arith.extui %y : i29 to i32
  %a_bits = arith.addi %base, %a_offset : i32
  %b_bits = arith.addi %base, %b_offset : i32
  %a = arith.bitcast %a_bits : i32 to f32
  %b = arith.bitcast %b_bits : i32 to f32
  %q = func.call @fast(%a, %b) : (f32, f32) -> f32
  %nearest = arith.divf %a, %b : f32
  %q_bits = arith.bitcast %q : f32 to i32
  %nearest_bits = arith.bitcast %nearest : f32 to i32
  %apart = arith.subi %q_bits, %nearest_bits : i32
  %distance = math.absi %apart : i32
  %three = arith.constant 3 : i32
  %close = arith.cmpi ule, %distance, %three : i32
  return %close : i1
}

// `arcp` does not allow it, and for `afn` llc has a cheaper form.
// CHECK-LABEL: func @plain(
// CHECK-NEXT:    arith.divf
// CHECK-NEXT:    arith.divf
func.func @plain(%a: f32, %b: f32) -> (f32, f32) {
  %p = arith.divf %a, %b fastmath<arcp> : f32
  %q = arith.divf %a, %b fastmath<afn> : f32
  return %p, %q : f32, f32
}
