// RUN: not gpu-verify sample %s %s | FileCheck %s

// CHECK: @float_id: undecided: unsupported op 'rocdl.workitem.id.x'
func.func @float_id() -> f32 {
  %id = rocdl.workitem.id.x : f32
  return %id : f32
}
