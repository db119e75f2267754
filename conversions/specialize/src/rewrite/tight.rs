//! What a launch usually allows but need not: equal sizes, natural offsets, and factors of 24 bits.
//!
//! A *tight* version counts on those. Where its guard fails, the fast version is tried next.

use super::Rewriter;
use super::divide::Operand;
use super::memory::View;
use super::roles::Role;
use crate::symbolic::{Form, Input, Interval, Invariant, Number};
use gpu_opt_amdgcn::{Chip, mul_i24};
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{I32, Opcode, Term, Typed};
use rustc_hash::{FxHashMap, FxHashSet};

const SHORT: Interval = Interval::signed(24);
/// A product of more sizes than this often needs more bits.
const SHORT_DEGREE: usize = 2;

/// An index, with the bound that tells whether a condition has cut its range.
type Span = (Form, Invariant);

/// The sizes of memref arguments along which only one index runs. The fast version finds them.
pub type Hints = FxHashSet<Input>;

#[derive(Default)]
pub struct Speculation {
    /// Set for a tight version.
    hints: Option<Hints>,
    /// The only index that each size has been seen with.
    indices: FxHashMap<Input, Option<Span>>,
    /// The likely size of a dimension that an index runs along: its divisor, or the first size seen.
    extents: FxHashMap<Span, Number>,
    /// Results of divisions, which may be short factors.
    digits: FxHashMap<Value, Number>,
    /// A rough count of the issue slots that a tight version saves beyond the fast one.
    pub savings: usize,
}

impl Speculation {
    pub fn new(hints: Option<Hints>) -> Self {
        Self { hints, ..Self::default() }
    }

    pub fn findings(&self) -> Hints {
        let single = self.indices.iter().filter(|(_, index)| index.is_some());
        single.map(|(size, _)| size.clone()).collect()
    }
}

fn span(index: Number) -> Span {
    (index.form, index.range.high)
}

impl Rewriter<'_> {
    /// Notes the results of a division by `d` of numbers that are not negative.
    pub(super) fn note_digits(&mut self, [quotient, remainder]: [Number; 2], d: Number) {
        if self.algebra.as_invariant(d).is_some() {
            self.speculation.extents.insert(span(remainder), d);
        }
        if self.wants_short_products() && self.algebra.as_invariant(quotient).is_none() {
            // The remainder is at hand for later sums, which build on it if that is cheaper.
            for digit in [quotient, remainder] {
                let term = self.emit(digit);
                // The scalar unit multiplies at full rate.
                let value = Some(self.builder.value(term)).filter(|&x| !self.ir.is_uniform(x));
                self.speculation.digits.extend(value.map(|value| (value, digit)));
            }
        }
    }

    /// `view` with each size that is likely to equal another number replaced by it. Equal sizes make
    /// equal offsets, and put the digits of an index back together.
    pub(super) fn with_likely_sizes(&mut self, view: &View, indices: &[Operand]) -> Option<View> {
        view.is_dense.then_some(())?;
        let mut sizes = view.sizes.clone();
        for (size, index) in sizes.iter_mut().zip(indices).skip(1) {
            *size = self.likely_size(*size, index.number).unwrap_or(*size);
        }
        sizes.iter().zip(&view.sizes).any(|(new, old)| new.form != old.form).then_some(())?;
        let (strides, _) = self.contiguous(&sizes, None)?;
        Some(View { sizes, strides, ..*view })
    }

    fn likely_size(&mut self, size: Number, index: Number) -> Option<Number> {
        let input = self.algebra.invariants.as_input(self.algebra.as_invariant(size)?)?.clone();
        let index = self.algebra.as_invariant(index).is_none().then(|| span(index));
        let Speculation { hints, indices, extents, savings, .. } = &mut self.speculation;
        let is_hinted = hints.as_ref().is_some_and(|hints| hints.contains(&input));
        indices
            .entry(input)
            .and_modify(|seen| *seen = seen.filter(|_| *seen == index))
            .or_insert(index);
        is_hinted.then_some(())?;
        let likely =
            Some(*extents.entry(index?).or_insert(size)).filter(|it| it.form != size.form)?;
        *savings += 2;
        self.algebra.insist_on_equal(likely, size)
    }

    /// `x` with a premise that keeps it from being negative, if a small launch meets that.
    pub(super) fn likely_natural(&mut self, x: Number) -> Option<Number> {
        (self.speculation.hints.is_some() && !x.is_non_negative()).then_some(())?;
        let natural = self.within(x, Interval::U31, Role::Index)?;
        self.speculation.savings += 2;
        Some(natural)
    }

    /// Whether this is a tight version for chips that multiply 24 bits sooner than 32.
    fn wants_short_products(&self) -> bool {
        let is_slow = |chip: &Chip| !chip.has_full_rate_multiply();
        self.speculation.hints.is_some() && self.target.is_some_and(|it| it.chips.any(is_slow))
    }

    /// The number of `x`, if it and `factor` fit 24 bits in a usual launch.
    pub(super) fn short_digit(&self, x: Value, factor: Invariant) -> Option<Number> {
        let digit = *self.speculation.digits.get(&x)?;
        (self.algebra.invariants.degree(factor) <= SHORT_DEGREE).then_some(digit)
    }

    pub(super) fn product(&mut self, x: Term, factor: Invariant) -> Term {
        let (builder, low) = (self.builder, self.low_bits(factor));
        let short = self.short_digit(builder.value(x), factor).and_then(|digit| {
            let factor = self.algebra.invariant(factor, Default::default());
            Some([
                self.within(digit, SHORT, Role::Index)?,
                self.within(factor, SHORT, Role::Index)?,
            ])
        });
        let Some(factors) = short else { return self.apply(Opcode::Mul, x, low) };
        factors.into_iter().for_each(|factor| self.algebra.rely_on(factor));
        self.speculation.savings += 1;
        mul_i24(I32::new(&builder, x), I32::new(&builder, low)).term()
    }
}
