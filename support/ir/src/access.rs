//! The `llvm` ops that read or write memory.

use gpu_opt_mlir::Op;

/// The operands of `op` that are addresses which it reads or writes.
pub fn address_operands(op: Op) -> &'static [usize] {
    match op.name().as_str() {
        "llvm.load" | "llvm.atomicrmw" | "llvm.cmpxchg" | "llvm.intr.memset" => &[0],
        "llvm.store" => &[1],
        "llvm.intr.memcpy" | "llvm.intr.memmove" => &[0, 1],
        _ => &[],
    }
}
