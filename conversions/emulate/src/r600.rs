//! The r600 ops that have no meaning of their own, and the R600 intrinsics.

use crate::portable::Portable;
use gpu_opt_mlir::{Op, Outcome};

/// Replaces `op` if it is one of those, answering whether it was.
pub fn emulate(_portable: &Portable, _op: Op) -> Outcome<bool> {
    Ok(false)
}
