//! Making the fast version of one kernel, on a detached copy.

use crate::evaluate::Parameter;
use crate::remarks::Remarks;
use crate::rewrite::{Hints, Mode, Rewriter, Setting};
use crate::signature;
use crate::symbolic::{Check, Invariants};
use crate::version::add_fallback;
use gpu_opt_ir::{Builder, Flavor, Function, Ir, Session};
use gpu_opt_mlir::{Op, Value};

/// More arguments than this would spill from the scalar registers.
const MAX_PARAMETERS: usize = 80;
/// What a fast kernel must save to be worth its size, in issue slots.
const LEAST_SAVINGS: usize = 6;
const LEAST_TIGHT_SAVINGS: usize = 2;

/// The issue slots of a guard in a kernel, besides those of its checks.
const BRANCH_COST: usize = 14;

/// A kernel that mostly does other work has its register peak in both versions, and the thread's id
/// then stays live across the first at the cost of one more.
const MOST_OPS_PER_SAVED_SLOT: usize = 4;

/// What the host does for a fast kernel.
pub struct Plan {
    pub invariants: Invariants,
    pub checks: Vec<Check>,
    /// The new arguments that are used, with their positions in the entry block.
    pub parameters: Vec<(Parameter, usize)>,
    /// For a tight version.
    pub hints: Hints,
}

/// A fast version, which is in no module yet.
pub struct Fast {
    pub function: Op,
    /// Set if the host guards it. Its entry block then has more arguments than its type says.
    pub plan: Option<Plan>,
}

/// A builder for the very start of the function of `ir`, and the placeholder that it builds before.
pub fn prologue<'a>(ir: &'a Ir<'a>) -> (Builder<'a>, Op) {
    let function = ir.function().op;
    let first = function.body().and_then(|entry| entry.first()).expect("the function has a body");
    let flavor = if function.is("llvm.func") { Flavor::Llvm } else { Flavor::Arith };
    let builder =
        Builder { flavor, location: function.location(), ..ir.before(first).with_lanes(None) };
    let marker = builder.poison(builder.ty(gpu_opt_semantics::Scalar::BOOL));
    let marker = marker.defining_op().expect("poison is an op");
    (builder.before(marker), marker)
}

/// Rewrites a copy of `source`, which is `original` or that with its helpers copied in. `None` if no
/// version pays, or if its arguments do not fit a launch.
pub fn specialize(
    session: &Session,
    [original, source]: [Op; 2],
    setting: Setting,
) -> (Option<Fast>, Remarks) {
    let (mode, target, is_tight) = (setting.mode, setting.target, setting.hints.is_some());
    let function = source.deep_copy();
    let ir = session.open(Function { op: function, on_device: true });
    let entry = function.body().expect("the function has a body");
    let arguments: Vec<_> = entry.arguments().collect();
    let (builder, marker) = prologue(&ir);
    let mut rewriter = Rewriter::run(&ir, builder, setting);
    let checks: Vec<_> = rewriter.algebra.guard.checks().collect();
    let mut pays = match is_tight {
        true => rewriter.speculation.savings >= LEAST_TIGHT_SAVINGS,
        false => rewriter.savings >= LEAST_SAVINGS,
    };
    if mode == Mode::Kernel && !checks.is_empty() {
        let earlier = rewriter.prologue.cost();
        let fails = rewriter.prologue.fails(&rewriter.algebra.invariants, checks.iter().copied());
        pays = rewriter.savings >= LEAST_SAVINGS + BRANCH_COST + rewriter.prologue.cost() - earlier;
        pays &= rewriter.savings * MOST_OPS_PER_SAVED_SLOT >= rewriter.op_count;
        if pays {
            ir.finish_branches();
            add_fallback(
                session,
                builder,
                builder.value(fails),
                original,
                &arguments,
                target.is_some(),
            );
        }
    }
    rewriter.sweep();
    debug_assert!(ir.is_erased(marker));
    let plan = (mode == Mode::Host).then(|| {
        let values =
            rewriter.parameters.iter().map(|(&parameter, &term)| (parameter, builder.value(term)));
        let used = values.filter(|(_, value)| !value.is_unused());
        let parameters: Vec<_> =
            used.map(|(parameter, value)| (parameter, value.position())).collect();
        let all = signature::arguments(original)
            .into_iter()
            .chain(parameters.iter().map(|p| entry.argument(p.1)));
        // One more for the flag of a kernel that holds both versions.
        let types = all.map(Value::ty).chain([builder.ty(gpu_opt_semantics::Scalar::I32)]);
        pays &= parameters.len() <= MAX_PARAMETERS && signature::fits_a_launch(types);
        Plan {
            invariants: std::mem::take(&mut rewriter.algebra.invariants),
            checks,
            parameters,
            hints: rewriter.speculation.findings(),
        }
    });
    let mut remarks = std::mem::take(&mut rewriter.remarks);
    drop(rewriter);
    if pays {
        ir.record(if is_tight { "tight_version" } else { mode.name() }, original);
    }
    drop(ir);
    if !pays {
        function.destroy();
        remarks.abandon();
    }
    (pays.then_some(Fast { function, plan }), remarks)
}
