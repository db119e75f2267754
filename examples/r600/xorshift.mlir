// One step of a 64-bit xorshift generator whose shift counts are arguments.
// expect: BIT_ALIGN_INT CNDE_INT
llvm.func amdgpu_kernelcc @xorshift(%states: !llvm.ptr<1>, %a: i64, %b: i64, %c: i64) {
  %i = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i32
  %at = llvm.getelementptr %states[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i64
  %x0 = llvm.load %at {alignment = 8} : !llvm.ptr<1> -> i64
  %s0 = llvm.shl %x0, %a : i64
  %x1 = llvm.xor %x0, %s0 : i64
  %s1 = llvm.lshr %x1, %b : i64
  %x2 = llvm.xor %x1, %s1 : i64
  %s2 = llvm.shl %x2, %c : i64
  %x3 = llvm.xor %x2, %s2 : i64
  llvm.store %x3, %at {alignment = 8} : i64, !llvm.ptr<1>
  llvm.return
}
