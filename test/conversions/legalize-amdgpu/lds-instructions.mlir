// However a flat pointer gets from LDS to an access, the access is an LDS instruction.
// DEFINE: %{chip} = gfx803
// DEFINE: %{compile} = gpu-opt %s --legalize-amdgpu=chipset=%{chip} --convert-amdgcn-to-llvm \
// DEFINE:   | mlir-translate --mlir-to-llvmir | opt -O2 -mtriple=amdgcn-amd-amdhsa -mcpu=%{chip} \
// DEFINE:   | llc -mcpu=%{chip} | FileCheck %s --implicit-check-not=flat_load --implicit-check-not=flat_store
// RUN: %{compile}
// REDEFINE: %{chip} = gfx942
// RUN: %{compile}
// REDEFINE: %{chip} = gfx1200
// RUN: %{compile}

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<64 x i32>

llvm.func internal @put(%flat: !llvm.ptr, %x: i32) attributes {always_inline} {
  llvm.store %x, %flat : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: through_a_call:
// CHECK:         ds_{{write|store}}_b32
// CHECK:         ds_{{read|load}}_b32
// CHECK:         .amdhsa_group_segment_fixed_size 256
llvm.func @through_a_call(%i: i32, %j: i32, %out: !llvm.ptr<3>) attributes {rocdl.kernel} {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %flat = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %to = llvm.getelementptr inbounds %flat[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.call @put(%to, %j) : (!llvm.ptr, i32) -> ()
  %from = llvm.getelementptr inbounds %flat[%j] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %out : i32, !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: through_a_loop:
// CHECK:         ds_{{write|store}}
llvm.func @through_a_loop(%p: !llvm.ptr<3>, %count: i32) attributes {rocdl.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %flat = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
  llvm.br ^loop(%flat, %count : !llvm.ptr, i32)
^loop(%at: !llvm.ptr, %left: i32):
  llvm.store %left, %at : i32, !llvm.ptr
  %next = llvm.getelementptr inbounds %at[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %fewer = llvm.sub %left, %one : i32
  %more = llvm.icmp "ugt" %left, %one : i32
  llvm.cond_br %more, ^loop(%next, %fewer : !llvm.ptr, i32), ^done
^done:
  llvm.return
}

llvm.mlir.global internal @other() {addr_space = 3 : i32, alignment = 8 : i64} : !llvm.array<64 x i32>

// Both loads come before the first store only if LLVM knows that the variables are apart.
// CHECK-LABEL: variables_stay_apart:
// CHECK:         ds_{{read2?|load|load_2addr}}_b{{32|64}} v[{{[0-9:]+}}],
// CHECK-NOT:     ds_{{read|load}}
// CHECK:         .amdhsa_group_segment_fixed_size 512
llvm.func @variables_stay_apart(%i: i32, %j: i32) attributes {rocdl.kernel} {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %other = llvm.mlir.addressof @other : !llvm.ptr<3>
  %from = llvm.getelementptr inbounds %tile[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i64
  %to = llvm.getelementptr inbounds %other[%j] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i64
  %x = llvm.load %from : !llvm.ptr<3> -> i32
  llvm.store %x, %to : i32, !llvm.ptr<3>
  %from_next = llvm.getelementptr inbounds %from[1] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32
  %to_next = llvm.getelementptr inbounds %to[1] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i32
  %y = llvm.load %from_next : !llvm.ptr<3> -> i32
  llvm.store %y, %to_next : i32, !llvm.ptr<3>
  llvm.return
}
