//! Makes GPU IR legal for an R600 chip.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
