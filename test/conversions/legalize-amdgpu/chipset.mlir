// RUN: gpu-opt %s --legalize-amdgpu | FileCheck %s --check-prefixes=CHECK,STATED
// RUN: gpu-opt %s --legalize-amdgpu=chipset=gfx90a:sramecc-:xnack+ | FileCheck %s --check-prefixes=CHECK,OPTION
// RUN: gpu-opt %s -p 'builtin.module(gpu.module(gpu.func(legalize-amdgpu)))' | FileCheck %s --check-prefixes=CHECK,STATED

// RUN: not gpu-opt %s --legalize-amdgpu=chipset=cypress 2>&1 | FileCheck %s --check-prefix=R600
// R600: error: unknown AMDGCN chip 'cypress'; the known ones are gfx600, {{.*}} gfx942, {{.*}} gfx12-generic
// RUN: not gpu-opt %s --legalize-amdgpu=chipset=gfx90a:xnack 2>&1 | FileCheck %s --check-prefix=SIGN
// SIGN: error: unknown setting 'xnack' in the target id 'gfx90a:xnack'
// RUN: not gpu-opt %s --legalize-amdgpu=chipset=gfx1100:xnack+ 2>&1 | FileCheck %s --check-prefix=XNACK
// XNACK: error: gfx1100 does not take the setting 'xnack+'
// RUN: not gpu-opt %s --legalize-amdgpu="chipset=gfx942 wave-size=32" 2>&1 | FileCheck %s --check-prefix=WAVE32
// WAVE32: error: gfx942 has no waves of 32 lanes
// RUN: not gpu-opt %s --legalize-amdgpu=wave-size=16 2>&1 | FileCheck %s --check-prefix=WAVE16
// WAVE16: error: a wave has 32 or 64 lanes, not 16

// CHECK-LABEL: gpu.module @no_target
// STATED:        gpu.subgroup_size
// OPTION:        arith.constant 64 :
gpu.module @no_target {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @default_chip
// STATED:        arith.constant 64 :
// OPTION:        arith.constant 64 :
gpu.module @default_chip [#rocdl.target] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @both_have_64
// STATED:        arith.constant 64 :
// OPTION:        arith.constant 64 :
gpu.module @both_have_64 [#rocdl.target<chip = "gfx90a:xnack+">, #rocdl.target<chip = "gfx1100", features = "+wavefrontsize64">] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @wave32
// STATED:        arith.constant 32 :
// OPTION:        arith.constant 64 :
gpu.module @wave32 [#rocdl.target<chip = "gfx1010", features = "+wavefrontsize32">] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @sizes_differ
// STATED:        gpu.subgroup_size
// OPTION:        arith.constant 64 :
gpu.module @sizes_differ [#rocdl.target<chip = "gfx90a">, #rocdl.target<chip = "gfx1100", features = "+wavefrontsize32">] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @size_not_stated
// STATED:        gpu.subgroup_size
// OPTION:        arith.constant 64 :
gpu.module @size_not_stated [#rocdl.target<chip = "gfx1100">] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: gpu.module @another_vendor_too
// CHECK:         gpu.subgroup_size
gpu.module @another_vendor_too [#rocdl.target<chip = "gfx90a">, #nvvm.target] {
  gpu.func @size() -> index {
    %0 = gpu.subgroup_size : index
    gpu.return %0 : index
  }
}

// CHECK-LABEL: func @host(
// CHECK-NEXT:    llvm.addrspacecast
// CHECK:         gpu.launch
// OPTION-NEXT:   amdgcn.to_flat
func.func @host(%p: !llvm.ptr<3>, %n: index) {
  %outside = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %inside = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
    llvm.store %inside, %outside : !llvm.ptr, !llvm.ptr
    gpu.terminator
  }
  return
}
