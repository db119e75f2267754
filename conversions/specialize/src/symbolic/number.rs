//! Interval arithmetic whose bounds are launch-invariant expressions.

use super::form::Forms;
use super::{Check, Form, Guard, Input, Interval, Invariant, Invariants, Premise};

/// Bounds on an integer, which hold if the premise does.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub bounds: Interval,
    pub low: Invariant,
    pub high: Invariant,
    pub premise: Premise,
}

/// A true integer. It stands for an IR value if the two are congruent modulo the value's width,
/// given the premise. Sums and products keep that however they wrap, so only a division, comparison
/// or extension needs a bound: within the value's type, the two are equal.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub form: Form,
    pub range: Range,
}

impl Number {
    pub fn bounds(&self) -> Interval {
        self.range.bounds
    }

    pub fn is_non_negative(&self) -> bool {
        self.bounds().min >= 0
    }
}

#[derive(Default)]
pub struct Algebra {
    pub invariants: Invariants,
    pub forms: Forms,
    pub guard: Guard,
    /// Whether every thread pays for the guard, so that a loose bound beats one more operation.
    pub is_frugal: bool,
}

/// Ranges.
impl Algebra {
    /// The range with these bounds, each tightened by the other kind. A missing end is constant.
    pub fn range(
        &mut self,
        bounds: Interval,
        [low, high]: [Option<Invariant>; 2],
        premise: Premise,
    ) -> Option<Range> {
        let low = low.or_else(|| self.invariants.constant(bounds.min))?;
        let high = high.or_else(|| self.invariants.constant(bounds.max))?;
        let (min, max) = (self.invariants.bounds(low).min, self.invariants.bounds(high).max);
        Some(Range { bounds: bounds.meet(Interval { min, max }), low, high, premise })
    }

    pub fn fixed_range(&mut self, bounds: Interval) -> Option<Range> {
        self.range(bounds, [None; 2], Premise::default())
    }

    /// The range with the ends given, which follow from the ranges `a` and `b`.
    fn derived(
        &mut self,
        bounds: Interval,
        ends: [Option<Invariant>; 2],
        [a, b]: [Range; 2],
    ) -> Option<Range> {
        let premise = self.guard.both(a.premise, b.premise);
        self.range(bounds, ends, premise)
    }

    pub fn sum_range(&mut self, a: Range, b: Range) -> Option<Range> {
        let ends = [self.invariants.add(a.low, b.low), self.invariants.add(a.high, b.high)];
        self.derived(a.bounds + b.bounds, ends, [a, b])
    }

    pub fn negated_range(&mut self, x: Range) -> Option<Range> {
        let ends = [self.invariants.neg(x.high), self.invariants.neg(x.low)];
        self.range(-x.bounds, ends, x.premise)
    }

    pub fn product_range(&mut self, a: Range, b: Range) -> Option<Range> {
        for (x, negative) in [(a, b), (b, a)] {
            if negative.bounds.min < 0 && negative.bounds.max <= 0 {
                let positive = self.negated_range(negative)?;
                let product = self.product_range(x, positive)?;
                return self.negated_range(product);
            }
        }
        let (a, b) = if b.bounds.min >= 0 { (a, b) } else { (b, a) };
        let table = &mut self.invariants;
        // Each extreme is at a corner, and the signs rule some corners out.
        let (lows, highs): (&[_], &[_]) = match (a.bounds.min >= 0, b.bounds.min >= 0) {
            (true, true) => (&[(a.low, b.low)], &[(a.high, b.high)]),
            (false, true) => {
                (&[(a.low, b.low), (a.low, b.high)], &[(a.high, b.low), (a.high, b.high)])
            }
            _ => {
                let all = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
                (&{ all }, &{ all })
            }
        };
        type Pick = fn(&mut Invariants, Invariant, Invariant) -> Option<Invariant>;
        let mut extreme = |corners: &[(Invariant, Invariant)], pick: Pick| {
            let first = table.mul(corners[0].0, corners[0].1)?;
            corners[1..].iter().try_fold(first, |best, &(x, y)| {
                let corner = table.mul(x, y)?;
                pick(table, best, corner)
            })
        };
        let ends = [extreme(lows, Invariants::lesser), extreme(highs, Invariants::greater)];
        self.derived(a.bounds * b.bounds, ends, [a, b])
    }

