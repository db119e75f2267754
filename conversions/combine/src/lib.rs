//! Shift folds and generic combines.
//!
//! `rules` declares most of them, and `procedures` has those that need code. `combiner` offers an op
//! to both kinds; `driver` does so for a whole function, and a host's own driver can in its place.

mod case;
mod combiner;
mod dispatch;
mod driver;
mod graph;
mod guards;
mod head;
mod matching;
mod options;
mod outline;
mod procedures;
mod profit;
mod results;
mod rules;

use combiner::Combiner;
use gpu_opt_amdgcn::{CHIPSET, Target, each_function_with_target, functions_with_targets};
use gpu_opt_ir::{Ir, OptionDef, OptionKind, PassDef, PassRun, add_patterns, spellings};
use gpu_opt_mlir::{Block, Context, Outcome, Region, pattern::PatternSet};
use options::Selection;

pub use options::{Options, rule_names};
pub use procedures::{Description, procedures};
pub use rules::TOPICS;

pub static PASSES: &[&PassDef] = &[&GPU_COMBINE];

pub static GPU_COMBINE: PassDef = PassDef {
    argument: "gpu-combine",
    summary: "Fold shifts and combine arithmetic in the arith, llvm and index dialects",
    doc: "Applies the rules of the rule reference until none applies. The output holds upstream ops \
          only; the chip decides which fused and narrowed forms are worth making.",
    options: &[
        CHIPSET,
        OptionDef {
            name: "disable",
            kind: OptionKind::List,
            description: "Rules that must not fire",
        },
        OptionDef {
            name: "max-rewrites",
            kind: OptionKind::Text,
            description: "Stop after this many rewrites, counted over the functions in order",
        },
    ],
    dialects: &[],
    upstream: &[],
    run,
};

fn run(run: &PassRun) -> Outcome {
    let refuse = |why: String| run.root.location().error(why);
    let disabled = run.option("disable").into_iter().flat_map(|names| names.split(','));
    let selection = Selection::without(disabled).map_err(refuse)?;
    let combine = |ir: &Ir, target, allowance: &mut u64| {
        let mut combiner = Combiner::new(ir, target, &selection);
        driver::run(&mut combiner, allowance);
        combiner.finish();
    };
    let Some(limit) = run.option("max-rewrites") else {
        return each_function_with_target(run, |ir, target| {
            combine(ir, target, &mut { u64::MAX });
            Ok(())
        });
    };
    let mut allowance = limit
        .parse()
        .map_err(|_| refuse(format!("max-rewrites must be a count, not '{limit}'")))?;
    // One at a time, so that the same rewrites come first in every run.
    for (function, target) in functions_with_targets(run)? {
        combine(&run.session.open(function), target, &mut allowance);
    }
    Ok(())
}

/// Adds the rules of [`GPU_COMBINE`] to a host's pattern set. They need a driver that erases dead
/// ops, as the greedy one does.
pub fn populate_patterns(
    context: Context,
    patterns: PatternSet,
    options: &Options,
) -> Result<(), String> {
    let selection = Selection::without(options.disable.iter().map(String::as_str))?;
    let chipset = options.chipset;
    let roots = spellings().map(|(name, ..)| name).chain(procedures::OTHER_ROOTS);
    add_patterns(&GPU_COMBINE, context, patterns, roots, move |ir, op| {
        // There a value may be its own operand, and rewriting might not end.
        if op.block().and_then(Block::region).is_none_or(Region::may_be_graph) {
            return Ok(false);
        }
        let mut combiner = Combiner::new(ir, Target::around(ir, chipset)?, &selection);
        let fired =
            combiner.offer(op, &op.summary()).map(|change| combiner.commit(op, change)).is_some();
        combiner.finish();
        Ok(fired)
    });
    Ok(())
}
