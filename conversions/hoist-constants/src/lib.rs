//! Rebases and shares expensive constants.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
