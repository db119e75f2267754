//! Makes GPU IR legal for an AMDGPU chip.

pub mod arithmetic;

use gpu_opt_amdgcn::{CHIPSET, DIALECT, Target, each_function_with_target};
use gpu_opt_ir::{Conversion, PassDef, PassRun};
use gpu_opt_mlir::Outcome;

pub static PASSES: &[&PassDef] = &[&LEGALIZE_AMDGPU];

pub static LEGALIZE_AMDGPU: PassDef = PassDef {
    argument: "legalize-amdgpu",
    summary: "Rewrite device code into operations that an AMDGPU chip has",
    doc: "An op that cannot be made legal is an error at its location.",
    options: &[CHIPSET],
    dialects: &[&DIALECT],
    upstream: &["memref", "rocdl"],
    run,
};

/// What the rows of the legality table know while they work on one function, or as patterns on one op.
pub struct State {
    pub target: Target,
    pub arithmetic: arithmetic::State,
}

fn run(run: &PassRun) -> Outcome {
    arithmetic::lower_affine_ops(run)?;
    let conversion = Conversion::new(run.root.context(), arithmetic::TABLE);
    each_function_with_target(run, |ir, target| {
        let Some(target) = target else { return Ok(()) };
        let state = State { target, arithmetic: Default::default() };
        let outcome = conversion.apply(&state, ir);
        state.arithmetic.finish(ir);
        outcome
    })
}
