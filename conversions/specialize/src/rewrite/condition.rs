//! Comparisons: narrowing them, and what they say of the code that they guard.

use super::roles::{Role, is_index_like};
use super::{Holder, Rewriter};
use crate::symbolic::{Algebra, Interval, Number};
use gpu_opt_ir::Inst;
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Scalar, Term};

/// How many parts of one condition are looked at.
const MAX_PARTS: usize = 32;

/// A comparison of two exact numbers.
#[derive(Clone, Copy)]
pub struct Comparison {
    predicate: IntPredicate,
    sides: [Number; 2],
}

impl Comparison {
    /// The outcome, if the bounds decide it.
    fn outcome(&self) -> Option<bool> {
        use IntPredicate::*;
        let [a, b] = self.sides.map(|side| side.bounds());
        (self.predicate.is_signed() || a.min >= 0 && b.min >= 0).then_some(())?;
        let less =
            |a: Interval, b: Interval| (a.max < b.min || a.min >= b.max).then_some(a.max < b.min);
        match self.predicate {
            Slt | Ult => less(a, b),
            Sgt | Ugt => less(b, a),
            Sge | Uge => less(a, b).map(|holds| !holds),
            Sle | Ule => less(b, a).map(|holds| !holds),
            Eq | Ne => None,
        }
    }
}

