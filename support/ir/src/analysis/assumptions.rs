//! Facts from `llvm.intr.assume`.
//!
//! Facts belong to a value wherever it is used, so an assumption counts only if every run that
//! defines the value also reaches it: same block, and nothing between them that might not return.

use super::{derive::both, dispatch::Query};
use crate::Ir;
use gpu_opt_mlir::{Block, Op, Trait, Value, Walk};
use gpu_opt_semantics::{IntPredicate, Opcode, facts::Facts};
use rustc_hash::{FxHashMap, FxHashSet};

const ASSUME: &str = "llvm.intr.assume";

#[derive(Default)]
pub(super) struct Assumptions {
    /// Comparisons with constants that hold for a value.
    bounds: FxHashMap<Value, Vec<(IntPredicate, u128)>>,
    conditions: FxHashSet<Value>,
}

impl Assumptions {
    /// Drops an entry whose key is about to be freed.
    pub fn remove(&mut self, value: Value) {
        if !self.conditions.is_empty() {
            self.bounds.remove(&value);
            self.conditions.remove(&value);
        }
    }

    fn collect(ir: &Ir) -> Self {
        let mut assumptions = Self::default();
        // A pattern cannot afford to search the function for each op.
        let Some(assume) = ir.context().op_name(ASSUME).filter(|_| !ir.is_pattern()) else {
            return assumptions;
        };
        let mut seen = FxHashSet::default();
        ir.function().op.walk(|op| {
            if let Some(block) = (op.name() == assume).then(|| op.block()).flatten()
                && seen.insert(block)
            {
                assumptions.scan(ir, block);
            }
            Walk::Enter
        });
        assumptions
    }

    fn scan(&mut self, ir: &Ir, block: Block) {
        let mut reaching: FxHashSet<_> = block.arguments().collect();
        for op in block.ops() {
            if op.is(ASSUME) {
                self.add(ir, op.operand(0), &reaching);
            } else if !always_returns(ir, op) && !reaching.is_empty() {
                reaching = FxHashSet::default();
            }
            reaching.extend(op.results());
        }
    }

    fn add(&mut self, ir: &Ir, condition: Value, reaching: &FxHashSet<Value>) {
        let mut pending = vec![condition];
        while let Some(condition) = pending.pop() {
            let Some(inst) = ir.inst(condition).filter(|_| self.conditions.insert(condition))
            else {
                continue;
            };
            match (inst.opcode, inst.operands()) {
                (Opcode::And, parts) => pending.extend(parts),
                (Opcode::ICmp(predicate), &[left, right]) => {
                    for (value, predicate, bound) in
                        [(left, predicate, right), (right, predicate.swapped(), left)]
                    {
                        if let Some(bound) =
                            ir.constant(bound).filter(|_| reaching.contains(&value))
                        {
                            self.bounds.entry(value).or_default().push((predicate, bound));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

fn always_returns(ir: &Ir, op: Op) -> bool {
    let is_access = matches!(op.name().as_str(), "llvm.load" | "llvm.alloca" | "memref.load");
    is_access
        || Query::of(ir, op).is_some()
        || op.regions().len() == 0 && !op.is("llvm.inline_asm") && op.has(Trait::EffectFree)
}

impl Ir<'_> {
    fn with_assumptions<T>(&self, read: impl FnOnce(&Assumptions) -> T) -> T {
        read(self.analysis.assumptions.borrow().get_or_init(|| Assumptions::collect(self)))
    }

    /// Whether the function has an assumption that the analysis reads.
    pub fn has_assumptions(&self) -> bool {
        self.with_assumptions(|all| !all.conditions.is_empty())
    }

    /// Whether `value` is part of the condition of an assumption. Simplifying it by the facts that it
    /// provides would be right, but would lose them.
    pub fn is_assumed_condition(&self, value: Value) -> bool {
        self.with_assumptions(|all| all.conditions.contains(&value))
    }

    #[inline]
    pub(super) fn assumed(&self, value: Value, width: u32) -> Option<Facts> {
        self.with_assumptions(|all| {
            let implied = |&(predicate, bound): &_| {
                Some(Facts::implied_by(predicate, Facts::exactly(width, bound)))
            };
            all.bounds.get(&value)?.iter().map(implied).fold(None, both)
        })
    }
}