    /// A bound for what is at most `a` and at most `b`.
    fn below_both(&mut self, a: Invariant, b: Invariant) -> Invariant {
        let table = &mut self.invariants;
        let exact = if self.is_frugal { table.known_lesser(a, b) } else { table.lesser(a, b) };
        let rank = |x| (table.sample(x) > Interval::I32.max, table.bounds(x).max);
        exact.unwrap_or(if rank(b) < rank(a) { b } else { a })
    }

    /// The range of `x` where it is also at most a number in `limit`.
    pub fn capped_range(&mut self, x: Range, limit: Range) -> Option<Range> {
        let bounds = Interval { max: x.bounds.max.min(limit.bounds.max), ..x.bounds };
        let high = self.below_both(x.high, limit.high);
        self.derived(bounds, [Some(x.low), Some(high)], [x, limit])
    }

    pub fn lesser_range(&mut self, a: Range, b: Range) -> Option<Range> {
        let ends = [self.invariants.lesser(a.low, b.low), Some(self.below_both(a.high, b.high))];
        self.derived(a.bounds.lesser(b.bounds), ends, [a, b])
    }

    /// Applies `operation` with the order of the integers reversed.
    pub fn mirrored(
        &mut self,
        operation: fn(&mut Self, Range, Range) -> Option<Range>,
        a: Range,
        b: Range,
    ) -> Option<Range> {
        let (a, b) = (self.negated_range(a)?, self.negated_range(b)?);
        let result = operation(self, a, b)?;
        self.negated_range(result)
    }

    /// The range of a number that is in both.
    pub fn meet(&mut self, a: Range, b: Range) -> Option<Range> {
        let capped = self.capped_range(a, b)?;
        self.mirrored(Self::capped_range, capped, b)
    }

    /// The range of a number that is in either.
    pub fn join(&mut self, a: Range, b: Range) -> Option<Range> {
        let ends = [self.invariants.lesser(a.low, b.low), self.invariants.greater(a.high, b.high)];
        self.derived(a.bounds.join(b.bounds), ends, [a, b])
    }

    /// The range of the numbers from one in `start` to just below one in `end`.
    pub fn span(&mut self, start: Range, end: Range) -> Option<Range> {
        let bounds = Interval::new(start.bounds.min, end.bounds.max - 1);
        let last = self.invariants.add(end.high, Invariant::MINUS_ONE);
        self.derived(bounds, [Some(start.low), last], [start, end])
    }

    /// Whether each number in `n` is less than twice each in `d`, given their premises.
    pub fn is_below_twice(&mut self, n: Range, d: Range) -> bool {
        let table = &mut self.invariants;
        let gap = table.add(d.low, d.low).and_then(|twice| table.sub(twice, n.high));
        gap.is_some_and(|gap| table.bounds(gap).min > 0)
    }

    /// The range of `n / d` for `d > 0`, in whichever direction it rounds; down if `n >= 0`.
    pub fn quotient_range(&mut self, n: Range, d: Range) -> Option<Range> {
        if n.bounds.min < 0 {
            let zero = self.fixed_range(Interval::exactly(0))?;
            let range = self.join(n, zero)?;
            return self.derived(range.bounds, [Some(range.low), Some(range.high)], [n, d]);
        }
        // A kernel's own guard cannot afford to divide, except by a constant.
        let divides = !self.is_frugal || self.invariants.as_constant(d.low).is_some();
        let high = divides.then(|| self.invariants.quotient(n.high, d.low)).flatten();
        self.derived(n.bounds.divided(d.bounds.min.max(1)), [None, high.or(Some(n.high))], [n, d])
    }
}

/// Numbers.
impl Algebra {
    pub fn invariant(&mut self, x: Invariant, premise: Premise) -> Number {
        let range = Range { bounds: self.invariants.bounds(x), low: x, high: x, premise };
        Number { form: self.forms.of_invariant(x), range }
    }

    pub fn constant(&mut self, value: i64) -> Number {
        let constant = self.invariants.constant(value.into()).expect("64 bits are within reach");
        self.invariant(constant, Premise::default())
    }

