//! The forms of unsigned division.

use super::{Division, Operand, Pair, WORD_MAX, resized};
use crate::arithmetic::reciprocal::{Method, inverse64, shortfall};
use crate::arithmetic::site::{Number, Step};
use gpu_opt_amdgcn::mul_hi;
use gpu_opt_expansions::{Magic, exact_quotient, mul_high};
use gpu_opt_semantics::{Flags, Opcode, Scalar, Typed, mask};

/// Factors up to this many bits multiply at full rate on every chip.
pub const FAST_FACTOR_BITS: u32 = 24;

impl<'d> Division<'d> {
    pub(super) fn unsigned(mut self) -> Pair<'d> {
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
        resized(self.in_registers(), self.ty(), false)
    }

    /// Rounds down, for a positive power of two.
    pub(super) fn by_shift(self, shift: Opcode, log2: Number<'d>) -> Pair<'d> {
        self.site.record("division_by_power_of_two");
        let (n, flags) = (self.n.value, if self.exact { Flags::EXACT } else { Flags::NONE });
        self.results(|| n.binary(shift, flags, log2), || n & (self.d.value - 1))
    }

    /// Divides in 32 or 64 bits, whichever the ranges need.
    fn in_registers(mut self) -> Pair<'d> {
        if self.n.range.max < WORD_MAX && self.d.range.max > WORD_MAX {
            // All divisors above the dividend give the same results.
            self = self.resized(Scalar::I64, false);
            let value = self.prepare(Step::Saturate, |d| d.umin(WORD_MAX));
            self.d = Operand { value, range: self.d.range.at_most(WORD_MAX) };
        }
        let is_narrow = self.n.range.max.max(self.d.range.max) <= WORD_MAX;
        let this = self.resized(if is_narrow { Scalar::I32 } else { Scalar::I64 }, false);
        match this.d.range.constant() {
            Some(d) => this.by_constant(d),
            None if is_narrow => {
                this.site.record(match this.method() {
                    Method::Integer => "division_in_32_bits",
                    _ => "division_in_floats",
                });
                this.by_reciprocal(this.reciprocal())
            }
            None => this.with_word_path(|wide| wide.by_inverse64()),
        }
    }

    fn method(&self) -> Method {
        Method::for_dividends(self.n.range.max as u32)
    }

    pub(super) fn reciprocal(&self) -> Number<'d> {
        let method = self.method();
        self.prepare(Step::Reciprocal(method), |d| method.prepare(d.retyped()).retyped())
    }

    pub(super) fn by_reciprocal(self, reciprocal: Number<'d>) -> Pair<'d> {
        let (n, largest) = (self.n.value, self.n.range.max as u32);
        let (estimate, short) = self.method().estimate(n.retyped(), largest, reciprocal.retyped());
        self.site.wanted.complete(n, self.d.value, (estimate.retyped(), short))
    }

    fn by_inverse64(self) -> Pair<'d> {
        self.site.record("division_in_64_bits");
        let inverse = self.prepare(Step::Inverse64, |d| inverse64(d.retyped()).retyped());
        let estimate = mul_high(self.n.value, inverse, false);
        let short = shortfall(self.n.range.max as u64, 64);
        self.site.wanted.complete(self.n.value, self.d.value, (estimate, short))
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
    let twos = d.trailing_zeros();
    let n = match magic.increment {
        false => n,
        // Shifting first gives the dividend a spare bit.
        true if twos > 0 => {
            return constant_quotient(n.lshr(i128::from(twos)), largest >> twos, d >> twos);
        }
        true if u128::from(largest) < mask(width) => n + 1,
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
