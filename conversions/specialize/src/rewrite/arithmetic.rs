//! Lifting the ops of `arith`, `index` and `llvm`.

use super::divide::{Division, Operand, Rounding};
use super::roles::{Role, is_index_arithmetic, is_index_like};
use super::{Holder, Mode, Rewriter};
use crate::symbolic::{Algebra, Interval, Number, Range};
use gpu_opt_ir::Inst;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar};

impl Rewriter<'_> {
    /// `None` leaves the op to take narrow operands.
    pub(super) fn lift_inst(&mut self, inst: &Inst) -> Option<()> {
        use Opcode::*;
        let (result, operands) = (inst.result, inst.operands());
        if inst.ty.scalar == Scalar::BOOL && !inst.ty.is_vector {
            return self.lift_condition(inst);
        }
        (is_index_like(self.ir, result) && is_index_arithmetic(self.ir, inst)).then_some(())?;
        if inst.opcode.is_division() {
            return self.lift_division(inst);
        }
        (self.roles.of(result) > Role::Data).then_some(())?;
        let number = match inst.opcode {
            ZExt | SExt | Trunc | IndexCast | IndexCastU => return self.lift_cast(inst),
            LShr | AShr | And => return self.lift_bit_field(inst),
            Select => return self.lift_select(inst),
            UMin | UMax | SMin | SMax => {
                let (a, b) = (self.exact(operands[0])?, self.exact(operands[1])?);
                let is_signed = matches!(inst.opcode, SMin | SMax);
                (is_signed || a.is_non_negative() && b.is_non_negative()).then_some(())?;
                let opcode = if matches!(inst.opcode, UMin | SMin) { SMin } else { SMax };
                let narrow = self.extremum(opcode, a, b);
                let range = self.extremum_range(opcode, a, b)?;
                return self.settle(result, narrow, range);
            }
            Shl => {
                let factor = self.algebra.constant(1 << self.ir.constant(operands[1])?);
                let x = self.number(operands[0])?;
                self.algebra.scale(x, factor)?
            }
            opcode => {
                let (a, b) = (self.number(operands[0])?, self.number(operands[1])?);
                match opcode {
                    Sub => self.algebra.sub(a, b)?,
                    Mul => self.multiply(a, b)?,
                    _ => self.algebra.add(a, b)?,
                }
            }
        };
        self.lift(result, number)
    }

    /// Records the number of a value whose op stays for now. `None` if it will stay for good.
    pub(super) fn lift(&mut self, value: Value, number: Number) -> Option<()> {
        self.numbers.set(value, number);
        self.within(number, Interval::I32, self.roles.of(value)).map(drop)
    }

    pub(super) fn multiply(&mut self, a: Number, b: Number) -> Option<Number> {
        if self.algebra.as_invariant(a).or(self.algebra.as_invariant(b)).is_some() {
            return self.algebra.scale(a, b);
        }
        let role = if self.mode == Mode::Host { Role::Index } else { Role::Data };
        let [a, b] = [a, b].map(|x| self.within(x, Interval::I32, role).map(|_| x));
        let (a, b) = a.zip(b)?;
        let range = self.algebra.product_range(a.range, b.range)?;
        let (left, right) = (self.emit(a), self.emit(b));
        let product = self.builder.value(self.apply(Opcode::Mul, left, right));
        Some(self.atom(Holder::Wrapped(product), range))
    }

    fn lift_cast(&mut self, inst: &Inst) -> Option<()> {
        let (source, result) = (inst.operands()[0], inst.result);
        let may_extend = self.scalar(source).at(32).width() < self.scalar(result).at(64).width();
        let number = if may_extend { self.exact(source)? } else { self.number(source)? };
        let is_signed = matches!(inst.opcode, Opcode::SExt | Opcode::IndexCast);
        (!may_extend || is_signed || number.is_non_negative()).then_some(())?;
        self.lift(result, number)
    }

    /// Lifts a right shift or a mask of low bits as a division by a power of two.
    fn lift_bit_field(&mut self, inst: &Inst) -> Option<()> {
        let (x, bits) = (self.narrow(inst.operands()[0])?, self.ir.constant(inst.operands()[1])?);
        (inst.opcode != Opcode::LShr || x.is_non_negative()).then_some(())?;
        let is_mask = inst.opcode == Opcode::And;
        let divisor = self.algebra.constant(if is_mask { bits as i64 + 1 } else { 1 << bits });
        let results = self.divide_by_power_of_two(x, divisor)?;
        self.substitute(inst.result, results[usize::from(is_mask)]);
        Some(())
    }

    fn lift_division(&mut self, inst: &Inst) -> Option<()> {
        use Opcode::*;
        let rounding = match inst.opcode {
            CeilUDiv | CeilSDiv => Rounding::Up,
            FloorSDiv => Rounding::Down,
            _ => Rounding::TowardZero,
        };
        let division = Division {
            rounding,
            is_signed: !matches!(inst.opcode, UDiv | URem | CeilUDiv),
            has_positive_divisor: false,
            ty: inst.ty.scalar,
        };
        let [n, d] = [0, 1].map(|position| self.operand(inst.operands()[position]));
        let results = self.divide(division, n?, d?)?;
        self.replace_by(inst.result, results[usize::from(matches!(inst.opcode, URem | SRem))]);
        Some(())
    }

    pub(super) fn operand(&mut self, value: Value) -> Option<Operand> {
        Some(Operand { number: self.exact(value)?, value: Some(value) })
    }

    /// Gives the users of `old` a result of [`divide`](Self::divide).
    pub(super) fn replace_by(&mut self, old: Value, new: Operand) {
        match new.value {
            Some(value) => {
                self.algebra.rely_on(new.number);
                self.numbers.set(old, new.number);
                self.numbers.set(value, new.number);
                self.redirect(old, value);
            }
            None => self.substitute(old, new.number),
        }
    }

    fn extremum_range(&mut self, opcode: Opcode, a: Number, b: Number) -> Option<Range> {
        match opcode {
            Opcode::SMin => self.algebra.lesser_range(a.range, b.range),
            _ => self.algebra.mirrored(Algebra::lesser_range, a.range, b.range),
        }
    }

    /// The `SMin` or `SMax` of two exact numbers, if they fit 32 bits.
    pub(super) fn extremum(&mut self, opcode: Opcode, a: Number, b: Number) -> Option<Number> {
        [a, b].iter().all(|x| x.bounds().is_within(Interval::I32)).then_some(())?;
        let range = self.extremum_range(opcode, a, b)?;
        let invariants = [a, b].map(|x| self.algebra.as_invariant(x));
        if let ([Some(a), Some(b)], Mode::Host) = (invariants, self.mode) {
            let table = &mut self.algebra.invariants;
            let value =
                if opcode == Opcode::SMin { table.lesser(a, b) } else { table.greater(a, b) };
            let form = self.algebra.forms.of_invariant(value?);
            return self.algebra.number(form, range);
        }
        let (left, right) = (self.emit(a), self.emit(b));
        let result = self.built(self.apply(opcode, left, right), range);
        if let (Opcode::SMin, Some(cap)) = (opcode, invariants[0].or(invariants[1])) {
            self.caps.insert(result.form, cap);
        }
        Some(result)
    }

    fn lift_select(&mut self, inst: &Inst) -> Option<()> {
        let &[condition, if_true, if_false] = inst.operands() else { return None };
        if let Some(holds) = self.ir.constant(condition) {
            let chosen = if holds != 0 { if_true } else { if_false };
            self.redirect(inst.result, chosen);
            let number = self.number(chosen)?;
            return self.lift(inst.result, number);
        }
        let [a, b] = [(if_true, true), (if_false, false)].map(|(value, holds)| {
            self.facts.enter();
            self.assume(condition, holds);
            let number = self.exact(value);
            self.facts.leave();
            number
        });
        let (a, b) = a.zip(b)?;
        let range = self.algebra.join(a.range, b.range)?;
        let narrow = range.bounds.is_within(Interval::I32).then(|| {
            let operands = [self.builder.term(condition), self.emit(a), self.emit(b)];
            self.built(
                self.builder.apply(Opcode::Select, Flags::NONE, Scalar::I32, &operands),
                range,
            )
        });
        self.settle(inst.result, narrow, range)
    }

    /// Replaces `value` by `narrow`, or else only notes its range.
    fn settle(&mut self, value: Value, narrow: Option<Number>, range: Range) -> Option<()> {
        if narrow.is_none() {
            let number = self.atom(Holder::Exact(value), range);
            self.numbers.set(value, number);
        }
        self.substitute(value, narrow?);
        Some(())
    }
}
