//! The dominator tree of a region.

use gpu_opt_mlir::{Block, Region};
use rustc_hash::FxHashMap;

/// The reachable blocks of a region in an order that walks its dominator tree, parents first.
pub struct DominatorOrder {
    /// Each block with its depth in the tree.
    pub blocks: Vec<(Block, usize)>,
    pub has_loop: bool,
}

impl DominatorOrder {
    /// Method: Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
    pub fn of(region: Region) -> Self {
        let blocks = region.reachable_blocks();
        if blocks.len() <= 1 {
            return Self {
                blocks: blocks.into_iter().map(|block| (block, 0)).collect(),
                has_loop: false,
            };
        }
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        // Latest first, so that the search for a common dominator only ever climbs.
        for (from, block) in blocks.iter().enumerate().rev() {
            block.successors().for_each(|to| predecessors[numbers[&to]].push(from));
        }
        let has_loop = predecessors.iter().enumerate().any(|(to, from)| from.first() >= Some(&to));

        let mut children = vec![Vec::new(); blocks.len()];
        for (block, parent) in immediate_dominators(&predecessors).into_iter().enumerate().skip(1) {
            children[parent].push(block);
        }
        let (mut order, mut pending) = (Vec::new(), vec![(0, 0)]);
        while let Some((block, depth)) = pending.pop() {
            order.push((blocks[block], depth));
            pending.extend(children[block].iter().rev().map(|&child| (child, depth + 1)));
        }
        Self { blocks: order, has_loop }
    }
}

/// Blocks are numbered in reverse post-order.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents = vec![UNKNOWN; predecessors.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, from) in predecessors.iter().enumerate().skip(1) {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            };
            let known = from.iter().copied().filter(|&from| parents[from] != UNKNOWN);
            let parent = known.reduce(common).expect("an earlier block leads to each");
            changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}
