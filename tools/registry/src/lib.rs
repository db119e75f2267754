//! The one registration call behind every way into gpu-opt.

mod by_name;

pub use by_name::{Error, create_pass, offers_patterns, populate_patterns};
use gpu_opt_ir::{DialectDef, PassDef};
use gpu_opt_mlir::{Context, Registry};

pub static DIALECTS: [&DialectDef; 2] = [&gpu_opt_amdgcn::DIALECT, &gpu_opt_r600::DIALECT];

pub fn passes() -> impl Iterator<Item = &'static PassDef> {
    [
        gpu_opt_legalize_amdgpu::PASSES,
        gpu_opt_amdgcn_to_llvm::PASSES,
        gpu_opt_legalize_r600::PASSES,
        gpu_opt_r600_to_llvm::PASSES,
        gpu_opt_emulate::PASSES,
        gpu_opt_combine::PASSES,
        gpu_opt_hoist_constants::PASSES,
        gpu_opt_specialize::PASSES,
        gpu_opt_optimize::PASSES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// Lets contexts made from `registry` load the target dialects, and those that patterns need.
pub fn insert_dialects(registry: Registry) {
    Registry::upstream_names().for_each(|name| registry.insert_upstream(name));
    DIALECTS.iter().for_each(|dialect| dialect.insert(registry));
}

/// Loads the target dialects into `context`, unless they are there.
pub fn load_dialects(context: Context) {
    context.load_dialects(insert_dialects, &DIALECTS.map(|dialect| dialect.name));
}

/// Makes every pass available by its flag, in the whole process.
pub fn register_passes() {
    passes().for_each(PassDef::register);
}
