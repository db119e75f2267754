// RUN: gpu-opt %s --hoist-constants=chipset=gfx1100 | FileCheck %s
// RUN: gpu-opt %s --hoist-constants=chipset=gfx1200 | FileCheck %s --check-prefix=WIDE-FIELD
// RUN: gpu-opt %s --hoist-constants | FileCheck %s --check-prefix=WIDE-FIELD
// RUN: not gpu-opt %s --hoist-constants=chipset=gfx1 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// WIDE-FIELD:     func @lds(
// WIDE-FIELD:       fence
// WIDE-FIELD:     func @signed_field(
// WIDE-FIELD-NOT:   fence
// UNKNOWN: error: unknown AMDGCN chip 'gfx1'

// The field is unsigned, so the smallest offset is the base. The float has the bits of 70000.
// CHECK-LABEL: func @lds(
// CHECK:         %[[BITS:.+]] = llvm.mlir.constant(9.809080e-41 : f32)
// CHECK:         %[[FENCE:.+]] = llvm.call_intrinsic "llvm.arithmetic.fence"(%[[BITS]])
// CHECK-NEXT:    %[[OFFSET:.+]] = llvm.bitcast %[[FENCE]] : f32 to i32
// CHECK-NEXT:    %[[BASE:.+]] = llvm.getelementptr %arg0[%[[OFFSET]]] {{.*}}, i8
// CHECK-NEXT:    %[[A:.+]] = llvm.getelementptr %[[BASE]][200]
// CHECK-NEXT:    llvm.store %arg1, %[[A]]
// CHECK-NEXT:    llvm.store %arg1, %[[BASE]]
// CHECK-NEXT:    %[[C:.+]] = llvm.getelementptr %[[BASE]][400]
// CHECK-NEXT:    llvm.store %arg1, %[[C]]
func.func @lds(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[70200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %p[70000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[70400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  return
}

// CHECK-LABEL: func @fits(
// CHECK-NOT:     fence
func.func @fits(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[65000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %p[65200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[65535] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  return
}

// Two addresses cost no more than a base.
// CHECK-LABEL: func @too_few(
// CHECK-NOT:     fence
func.func @too_few(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[70000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %p[70200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[70200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  return
}

// CHECK-LABEL: func @out_of_reach(
// CHECK-NOT:     fence
func.func @out_of_reach(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[70000] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %p[70200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[135536] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  return
}

// LLVM makes one access of these.
// CHECK-LABEL: func @neighbours(
// CHECK-NOT:     fence
func.func @neighbours(%p: !llvm.ptr<3>, %x: i32) {
  %a = llvm.getelementptr %p[-4] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %p[-8] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %p[-12] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  %d = llvm.getelementptr %p[-16] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %d : i32, !llvm.ptr<3>
  return
}

// An LDS pointer has 32 bits, so these offsets are neighbours.
// CHECK-LABEL: func @wraps(
// CHECK:         llvm.mlir.constant(0xFFFFF060 : f32)
// CHECK:         [200]
// CHECK:         [400]
func.func @wraps(%p: !llvm.ptr<3>, %x: i32) {
  %c0 = llvm.mlir.constant(-4000 : i64) : i64
  %a0 = llvm.getelementptr %p[%c0] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i8
  llvm.store %x, %a0 : i32, !llvm.ptr<3>
  %c1 = llvm.mlir.constant(4294963496 : i64) : i64
  %a1 = llvm.getelementptr %p[%c1] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i8
  llvm.store %x, %a1 : i32, !llvm.ptr<3>
  %c2 = llvm.mlir.constant(8589930992 : i64) : i64
  %a2 = llvm.getelementptr %p[%c2] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i8
  llvm.store %x, %a2 : i32, !llvm.ptr<3>
  return
}

// The struct has 128 bytes and its array starts at 32, so the base is -1120.
// CHECK-LABEL: func @aggregates(
// CHECK:         llvm.mlir.constant(0xFFFFFBA0 : f32)
// CHECK:         [32]
// CHECK:         [64]
func.func @aggregates(%p: !llvm.ptr<3>, %x: i32) {
  %a0 = llvm.getelementptr %p[-9, 1, 0]
      : (!llvm.ptr<3>) -> !llvm.ptr<3>, !llvm.struct<(i8, array<3 x vector<3xi64>>)>
  llvm.store %x, %a0 : i32, !llvm.ptr<3>
  %a1 = llvm.getelementptr %p[-9, 1, 1]
      : (!llvm.ptr<3>) -> !llvm.ptr<3>, !llvm.struct<(i8, array<3 x vector<3xi64>>)>
  llvm.store %x, %a1 : i32, !llvm.ptr<3>
  %a2 = llvm.getelementptr %p[-9, 1, 2]
      : (!llvm.ptr<3>) -> !llvm.ptr<3>, !llvm.struct<(i8, array<3 x vector<3xi64>>)>
  llvm.store %x, %a2 : i32, !llvm.ptr<3>
  return
}

// CHECK-LABEL: func @constant_in_index(
// CHECK:         %[[ROOT:.+]] = llvm.getelementptr %arg0[%arg1] {{.*}} !llvm.array<4 x i8>
// CHECK:         %[[BASE:.+]] = llvm.getelementptr %[[ROOT]][%
// CHECK:         llvm.getelementptr %[[BASE]][400]
func.func @constant_in_index(%p: !llvm.ptr<3>, %x: i32) {
  %c0 = llvm.mlir.constant(-300 : i32) : i32
  %i0 = llvm.add %x, %c0 : i32
  %a0 = llvm.getelementptr %p[%i0] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  llvm.store %x, %a0 : i32, !llvm.ptr<3>
  %c1 = llvm.mlir.constant(-200 : i32) : i32
  %i1 = llvm.add %x, %c1 : i32
  %a1 = llvm.getelementptr %p[%i1] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  llvm.store %x, %a1 : i32, !llvm.ptr<3>
  %c2 = llvm.mlir.constant(-100 : i32) : i32
  %i2 = llvm.add %x, %c2 : i32
  %a2 = llvm.getelementptr %p[%i2] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  llvm.store %x, %a2 : i32, !llvm.ptr<3>
  return
}

// The sums wrap at 32 bits and the pointer does not.
// CHECK-LABEL: func @index_may_wrap(
// CHECK-NOT:     fence
func.func @index_may_wrap(%p: !llvm.ptr<1>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  %c0 = llvm.mlir.constant(9000 : i32) : i32
  %i0 = llvm.add %x, %c0 : i32
  %a0 = llvm.getelementptr %p[%i0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k0 {
    llvm.store %x, %a0 : i32, !llvm.ptr<1>
  }
  %c1 = llvm.mlir.constant(9100 : i32) : i32
  %i1 = llvm.add %x, %c1 : i32
  %a1 = llvm.getelementptr %p[%i1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k1 {
    llvm.store %x, %a1 : i32, !llvm.ptr<1>
  }
  %c2 = llvm.mlir.constant(9200 : i32) : i32
  %i2 = llvm.add %x, %c2 : i32
  %a2 = llvm.getelementptr %p[%i2] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k2 {
    llvm.store %x, %a2 : i32, !llvm.ptr<1>
  }
  %c3 = llvm.mlir.constant(9300 : i32) : i32
  %i3 = llvm.add %x, %c3 : i32
  %a3 = llvm.getelementptr %p[%i3] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k3 {
    llvm.store %x, %a3 : i32, !llvm.ptr<1>
  }
  return
}

// CHECK-LABEL: func @index_cannot_wrap(
// CHECK:         fence
func.func @index_cannot_wrap(%p: !llvm.ptr<1>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  %c0 = llvm.mlir.constant(9000 : i32) : i32
  %i0 = llvm.add %x, %c0 overflow<nsw> : i32
  %a0 = llvm.getelementptr %p[%i0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k0 {
    llvm.store %x, %a0 : i32, !llvm.ptr<1>
  }
  %c1 = llvm.mlir.constant(9100 : i32) : i32
  %i1 = llvm.add %x, %c1 overflow<nsw> : i32
  %a1 = llvm.getelementptr %p[%i1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k1 {
    llvm.store %x, %a1 : i32, !llvm.ptr<1>
  }
  %c2 = llvm.mlir.constant(9200 : i32) : i32
  %i2 = llvm.add %x, %c2 overflow<nsw> : i32
  %a2 = llvm.getelementptr %p[%i2] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k2 {
    llvm.store %x, %a2 : i32, !llvm.ptr<1>
  }
  %c3 = llvm.mlir.constant(9300 : i32) : i32
  %i3 = llvm.add %x, %c3 overflow<nsw> : i32
  %a3 = llvm.getelementptr %p[%i3] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  scf.if %k3 {
    llvm.store %x, %a3 : i32, !llvm.ptr<1>
  }
  return
}

// LLVM shares these addresses by itself.
// CHECK-LABEL: func @global_in_one_block(
// CHECK-NOT:     fence
func.func @global_in_one_block(%p: !llvm.ptr<1>, %x: i32) {
  %a = llvm.getelementptr %p[9000] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %x, %a : i32, !llvm.ptr<1>
  %b = llvm.getelementptr %p[9200] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %x, %b : i32, !llvm.ptr<1>
  %c = llvm.getelementptr %p[9400] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %x, %c : i32, !llvm.ptr<1>
  %d = llvm.getelementptr %p[9600] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %x, %d : i32, !llvm.ptr<1>
  %e = llvm.getelementptr %p[9800] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.store %x, %e : i32, !llvm.ptr<1>
  return
}

// The most used offset is the base. On gfx1200 all of them fit.
// CHECK-LABEL: func @signed_field(
// CHECK:         fence
// CHECK:         %[[BASE:.+]] = llvm.getelementptr %arg0[%
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      llvm.getelementptr %[[BASE]][-400]
// CHECK-COUNT-2:   llvm.store %arg1, %[[BASE]]
// CHECK:           llvm.getelementptr %[[BASE]][200]
func.func @signed_field(%p: !llvm.ptr<1>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  scf.if %k0 {
    %a = llvm.getelementptr %p[9000] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
    llvm.store %x, %a : i32, !llvm.ptr<1>
  }
  scf.if %k1 {
    %a = llvm.getelementptr %p[9400] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
    llvm.store %x, %a : i32, !llvm.ptr<1>
  }
  scf.if %k2 {
    %a = llvm.getelementptr %p[9400] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
    llvm.store %x, %a : i32, !llvm.ptr<1>
  }
  scf.if %k3 {
    %a = llvm.getelementptr %p[9600] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
    llvm.store %x, %a : i32, !llvm.ptr<1>
  }
  return
}

// The base has been accessed, so it is in bounds.
// CHECK-LABEL: func @scratch_base_accessed(
// CHECK:         %[[BASE:.+]] = llvm.getelementptr %arg0[%
// CHECK:         llvm.getelementptr inbounds %[[BASE]][200]
func.func @scratch_base_accessed(%p: !llvm.ptr<5>, %x: i32) {
  %a = llvm.getelementptr %p[70000] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
  llvm.store %x, %a : i32, !llvm.ptr<5>
  %b = llvm.getelementptr %p[70200] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
  llvm.store %x, %b : i32, !llvm.ptr<5>
  %c = llvm.getelementptr %p[70400] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
  llvm.store %x, %c : i32, !llvm.ptr<5>
  return
}

// The base lies between two pointers that are in bounds.
// CHECK-LABEL: func @scratch_base_between(
// CHECK:         %[[BASE:.+]] = llvm.getelementptr %arg0[%
// CHECK:         llvm.getelementptr inbounds %[[BASE]][200]
func.func @scratch_base_between(%p: !llvm.ptr<5>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  scf.if %k0 {
    %a = llvm.getelementptr inbounds %p[70000] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  scf.if %k1 {
    %a = llvm.getelementptr inbounds %p[70200] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  scf.if %k2 {
    %a = llvm.getelementptr inbounds %p[70400] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  return
}

// Only the last store may be in bounds.
// CHECK-LABEL: func @scratch_base_may_be_outside(
// CHECK-NOT:     fence
func.func @scratch_base_may_be_outside(%p: !llvm.ptr<5>, %x: i32, %k0: i1, %k1: i1, %k2: i1, %k3: i1) {
  scf.if %k0 {
    %a = llvm.getelementptr inbounds %p[-70400] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  scf.if %k1 {
    %a = llvm.getelementptr inbounds %p[-70200] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  scf.if %k2 {
    %a = llvm.getelementptr inbounds %p[-70000] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  scf.if %k3 {
    %a = llvm.getelementptr inbounds %p[-69800] : (!llvm.ptr<5>) -> !llvm.ptr<5>, i8
    llvm.store %x, %a : i32, !llvm.ptr<5>
  }
  return
}

// LLVM adds 2000 to each offset, and then they fit.
// CHECK-LABEL: func @inside_the_root(
// CHECK-NOT:     fence
func.func @inside_the_root(%p: !llvm.ptr<3>, %x: i32) {
  %k = llvm.mlir.constant(1000 : i32) : i32
  %i = llvm.add %x, %k : i32
  %j = llvm.add %i, %i : i32
  %q = llvm.getelementptr %p[%j] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i8
  %a = llvm.getelementptr %q[-600] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %a : i32, !llvm.ptr<3>
  %b = llvm.getelementptr %q[-400] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %b : i32, !llvm.ptr<3>
  %c = llvm.getelementptr %q[-200] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  llvm.store %x, %c : i32, !llvm.ptr<3>
  return
}
