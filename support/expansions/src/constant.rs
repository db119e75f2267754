//! Division by a number known at compile time. The crate's page derives the conditions used here.

use crate::mul_high;
use gpu_opt_semantics::{Domain, Flags, Integer, Opcode, Scalar, Typed, mask};

/// Unsigned division as `(n + increment) * multiplier >> shift`, computed without wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Magic {
    pub multiplier: u64,
    pub increment: bool,
    pub shift: u32,
}

impl Magic {
    /// The smallest multiplier of at most `bits` bits that divides all of `0..=largest` by `divisor`
    /// with a shift of at least `least_shift`; one that needs no increment if there is any.
    ///
    /// There is always one if `divisor` is no power of two, `largest` fits `bits` bits, and
    /// `least_shift <= bits`.
    pub fn find(divisor: u64, largest: u64, bits: u32, least_shift: u32) -> Option<Self> {
        let (divisor, largest) = (u128::from(divisor), u128::from(largest));
        let mut rounded_down = None;
        // Doubling the power doubles the quotient and remainder, so one division serves all shifts.
        let (mut floor, mut under) = ((1 << least_shift) / divisor, (1 << least_shift) % divisor);
        for shift in least_shift..128 {
            let magic = |multiplier: u128, increment| {
                let fits = multiplier <= mask(bits);
                fits.then_some(Self { multiplier: multiplier as u64, increment, shift })
            };
            if floor > mask(bits) {
                break;
            }
            if under == 0 {
                return magic(floor, false);
            }
            if largest * (divisor - under) < 1 << shift {
                return magic(floor + 1, false).or(rounded_down);
            }
            if rounded_down.is_none() && (largest + 1) * under <= 1 << shift {
                rounded_down = magic(floor, true);
            }
            let carry = 2 * under >= divisor;
            (floor, under) =
                (2 * floor + u128::from(carry), 2 * under - if carry { divisor } else { 0 });
        }
        rounded_down
    }

    /// The quotient from the upper half of a double-width product. The shift must be at least the
    /// width of `n`.
    #[inline(always)]
    pub fn quotient<'d, D: Domain + ?Sized, const W: u8>(
        self,
        n: Integer<'d, D, W>,
    ) -> Integer<'d, D, W> {
        let width = n.ty().width();
        let multiplier = i128::from(self.multiplier);
        let addend = if self.increment { multiplier } else { 0 };
        let product = n.resize(Scalar::Int(2 * width as u8), false) * multiplier + addend;
        let high: Integer<D, W> = product.lshr(i128::from(width)).resize(n.ty(), false).retyped();
        high.lshr(i128::from(self.shift - width))
    }
}

/// Signed division toward zero by a magnitude that is no power of two.
///
/// Rounded up, the product for a negative `n` falls just below `n / d`, even where that is whole. So
/// its floor is one less than the quotient, provided that `|n| * e <= P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignedMagic {
    multiplier: u64,
    shift: u32,
}

impl SignedMagic {
    /// For dividends of `width` bits in `-reach..=reach`, where `reach <= 2^(width - 1)`.
    pub fn new(magnitude: u64, reach: u64, width: u32) -> Self {
        let magic = Magic::find(magnitude, reach, width, width).filter(|magic| !magic.increment);
        let Magic { multiplier, shift, .. } = magic.expect("a spare bit lets it round up");
        Self { multiplier, shift: shift - width }
    }

    #[inline(always)]
    pub fn quotient<'d, D: Domain + ?Sized, const W: u8>(
        self,
        n: Integer<'d, D, W>,
    ) -> Integer<'d, D, W> {
        let top = i128::from(n.ty().width() - 1);
        let high = mul_high(n, n.literal(self.multiplier.into()), true);
        // A multiplier with its top bit set was read as 2^width less than it is.
        let high = if self.multiplier >> top != 0 { high + n } else { high };
        high.ashr(i128::from(self.shift)) + high.lshr(top)
    }
}

/// The quotient of a multiple of `divisor`: odd numbers have inverses modulo a power of two.
/// `divisor` is not zero, and is sign-extended if `signed`.
#[inline(always)]
pub fn exact_quotient<'d, D: Domain + ?Sized, const W: u8>(
    n: Integer<'d, D, W>,
    divisor: i128,
    signed: bool,
) -> Integer<'d, D, W> {
    let twos = divisor.trailing_zeros();
    let odd = divisor >> twos;
    // An odd number is its own inverse modulo 8, and each Newton step doubles the right bits.
    let refine = |x: i128, _| x.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(x)));
    let shift = if signed { Opcode::AShr } else { Opcode::LShr };
    n.binary(shift, Flags::EXACT, i128::from(twos)) * (0..6).fold(odd, refine)
}
