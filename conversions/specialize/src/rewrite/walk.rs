//! Visiting ops in dominance order, with a scope for each block, and without recursion.

use super::Rewriter;
use gpu_opt_mlir::{Block, Op, Region, Trait, Value};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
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
    /// The first and last number of each block's subtree, in a pre-order of the dominator tree.
    spans: FxHashMap<Block, (usize, usize)>,
    /// The only branch to a block, with the successor's position.
    sole_entry: FxHashMap<Block, Option<(Op, usize)>>,
}

impl ControlFlow {
    fn add(&mut self, region: Region) {
        let blocks = region.reachable_blocks();
        if blocks.len() < 2 {
            return;
        }
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0u32..).collect();
        let mut graph = DiGraph::<(), ()>::new();
        for &block in &blocks {
            for (position, successor) in block.successors().enumerate() {
                graph.extend_with_edges([(numbers[&block], numbers[&successor])]);
                let edge = block.last().map(|branch| (branch, position));
                self.sole_entry.entry(successor).and_modify(|sole| *sole = None).or_insert(edge);
            }
        }
        let tree = simple_fast(&graph, NodeIndex::new(0));
        let parent = |at| tree.immediate_dominator(NodeIndex::new(at)).map_or(0, NodeIndex::index);
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|at| sizes[parent(at)] += sizes[at]);
        let mut free = vec![1; blocks.len()];
        self.spans.insert(blocks[0], (0, blocks.len() - 1));
        for at in 1..blocks.len() {
            let first = free[parent(at)];
            (free[parent(at)], free[at]) = (first + sizes[at], first + 1);
            self.spans.insert(blocks[at], (first, first + sizes[at] - 1));
            self.dominated.entry(blocks[parent(at)]).or_default().push(blocks[at]);
        }
    }

    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let spans = self.spans.get(&upper).zip(self.spans.get(&lower));
        spans.is_some_and(|(upper, lower)| (upper.0..=upper.1).contains(&lower.0))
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
    (matches!(op.name().dialect(), "scf" | "affine") || op.is("memref.alloca_scope"))
        && !op.has(Trait::Terminator)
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
    }

    fn leave_scope(&mut self) {
        self.numbers.leave();
        self.facts.leave();
        self.emitted.leave();
        self.divisions.leave();
    }
}
