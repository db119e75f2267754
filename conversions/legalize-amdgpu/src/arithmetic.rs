//! Divisions and conversions.
//!
//! The rows for division only queue their ops, and [`State::finish`] expands them together. So each
//! expansion knows which results are wanted of it, and the analysis sees divisions, whose ranges it
//! knows, and never their expansions.

mod affine;
mod division;
pub mod float;
mod flow;
pub mod frugal;
mod operand;
mod queue;
mod site;

pub use affine::needs_lowering;
pub use flow::{Flow, is_arithmetic};
use gpu_opt_ir::{Inst, Ir, Legalization};
use gpu_opt_mlir::Op;
use std::cell::RefCell;

/// What these rows remember within one function.
#[derive(Default)]
pub struct State {
    queue: RefCell<queue::Queue>,
}

impl State {
    /// Expands the divisions that the rows have met.
    pub fn finish(&self, ir: &Ir) {
        self.queue.take().expand(ir);
    }

    /// A pattern has no later moment to finish in.
    fn enqueue(&self, ir: &Ir, add: impl FnOnce(&mut queue::Queue)) -> Result<(), String> {
        add(&mut self.queue.borrow_mut());
        if ir.is_pattern() {
            self.finish(ir);
        }
        Ok(())
    }
}

#[rustfmt::skip]
const DIVISIONS: &[&str] = &[
    "arith.divui", "arith.remui", "arith.divsi", "arith.remsi",
    "arith.ceildivui", "arith.ceildivsi", "arith.floordivsi",
    "index.divu", "index.remu", "index.divs", "index.rems",
    "index.ceildivu", "index.ceildivs", "index.floordivs",
    "llvm.udiv", "llvm.urem", "llvm.sdiv", "llvm.srem",
];

pub static TABLE: &[Legalization<crate::State>] = &[
    Legalization {
        name: "division",
        roots: DIVISIONS,
        is_illegal: |_, ir, op| {
            let fits = |inst: Inst| inst.ty.scalar.at(ir.index_widths()[0]).width() <= 64;
            on_fixed_lanes(ir, op).is_some_and(fits) && affine::may_replace(ir, op)
        },
        rewrite: |state, ir, op| state.arithmetic.enqueue(ir, |queue| queue.push(op)),
    },
    Legalization {
        name: "affine_division",
        roots: affine::ROOTS,
        is_illegal: |_, ir, op| {
            ir.index_widths()[0] <= 64 && affine::divides(op) && affine::may_replace(ir, op)
        },
        rewrite: |state, ir, op| {
            state.arithmetic.enqueue(ir, |queue| affine::unfold(ir, op, queue))
        },
    },
    float::TRUNC_F64,
    float::I64_TO_FLOAT,
    float::FAST_DIVISION,
];

/// `op` as an opcode, unless it works on tensors or scalable vectors, which no chip has.
fn on_fixed_lanes(ir: &Ir, op: Op) -> Option<Inst> {
    ir.inst(op.result(0)).filter(|inst| !(inst.ty.is_vector && inst.ty.handle.is_scalable()))
}
