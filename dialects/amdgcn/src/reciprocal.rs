//! Unsigned division by a run-time divisor, from the hardware's reciprocal.
//!
//! The bounds here hold whichever neighbour of the true reciprocal `rcp` gives. For a divisor of 0
//! the results are poison, and nothing traps.

use crate::{fence, fence_wide, high_word, mul_hi, rcp};
use gpu_opt_expansions::DivRem;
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
            Self::Integer => (mul_hi(n, prepared), shortfall(largest)),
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

/// How far the upper half of `n` times [`inverse32`] may be below the quotient, for `n <= largest`:
/// the product is short of `n / d` by at most `2 * n / 2^32`.
pub fn shortfall(largest: u32) -> u32 {
    if largest <= 1 << 31 { 1 } else { 2 }
}

/// The number of these two words, within 2 parts in 2^24.
fn approximate<'d, D: Domain + ?Sized>(high: I32<'d, D>, low: I32<'d, D>) -> F32<'d, D> {
    match high.term().bits() {
        Some(0) => low.uitofp(),
        _ => high.uitofp::<32>().fma(TWO_TO_THE_32, low.uitofp()),
    }
}

/// The bits of a float a little below `1 / d`, given the words of `d`.
///
/// In parts of 2^24, converting `d` errs by at most 2, `rcp` by 2, converting a dividend by 2 and the
/// product by 1. Going down 8 floats takes off 8 to 16, so a product is short by less than 24.
pub fn float_inverse<'d, D: Domain + ?Sized>([high, low]: [I32<'d, D>; 2]) -> I32<'d, D> {
    rcp(approximate(high, low)).bitcast::<I32<D>>() - 8
}

/// Divides two words, given the [`float_inverse`] of `d`. A `d` of 0 stands for a divisor of two
/// words, whose estimates are 0.
///
/// An estimate is never too large. Of a quotient below 2^32 the first leaves less than 2^13 and the
/// second less than 2, so one correction is enough.
pub fn short_division<'d, D: Domain + ?Sized>(
    n: I32<'d, D>,
    d: I32<'d, D>,
    inverse: I32<'d, D>,
) -> DivRem<'d, D, 32> {
    let (mut quotient, mut rest) = (n.literal(0), n);
    for _ in 0..2 {
        let part = (rest.uitofp::<32>() * inverse.bitcast::<F32<D>>()).fptoui::<32>();
        (quotient, rest) = (quotient + part, fence(rest - part * d));
    }
    let remainder = rest.umin(rest - d);
    DivRem { quotient: fence(quotient + remainder.ne(rest).as_unsigned::<32>()), remainder }
}

/// Divides 64-bit numbers one word of the quotient at a time, given the [`float_inverse`] of `d`.
///
/// Each step updates the remainder in place. With a scheduling `barrier` between the steps, seven
/// registers hold all but the divisor.
///
/// The upper word leaves a remainder below `2^32 * d`, so the bounds of [`short_division`] hold for
/// the lower one too.
pub fn long_division<'d, D: Domain + ?Sized>(
    n: I64<'d, D>,
    d: I64<'d, D>,
    inverse: I32<'d, D>,
    barrier: Option<&dyn Fn()>,
) -> DivRem<'d, D, 64> {
    let pause = || barrier.into_iter().for_each(|build| build());
    let word = high_word(d).eq(0).select(d.low(), 0);
    pause();
    let DivRem { quotient: mut upper, remainder: mut top } =
        short_division(fence(high_word(n)), word, inverse);
    if barrier.is_none() {
        // As one pair, or LLVM would put off the upper word of the quotient and hold its parts.
        let pair = fence_wide(I64::from_halves(upper, top));
        (upper, top) = (fence(high_word(pair)), pair.low());
    }
    let (mut lower, mut bottom) = (inverse.literal(0), n.low());
    for _ in 0..2 {
        pause();
        let part = (approximate(top, bottom) * inverse.bitcast::<F32<D>>()).fptoui::<32>();
        lower = fence(lower + part);
        // Word by word, since a wide product would take two more pairs of registers.
        pause();
        top = fence(top - part * high_word(d));
        pause();
        top = fence(top - mul_hi(part, d.low()));
        pause();
        let product = part * d.low();
        top = fence(top - bottom.ult(product).as_unsigned::<32>());
        bottom = fence(bottom - product);
    }
    pause();
    let rest = I64::from_halves(top, bottom);
    let is_short = rest.uge(d);
    lower = fence(lower + is_short.as_unsigned::<32>());
    DivRem { quotient: I64::from_halves(upper, lower), remainder: is_short.select(rest - d, rest) }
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
