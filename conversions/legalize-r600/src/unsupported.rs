//! What the hardware cannot do. `llc` aborts on most of it, or says so without a location.

use crate::State;
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Op, OpName, Outcome, Type, TypeKind};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// It at most moves values around, which works for any type.
    Harmless,
    Arithmetic,
    FusedMultiplyAdd,
    Call,
}

impl Class {
    fn of(name: OpName) -> Class {
        let (dialect, op) = name.as_str().split_once('.').unwrap_or_default();
        match (dialect, op) {
            ("math" | "vector", "fma") | ("llvm", "intr.fma") => Class::FusedMultiplyAdd,
            ("func", "call" | "call_indirect") | ("llvm", "call" | "invoke") => Class::Call,
            ("arith", "constant" | "select" | "bitcast") => Class::Harmless,
            ("llvm", _) if op.starts_with("intr.dbg.") || op.starts_with("intr.masked.") => {
                Class::Harmless
            }
            ("llvm", "freeze" | "func" | "fence") => Class::Harmless,
            ("llvm", "sitofp" | "uitofp" | "call_intrinsic" | "atomicrmw")
            | ("vector", "reduction" | "multi_reduction" | "contract" | "outerproduct" | "scan")
            | ("arith" | "math", _) => Class::Arithmetic,
            ("llvm", _) if op.starts_with('f') || op.starts_with("intr.") => Class::Arithmetic,
            _ => Class::Harmless,
        }
    }
}

/// Remembers the class of each op name.
#[derive(Default)]
pub struct Unsupported(FxHashMap<OpName, Class>);

impl Unsupported {
    /// Reports `op` if the chips have no way to run it.
    #[inline]
    pub fn check(&mut self, state: &State, ir: &Ir, op: Op) -> Outcome {
        let class = *self.0.entry(op.name()).or_insert_with(|| Class::of(op.name()));
        if class == Class::Harmless {
            return Ok(());
        }
        let refuse = |why: &str| Err(op.error(format_args!("cannot be legalized: {why}")));
        if class == Class::Call && ir.intrinsic(op).is_none() {
            return refuse("R600 chips have no calls; inline the callee first");
        }
        let is_f64 = |ty: Type| match ir.view_type(ty) {
            Some(ty) => ty.scalar == gpu_opt_semantics::Scalar::F64,
            None => ty.element().kind() == TypeKind::F64,
        };
        if op.results().chain(op.operands()).any(|value| is_f64(value.ty())) {
            return refuse("R600 chips have no f64 arithmetic");
        }
        let is_fma = || {
            class == Class::FusedMultiplyAdd
                || ir
                    .intrinsic(op)
                    .is_some_and(|name| name == "llvm.fma" || name.starts_with("llvm.fma."))
        };
        match state.chips.iter().find(|chip| !chip.has_fma) {
            Some(chip) if is_fma() => refuse(&format!(
                "{} has no fused multiply-add; a multiply and an add round twice",
                chip.name
            )),
            _ => Ok(()),
        }
    }
}
