//! What may cross the edge of a region.

use gpu_opt_mlir::{Op, Trait};

/// Whether values must not be passed into the regions of `op`. Those of a `gpu.launch` run on another
/// machine.
pub fn is_boundary(op: Op) -> bool {
    op.has(Trait::IsolatedFromAbove) || op.is("gpu.launch")
}

/// Whether the regions of `op` hold plain code, which sees the values around it and may move out. An
/// unknown op may be like a [boundary](is_boundary).
pub fn is_control_flow(op: Op) -> bool {
    matches!(op.name().dialect(), "scf" | "affine") || op.is("memref.alloca_scope")
}
