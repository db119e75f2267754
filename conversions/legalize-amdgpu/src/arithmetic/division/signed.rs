//! The forms of signed division.

use super::unsigned::FAST_FACTOR_BITS;
use super::{Division, Operand, Pair, Rounding, WORD_MAX, resized};
use crate::arithmetic::operand::Range;
use crate::arithmetic::site::{Number, Step};
use gpu_opt_amdgcn::reciprocal::{Method, signed_float_above, signed_float_quotient};
use gpu_opt_expansions::floored_by_positive;
use gpu_opt_expansions::{Magic, SignedMagic, apply_sign, exact_quotient, sign_of};
use gpu_opt_semantics::{Flags, Int, Opcode, Scalar, Typed};

/// -1 or 0. `arith-int-range-narrowing` would make poison of a shift by 63.
fn sign(x: Number) -> Number {
    if x.ty().width() > 32 { x.slt(0).resize(x.ty(), true) } else { sign_of(x) }
}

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
        self.sign_or(|| sign(self.value))
    }
}

impl<'d> Division<'d> {
    pub(super) fn signed(self) -> Pair<'d> {
        let (n, d) = (self.n.range, self.d.range);
        if (self.rounding != Rounding::TowardZero || self.exact)
            && d.min >= 0
            && let Some(log2) = self.log2()
        {
            return self.by_shift_either_way(Opcode::AShr, log2);
        }
        // Operands that fit a word do not make the quotient fit one: -2^31 / -1.
        let overflows = n.min == i32::MIN.into() && (d.min..=d.max).contains(&-1);
        let fits_words = self.ty().width() <= 32 || n.fits(32, true) && d.fits(32, true);
        let is_shift = d.constant().is_some_and(|d| d.unsigned_abs().is_power_of_two());
        if fits_words && overflows && self.ty().width() > 32 {
            return self.resized(Scalar::I32, true).by_magnitudes(self.ty());
        }
        let this = match self.ty() {
            Scalar::Int(..=32) if is_shift => self,
            _ => self.resized(if fits_words { Scalar::I32 } else { Scalar::I64 }, true),
        };
        let results = match self.rounding {
            Rounding::TowardZero => this.toward_zero(),
            Rounding::Down if d.min >= 0 => this.down_by_positive(),
            Rounding::Up if d.min >= 0 => this.up_by_positive(),
            _ => this.by_magnitudes(this.ty()),
        };
        resized(results, self.ty(), true)
    }

    fn down_by_positive(self) -> Pair<'d> {
        let (Operand { value, range, .. }, sign) = (self.n, self.n.sign());
        let range = Range { min: 0, max: range.max.max(!range.min) };
        let flipped = Self { n: Operand::new(value ^ sign, range), ..self };
        let d = self.results(|| self.d.value, || self.d.value).remainder;
        floored_by_positive(flipped.rounded_down(), sign, d)
    }

    /// One more than `n - 1` rounded down. The sign of that comes from `n`, in case it wraps.
    fn up_by_positive(self) -> Pair<'d> {
        let n = self.n.value;
        let (sign, range) =
            (n.sle(0).resize(n.ty(), true), Range { min: 0, ..self.n.range.magnitudes() });
        let down = Self { n: Operand::new((n - 1) ^ sign, range), ..self }.rounded_down();
        Pair { quotient: (down.quotient ^ sign) + 1, ..down }
    }

    fn toward_zero(self) -> Pair<'d> {
        let is_word = self.ty() != Scalar::I64;
        let magnitude_is_cheaper = !is_word && self.n.range.magnitudes().max <= WORD_MAX;
        match self.d.range.constant() {
            Some(d) if d.unsigned_abs().is_power_of_two() => self.by_signed_constant(d),
            Some(d) if self.n.range.min < 0 && !magnitude_is_cheaper => self.by_signed_constant(d),
            None if is_word && self.exponent.is_none() && self.method() == Method::FloatAbove => {
                self.in_signed_floats()
            }
            _ => self.by_magnitudes(self.ty()),
        }
    }

    fn in_signed_floats(self) -> Pair<'d> {
        self.site.record("division_in_floats");
        let reciprocal = self.prepare(Step::SignedReciprocal, |d| {
            signed_float_above(self.d.for_conversion(d)).retyped()
        });
        let quotient =
            signed_float_quotient(self.n.for_conversion(self.n.value), reciprocal.retyped());
        self.site.wanted.complete(self.n.value, self.d.value, (quotient.retyped(), 0))
    }

    /// Divides the magnitudes, and gives the results their signs in the type `ty`.
    fn by_magnitudes(self, ty: Scalar) -> Pair<'d> {
        let n_sign = self.n.sign();
        let d_sign = self.d.sign_or(|| self.prepare(Step::Sign, sign));
        let d = match self.d.range.min {
            0.. => self.d.value,
            _ => self
                .prepare(Step::Magnitude, |d| apply_sign(d, Int::new(d.domain(), d_sign.term()))),
        };
        let n = apply_sign(self.n.value, n_sign);
        let magnitudes = Self {
            n: Operand::new(n, self.n.range.magnitudes()),
            d: Operand::new(d, self.d.range.magnitudes()),
            ..self
        };
        let both_signs = || self.results(|| n_sign ^ d_sign, || n_sign);
        let (results, signs) = match self.rounding {
            // Last, so that the quotient's sign takes no register during the division.
            Rounding::TowardZero => (magnitudes.rounded_down(), both_signs()),
            // The magnitude rounds up where the quotient has the sign of the direction.
            rounding => {
                let signs = both_signs();
                let step =
                    if rounding == Rounding::Up { signs.quotient + 1 } else { -signs.quotient };
                (magnitudes.stepped(n.umin(step), Self::rounded_down), signs)
            }
        };
        let (results, signs) = (resized(results, ty, false), resized(signs, ty, true));
        Pair {
            quotient: apply_sign(results.quotient, signs.quotient),
            remainder: apply_sign(results.remainder, signs.remainder),
        }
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
        let ty = if magnitude >> 31 == 0 { Scalar::I32 } else { n.ty() };
        let multiple = || quotient.resize(ty, true) * i128::from(magnitude);
        self.results(
            || with_sign(quotient),
            || (n.resize(ty, true) - multiple()).resize(n.ty(), true),
        )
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
