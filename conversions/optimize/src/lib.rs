//! The recommended pipeline for AMD GPUs.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
