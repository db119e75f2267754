// The offsets are those at which `llc` loads the first implicit argument.
// DEFINE: %{triple} = amdgcn-amd-amdhsa
// DEFINE: %{check} = sed 's/TRIPLE/%{triple}/' %s | gpu-opt --legalize-amdgpu=chipset=gfx900 -o %t \
// DEFINE:   && gpu-opt %t --convert-amdgcn-to-llvm | mlir-translate --mlir-to-llvmir | llc -mcpu=gfx900 >> %t.s \
// DEFINE:   && cat %t %t.s | FileCheck %s
// RUN: rm -f %t.s && %{check} -D#A=0 -D#B=8 -D#C=16 -D#D=24
// REDEFINE: %{triple} = amdgcn-amd-mesa3d
// RUN: rm -f %t.s && %{check} -D#A=0 -D#B=4 -D#C=12 -D#D=20
// REDEFINE: %{triple} = amdgcn--
// RUN: rm -f %t.s && %{check} -D#A=36 -D#B=40 -D#C=48 -D#D=56

// CHECK: amdgcn.implicit_args {offset = [[#A]] :
// CHECK: amdgcn.implicit_args {offset = [[#B]] :
// CHECK: amdgcn.implicit_args {offset = [[#C]] :
// CHECK: amdgcn.implicit_args {offset = [[#D]] :
// CHECK: s_load_dword s{{.*}}, 0x[[#%x,A]]{{$}}
// CHECK: s_load_dword s{{.*}}, 0x[[#%x,B]]{{$}}
// CHECK: s_load_dword s{{.*}}, 0x[[#%x,C]]{{$}}
// CHECK: s_load_dword s{{.*}}, 0x[[#%x,D]]{{$}}
module attributes {llvm.target_triple = "TRIPLE"} {
  llvm.func @none() attributes {rocdl.kernel} {
    %arguments = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %first = llvm.load %arguments : !llvm.ptr<4> -> i32
    %out = llvm.mlir.zero : !llvm.ptr<3>
    llvm.store %first, %out : i32, !llvm.ptr<3>
    llvm.return
  }
  llvm.func @byte(%a: i8) attributes {rocdl.kernel} {
    %arguments = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %first = llvm.load %arguments : !llvm.ptr<4> -> i32
    %out = llvm.mlir.zero : !llvm.ptr<3>
    llvm.store %first, %out : i32, !llvm.ptr<3>
    llvm.return
  }
  llvm.func @long_and_word(%a: i64, %b: i32) attributes {rocdl.kernel} {
    %arguments = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %first = llvm.load %arguments : !llvm.ptr<4> -> i32
    %out = llvm.mlir.zero : !llvm.ptr<3>
    llvm.store %first, %out : i32, !llvm.ptr<3>
    llvm.return
  }
  llvm.func @vector_and_byte(%a: vector<4xi32>, %b: i8) attributes {rocdl.kernel} {
    %arguments = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
    %first = llvm.load %arguments : !llvm.ptr<4> -> i32
    %out = llvm.mlir.zero : !llvm.ptr<3>
    llvm.store %first, %out : i32, !llvm.ptr<3>
    llvm.return
  }
}
