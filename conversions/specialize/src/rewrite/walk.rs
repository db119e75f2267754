//! Visiting ops in dominance order, with a scope for each block, and without recursion.

use super::Rewriter;
use gpu_opt_ir::{DominatorTree, is_control_flow};
use gpu_opt_mlir::{Block, Op, Region, Trait, Value};
use rustc_hash::FxHashMap;

enum Step {
    Enter(Block),
    Visit(Op),
    Leave,
    /// After the regions of the op.
    Finish(Op),
}

/// The shape of the regions met so far, before any block was split.
#[derive(Default)]
pub struct ControlFlow {
    dominated: FxHashMap<Block, Vec<Block>>,
    trees: FxHashMap<Region, DominatorTree>,
    /// The only branch to a block, with the successor's position.
    sole_entry: FxHashMap<Block, Option<(Op, usize)>>,
}

impl ControlFlow {
    fn add(&mut self, region: Region) {
        if region.blocks().nth(1).is_none() {
            return;
        }
        let tree = DominatorTree::of(region);
        for (number, &block) in tree.blocks().iter().enumerate() {
            if number != 0 {
                self.dominated.entry(tree.blocks()[tree.parent(number)]).or_default().push(block);
            }
            for (position, successor) in block.successors().enumerate() {
                let edge = block.last().map(|branch| (branch, position));
                self.sole_entry.entry(successor).and_modify(|sole| *sole = None).or_insert(edge);
            }
        }
        self.trees.insert(region, tree);
    }

    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let tree = upper.region().and_then(|region| self.trees.get(&region));
        tree.is_some_and(|tree| tree.block_dominates(upper, lower))
    }

    /// The condition that decides on every entry to `block`, and its value then.
    pub fn entry_condition(&self, block: Block) -> Option<(Value, bool)> {
        if block.is_entry() {
            let owner = block.parent().filter(|owner| owner.is("scf.if"))?;
            return Some((owner.operand(0), owner.body() == Some(block)));
        }
        let (branch, position) = (*self.sole_entry.get(&block)?)?;
        is_conditional(branch).then(|| (branch.operand(0), position == 0))
    }
}

pub fn is_conditional(branch: Op) -> bool {
    branch.is("cf.cond_br") || branch.is("llvm.cond_br")
}

/// Whether the regions of `op` take any op, and see the values around them.
fn holds_plain_code(op: Op) -> bool {
    is_control_flow(op) && !op.has(Trait::Terminator)
}

impl Rewriter<'_> {
    pub(super) fn walk(&mut self) {
        let (mut flow, mut steps) = (ControlFlow::default(), Vec::new());
        let open = |op: Op, flow: &mut ControlFlow, steps: &mut Vec<Step>| {
            for region in op.regions().rev() {
                flow.add(region);
                steps.extend(region.entry().map(Step::Enter));
            }
        };
        open(self.ir.function().op, &mut flow, &mut steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(block) => {
                    self.enter_scope();
                    if let Some((condition, holds)) = flow.entry_condition(block) {
                        self.assume(condition, holds);
                    }
                    let mut ops: Vec<_> = block.ops().collect();
                    self.lift_counters(block, &flow);
                    ops.reverse();
                    steps.push(Step::Leave);
                    let below = flow.dominated.remove(&block).unwrap_or_default();
                    steps.extend(below.into_iter().rev().map(Step::Enter));
                    steps.extend(ops.into_iter().map(Step::Visit));
                }
                Step::Visit(op) => {
                    self.visit(op);
                    if op.regions().len() != 0 && holds_plain_code(op) {
                        steps.push(Step::Finish(op));
                        open(op, &mut flow, &mut steps);
                    }
                }
                Step::Leave => self.leave_scope(),
                Step::Finish(op) => self.lift_merged(op),
            }
        }
    }

    fn enter_scope(&mut self) {
        self.numbers.enter();
        self.facts.enter();
        self.emitted.enter();
        self.divisions.enter();
        self.unbounded_divisions.enter();
    }

    fn leave_scope(&mut self) {
        self.numbers.leave();
        self.facts.leave();
        self.emitted.leave();
        self.divisions.leave();
        self.unbounded_divisions.leave();
    }
}
