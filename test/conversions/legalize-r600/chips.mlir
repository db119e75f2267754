// RUN: gpu-opt %s --legalize-r600=chipset=cayman | FileCheck %s
// RUN: not gpu-opt %s --legalize-r600 2>&1 | FileCheck %s --check-prefix=TARGETS
// RUN: not gpu-opt %s --legalize-r600=chipset=cyprus 2>&1 | FileCheck %s --check-prefixes=UNKNOWN,LIST
// RUN: not gpu-opt %s --legalize-r600=chipset=gfx942 2>&1 | FileCheck %s --check-prefixes=AMDGPU,LIST
// RUN: not gpu-opt %s --legalize-r600=chipset=rv770 2>&1 | FileCheck %s --check-prefixes=OLD,LIST

// UNKNOWN:   error: unknown chip 'cyprus'
// AMDGPU:    error: 'gfx942' is an AMDGPU chip
// OLD:       error: chip 'rv770' is older than Evergreen
// LIST-SAME: the known R600 chips are cedar, redwood, sumo, juniper, cypress, caicos, turks, barts, cayman

// CHECK-LABEL: gpu.module @two_chips
// CHECK:         math.fma
gpu.module @two_chips [#rocdl.target<triple = "r600", chip = "cypress">,
                       #rocdl.target<triple = "r600", chip = "barts">] {
  func.func @fused(%x: f32) -> f32 {
    // TARGETS: chips.mlir:[[@LINE+1]]:{{.*}} barts has no fused multiply-add
    %r = math.fma %x, %x, %x : f32
    return %r : f32
  }
}

// CHECK-LABEL: gpu.module @other_vendor
// CHECK-NOT:     r600
gpu.module @other_vendor [#nvvm.target] {
  func.func @shift(%x: i64) -> i64 {
    %r = arith.shli %x, %x : i64
    return %r : i64
  }
}
