//! Which values are the same in all threads of a block.

use super::dispatch::Query;
use crate::{Def, Ir, is_kernel};
use gpu_opt_mlir::{Trait, Value};
use std::collections::hash_map::Entry;

/// What a value's uniformity rests on.
enum Source {
    Is(bool),
    /// All operands of its op.
    Operands,
}

impl Ir<'_> {
    /// Whether all threads of a block that compute `value` get the same one, so that it can live in
    /// a scalar register. Loads, loop counters and merged values do not count.
    pub fn is_uniform(&self, value: Value) -> bool {
        let known = &mut *self.analysis.uniform.borrow_mut();
        let mut pending = vec![(value, false)];
        while let Some((value, operands_done)) = pending.pop() {
            let operands = || value.defining_op().into_iter().flat_map(|op| op.operands());
            if operands_done {
                known.insert(value, operands().all(|operand| known[&operand]));
            } else if let Entry::Vacant(entry) = known.entry(value) {
                let source = self.source_of(value);
                entry.insert(matches!(source, Source::Is(true)));
                if let Source::Operands = source {
                    pending.push((value, true));
                    pending.extend(operands().map(|operand| (operand, false)));
                }
            }
        }
        known[&value]
    }

    fn source_of(&self, value: Value) -> Source {
        let is_uniform = |query| !matches!(query, Query::ThreadId | Query::LaneId);
        let Some(op) = value.defining_op() else {
            let owner =
                value.block().filter(|block| block.is_entry()).and_then(|block| block.parent());
            return Source::Is(owner.is_some_and(|owner| match owner.is("gpu.launch") {
                true => Query::OF_LAUNCH.get(value.position() / 3).copied().is_some_and(is_uniform),
                false => owner.has(Trait::Function) && is_kernel(owner),
            }));
        };
        match self.decode(op) {
            Def::Constant(_) | Def::Poison => Source::Is(true),
            Def::Inst(_) => Source::Operands,
            Def::Target(definition, _) if definition.meaning.is_some() => Source::Operands,
            _ => match Query::of(self, op) {
                Some((query, _)) => Source::Is(is_uniform(query)),
                None if op.regions().len() == 0
                    && matches!(
                        op.name().dialect(),
                        "affine" | "arith" | "llvm" | "math" | "memref" | "vector"
                    )
                    && !op.is("llvm.inline_asm")
                    && op.has(Trait::EffectFree) =>
                {
                    Source::Operands
                }
                None => Source::Is(false),
            },
        }
    }
}
