//! The steps that depend on who calls whom: placing LDS variables, and the argument pointer of a
//! function that is no kernel.

use crate::references::References;
use crate::{CALLS, State, inputs, lds};
use gpu_opt_amdgcn::{LdsVariable, Target, intrinsics, passthrough};
use gpu_opt_ir::{Conversion, Function, Legalization, PassRun};
use gpu_opt_mlir::{Op, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};

/// A kernel's argument pointer is null in any other function. But if that is inlined into a kernel,
/// the pointer is good, so a function that has callers keeps it unless it forbids inlining.
pub static TABLE: &[Legalization<State>] = &[Legalization {
    name: "no_kernel_arguments",
    roots: &CALLS,
    is_illegal: |state, ir, op| {
        if intrinsics::input_pointer(ir, op) != Some("kernarg.segment.ptr")
            || inputs::in_kernel(ir, op)
        {
            return false;
        }
        let function = ir.function().op;
        let stays_apart = state.has_no_callers
            || function.attribute("no_inline").is_some()
            || passthrough::get(function, "noinline").is_some();
        state.depends_on_callers.set(!stays_apart);
        stays_apart
    },
    rewrite: |_, ir, op| {
        ir.replace(op, &[ir.before(op).build("llvm.mlir.zero", &[], &[], op.result(0).ty())]);
        Ok(())
    },
}];

/// The references within each module, found when first needed.
#[derive(Default)]
struct Modules(FxHashMap<Op, References>);

impl Modules {
    /// `None` if the pass runs on `function` alone, when other threads may be changing the rest.
    fn around(&mut self, run: &PassRun, function: Function) -> Option<&References> {
        let module = function.op.parent().filter(|_| function.op != run.root)?;
        Some(self.0.entry(module).or_insert_with(|| References::in_module(module)))
    }
}

/// Runs after all functions are converted. `others` are the ops beside them, and `waiting` are the
/// functions that depend on their callers.
pub fn finish(
    run: &PassRun,
    functions: &[(Function, Target)],
    others: &[Op],
    waiting: impl Iterator<Item = (Function, Target)>,
) -> Outcome {
    let mut modules = Modules::default();
    let mut outcome = Ok(());
    for (function, target) in waiting {
        if modules.around(run, function).is_some_and(|all| !all.is_referred_to(function.op)) {
            let state = State { has_no_callers: true, ..State::new(target) };
            let conversion = Conversion::new(run.root.context(), TABLE);
            outcome = outcome.and(conversion.apply(&state, &run.session.open(function)));
        }
    }
    outcome.and(place_lds(run, functions, others, modules))
}

/// Gives LDS variables their addresses in each kernel that sees all its LDS.
fn place_lds(
    run: &PassRun,
    functions: &[(Function, Target)],
    others: &[Op],
    mut modules: Modules,
) -> Outcome {
    let variables = others.iter().filter(|&&op| LdsVariable::of(op).is_some());
    let with_lds: FxHashSet<_> = variables.map(|op| op.block()).collect();
    let mut outcome = Ok(());
    for &(function, target) in functions.iter().filter(|_| !with_lds.is_empty()) {
        if function.on_device
            && with_lds.contains(&function.op.block())
            && let Some(references) = modules.around(run, function)
            && let Some(body) = references.body(function.op).filter(|b| !b.lds_uses.is_empty())
        {
            let is_alone = references.sees_all_lds(body);
            outcome = outcome.and(lds::place(&run.session.open(function), target, body, is_alone));
        }
    }
    outcome
}
