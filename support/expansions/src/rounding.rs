//! Signed division, in each direction of rounding, from unsigned division.
//!
//! The magnitude of the most negative number only fits as an unsigned one, so nothing here may
//! promise not to wrap.

use gpu_opt_semantics::{Domain, Integer, Typed};

/// A quotient and its remainder: `n = quotient * d + remainder`.
pub struct DivRem<'d, D: ?Sized, const W: u8> {
    pub quotient: Integer<'d, D, W>,
    pub remainder: Integer<'d, D, W>,
}

impl<'d, D: Domain + ?Sized, const W: u8> DivRem<'d, D, W> {
    #[inline(always)]
    pub fn from_quotient(
        n: Integer<'d, D, W>,
        d: Integer<'d, D, W>,
        quotient: Integer<'d, D, W>,
    ) -> Self {
        Self { quotient, remainder: n - quotient * d }
    }

    /// The quotient rounded up, given that it was rounded down.
    #[inline(always)]
    pub fn ceiling(&self) -> Integer<'d, D, W> {
        self.quotient
            + self.remainder.ne(0).resize(self.quotient.ty(), false).retyped::<Integer<D, W>>()
    }
}

/// -1 for a negative number, else 0. The type must not be `index`.
#[inline(always)]
pub fn sign_of<D: Domain + ?Sized, const W: u8>(x: Integer<D, W>) -> Integer<D, W> {
    x.ashr(i128::from(x.ty().width() - 1))
}

/// `x` if `sign` is 0, and `-x` if it is -1.
#[inline(always)]
pub fn apply_sign<'d, D: Domain + ?Sized, const W: u8>(
    x: Integer<'d, D, W>,
    sign: Integer<'d, D, W>,
) -> Integer<'d, D, W> {
    (x ^ sign) - sign
}

/// Division toward zero, from the signs of the operands and the division of their magnitudes.
#[inline(always)]
pub fn truncated<'d, D: Domain + ?Sized, const W: u8>(
    magnitudes: DivRem<'d, D, W>,
    n_sign: Integer<'d, D, W>,
    d_sign: Integer<'d, D, W>,
) -> DivRem<'d, D, W> {
    DivRem {
        quotient: apply_sign(magnitudes.quotient, n_sign ^ d_sign),
        remainder: apply_sign(magnitudes.remainder, n_sign),
    }
}

/// Division toward minus infinity by `d > 0`, from the unsigned division of `n ^ n_sign`.
///
/// For a negative `n` that is `-1 - n = q * d + r`, so `n = (-1 - q) * d + (d - 1 - r)`.
#[inline(always)]
pub fn floored_by_positive<'d, D: Domain + ?Sized, const W: u8>(
    DivRem { quotient, remainder }: DivRem<'d, D, W>,
    n_sign: Integer<'d, D, W>,
    d: Integer<'d, D, W>,
) -> DivRem<'d, D, W> {
    DivRem { quotient: quotient ^ n_sign, remainder: (remainder ^ n_sign) + (d & n_sign) }
}
