// Counts the low nibbles of a run of bytes in a private array, and gives one of the counts.
// expect: MOVA_INT
llvm.func amdgpu_kernelcc @histogram(%out: !llvm.ptr<1>, %in: !llvm.ptr<1>, %length: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %nibble = llvm.mlir.constant(15 : i32) : i32
  %empty = llvm.mlir.constant(dense<0> : vector<16xi32>) : vector<16xi32>
  %counts = llvm.alloca %one x !llvm.array<16 x i32> : (i32) -> !llvm.ptr<5>
  llvm.store %empty, %counts {alignment = 4} : vector<16xi32>, !llvm.ptr<5>
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %from = llvm.getelementptr %in[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i8
  %byte = llvm.load %from : !llvm.ptr<1> -> i8
  %wide = llvm.zext %byte : i8 to i32
  %bin = llvm.and %wide, %nibble : i32
  %slot = llvm.getelementptr %counts[%bin] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i32
  %count = llvm.load %slot : !llvm.ptr<5> -> i32
  %more = llvm.add %count, %one : i32
  llvm.store %more, %slot : i32, !llvm.ptr<5>
  %next = llvm.add %i, %one : i32
  %again = llvm.icmp "ult" %next, %length : i32
  llvm.cond_br %again, ^loop(%next : i32), ^done
^done:
  %item = llvm.call_intrinsic "llvm.r600.read.tidig.x"() : () -> i32
  %own = llvm.and %item, %nibble : i32
  %own_slot = llvm.getelementptr %counts[%own] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, i32
  %total = llvm.load %own_slot : !llvm.ptr<5> -> i32
  %to = llvm.getelementptr %out[%item] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  llvm.store %total, %to : i32, !llvm.ptr<1>
  llvm.return
}
