//! Rewrites a function until no rule applies.
//!
//! A sweep offers each op after those that dominate it, and goes on at the first op that a rewrite
//! built. So operands are final when their user is offered, and one sweep does nearly everything.
//! Another follows only for an op that waited for a use to die or for the late rules, or when a loop
//! or an assumption carried better facts backwards.

use crate::combiner::{Change, Combiner};
use gpu_opt_ir::{DominatorTree, is_boundary};
use gpu_opt_mlir::{Block, Op, Summary};
use rustc_hash::FxHashSet;

/// With the next limit, this keeps the time linear whatever the rules do.
const MAX_SWEEPS: usize = 24;
/// The rewrites that each op earns in a sweep. What it does not spend is left for later ones.
const REWRITES_PER_OP: u64 = 16;
/// What a sweep has to spend before it has earned any.
const SPARE_REWRITES: u64 = 256;

/// What is left to do in a sweep.
enum Task {
    /// Offer this op and those after it.
    Continue(Op),
    /// Start a block that is dominated by this many open ones.
    Enter { block: Block, depth: usize, home: Op },
}

pub struct Driver<'a, 'c> {
    combiner: &'c mut Combiner<'a>,
    /// How many more rewrites the user allows.
    allowance: &'c mut u64,
    credit: u64,
    /// The ops to offer. `None` once something has changed, and then all are.
    only: Option<FxHashSet<Op>>,
}

/// Takes each rewrite off `allowance`, and stops when that is spent.
pub fn run(combiner: &mut Combiner, allowance: &mut u64) {
    let mut only = None;
    for _ in 0..MAX_SWEEPS {
        let before = *allowance;
        Driver { combiner, allowance, credit: SPARE_REWRITES, only }.sweep();
        let has_loop = !combiner.loop_headers.is_empty();
        let may_know_more = has_loop | std::mem::take(&mut combiner.facts_are_stale);
        let ready = ready_ops(combiner);
        only = (*allowance == before || !may_know_more).then_some(ready);
        match &only {
            Some(ready) if ready.is_empty() => return,
            Some(_) => {}
            None => combiner.ir.reset_analysis(),
        }
        combiner.forget_values();
        combiner.ir.release_erased();
        combiner.is_late = true;
    }
}

/// The ops whose wait is over. Those that still wait stay listed, as the next sweep may pass them over.
fn ready_ops(combiner: &mut Combiner) -> FxHashSet<Op> {
    let ir = combiner.ir;
    let mut ready: FxHashSet<_> =
        combiner.postponed.drain(..).filter(|&op| !ir.is_erased(op)).collect();
    combiner.waiting.retain(|&(op, value)| {
        let is_live = !ir.is_erased(op) && !value.is_unused();
        let is_ready = is_live && value.has_one_use();
        ready.extend(is_ready.then_some(op));
        is_live && !is_ready
    });
    ready
}

impl Driver<'_, '_> {
    fn sweep(&mut self) {
        let function = self.combiner.ir.function().op;
        let mut tasks = Vec::new();
        self.enter_regions(function, &mut tasks);
        while let Some(task) = tasks.pop() {
            let numbering = &mut self.combiner.state.numbering;
            let mut next = match task {
                Task::Continue(op) => {
                    numbering.resume(op.block().expect("the op is in a block"));
                    Some(op)
                }
                Task::Enter { block, depth, home } => {
                    numbering.enter(block, depth, home);
                    self.combiner.check_carried_facts(block);
                    block.first()
                }
            };
            while let Some(op) = next.filter(|_| *self.allowance > 0) {
                let summary = op.summary();
                if summary.region_count != 0 {
                    tasks.extend(op.next().map(Task::Continue));
                    self.enter_regions(op, &mut tasks);
                    break;
                }
                self.credit += REWRITES_PER_OP;
                next = self.simplify(op, &summary);
            }
        }
    }

    fn enter_regions(&mut self, op: Op, tasks: &mut Vec<Task>) {
        let numbering = &self.combiner.state.numbering;
        let is_closed = is_boundary(op);
        let (open, home) =
            (numbering.depth(), numbering.home().filter(|_| !is_closed).unwrap_or(op));
        for region in op.regions().rev().filter(|region| !region.may_be_graph()) {
            let tree = DominatorTree::of(region);
            self.combiner.loop_headers.extend(tree.headers());
            let enter = |(block, depth)| Task::Enter { block, depth: open + depth, home };
            tasks.extend(tree.pre_order().into_iter().rev().map(enter));
        }
    }

    /// Rewrites `op`, then each op that this builds, and so on. Gives the op after them all.
    fn simplify(&mut self, op: Op, summary: &Summary) -> Option<Op> {
        let end = op.next();
        if self.only.as_ref().is_some_and(|only| !only.contains(&op)) {
            self.combiner.pass_over(op, summary);
            return end;
        }
        let (mut op, mut summary, mut after) = (op, summary, end);
        let mut latest;
        loop {
            match self.rewrite(op, summary).unwrap_or(after) {
                Some(next) if Some(next) != end && self.credit > 0 && *self.allowance > 0 => {
                    latest = next.summary();
                    (op, summary, after) = (next, &latest, next.next());
                }
                _ => return end,
            }
        }
    }

    /// If a rule fires on `op`, gives the op to go on with.
    #[inline(always)]
    fn rewrite(&mut self, op: Op, summary: &Summary) -> Option<Option<Op>> {
        let previous = op.previous();
        let change = self.combiner.offer(op, summary)?;
        (self.credit, *self.allowance, self.only) = (self.credit - 1, *self.allowance - 1, None);
        let first = previous.map_or_else(|| op.block()?.first(), Op::next);
        let goes_back = first != Some(op) || matches!(change, Change::Modified);
        let next = if goes_back { first } else { op.next() };
        self.combiner.commit(op, change);
        Some(next)
    }
}
