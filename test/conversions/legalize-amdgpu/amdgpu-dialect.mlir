// Buffer ops of the `amdgpu` dialect have no resource yet, and are legalized once upstream has made one.
// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx942 | FileCheck %s --check-prefix=EARLY
// RUN: gpu-opt %s --convert-amdgpu-to-rocdl=chipset=gfx942 --legalize-amdgpu=chipset=gfx942 | FileCheck %s
// RUN: %python -m harness.execute %s --index-width=64 --then=--convert-amdgcn-to-llvm -- \
// RUN:   --convert-amdgpu-to-rocdl=chipset=gfx942 --legalize-amdgpu=chipset=gfx942 --emulate-target-ops

memref.global "private" @data : memref<4xi16> = dense<[10, 11, 12, 13]>

// EARLY: amdgpu.raw_buffer_load
// CHECK: amdgcn.buffer_load {{.*}} {bytes = 2 : i64}
// run: @element(3) == 13
// run: @element(4) == 0
// run: @element(-1) == 0
func.func @element(%i: i32) -> i16 {
  %data = memref.get_global @data : memref<4xi16>
  %x = amdgpu.raw_buffer_load {boundsCheck = true} %data[%i] : memref<4xi16>, i32 -> i16
  return %x : i16
}
