//! The recommended pipeline for AMD GPUs.

use gpu_opt_amdgcn::CHIPSET;
use gpu_opt_amdgcn_to_llvm::CONVERT_AMDGCN_TO_LLVM;
use gpu_opt_combine::GPU_COMBINE;
use gpu_opt_hoist_constants::HOIST_CONSTANTS;
use gpu_opt_ir::{Function, PassDef, PassRun};
use gpu_opt_mlir::{Outcome, Walk};
use gpu_opt_specialize::{KEEP_SIGNATURES, ORIGINAL, REMARKS, SPECIALIZE_INDEX_MATH, SPECIALIZED};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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

const MAX_ROUNDS: usize = 4;

fn run(run: &PassRun) -> Outcome {
    let given = |name| Some((name, run.option(name)?));
    let mut options: Vec<_> =
        OPTIMIZE_AMDGPU.options.iter().filter_map(|o| given(o.name)).collect();
    run.step(&SPECIALIZE_INDEX_MATH, &options)?;
    options.retain(|option| option.0 != REMARKS.name);
    let step = |pass| run.step(pass, &options);
    // The combiner may show that a function is worth specializing after all, and may see more in what
    // a target op becomes.
    for round in 0..MAX_ROUNDS {
        // An original rarely runs, and any change to it can cost a register.
        run.except(ORIGINAL).step(&GPU_COMBINE, &options)?;
        let mut functions = run.functions();
        let count = specialized_count(&functions);
        if round == 0 {
            step(&SPECIALIZE_INDEX_MATH)?;
            functions = run.functions();
        }
        if any_holds_target_op(run, &functions)? {
            step(&CONVERT_AMDGCN_TO_LLVM)?;
        } else if specialized_count(&functions) == count {
            break;
        }
    }
    step(&HOIST_CONSTANTS)
}

fn specialized_count(functions: &[Function]) -> usize {
    functions.iter().filter(|function| function.op.attribute(SPECIALIZED).is_some()).count()
}

fn any_holds_target_op(run: &PassRun, functions: &[Function]) -> Outcome<bool> {
    let found = AtomicBool::new(false);
    run.each_of(functions, |ir| {
        ir.function().op.walk(|op| {
            if ir.definition_of(op).is_some() && op.name().dialect() == gpu_opt_amdgcn::DIALECT.name
            {
                found.store(true, Relaxed);
            }
            if found.load(Relaxed) { Walk::Skip } else { Walk::Enter }
        });
        Ok(())
    })?;
    Ok(found.into_inner())
}
