//! Building a two-way branch, in the style of control flow around it.
//!
//! Splitting a block costs its length, so many branches in one block would take quadratic time. A
//! conditional branch therefore waits in the middle of its block, and all splits happen together
//! at the end.

use crate::{Builder, Flavor, Ir};
use gpu_opt_mlir::{Attribute, Block, Op, Trait, Type, Value};
use rustc_hash::FxHashMap;

/// A conditional branch whose following ops still have to move to `join`.
pub(crate) struct Split {
    branch: Op,
    arms: [Block; 2],
    join: Block,
}

impl<'a> Builder<'a> {
    /// Builds "if `condition` then one arm else the other", giving the values of types `results` that
    /// the taken arm answers. `arm` is called with `true`, then with `false`.
    ///
    /// That is an `scf.if`, unless the code around is already made of blocks and branches.
    pub fn if_else(
        &self,
        condition: Value,
        results: &[Type],
        mut arm: impl FnMut(&Builder<'a>, bool) -> Vec<Value>,
    ) -> Vec<Value> {
        if !self.wants_blocks() {
            let op =
                self.create(self.op("scf.if").operands(&[condition]).results(results).regions(2));
            for (region, taken) in op.regions().zip([true, false]) {
                let inner = self.at_end(Block::detached());
                region.append(inner.block);
                let values = arm(&inner, taken);
                inner.create(inner.op("scf.yield").operands(&values));
            }
            return op.results().collect();
        }
        let [branch, jump] = match self.flavor {
            Flavor::Llvm => ["llvm.cond_br", "llvm.br"],
            _ => ["cf.cond_br", "cf.br"],
        };
        let (arms, join) = ([Block::detached(), Block::detached()], Block::detached());
        let region = self.block.region().expect("the block is in a region");
        arms.into_iter().chain([join]).for_each(|block| region.append(block));
        let segments =
            [("operandSegmentSizes", Attribute::i32_array(self.ir.context(), &[1, 0, 0]))];
        let branch = self
            .create(self.op(branch).operands(&[condition]).attributes(&segments).successors(&arms));
        self.ir.splits.borrow_mut().push(Split { branch, arms, join });
        for (block, taken) in arms.into_iter().zip([true, false]) {
            let inner = self.at_end(block);
            let values = arm(&inner, taken);
            inner.create(inner.op(jump).operands(&values).successors(&[join]));
        }
        results.iter().map(|&ty| join.add_argument(ty, self.location)).collect()
    }

    /// Whether [`if_else`](Self::if_else) can answer in the style of the code around. It cannot split
    /// blocks behind the back of a host's pattern driver.
    pub fn can_branch(&self) -> bool {
        !(self.ir.is_pattern() && self.is_unstructured())
    }

    fn wants_blocks(&self) -> bool {
        !self.ir.is_pattern() && self.is_unstructured()
    }

    fn is_unstructured(&self) -> bool {
        let many_blocks =
            self.block.region().is_some_and(|region| region.blocks().nth(1).is_some());
        many_blocks
            || self.flavor == Flavor::Llvm
                && self.block.parent().is_some_and(|op| op.has(Trait::Function))
    }
}

impl Ir<'_> {
    /// Completes the branches built so far. Until then their blocks are not well formed, and
    /// [`ops`](Self::ops) misses their arms. Dropping the `Ir` does this too.
    pub fn finish_branches(&self) {
        let splits = self.splits.take();
        let mut waiting: FxHashMap<Op, &Split> =
            splits.iter().map(|split| (split.branch, split)).collect();
        for split in &splits {
            let Some(start) = split.branch.block().filter(|_| waiting.contains_key(&split.branch))
            else {
                continue;
            };
            let region = start.region().expect("the block is in a region");
            let mut current = start;
            for op in start.ops() {
                if current != start {
                    op.detach();
                    current.insert(None, op);
                }
                if let Some(&Split { arms, join, .. }) = waiting.remove(&op) {
                    for block in arms.into_iter().chain([join]) {
                        block.detach();
                        region.insert_after(current, block);
                        current = block;
                    }
                }
            }
        }
    }
}
