//! Choosing how to divide, from what is known of the operands.

use super::magic::terms;
use super::roles::Role;
use super::{Mode, Rewriter};
use crate::prospect::{Headroom, fits_a_word};
use crate::remarks::{Method, Obstacle};
use crate::sequences::{self, Divider};
use crate::symbolic::{Interval, Number, Range};
use gpu_opt_expansions::DivRem;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{I32, Opcode, Scalar, Typed};

pub use crate::sequences::Rounding;

/// The dividends whose magnitude has 31 bits.
const SYMMETRIC: Interval = Interval { min: -Interval::I32.max, ..Interval::I32 };

#[derive(Clone, Copy)]
pub struct Division {
    pub rounding: Rounding,
    pub is_signed: bool,
    /// Whether any other divisor is undefined behaviour.
    pub has_positive_divisor: bool,
    pub ty: Scalar,
}

/// A number, and the value of the division's type that it equals, if there is one.
#[derive(Clone, Copy)]
pub struct Operand {
    pub number: Number,
    pub value: Option<Value>,
}

impl From<Number> for Operand {
    fn from(number: Number) -> Self {
        Self { number, value: None }
    }
}

impl Rewriter<'_> {
    /// The quotient and remainder. One with no value fits 32 bits.
    pub(super) fn divide(
        &mut self,
        division: Division,
        n: Operand,
        d: Operand,
    ) -> Option<[Operand; 2]> {
        let location = self.builder.location;
        // LLVM too computes a quotient and its remainder together.
        let is_new = self.counted.insert([n.number.form, d.number.form]);
        if is_new && self.algebra.as_constant(d.number).is_none() {
            self.pace();
        }
        match self.try_divide(division, n, d) {
            Ok((results, method)) => {
                let is_wide = division.ty != Scalar::I32;
                let turns = if self.is_in_loop() { 4 } else { 1 };
                let savings = method.savings(is_wide, division.is_signed);
                // LLVM has a shorter way for a wide dividend that is known to be small. A uniform
                // one takes it few registers, so only a loop is worth a second version.
                let is_cheap = self.headroom == Headroom::Little && turns == 1
                    || n.value.is_some_and(|n| fits_a_word(self.ir, n));
                let is_halved = is_wide && is_cheap && method == Method::Narrowed;
                self.savings +=
                    usize::from(is_new) * turns * savings / if is_halved { 2 } else { 1 };
                self.remarks.done(location, method);
                Some(results)
            }
            Err(obstacle) => {
                self.remarks.obstruct(obstacle);
                None
            }
        }
    }

    fn try_divide(
        &mut self,
        division: Division,
        n: Operand,
        d: Operand,
    ) -> Result<([Operand; 2], Method), Obstacle> {
        let is_constant = self.algebra.as_constant(d.number).is_some();
        let d = self.within(d.number, Interval::I32, Role::Divided).ok_or(Obstacle::WideDivisor)?;
        if self.algebra.as_constant(d).is_some_and(|d| d <= 0) {
            return Err(Obstacle::Unsupported);
        }
        let positive = self.non_negative(d, Role::Divided).or_else(|| {
            let bounds = Interval { min: 0, ..d.bounds() };
            division
                .has_positive_divisor
                .then_some(Number { range: Range { bounds, ..d.range }, ..d })
        });
        let narrow = self.within(n.number, SYMMETRIC, Role::Divided);
        let narrow = narrow.map(|n| self.invariant_non_negative(n).unwrap_or(n));
        let is_wide = division.ty != Scalar::I32;
        let done = match (narrow, positive) {
            (Some(n), Some(d)) if n.is_non_negative() => {
                self.divide_natural(division.rounding, n, d)
            }
            (Some(n), Some(d)) if division.is_signed => self.divide_signed(division.rounding, n, d),
            (Some(n), None) if division.is_signed && is_wide => {
                self.divide_narrow(division.rounding, n, d)
            }
            _ if division.is_signed
                && !is_wide
                && !is_constant
                && division.rounding == Rounding::TowardZero
                && (positive.is_none() || self.mode != Mode::Host)
                && self.target.is_some() =>
            {
                self.divide_narrow(division.rounding, n.number, d)
            }
            (_, None) => return Err(Obstacle::SignOfDivisor),
            (_, Some(d)) => {
                let prepared = self
                    .algebra
                    .as_invariant(d)
                    .filter(|_| self.mode == Mode::Host && !is_constant);
                let obstacle = if narrow.is_some() {
                    Obstacle::SignOfDividend
                } else {
                    Obstacle::WideDividend
                };
                let (value, prepared) = n.value.zip(prepared).ok_or(obstacle)?;
                let results = self.divide_any(division, value, d, prepared).ok_or(obstacle)?;
                return Ok((results, Method::HostReciprocal));
            }
        };
        let results = done.ok_or(Obstacle::Unsupported)?;
        let method = match (self.algebra.as_constant(d), self.algebra.as_invariant(d), self.mode) {
            (Some(d), ..) => {
                let was_narrow =
                    n.value.is_some_and(|n| self.known_bounds(n).is_within(Interval::I32));
                Method::Constant { is_gain: !was_narrow && d.count_ones() > 1 }
            }
            _ if self.algebra.as_invariant(results[0]).is_some() => Method::OnHost,
            (_, Some(_), Mode::Host) if positive.is_some() => Method::HostMagic,
            (.., Mode::Host) if positive.is_some() && self.caps.contains_key(&d.form) => {
                Method::CappedMagic
            }
            _ => Method::Narrowed,
        };
        Ok((results.map(Operand::from), method))
    }

    /// `x` if it is not negative, by a check only where any sensible launch passes it.
    pub(super) fn non_negative(&mut self, x: Number, role: Role) -> Option<Number> {
        if self.mode == Mode::Host && self.caps.contains_key(&x.form) && !x.is_non_negative() {
            // The size of a last, partial tile.
            return self.algebra.insist_on_non_negative(x);
        }
        (x.is_non_negative() || self.algebra.as_invariant(x).is_some())
            .then(|| self.within(x, Interval::U31, role))?
    }

    fn invariant_non_negative(&mut self, x: Number) -> Option<Number> {
        self.algebra.as_invariant(x).and_then(|_| self.non_negative(x, Role::Divided))
    }

    /// Divides numbers in `0..2^31`.
    fn divide_natural(&mut self, rounding: Rounding, n: Number, d: Number) -> Option<[Number; 2]> {
        if rounding != Rounding::Up {
            return self.divide_down(n, d);
        }
        let minus_one = self.algebra.constant(-1);
        let raised = self.algebra.add(d, minus_one).and_then(|gap| self.algebra.add(n, gap));
        match raised.and_then(|raised| self.within(raised, Interval::I32, Role::Divided)) {
            Some(mut raised) => {
                // It is negative only if the divisor is zero.
                raised.range.bounds.min = raised.bounds().min.max(0);
                self.divide_down(raised, d)
            }
            None => self.divide_signed(rounding, n, d),
        }
    }

    fn divide_down(&mut self, n: Number, d: Number) -> Option<[Number; 2]> {
        if let Some(known) = self.divisions.get([n.form, d.form]) {
            [n, d].into_iter().for_each(|x| self.algebra.rely_on(x));
            return Some(known.map(|x| self.refined(x)));
        }
        let constant = self.algebra.as_constant(d);
        if constant.is_some_and(|d| d.count_ones() == 1) && self.algebra.as_invariant(n).is_none() {
            return self.divide_by_power_of_two(n, d);
        }
        let (range, remainder_range) =
            (self.algebra.quotient_range(n.range, d.range)?, self.digit_range(n, d)?);
        let on_host = |x| self.algebra.as_invariant(x).filter(|_| self.mode == Mode::Host);
        let (quotient, remainder) = match (on_host(n), on_host(d)) {
            (Some(top), Some(bottom)) => {
                let value = self.algebra.invariants.quotient(top, bottom)?;
                let form = self.algebra.forms.of_invariant(value);
                (self.algebra.number(form, range)?, None)
            }
            _ if self.algebra.is_below_twice(n.range, d.range) => {
                let builder = self.builder;
                let [n, d] = [n, d].map(|x| I32::new(&builder, self.emit(x)));
                let [quotient, remainder] = [n.uge(d).as_unsigned(), n.umin(n - d)].map(I32::term);
                (self.built(quotient, range), Some(self.built(remainder, remainder_range)))
            }
            (None, Some(_)) if constant.is_none() => (self.magic_quotient(n, d, range)?, None),
            _ => {
                let dividend = self.emit(n);
                let [quotient, remainder] = self.unsigned(dividend, d);
                (self.built(quotient, range), Some(self.built(remainder, remainder_range)))
            }
        };
        // Code that spells the remainder as `n - n / d * d` finds it under that form.
        let spelled = self.algebra.scale(quotient, d).and_then(|whole| self.algebra.sub(n, whole));
        let remainder = match remainder {
            Some(remainder) => remainder,
            None => self.algebra.number(spelled?.form, remainder_range)?,
        };
        if let Some(spelled) = spelled {
            self.facts.set(spelled.form, remainder);
        }
        self.divisions.set([n.form, d.form], [quotient, remainder]);
        self.note_digits([quotient, remainder], d);
        self.dividends.insert([quotient.form, remainder.form], [n, d]);
        Some([quotient, remainder])
    }

    /// The range of `n mod d`.
    fn digit_range(&mut self, n: Number, d: Number) -> Option<Range> {
        let zero = self.algebra.constant(0);
        let mut digits = self.algebra.span(zero.range, d.range)?;
        digits.premise = self.algebra.guard.both(digits.premise, n.range.premise);
        Some(digits)
    }

    /// Rounds down, whatever the sign of `n`.
    pub(super) fn divide_by_power_of_two(&mut self, n: Number, d: Number) -> Option<[Number; 2]> {
        let divisor = self.algebra.as_constant(d)?;
        let ranges = [self.algebra.quotient_range(n.range, d.range)?, self.digit_range(n, d)?];
        let (builder, dividend) = (self.builder, self.emit(n));
        let (x, bits) = (I32::new(&builder, dividend), i128::from(divisor.ilog2()));
        let quotient = if n.is_non_negative() { x.lshr(bits) } else { x.ashr(bits) };
        let results = [
            self.built(quotient.term(), ranges[0]),
            self.built((x & (divisor - 1)).term(), ranges[1]),
        ];
        if let Some(spelled) =
            self.algebra.scale(results[0], d).and_then(|whole| self.algebra.sub(n, whole))
        {
            self.facts.set(spelled.form, results[1]);
        }
        Some(results)
    }

    /// Divides a narrow number of either sign by a positive one.
    fn divide_signed(&mut self, rounding: Rounding, n: Number, d: Number) -> Option<[Number; 2]> {
        match (self.algebra.as_constant(d), rounding) {
            (Some(_), Rounding::TowardZero) => return self.divide_narrow(rounding, n, d),
            (None, Rounding::TowardZero)
                if self.mode != Mode::Host && self.divider(d) == Divider::Doubles =>
            {
                return self.divide_narrow(rounding, n, d);
            }
            (Some(value), Rounding::Down) if value.count_ones() == 1 => {
                return self.divide_by_power_of_two(n, d);
            }
            _ => {}
        }
        let ranges =
            [self.algebra.quotient_range(n.range, d.range)?, self.remainder_range(rounding, n, d)?];
        let builder = self.builder;
        let [dividend, divisor] = [n, d].map(|x| I32::new(&builder, self.emit(x)));
        let results = sequences::signed(rounding, dividend, divisor, |magnitude| {
            let [quotient, remainder] =
                self.unsigned(magnitude.term(), d).map(|x| I32::new(&builder, x));
            DivRem { quotient, remainder }
        });
        let (results, ranges) = (terms(results), self.widened_if_rounded_up(rounding, n, ranges)?);
        Some([0, 1].map(|at| self.built(results[at], ranges[at])))
    }

    /// `quotient_range` rounds a natural number down.
    fn widened_if_rounded_up(
        &mut self,
        rounding: Rounding,
        n: Number,
        [quotient, remainder]: [Range; 2],
    ) -> Option<[Range; 2]> {
        let quotient =
            if rounding == Rounding::Up { self.algebra.join(quotient, n.range)? } else { quotient };
        Some([quotient, remainder])
    }

    /// The range of a signed remainder by `d > 0`.
    pub(super) fn remainder_range(
        &mut self,
        rounding: Rounding,
        n: Number,
        d: Number,
    ) -> Option<Range> {
        let digits = self.digit_range(n, d)?;
        if rounding == Rounding::Down {
            return Some(digits);
        }
        let negative = self.algebra.negated_range(digits)?;
        let bounds = negative.bounds.join(digits.bounds);
        self.algebra.range(bounds, [Some(negative.low), Some(digits.high)], digits.premise)
    }

    /// The same signed division in 32 bits. It overflows only where the original does.
    fn divide_narrow(&mut self, rounding: Rounding, n: Number, d: Number) -> Option<[Number; 2]> {
        let (zero, negated) =
            (self.algebra.constant(0).range, self.algebra.negated_range(n.range)?);
        let mut toward_zero = self.algebra.join(n.range, zero)?;
        toward_zero.premise = self.algebra.guard.both(toward_zero.premise, d.range.premise);
        let mut quotient_range = if d.is_non_negative() {
            toward_zero
        } else {
            self.algebra.join(toward_zero, negated)?
        };
        quotient_range.bounds = quotient_range.bounds.meet(Interval::I32);
        let remainder_range = match (rounding, d.is_non_negative()) {
            (_, true) => self.remainder_range(rounding, n, d)?,
            (Rounding::TowardZero, _) => toward_zero,
            _ => self.algebra.fixed_range(Interval::I32)?,
        };
        let (builder, dividend, divisor) = (self.builder, self.emit(n), self.emit(d));
        let divider =
            if self.algebra.as_constant(d).is_some() { Divider::Plain } else { self.divider(d) };
        let quotient = match rounding {
            Rounding::TowardZero => {
                divider.truncated(I32::new(&builder, dividend), I32::new(&builder, divisor)).term()
            }
            Rounding::Down => self.apply(Opcode::FloorSDiv, dividend, divisor),
            Rounding::Up => self.apply(Opcode::CeilSDiv, dividend, divisor),
        };
        let remainder =
            self.apply(Opcode::Sub, dividend, self.apply(Opcode::Mul, quotient, divisor));
        Some([self.built(quotient, quotient_range), self.built(remainder, remainder_range)])
    }
}
