//! The forms of unsigned division.

use super::{Division, Operand, Pair, Rounding, WORD_MAX, resized};
use crate::arithmetic::frugal;
use crate::arithmetic::operand::Range;
use crate::arithmetic::site::{Number, Site, Step, Thrift};
use gpu_opt_amdgcn::reciprocal::{Method, float_inverse, long_division, short_division, shortfall};
use gpu_opt_amdgcn::{fence, fence_wide, high_word, mul_hi};
use gpu_opt_expansions::{Magic, exact_quotient, mul_high};
use gpu_opt_semantics::{Flags, I32, I64, Opcode, Scalar, Typed, mask};

/// Factors up to this many bits multiply at full rate on every chip.
pub const FAST_FACTOR_BITS: u32 = 24;

impl<'d> Operand<'d> {
    /// 0 or 1.
    fn is_not_zero(&self) -> Number<'d> {
        match self.value.ty().width() {
            ..=32 => self.value.umin(1),
            _ => self.value.ne(0).resize(self.value.ty(), false),
        }
    }
}

impl<'d> Division<'d> {
    pub(super) fn unsigned(mut self) -> Pair<'d> {
        self.d.range = self.d.range.at_least(1);
        if self.rounding != Rounding::Up {
            return self.rounded_down();
        }
        let Operand { value: n, range, .. } = self.n;
        let room = mask(self.ty().width().min(32)) as i128 - range.max;
        if let Some(d) = self.d.range.constant().filter(|d| d - 1 <= room) {
            let range = Range { min: range.min + d - 1, max: range.max + d - 1 };
            let value = n.binary(Opcode::Add, Flags::NUW, d - 1);
            return Self { n: Operand::new(value, range), ..self }.rounded_down();
        }
        match self.log2() {
            Some(log2) => self.by_shift_either_way(Opcode::LShr, log2),
            None => self.rounded(|mut lowered| {
                lowered.n.range = lowered.n.range.at_most((range.max - 1).max(0));
                lowered.rounded_down()
            }),
        }
    }

    /// Rounds as asked, given a way to round down.
    pub(super) fn rounded(self, down: impl FnOnce(Self) -> Pair<'d>) -> Pair<'d> {
        if self.rounding != Rounding::Up {
            return down(self);
        }
        let n = self.n.value;
        let step = if self.n.range.min > 0 { n.literal(1) } else { self.n.is_not_zero() };
        self.stepped(step, down)
    }

    /// `(n - step) / d + step`, which rounds up where `step` is 1. It must be 0 where `n` is.
    pub(super) fn stepped(self, step: Number<'d>, down: impl FnOnce(Self) -> Pair<'d>) -> Pair<'d> {
        let range = Range { min: (self.n.range.min - 1).max(0), ..self.n.range };
        let results = down(Self { n: Operand::new(self.n.value - step, range), ..self });
        Pair { quotient: results.quotient + step, ..results }
    }

    pub(super) fn rounded_down(mut self) -> Pair<'d> {
        self.d.range = self.d.range.at_least(1);
        let (n, d) = (self.n.value, self.d.value);
        if self.n.range.max < self.d.range.min {
            self.site.record("division_by_larger");
            return self.results(|| n.literal(0), || n);
        }
        if let Some(log2) = self.log2() {
            return self.by_shift(Opcode::LShr, log2);
        }
        if self.n.range.max < 2 * self.d.range.min {
            self.site.record("division_by_comparison");
            return self.site.wanted.complete(n, d, (n.literal(0), 1));
        }
        let results = match [self.n, self.d].map(|x| x.range.max <= WORD_MAX) {
            [true, true] => self.resized(Scalar::I32, false).in_words(),
            [true, false] => self.resized(Scalar::I64, false).word_by_wide(),
            _ => self.resized(Scalar::I64, false).in_64_bits(),
        };
        resized(results, self.ty(), false)
    }

    /// Rounds down, for a positive power of two.
    fn by_shift(self, shift: Opcode, log2: Number<'d>) -> Pair<'d> {
        self.site.record("division_by_power_of_two");
        let (n, flags) = (self.n.value, if self.exact { Flags::EXACT } else { Flags::NONE });
        self.results(|| n.binary(shift, flags, log2), || n & (self.d.value - 1))
    }

    /// Rounds up if asked, and else down.
    pub(super) fn by_shift_either_way(self, shift: Opcode, log2: Number<'d>) -> Pair<'d> {
        let down = self.by_shift(shift, log2);
        if self.rounding != Rounding::Up {
            return down;
        }
        let remainder = self.n.value & (self.d.value - 1);
        Pair { quotient: Pair { remainder, ..down }.ceiling(), ..down }
    }

    pub(super) fn in_words(self) -> Pair<'d> {
        if let Some(d) = self.d.range.constant() {
            return self.by_constant(d);
        }
        if self.site.thrift != Thrift::None {
            return self.by_short_division();
        }
        self.site.record(match self.method() {
            Method::Integer | Method::Refined => "division_in_32_bits",
            Method::FloatAbove | Method::FloatBelow => "division_in_floats",
        });
        self.by_reciprocal(self.reciprocal())
    }

    /// Needs one number from the divisor, which is quick to make again.
    fn by_short_division(self) -> Pair<'d> {
        let (n, d) = (fence(self.n.value.retyped()), self.d.for_conversion(self.d.value));
        let word = match self.site.thrift {
            // Adds a 0 that seems to change with the dividend.
            Thrift::Strict => d + (n ^ self.n.value.retyped::<I32<_>>()),
            _ => d,
        };
        let results = short_division(n, d, float_inverse([d.literal(0), word]));
        self.results(|| results.quotient.retyped(), || results.remainder.retyped())
    }

    /// A divisor that does not fit a word is larger than the dividend.
    fn word_by_wide(self) -> Pair<'d> {
        let mut words = self.resized(Scalar::I32, false);
        words.d.range = Range { min: 1, max: WORD_MAX };
        let (small, fits) = (words.in_words(), high_word(self.d.value.retyped()).eq(0));
        words.results(
            || fits.select(small.quotient, 0),
            || fits.select(small.remainder, words.n.value),
        )
    }

    pub(super) fn method(&self) -> Method {
        let largest = self.n.range.magnitudes().max as u32;
        match shortfall(largest) > 1 && self.site.is_steady_in_a_loop(self.d.value) {
            true => Method::Refined,
            false => Method::for_dividends(largest),
        }
    }

    pub(super) fn reciprocal(&self) -> (Method, Number<'d>) {
        let method = self.method();
        let step = Step::Reciprocal(method);
        (method, self.prepare(step, |d| method.prepare(self.d.for_conversion(d)).retyped()))
    }

    pub(super) fn by_reciprocal(self, (method, reciprocal): (Method, Number<'d>)) -> Pair<'d> {
        let n = self.n.value;
        let word = match method {
            Method::Integer | Method::Refined => n.retyped(),
            Method::FloatAbove | Method::FloatBelow => self.n.for_conversion(n),
        };
        let (estimate, short) =
            method.estimate(word, self.n.range.max as u32, reciprocal.retyped());
        self.site.wanted.complete(n, self.d.value, (estimate.retyped(), short))
    }

    fn in_64_bits(self) -> Pair<'d> {
        if let Some(d) = self.d.range.constant() {
            return self.by_constant(d);
        }
        self.site.record("division_in_64_bits");
        let [given, d] = [self.n, self.d].map(|x| x.value.retyped::<I64<_>>());
        let (n, inverse) = match self.site.origin {
            Some(_) => {
                let inverse = self
                    .prepare(Step::FloatInverse, |d| float_inverse(words(d).map(fence)).retyped());
                (given, inverse.retyped())
            }
            None => {
                // If the inverse seemed to need only the divisor, LLVM would lift it out of this
                // rarely taken arm and its loop, for every thread to pay.
                let n = fence_wide(given);
                let zero = n.low() ^ given.low();
                (n, float_inverse(words(self.d.value).map(|word| word + zero)))
            }
        };
        let barrier: &dyn Fn() = &|| frugal::pause(&self.site.builder);
        let results =
            long_division(n, d, inverse, (self.site.thrift != Thrift::None).then_some(barrier));
        self.results(|| results.quotient.retyped(), || results.remainder.retyped())
    }

    fn by_constant(self, d: i128) -> Pair<'d> {
        self.site.record("division_by_constant");
        let n = self.n.value;
        let quotient = match self.exact {
            true => exact_quotient(n, d, false),
            false => constant_quotient(n, self.n.range.max as u64, d as u64),
        };
        let word = |x: Number<'d>| x.resize(Scalar::I32, false);
        let remainder = || match d <= WORD_MAX {
            true => (word(n) - word(quotient) * d).resize(n.ty(), false),
            false => n - quotient * d,
        };
        self.results(|| quotient, remainder)
    }
}

