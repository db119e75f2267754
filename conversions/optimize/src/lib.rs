//! The recommended pipeline for AMD GPUs.

use gpu_opt_amdgcn::CHIPSET;
use gpu_opt_amdgcn_to_llvm::CONVERT_AMDGCN_TO_LLVM;
use gpu_opt_combine::GPU_COMBINE;
use gpu_opt_hoist_constants::HOIST_CONSTANTS;
use gpu_opt_ir::{PassDef, PassRun};
use gpu_opt_mlir::Outcome;
use gpu_opt_specialize::{KEEP_SIGNATURES, REMARKS, SPECIALIZE_INDEX_MATH};

pub static PASSES: &[&PassDef] = &[&OPTIMIZE_AMDGPU];

pub static OPTIMIZE_AMDGPU: PassDef = PassDef {
    argument: "optimize-amdgpu",
    summary: "Run every step that makes AMD GPU kernels faster",
    doc: "Runs `--specialize-index-math`, `--gpu-combine`, `--convert-amdgcn-to-llvm` and \
          `--hoist-constants`. The output holds only upstream ops, for stock \
          `convert-gpu-to-rocdl`, `gpu-module-to-binary` and host lowering.",
    options: &[CHIPSET, KEEP_SIGNATURES, REMARKS],
    dialects: &[&gpu_opt_amdgcn::DIALECT],
    upstream: &["memref", "rocdl"],
    run,
};

fn run(run: &PassRun) -> Outcome {
    let given = |name| Some((name, run.option(name)?));
    let options: Vec<_> = OPTIMIZE_AMDGPU.options.iter().filter_map(|o| given(o.name)).collect();
    [&SPECIALIZE_INDEX_MATH, &GPU_COMBINE, &CONVERT_AMDGCN_TO_LLVM, &HOIST_CONSTANTS]
        .into_iter()
        .try_for_each(|pass| run.step(pass, run.root, &options))
}
