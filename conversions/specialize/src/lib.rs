//! Narrows index arithmetic and moves launch-invariant division to the host.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
