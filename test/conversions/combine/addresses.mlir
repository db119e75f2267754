// RUN: gpu-opt %s --gpu-combine=chipset=gfx942 --mlir-pass-statistics 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=FIRED < %t

// FIRED-DAG: {{[0-9]}} offset_from_index
// FIRED-DAG: {{[0-9]}} offset_last
// FIRED-DAG: {{[0-9]}} merge_offsets

// The index may be negative, so the first step may leave the object.
// CHECK-LABEL: func @offset_from_index(
// CHECK-SAME:    %[[B:.+]]: !llvm.ptr<1>, %[[I:.+]]: i32
// CHECK-NEXT:    %[[WIDE:.+]] = llvm.sext %[[I]]
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr %[[B]][%[[WIDE]]] {{.*}} f32
// CHECK-NEXT:    %[[Q:.+]] = llvm.getelementptr %[[P]][-3] {{.*}} f32
// CHECK-NEXT:    llvm.load %[[Q]]
llvm.func @offset_from_index(%b: !llvm.ptr<1>, %i: i32) -> f32 {
  %c = llvm.mlir.constant(-3 : i32) : i32
  %sum = llvm.add %i, %c overflow<nsw> : i32
  %wide = llvm.sext %sum : i32 to i64
  %p = llvm.getelementptr inbounds %b[%wide] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %v = llvm.load %p : !llvm.ptr<1> -> f32
  llvm.return %v : f32
}

// CHECK-LABEL: func @forward_steps_stay_in_bounds(
// CHECK:         %[[P:.+]] = llvm.getelementptr inbounds %{{.+}}[%{{.+}}]
// CHECK-NEXT:    %[[Q:.+]] = llvm.getelementptr inbounds %[[P]][3]
// CHECK-NEXT:    llvm.load %[[Q]]
llvm.func @forward_steps_stay_in_bounds(%b: !llvm.ptr<1>, %i: i32) -> f32 {
  %c = llvm.mlir.constant(3 : i32) : i32
  %sum = llvm.add %i, %c overflow<nuw> : i32
  %wide = llvm.zext %sum : i32 to i64
  %p = llvm.getelementptr inbounds %b[%wide] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %v = llvm.load %p : !llvm.ptr<1> -> f32
  llvm.return %v : f32
}

// The narrow sum may wrap, under a stated extension or the one that an index implies.
// CHECK-LABEL: func @near_miss_offset_from_index(
// CHECK:         %[[SUM:.+]] = llvm.add
// CHECK-NEXT:    %[[WIDE:.+]] = llvm.zext %[[SUM]]
// CHECK-NEXT:    llvm.getelementptr %{{.+}}[%[[WIDE]]]
// CHECK:         %[[OTHER:.+]] = llvm.add
// CHECK-NEXT:    llvm.getelementptr %{{.+}}[%[[OTHER]]]
llvm.func @near_miss_offset_from_index(%b: !llvm.ptr<1>, %i: i32, %j: i32) {
  %c = llvm.mlir.constant(3 : i32) : i32
  %sum = llvm.add %i, %c overflow<nsw> : i32
  %wide = llvm.zext %sum : i32 to i64
  %p = llvm.getelementptr %b[%wide] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  %v = llvm.load %p : !llvm.ptr<1> -> f32
  %other = llvm.add %j, %c : i32
  %q = llvm.getelementptr %b[%other] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
  llvm.store %v, %q : f32, !llvm.ptr<1>
  llvm.return
}

// An LDS offset wraps at 32 bits as the sum does.
// CHECK-LABEL: func @sum_as_wide_as_the_pointer(
// CHECK-SAME:    %[[B:.+]]: !llvm.ptr<3>, %[[I:.+]]: i32
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr %[[B]][%[[I]]]
// CHECK-NEXT:    llvm.getelementptr %[[P]][3]
llvm.func @sum_as_wide_as_the_pointer(%b: !llvm.ptr<3>, %i: i32) -> f32 {
  %c = llvm.mlir.constant(3 : i32) : i32
  %sum = llvm.add %i, %c : i32
  %p = llvm.getelementptr %b[%sum] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, f32
  %v = llvm.load %p : !llvm.ptr<3> -> f32
  llvm.return %v : f32
}

// CHECK-LABEL: func @offset_last(
// CHECK-SAME:    %[[B:.+]]: !llvm.ptr<1>, %[[I:.+]]: i64
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr %[[B]][%[[I]]] {{.*}} f32
// CHECK-NEXT:    %[[Q:.+]] = llvm.getelementptr %[[P]][64] {{.*}} i8
// CHECK-NEXT:    return %[[Q]]
llvm.func @offset_last(%b: !llvm.ptr<1>, %i: i64) -> !llvm.ptr<1> {
  %p = llvm.getelementptr inbounds %b[64] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %q = llvm.getelementptr inbounds %p[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  llvm.return %q : !llvm.ptr<1>
}

// The first step is needed anyway.
// CHECK-LABEL: func @near_miss_offset_last(
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr %{{.+}}[64]
// CHECK-NEXT:    llvm.getelementptr %[[P]][%{{.+}}]
llvm.func @near_miss_offset_last(%b: !llvm.ptr<1>, %i: i64) {
  %p = llvm.getelementptr %b[64] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %q = llvm.getelementptr %p[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
  llvm.store %p, %q : !llvm.ptr<1>, !llvm.ptr<1>
  llvm.return
}

// CHECK-LABEL: func @merge_offsets(
// CHECK-SAME:    %[[B:.+]]: !llvm.ptr<1>
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr inbounds %[[B]][26] {{.*}} i8
// CHECK-NEXT:    return %[[P]]
llvm.func @merge_offsets(%b: !llvm.ptr<1>) -> !llvm.ptr<1> {
  %p = llvm.getelementptr inbounds %b[2] : (!llvm.ptr<1>) -> !llvm.ptr<1>, f32
  %q = llvm.getelementptr inbounds %p[5] : (!llvm.ptr<1>) -> !llvm.ptr<1>, f32
  %r = llvm.getelementptr inbounds %q[-1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i16
  llvm.return %r : !llvm.ptr<1>
}

// The base is shared, and only the second offset fits the field.
// CHECK-LABEL: func @near_miss_merge_offsets(
// CHECK-NEXT:    %[[P:.+]] = llvm.getelementptr %{{.+}}[100000]
// CHECK-NEXT:    llvm.getelementptr %[[P]][8]
llvm.func @near_miss_merge_offsets(%b: !llvm.ptr<1>) {
  %p = llvm.getelementptr %b[100000] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %q = llvm.getelementptr %p[8] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v = llvm.load %q : !llvm.ptr<1> -> f32
  llvm.store %v, %p : f32, !llvm.ptr<1>
  llvm.return
}
