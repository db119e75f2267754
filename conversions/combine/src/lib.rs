//! Shift folds and generic combines.

mod rules;

use gpu_opt_ir::PassDef;

pub use rules::TOPICS;

pub static PASSES: &[&PassDef] = &[];
