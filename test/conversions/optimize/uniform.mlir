// A quotient that is the same in all threads comes from vector instructions, and `llc` may want it in
// a scalar register. What hides it from LLVM must allow that.

// DEFINE: %{pass} =
// DEFINE: %{chip} =
// DEFINE: %{compile} = gpu-opt %s %{pass}=chipset=%{chip} --convert-amdgcn-to-llvm \
// DEFINE:   | %python -m harness.isa_cost - --chip %{chip} | FileCheck %s

// REDEFINE: %{pass} = --optimize-amdgpu
// REDEFINE: %{chip} = gfx942
// RUN: %{compile}
// REDEFINE: %{chip} = gfx1100
// RUN: %{compile}
// REDEFINE: %{pass} = --legalize-amdgpu
// REDEFINE: %{chip} = gfx803
// RUN: %{compile}

// CHECK: "uniform": {
gpu.module @kernels {
  gpu.func @uniform(%out: memref<?xindex>, %a: index, %b: index, %c: index) kernel {
    %block = gpu.block_id x
    %thread = gpu.thread_id x
    %q = arith.divui %block, %a : index
    %r = arith.divui %b, %q : index
    %s = arith.divui %r, %c : index
    %t = arith.divui %thread, %s : index
    memref.store %t, %out[%thread] : memref<?xindex>
    gpu.return
  }
}
