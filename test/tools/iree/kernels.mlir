// Kernels from a real compiler, without their launches, compute the same after the whole pipeline.
// IREE passes each size as two 32-bit halves.

// RUN: mlir-translate --import-llvm %S/Inputs/kernels.ll -o %t.mlir
// RUN: grep '^//' %s >> %t.mlir
// RUN: %python -m harness.launch %t.mlir -- --optimize-amdgpu=chipset=gfx942 | FileCheck %s

// CHECK-COUNT-11: same after {{[1-9][0-9]*}} bytes stored
// CHECK:          empty: same after 0 bytes stored

// Pixels, batch, channels.
// CASE permute: permute_dispatch_0_transpose_DxDxD_f32[5, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   131, 0, 2, 0, 7, 0)
// CASE permute-ones: permute_dispatch_0_transpose_DxDxD_f32[3, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   1, 0, 9, 0, 1, 0)
// CASE permute-above-2-31: permute_dispatch_0_transpose_DxDxD_f32[2**26, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   1025, 0, 2049, 0, 1024, 0)
// CASE permute-long-rows: permute_dispatch_0_transpose_DxDxD_f32[2**27, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   5, 1, 1, 0, 3, 0)

// Elements, output width and height, planes, input height and width.
// CASE resize: resize_dispatch_0_elementwise_broadcast_D_f32[2, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   273, 0, 13, 0, 7, 0, 3, 0, 17, 0, 5, 0)
// CASE resize-wide-product: resize_dispatch_0_elementwise_broadcast_D_f32[2813, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   180002, 0, 90001, 0, 2, 0, 1, 0, 3, 0, 70001, 0)
// CASE resize-above-2-32: resize_dispatch_0_elementwise_broadcast_D_f32[2**26, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   131073, 1, 65537, 0, 65537, 0, 1, 0, 100, 0, 100, 0)

// Elements, output width, input height and width.
// CASE repeat: repeat_dispatch_0_elementwise_broadcast_D_f32[2, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   299, 0, 13, 0, 3, 0, 5, 0)
// CASE repeat-below-2-31: repeat_dispatch_0_elementwise_broadcast_D_f32[2**25, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   2**31 - 1, 0, 1025, 0, 3, 0, 64, 0)
// CASE repeat-above-2-31: repeat_dispatch_0_elementwise_broadcast_D_f32[2**25, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   2**31 + 70, 0, 1025, 0, 3, 0, 64, 0)
// CASE repeat-wide-divisor: repeat_dispatch_0_elementwise_broadcast_D_f32[2, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   299, 0, 7, 1, 3, 0, 5, 0)
// CASE empty: repeat_dispatch_0_elementwise_broadcast_D_f32[1, 64](
//   buffer([2**36], element="f32"), buffer([2**36], element="f32"),
//   0, 0, 0, 0, 0, 0, 0, 0)
