//! Unsigned division by a run-time divisor, from the hardware's reciprocal.
//!
//! The bounds here hold whichever neighbour of the true reciprocal `rcp` gives. For a divisor of 0
//! the results are poison, and nothing traps.

use crate::{fence, high_word, mul_hi, rcp};
use gpu_opt_expansions::{DivRem, mul_high};
use gpu_opt_semantics::{Domain, F32, I32, I64, Integer, Scalar, Term, Typed};

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// A way to divide 32-bit numbers. The smaller the dividend, the cheaper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// `n` times a float just above `1 / d`, cut to an integer.
    ///
    /// The product is at least the quotient `q`. It is at most `n / d * (1 + 2^-22) * (1 + 2^-24)`,
    /// and `n <= (q + 1) * d - 1` keeps that below `q + 1` while `n * 1.25 * 2^-22 < 1`.
    FloatAbove,
    /// `n` times a float just below `1 / d`, cut to an integer and corrected once.
    ///
    /// For `n < 2^24`, rounding the product adds less than `1 / d`, too little to reach `q + 1`. The
    /// reciprocal is short by less than `2^-22` of itself, so the product is short by less than 1
    /// for `d >= 4`; for smaller `d` the reciprocal is closer.
    FloatBelow,
    /// The upper half of `n` times [`inverse32`], corrected.
    Integer,
    /// The same with `2^32 - z * d <= d`, which leaves one correction for any dividend. That pays
    /// where a loop uses the inverse again. If `z` is 0, it stays so, and no quotient exceeds 1.
    Refined,
}

impl Method {
    /// The cheapest method for dividends up to `largest`.
    pub fn for_dividends(largest: u32) -> Self {
        match largest {
            ..=0x30_0000 => Self::FloatAbove,
            0x30_0001..=0xFF_FFFF => Self::FloatBelow,
            _ => Self::Integer,
        }
    }

    /// The part of the work that needs only the divisor. A float comes as its bits.
    #[inline(always)]
    pub fn prepare<D: Domain + ?Sized>(self, d: I32<D>) -> I32<D> {
        let neighbour = |step| rcp(d.uitofp()).bitcast::<I32<D>>() + step;
        match self {
            Self::FloatAbove => neighbour(1),
            Self::FloatBelow => neighbour(-1),
            Self::Integer => inverse32(d),
            Self::Refined => {
                let z = inverse32(d);
                z + (-d * z).ugt(d).as_unsigned::<32>()
            }
        }
    }

    /// A quotient that is never too large, and how far short it may be for `n <= largest`.
    #[inline(always)]
    pub fn estimate<'d, D: Domain + ?Sized>(
        self,
        n: I32<'d, D>,
        largest: u32,
        prepared: I32<'d, D>,
    ) -> (I32<'d, D>, u32) {
        // The narrow type tells LLVM that the quick 24-bit multiplier can take the quotient.
        let product =
            || (n.uitofp::<32>() * prepared.bitcast::<F32<D>>()).fptoui::<24>().as_unsigned();
        match self {
            Self::FloatAbove => (product(), 0),
            Self::FloatBelow => (product(), 1),
            Self::Integer => (mul_hi(n, prepared), shortfall(largest.into(), 32)),
            Self::Refined => (mul_hi(n, prepared), 1),
        }
    }
}

/// For signed operands, what [`Method::FloatAbove`] prepares. Floats keep the sign apart, so the
/// bounds are those of the magnitudes.
#[inline(always)]
pub fn signed_float_above<D: Domain + ?Sized>(d: I32<D>) -> I32<D> {
    rcp(d.sitofp()).bitcast::<I32<D>>() + 1
}

/// The quotient toward zero, for a dividend whose magnitude suits [`Method::FloatAbove`].
#[inline(always)]
pub fn signed_float_quotient<'d, D: Domain + ?Sized>(
    n: I32<'d, D>,
    prepared: I32<'d, D>,
) -> I32<'d, D> {
    (n.sitofp::<32>() * prepared.bitcast::<F32<D>>()).fptosi::<24>().as_signed()
}

/// A `z` with `0 <= 2^32 - z * d <= 2 * d`. Method: Rodeheffer, "Software Integer Division" (2008).
#[inline(always)]
pub fn inverse32<D: Domain + ?Sized>(d: I32<D>) -> I32<D> {
    // The customary 2^32 - 512 overshoots for 34 divisors if `rcp` rounds up.
    let z = (rcp(d.uitofp()) * (TWO_TO_THE_32 - 768.0)).fptoui::<32>();
    z + mul_hi(z, -d * z)
}

/// A `z` with `0 <= 2^64 - z * d <= 2 * d`.
///
/// Let `m` in `[1, 2)` be the significand of `d`. In units of `2^-24`, converting `d` errs by at
/// most `2 / m`, `rcp` by `m` and the product by `m / 2`. That is at most 4, which the scale takes
/// off, so the first `z` is not too large and its error `e = 2^64 - z * d` is below `2^44 + d`.
/// A Newton step never overshoots or loses ground, and leaves less than `e^2 / 2^64 + d`. One step
/// is then enough for `d >= 2^25`, and two for the rest.
#[inline(always)]
pub fn inverse64<D: Domain + ?Sized>(d: I64<D>) -> I64<D> {
    const SCALE: f64 = (u64::MAX - (1 << 42) + 1) as f64;
    let real = fence(high_word(d)).uitofp::<32>().fma(TWO_TO_THE_32, d.low().uitofp());
    let scaled = rcp(real) * SCALE;
    let high = (scaled * (1.0 / TWO_TO_THE_32)).trunc();
    let z = I64::from_halves(high.fptoui(), high.fma(-TWO_TO_THE_32, scaled).fptoui());
    let negated = -d;
    (0..2).fold(z, |z, _| z + mul_high(z, negated * z, false))
}

/// How far the upper half of `n * z` may be below the quotient, for `n <= largest` and an inverse
/// `z` of `width` bits: the product is short of `n / d` by at most `2 * n / 2^width`.
pub fn shortfall(largest: u64, width: u32) -> u32 {
    if largest <= 1 << (width - 1) { 1 } else { 2 }
}

/// Which results of a division somebody uses. The others are not computed, and come as poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    pub quotient: bool,
    pub remainder: bool,
}

impl Wanted {
    pub const BOTH: Self = Self { quotient: true, remainder: true };

    /// Completes a division from an `estimate` of the quotient that is up to `shortfall` too small.
    #[inline(always)]
    pub fn complete<'d, D: Domain + ?Sized, const W: u8>(
        self,
        n: Integer<'d, D, W>,
        d: Integer<'d, D, W>,
        (estimate, shortfall): (Integer<'d, D, W>, u32),
    ) -> DivRem<'d, D, W> {
        let unused = Integer::new(n.domain(), Term::poison(n.ty()));
        let mut quotient = if self.quotient { estimate } else { unused };
        let mut remainder = if self.remainder || shortfall > 0 { n - estimate * d } else { unused };
        if n.ty() == Scalar::I32 && shortfall > 0 && self == Self::BOTH {
            // LLVM would turn `n - estimate * d - d` into a second multiplication.
            remainder = fence(remainder.retyped()).retyped();
        }
        for left in (0..shortfall).rev() {
            if self.quotient {
                quotient =
                    quotient + remainder.uge(d).resize(n.ty(), false).retyped::<Integer<D, W>>();
            }
            // A remainder below `d` wraps to a larger number.
            remainder =
                if self.remainder || left > 0 { remainder.umin(remainder - d) } else { unused };
        }
        DivRem { quotient, remainder }
    }
}