impl Rewriter<'_> {
    /// Lifts an op that gives an `i1`.
    pub(super) fn lift_condition(&mut self, inst: &Inst) -> Option<()> {
        let operands = inst.operands();
        let (Opcode::ICmp(predicate), true) = (inst.opcode, is_index_like(self.ir, operands[0]))
        else {
            return self.fold_logic(inst);
        };
        self.exclude_empty_size(inst);
        let sides = [self.exact(operands[0])?, self.exact(operands[1])?];
        let comparison = Comparison { predicate, sides };
        self.comparisons.insert(inst.result, comparison);
        if self.ir.is_assumed_condition(inst.result) {
            return Some(());
        }
        let term = if let Some(holds) = comparison.outcome() {
            sides.into_iter().for_each(|side| self.algebra.rely_on(side));
            Term::known(Scalar::BOOL, holds.into())
        } else {
            // Extending the sign keeps the unsigned order too.
            sides.iter().all(|side| side.bounds().is_within(Interval::I32)).then_some(())?;
            (self.scalar(operands[0]) != Scalar::I32).then_some(())?;
            let operands = sides.map(|side| self.emit(side));
            self.builder.apply(inst.opcode, Flags::NONE, Scalar::BOOL, &operands)
        };
        let new = self.builder.value(term);
        if term.bits().is_none() {
            self.comparisons.insert(new, comparison);
        }
        self.redirect(inst.result, new);
        Some(())
    }

    /// An expanded `ceildiv` starts with `x <= 0 ? -x : x - 1`. If `x` is a size, leaving empty
    /// launches to the original decides that.
    fn exclude_empty_size(&mut self, test: &Inst) -> Option<()> {
        let &[size, zero] = test.operands() else { return None };
        (test.opcode == Opcode::ICmp(IntPredicate::Sle) && self.ir.constant(zero) == Some(0))
            .then_some(())?;
        let negates = |user: Op| {
            let select = self
                .ir
                .inst(user.results().next()?)
                .filter(|inst| inst.opcode == Opcode::Select)?;
            let negation =
                self.ir.inst(select.operands()[1]).filter(|inst| inst.opcode == Opcode::Sub)?;
            (negation.operands() == [zero, size]).then_some(())
        };
        test.result.users().find_map(negates)?;
        let x = self.number(size).filter(|&x| self.algebra.as_invariant(x).is_some())?;
        let positive = self.within(x, Interval { min: 1, ..Interval::I32 }, self.roles.of(size))?;
        self.facts.set(x.form, positive);
        Some(())
    }

    /// Folds logic on comparisons that were decided, as in an expanded `floordivsi`.
    fn fold_logic(&mut self, inst: &Inst) -> Option<()> {
        let is_logic =
            matches!(inst.opcode, Opcode::And | Opcode::Or | Opcode::Xor | Opcode::ICmp(_));
        let is_decided =
            |&x: &Value| self.ir.constant(x).is_some() && self.scalar(x) == Scalar::BOOL;
        (is_logic && inst.operands().iter().any(is_decided)).then_some(())?;
        let operands: Vec<_> = inst.operands().iter().map(|&x| self.builder.term(x)).collect();
        let term = self.builder.apply(inst.opcode, Flags::NONE, Scalar::BOOL, &operands);
        self.redirect(inst.result, self.builder.value(term));
        Some(())
    }

    /// Adds to the current scope what follows from `condition` having the value `holds`.
    pub(super) fn assume(&mut self, condition: Value, holds: bool) {
        let mut pending = vec![(condition, holds)];
        for _ in 0..MAX_PARTS {
            let Some((condition, holds)) = pending.pop() else { return };
            if let Some(&Comparison { predicate, sides: [a, b] }) = self.comparisons.get(&condition)
            {
                let predicate = if holds { predicate } else { predicate.inverted() };
                self.constrain(a, predicate, b);
                self.constrain(b, predicate.swapped(), a);
            } else if let Some(inst) = self.ir.inst(condition) {
                let is = |x, value: bool| self.ir.constant(x) == Some(value.into());
                match (inst.opcode, inst.operands(), holds) {
                    (Opcode::And, &[a, b], true) | (Opcode::Or, &[a, b], false) => {
                        pending.extend([(b, holds), (a, holds)]);
                    }
                    (Opcode::Xor, &[a, b], _) if is(b, true) => pending.push((a, !holds)),
                    (Opcode::Select, &[a, b, no], true) if is(no, false) => {
                        pending.extend([(b, true), (a, true)]);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Notes that `x` stands in the relation `predicate` to `other`.
    fn constrain(&mut self, x: Number, predicate: IntPredicate, other: Number) -> Option<()> {
        use IntPredicate::*;
        let (mut x, other) = (self.refined(x), self.refined(other));
        if self.algebra.as_constant(x).is_some() {
            return None;
        }
        match predicate {
            Ult | Ule if other.is_non_negative() => {
                let zero = self.algebra.constant(0).range;
                x.range = self.algebra.mirrored(Algebra::capped_range, x.range, zero)?;
            }
            Ugt | Uge if other.is_non_negative() && x.is_non_negative() => {}
            Ult | Ule | Ugt | Uge | Ne => return None,
            _ => {}
        }
        let gap = match predicate {
            Slt | Ult => -1,
            Sgt | Ugt => 1,
            _ => 0,
        };
        let gap = self.algebra.constant(gap).range;
        let limit = self.algebra.sum_range(other.range, gap)?;
        let range = match predicate {
            Eq => self.algebra.meet(x.range, limit),
            Slt | Sle | Ult | Ule => self.algebra.capped_range(x.range, limit),
            _ => self.algebra.mirrored(Algebra::capped_range, x.range, limit),
        };
        let better = self.algebra.number(x.form, range?)?;
        self.facts.set(x.form, better);
        Some(())
    }

    /// Collects the ranges that an arm of an `scf.if` gives its results.
    pub(super) fn note_yield(&mut self, op: Op) -> Option<()> {
        let owner = op.parent().filter(|owner| owner.is("scf.if"))?;
        for (result, value) in owner.results().zip(op.operands()) {
            let number = (self.roles.of(result) > Role::Data).then(|| self.exact(value)).flatten();
            let merged = match (number, self.yielded.remove(&result)) {
                (Some(x), Some((range, arms))) => {
                    self.algebra.join(range, x.range).zip(Some(arms + 1))
                }
                (number, _) => number.map(|x| (x.range, 1)),
            };
            self.yielded.extend(merged.map(|merged| (result, merged)));
        }
        None
    }

    pub(super) fn lift_merged(&mut self, op: Op) {
        for result in op.results() {
            if let Some((range, 2)) = self.yielded.remove(&result) {
                let number = self.atom(Holder::Exact(result), range);
                self.numbers.set(result, number);
            }
        }
    }
}
