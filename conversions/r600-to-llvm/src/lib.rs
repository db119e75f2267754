//! Lowers r600 ops to what llc accepts.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
