// RUN: gpu-opt %s --split-input-file --verify-diagnostics

func.func @unsigned_select(%x: i32) -> i32 {
  // expected-error @+1 {{attribute 'condition' must be one of ["eq", "gt", "ge"]}}
  %r = r600.cnd_int %x, %x, %x {condition = "ugt"} : (i32, i32, i32) -> i32
  return %r : i32
}

// -----

func.func @selector(%v: vector<4xf32>) {
  // expected-error @+1 {{has the selector 6, which means nothing}}
  r600.export %v {base = 0, type = 0, y = 6} : (vector<4xf32>) -> ()
  return
}

// -----

func.func @mask_width(%p: !llvm.ptr<1>, %x: i32) {
  // expected-error @+1 {{attribute 'width' must be 8 or 16}}
  r600.mskor %p, %x, %x {width = 12} : (!llvm.ptr<1>, i32, i32) -> ()
  return
}

// -----

func.func @three_words(%p: !llvm.ptr<1>, %v: vector<3xi32>) {
  // expected-error @+1 {{'value' must be a scalar or vector of 32, 64 or 128 bits, but is vector<3xi32>}}
  r600.store_words %p, %v : (!llvm.ptr<1>, vector<3xi32>) -> ()
  return
}

// -----

func.func @narrow_lanes(%v: vector<4xi8>) {
  // expected-error @+1 {{'vector' must be a vector of 2 or 4 lanes of 32 bits}}
  %r = r600.vertical %v : (vector<4xi8>) -> vector<4xi8>
  return
}

// -----

func.func @narrow_register(%p: !llvm.ptr<5>, %i: i32) {
  // expected-error @+1 {{must give an i32 or a pointer}}
  %r = r600.register_load %p, %i : (!llvm.ptr<5>, i32) -> i8
  return
}

// -----

func.func @misplaced_object() {
  // expected-error @+1 {{must lie at a multiple of its alignment}}
  %r = r600.frame_object {address = 8, size = 16, alignment = 16} : () -> !llvm.ptr<5>
  return
}

// -----

func.func @row_of_global_memory(%p: !llvm.ptr<1>) {
  // expected-error @+1 {{'pointer' must be a pointer into a space from 8 to 23}}
  %r = r600.fetch_row %p : (!llvm.ptr<1>) -> vector<4xi32>
  return
}

// -----

func.func @half_a_size() {
  // expected-error @+1 {{must read an aligned i32 below byte 36}}
  %r = r600.parameter {address = 2} : () -> i32
  return
}
