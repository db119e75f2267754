//! Shift folds and generic combines.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
