//! Keeps the analysis linear in loops that are made of branches.
//!
//! What is known of the argument of a loop's header depends on the end of the loop. So each edit in
//! the body makes the analysis forget the rest of the body, and the next query derives it all again.
//! Once that has cost too much, such arguments count as unknown.

use gpu_opt_mlir::{Block, Op, Region, Walk};
use rustc_hash::FxHashSet;

/// How often each cached value may be forgotten, on average.
const MAX_ROUNDS: usize = 4;
/// So that small loops keep their facts.
const ALLOWANCE: usize = 1 << 11;

#[derive(Default)]
pub(super) struct Loops {
    /// The work spent on forgetting so far.
    forgotten: usize,
    /// Whether one edit has used up the allowance, as the next few will again.
    has_large_loop: bool,
    /// The targets of backward branches, once the loops are cut.
    headers: Option<FxHashSet<Block>>,
}

impl Loops {
    pub fn cut(function: Op) -> Self {
        let mut headers = FxHashSet::default();
        function.walk(|op| {
            for blocks in op.regions().map(Region::reachable_blocks) {
                let mut passed = FxHashSet::default();
                for block in blocks {
                    passed.insert(block);
                    headers.extend(block.successors().filter(|next| passed.contains(next)));
                }
            }
            Walk::Enter
        });
        Self { headers: Some(headers), ..Self::default() }
    }

    /// Notes that one edit made the analysis forget this many values.
    #[inline]
    pub fn charge(&mut self, count: usize) {
        self.forgotten += count;
        self.has_large_loop |= count > ALLOWANCE;
    }

    /// Whether to cut the loops, given the most values that were ever cached.
    pub fn cost_too_much(&self, cached: usize) -> bool {
        self.headers.is_none()
            && (self.has_large_loop || self.forgotten > MAX_ROUNDS * cached + ALLOWANCE)
    }

    /// Whether nothing is derived of the arguments of `block`.
    pub fn is_cut(&self, block: Block) -> bool {
        self.headers.as_ref().is_some_and(|headers| headers.contains(&block))
    }
}