/// The upper and lower word of a 64-bit number.
fn words<'d>(x: Number<'d>) -> [I32<'d, Site<'d>>; 2] {
    [high_word(x.retyped()), x.as_unsigned()]
}

/// `n / d` in 32 or 64 bits, for `n <= largest` and a `d` that is no power of two.
fn constant_quotient(n: Number, largest: u64, d: u64) -> Number {
    let width = n.ty().width();
    let stays_low = |magic: &Magic| {
        let product = u128::from(largest) * u128::from(magic.multiplier);
        !magic.increment && product <= mask(32) && magic.shift < 32
    };
    if width == 32
        && largest >> FAST_FACTOR_BITS == 0
        && let Some(magic) = Magic::find(d, largest, FAST_FACTOR_BITS, 0).filter(stays_low)
    {
        let product = n.binary(Opcode::Mul, Flags::NUW, i128::from(magic.multiplier));
        return product.lshr(i128::from(magic.shift));
    }
    let magic = Magic::find(d, largest, width, width).expect("some multiplier fits the width");
    let (at, twos) = (&n.domain().builder, d.trailing_zeros());
    let n = match magic.increment {
        false => n,
        // Shifting first gives the dividend a spare bit.
        true if twos > 0 => {
            return constant_quotient(n.lshr(i128::from(twos)), largest >> twos, d >> twos);
        }
        true if u128::from(largest) < mask(width) => n + 1,
        // The scalar unit cannot saturate, but is quick to carry.
        true if width == 32 && at.ir.is_uniform(at.value(n.term())) => return magic.quotient(n),
        // The two largest dividends have one quotient: a divisor of the largest can round up.
        true => n.umin(-2) + 1,
    };
    let multiplier = n.literal(magic.multiplier.into());
    let high = match width {
        32 => mul_hi(n.retyped(), multiplier.retyped()).retyped(),
        _ => mul_high(n, multiplier, false),
    };
    high.lshr(i128::from(magic.shift - width))
}
