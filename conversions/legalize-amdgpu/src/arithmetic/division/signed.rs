//! The forms of signed division.

use super::unsigned::FAST_FACTOR_BITS;
use super::{Division, Operand, Pair, Rounding, WORD_MAX, resized};
use crate::arithmetic::operand::Range;
use crate::arithmetic::reciprocal::Wanted;
use crate::arithmetic::site::{Number, Site, Step};
use gpu_opt_expansions::{Magic, SignedMagic, apply_sign, exact_quotient, sign_of};
use gpu_opt_expansions::{floored, floored_by_positive, truncated};
use gpu_opt_semantics::{Flags, Int, Opcode, Scalar, Typed};

impl<'d> Operand<'d> {
    /// -1 or 0, from the range if it tells and from `compute` if not.
    fn sign_or(&self, compute: impl FnOnce() -> Number<'d>) -> Number<'d> {
        match self.range {
            Range { min: 0.., .. } => self.value.literal(0),
            Range { max: ..0, .. } => self.value.literal(-1),
            _ => compute(),
        }
    }

    fn sign(&self) -> Number<'d> {
        self.sign_or(|| sign_of(self.value))
    }
}

impl<'d> Division<'d> {
    pub(super) fn signed(self, rounding: Rounding) -> Pair<'d> {
        let (n, d) = (self.n.range, self.d.range);
        if n.min >= 0 && d.min >= 0 {
            return self.unsigned();
        }
        if (rounding == Rounding::Down || self.exact)
            && d.min >= 0
            && let Some(log2) = self.log2()
        {
            return self.by_shift(Opcode::AShr, log2);
        }
        // Operands that fit a word do not make the quotient fit one: -2^31 / -1.
        let overflows = n.min == i32::MIN.into() && (d.min..=d.max).contains(&-1);
        let is_narrow =
            self.ty().width() <= 32 || n.fits(32, true) && d.fits(32, true) && !overflows;
        let is_shift = d.constant().is_some_and(|d| d.unsigned_abs().is_power_of_two());
        let ty = match self.ty() {
            own @ Scalar::Int(..=32) if is_shift => own,
            _ if is_narrow => Scalar::I32,
            _ => Scalar::I64,
        };
        let this = self.resized(ty, true);
        let largest = n.magnitudes().max;
        let needs_64_bits =
            largest > WORD_MAX || largest == WORD_MAX && !d.magnitudes().fits(32, false);
        let results = match needs_64_bits && d.constant().is_none() && self.exponent.is_none() {
            true => this.with_word_path(|wide| wide.rounded(rounding)),
            false => this.rounded(rounding),
        };
        resized(results, self.ty(), true)
    }

    fn rounded(self, rounding: Rounding) -> Pair<'d> {
        match rounding {
            Rounding::Down if self.d.range.min >= 0 => self.down_by_positive(),
            Rounding::Down => {
                let site = Site { wanted: Wanted::BOTH, ..*self.site };
                let both = self.at(&site).toward_zero();
                let results = floored(both, site.take(self.d.value));
                let [quotient, remainder] =
                    [results.quotient, results.remainder].map(|x| self.site.take(x));
                Pair { quotient, remainder }
            }
            _ => self.toward_zero(),
        }
    }

    fn down_by_positive(self) -> Pair<'d> {
        let (Operand { value, range }, sign) = (self.n, self.n.sign());
        let range = Range { min: range.min.max(0), max: range.max.max(!range.min) };
        let flipped = Self { n: Operand { value: value ^ sign, range }, exact: false, ..self };
        let d = self.results(|| self.d.value, || self.d.value).remainder;
        floored_by_positive(flipped.unsigned(), sign, d)
    }

    fn toward_zero(self) -> Pair<'d> {
        let fits_word = self.n.range.magnitudes().max <= WORD_MAX;
        let keeps_sign =
            |d: i128| self.ty() != Scalar::I64 || !fits_word || d.unsigned_abs().is_power_of_two();
        match self.d.range.constant() {
            Some(d) if self.n.range.min < 0 && keeps_sign(d) => self.by_signed_constant(d),
            _ => self.by_magnitudes(),
        }
    }

    fn by_magnitudes(self) -> Pair<'d> {
        let n_sign = self.n.sign();
        let d_sign = self.d.sign_or(|| self.prepare(Step::Sign, |d| sign_of(d)));
        let sign = d_sign.term();
        let d = match self.d.range.min {
            0.. => self.d.value,
            _ => self.prepare(Step::Magnitude, |d| apply_sign(d, Int::new(d.domain(), sign))),
        };
        let magnitudes = Self {
            n: Operand {
                value: apply_sign(self.n.value, n_sign),
                range: self.n.range.magnitudes(),
            },
            d: Operand { value: d, range: self.d.range.magnitudes() },
            ..self
        };
        let d_sign = self.results(|| d_sign, || d_sign).quotient;
        truncated(magnitudes.unsigned(), n_sign, d_sign)
    }

    fn by_signed_constant(self, d: i128) -> Pair<'d> {
        let (n, magnitude) = (self.n.value, d.unsigned_abs() as u64);
        let with_sign = |quotient: Number<'d>| if d < 0 { -quotient } else { quotient };
        if magnitude.is_power_of_two() && !self.exact {
            self.site.record("division_by_power_of_two");
            // Shifting rounds down, so a negative dividend first moves up by `magnitude - 1`.
            let low_bits = i128::from(magnitude - 1);
            let biased = if low_bits == 0 { n } else { n + (self.n.sign() & low_bits) };
            let quotient = || with_sign(biased.ashr(i128::from(magnitude.ilog2())));
            return self.results(quotient, || n - (biased & !low_bits));
        }
        self.site.record("division_by_constant");
        if self.exact {
            return self.results(|| exact_quotient(n, d, true), || n.literal(0));
        }
        let quotient = signed_quotient(n, self.n.range.magnitudes().max as u64, magnitude);
        self.results(|| with_sign(quotient), || n - quotient * i128::from(magnitude))
    }
}

/// `n / magnitude` in 32 or 64 bits, for `|n| <= reach` and a magnitude that is no power of two.
fn signed_quotient(n: Number, reach: u64, magnitude: u64) -> Number {
    let width = n.ty().width();
    let stays_low = |magic: &Magic| {
        !magic.increment && (reach * magic.multiplier) >> 31 == 0 && magic.shift < 32
    };
    if width == 32
        && reach >> (FAST_FACTOR_BITS - 1) == 0
        && let Some(magic) =
            Magic::find(magnitude, reach, FAST_FACTOR_BITS - 1, 0).filter(stays_low)
    {
        let product = n.binary(Opcode::Mul, Flags::NSW, i128::from(magic.multiplier));
        return product.ashr(i128::from(magic.shift)) + product.lshr(31);
    }
    SignedMagic::new(magnitude, reach, width).quotient(n)
}