    /// An input that is known to be within `known`, and that the guard keeps within `assumed`.
    pub fn input(&mut self, input: Input, known: Interval, assumed: Interval) -> Option<Number> {
        let (bounds, is_proved) = (known.meet(assumed), known.is_within(assumed));
        (bounds.min <= bounds.max).then_some(())?;
        let value = self.invariants.input(input, bounds, is_proved)?;
        let check = (!is_proved).then(|| self.guard.premise(Check { value, limit: bounds.max }));
        Some(self.invariant(value, check.unwrap_or_default()))
    }

    pub fn as_invariant(&self, x: Number) -> Option<Invariant> {
        self.forms.as_invariant(x.form)
    }

    pub fn as_constant(&self, x: Number) -> Option<i128> {
        self.invariants.as_constant(self.as_invariant(x)?)
    }

    /// The number with this form and range. An invariant is its own best bound.
    pub fn number(&mut self, form: Form, range: Range) -> Option<Number> {
        let range = match self.forms.as_invariant(form) {
            Some(x) => self.range(range.bounds, [Some(x); 2], range.premise)?,
            None => range,
        };
        Some(Number { form, range })
    }

    pub fn add(&mut self, a: Number, b: Number) -> Option<Number> {
        let form = self.forms.add_scaled(&mut self.invariants, a.form, Invariant::ONE, b.form)?;
        let range = self.sum_range(a.range, b.range)?;
        self.number(form, range)
    }

    pub fn sub(&mut self, a: Number, b: Number) -> Option<Number> {
        let minus_one = self.constant(-1);
        let negated = self.scale(b, minus_one)?;
        self.add(a, negated)
    }

    /// The product, if either factor is invariant.
    pub fn scale(&mut self, a: Number, b: Number) -> Option<Number> {
        let (x, scale) = match self.as_invariant(b) {
            Some(scale) => (a, scale),
            None => (b, self.as_invariant(a)?),
        };
        let zero = self.forms.of_invariant(Invariant::ZERO);
        let form = self.forms.add_scaled(&mut self.invariants, zero, scale, x.form)?;
        let range = self.product_range(a.range, b.range)?;
        self.number(form, range)
    }

    /// `x` with a premise that keeps it within `wanted`; `None` if hardly any launch would pass.
    pub fn require(&mut self, x: Number, wanted: Interval) -> Option<Number> {
        let Range { bounds, low, high, mut premise } = x.range;
        let upper = (bounds.max > wanted.max).then_some((Some(high), wanted.max));
        let lower = (bounds.min < wanted.min).then(|| (self.invariants.neg(low), -wanted.min));
        for (value, limit) in upper.into_iter().chain(lower) {
            let mut value = value.filter(|&value| self.invariants.sample(value) <= limit)?;
            if self.is_frugal && limit >= Interval::I32.max {
                value = self.invariants.without_negative_terms(value);
            }
            let check = self.guard.premise(Check { value, limit });
            premise = self.guard.both(premise, check);
        }
        Some(Number { range: Range { bounds: bounds.meet(wanted), premise, ..x.range }, ..x })
    }

    /// `x` with a premise that keeps it from being negative, however a small launch fares.
    pub fn insist_on_non_negative(&mut self, x: Number) -> Option<Number> {
        let check =
            self.guard.premise(Check { value: self.invariants.neg(x.range.low)?, limit: 0 });
        let premise = self.guard.both(x.range.premise, check);
        Some(Number {
            range: Range { bounds: Interval { min: 0, ..x.bounds() }, premise, ..x.range },
            ..x
        })
    }

    /// The invariant `x` with a premise that makes it equal the invariant `other`.
    pub fn insist_on_equal(&mut self, x: Number, other: Number) -> Option<Number> {
        let mut premise = self.guard.both(x.range.premise, other.range.premise);
        let [a, b] = [self.as_invariant(x)?, self.as_invariant(other)?];
        for (lesser, greater) in [(a, b), (b, a)] {
            let check = self
                .guard
                .premise(Check { value: self.invariants.sub(lesser, greater)?, limit: 0 });
            premise = self.guard.both(premise, check);
        }
        Some(Number { range: Range { premise, ..x.range }, ..x })
    }

    /// Makes the guard check what `x` rests on.
    pub fn rely_on(&mut self, x: Number) {
        self.guard.adopt(x.range.premise, &mut self.invariants);
    }
}
