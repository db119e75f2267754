//! Makes GPU IR legal for an AMDGPU chip.

use gpu_opt_ir::PassDef;

pub static PASSES: &[&PassDef] = &[];
