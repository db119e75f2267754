//! Hiding a constant from MLIR's and LLVM's folders.
//!
//! They see through casts and `freeze`. Inline assembly is exported as a call that may write memory,
//! which turns scalar loads into vector loads. `llvm.arithmetic.fence` has neither fault and becomes
//! no instruction, but takes only floats, so the constant's bits pass through one.

use gpu_opt_ir::Builder;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{Flags, Opcode, Scalar};

/// The low 32 or 64 `bits` of `constant`, as an integer that nothing folds.
pub fn hidden(builder: &Builder, bits: u8, constant: i64) -> Value {
    let float = if bits == 32 { Scalar::F32 } else { Scalar::F64 };
    let pattern = builder.constant(float, constant as u128);
    let fence = builder.intrinsic("llvm.arithmetic.fence", &[pattern], Some(pattern.ty()));
    let fenced = builder.symbol(float, fence.result(0));
    builder.emit(Opcode::Bitcast, Flags::empty(), Scalar::Int(bits), &[fenced])
}
