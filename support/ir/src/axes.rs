//! The three axes of a grid or block.

use crate::Ir;
use gpu_opt_mlir::Op;

pub const AXES: [&str; 3] = ["x", "y", "z"];

pub(crate) fn axis(letter: &str) -> Option<usize> {
    AXES.iter().position(|axis| *axis == letter)
}

/// The axis that an op such as `gpu.thread_id` asks about; 0 for x.
pub fn axis_of(ir: &Ir, op: Op) -> Option<usize> {
    axis(crate::spelling::words(&ir.text_of(op.attribute("dimension")?)).last()?)
}
