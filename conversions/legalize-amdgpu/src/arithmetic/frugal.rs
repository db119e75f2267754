//! Wide division in fewer vector registers than LLVM takes, for code that rarely runs.
//!
//! Each division keeps a shortcut for operands that fit 32 bits, and holds nothing for the next one.

use super::affine;
use super::queue::Queue;
use gpu_opt_ir::{Builder, Inst, Ir};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::Scalar;

/// Those of `ops` that [`expand`] takes: they divide scalars of up to 64 bits that may need over 32.
pub fn candidates(ir: &Ir, ops: &[Op]) -> Vec<Op> {
    let index_width = ir.index_widths()[0];
    if index_width > 64 || affine::needs_lowering(ir) {
        return Vec::new();
    }
    let is_wide = |inst: Inst| {
        let width = inst.ty.scalar.at(index_width).width();
        inst.opcode.is_division() && !inst.ty.is_vector && (33..=64).contains(&width)
    };
    let qualifies = |op: &Op| match affine::ROOTS.contains(&op.name().as_str()) {
        true => index_width > 32 && affine::divides(*op),
        false => op.results().next().and_then(|result| ir.inst(result)).is_some_and(is_wide),
    };
    ops.iter().copied().filter(qualifies).collect()
}

/// Keeps LLVM from starting what follows before it has finished what came earlier. This is no
/// instruction, but LLVM lifts no load out of a loop that holds it.
pub fn pause(at: &Builder) {
    at.intrinsic("llvm.amdgcn.sched.barrier", &[at.constant(Scalar::I32, 0)], None);
}

/// Replaces `divisions`, which come in order of dominance, by code that cannot trap.
pub fn expand(ir: &Ir, divisions: &[Op]) {
    let mut queue = Queue::default();
    queue.is_frugal = true;
    for &op in divisions {
        match op.name().dialect() {
            "affine" => affine::unfold(ir, op, &mut queue),
            _ => queue.push(op),
        }
    }
    queue.expand(ir);
}
