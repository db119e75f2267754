//! Changing a function while its analysis, and a host's rewriter, stay informed.

use crate::{Inst, Ir, tables::NameKind};
use gpu_opt_mlir::{Block, Op, Region, Trait, Value, Walk};
use gpu_opt_semantics::Flags;
use smallvec::SmallVec;

/// The operands of ops that were just erased.
type Released = SmallVec<[Value; 8]>;

impl Ir<'_> {
    /// Puts a detached op before `anchor`, or at the end of `block`.
    #[inline]
    pub fn insert(&self, block: Block, anchor: Option<Op>, op: Op) {
        match self.rewriter {
            Some(rewriter) => rewriter.insert(block, anchor, op),
            None => block.insert(anchor, op),
        }
    }

    /// Gives the users of `op` these values instead, then erases `op` and the ops that die with it.
    pub fn replace(&self, op: Op, values: &[Value]) {
        let results = op.results();
        assert!(
            results.len() == values.len() && results.zip(values).all(|(a, b)| a.ty() == b.ty()),
            "a replacement changes types"
        );
        if let Some(rewriter) = self.rewriter {
            self.analysis.clear();
            return rewriter.replace(op, values);
        }
        for (old, &new) in op.results().zip(values) {
            self.analysis.forget(old);
            old.replace_all_uses_with(new);
        }
        self.erase(op);
    }

    /// Erases an op whose results are unused, and the ops that die with it. Their handles stay valid
    /// for [`is_erased`](Self::is_erased), and for nothing else, until
    /// [`release_erased`](Self::release_erased).
    pub fn erase(&self, op: Op) {
        if let Some(rewriter) = self.rewriter {
            self.analysis.clear();
            return rewriter.erase(op);
        }
        let mut released = Released::new();
        self.bury(op, &mut released);
        while let Some(value) = released.pop() {
            if value.is_unused()
                && let Some(op) = value.defining_op()
                && !self.is_erased(op)
                && self.is_dead(op)
            {
                self.bury(op, &mut released);
            }
        }
    }

    /// Whether `op` has no regions, users or effects, so that erasing it changes nothing.
    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        match self.tables.kind(op.name()) {
            NameKind::Spelled(..) => op.result(0).is_unused(),
            NameKind::Constant(_) => op.result(0).is_unused() && !self.constants.holds(op),
            _ => {
                op.regions().len() == 0 && op.results().all(Value::is_unused) && op.has(Trait::Dead)
            }
        }
    }

    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        op.block().is_none()
    }

    /// Frees the erased ops now and not at the end. No handle to one, or to a result of one, may be
    /// used afterwards, not even as a key: a new op can take its address.
    pub fn release_erased(&self) {
        for op in self.erased.borrow_mut().drain(..) {
            if self.spells_opcode(op) { self.spares.give(op) } else { op.destroy() }
        }
    }

    #[inline]
    fn bury(&self, op: Op, released: &mut Released) {
        let summary = op.summary();
        assert!(!summary.is_used, "an erased op still has users");
        if summary.operand_count > 3 || summary.result_count > 1 || summary.region_count > 0 {
            return self.bury_whole(op, released);
        }
        summary.operands.into_iter().flatten().for_each(|operand| released.push(operand));
        summary.result.into_iter().for_each(|result| self.analysis.forget(result));
        op.retire();
        self.erased.borrow_mut().push(op);
    }

    fn bury_whole(&self, op: Op, released: &mut Released) {
        let mut ops = Vec::new();
        op.walk(|nested| {
            for block in nested.regions().flat_map(Region::blocks) {
                self.constants.forget(block);
                block.arguments().for_each(|argument| self.analysis.forget(argument));
            }
            released.extend(nested.operands());
            nested.results().for_each(|result| self.analysis.forget(result));
            ops.push(nested);
            Walk::Enter
        });
        ops.reverse();
        ops.iter().for_each(|op| op.retire());
        self.erased.borrow_mut().extend(ops);
    }

    /// Runs `change`, which alters the operands or attributes of `op`.
    pub fn modify(&self, op: Op, change: impl FnOnce()) {
        self.analysis.forget_outputs(op, 0..op.operands().len());
        self.announce(op, change);
    }

    /// Unlike [`modify`](Self::modify), this takes no longer for an op with many operands.
    pub fn set_operand(&self, op: Op, position: usize, value: Value) {
        self.analysis.forget_outputs(op, position..position + 1);
        self.announce(op, || op.set_operand(position, value));
    }

    fn announce(&self, op: Op, change: impl FnOnce()) {
        match self.rewriter {
            Some(rewriter) => rewriter.modify(op, change),
            None => change(),
        }
    }

    /// Gives the op of `inst` those of `flags` that it can carry, and no others.
    pub fn set_flags(&self, inst: &Inst, flags: Flags) {
        let stamp = self.tables.stamp(inst.op.location(), inst.opcode, flags, inst.flavor);
        let stamp = stamp.expect("the op spells its opcode");
        self.modify(inst.op, || inst.op.restamp(&stamp));
    }

    /// Those of `flags` that the op of `inst` can carry.
    pub fn holdable_flags(&self, inst: &Inst, flags: Flags) -> Flags {
        self.tables.holdable(inst.op.location(), inst.opcode, flags, inst.flavor)
    }
}
