//! Integer division without a divider, for any target and any [`Domain`].
//!
//! # Why multiplying works
//!
//! To divide `n = q * d + r` by `d`, pick a power of two `P` and a multiplier `m` near `P / d`.
//!
//! *Rounding up.* Let `m * d = P + e` with `0 <= e < d`. Then `n * m / P = q + (r + n * e / P) / d`,
//! whose floor is `q` if `n * e < P`, since `r <= d - 1`.
//!
//! *Rounding down.* Let `m * d = P - f` with `0 < f < d`. Then
//! `(n + 1) * m / P = q + (r + 1 - (n + 1) * f / P) / d`, whose floor is `q` if `(n + 1) * f <= P`.
//!
//! The two errors add up to `d`, so one of them is at most `d / 2`. With `n < 2^w` and
//! `P = 2^(w + floor(log2 d))` that one is small enough, and `m` still fits `w` bits. If `n` has a
//! bit to spare, rounding up always works.

mod constant;
mod invariant;
mod rounding;
pub mod shifts;
pub mod words;

pub use constant::{Magic, SignedMagic, exact_quotient};
pub use invariant::InvariantDivisor;
pub use rounding::{DivRem, apply_sign, floored_by_positive, sign_of, truncated};

use gpu_opt_semantics::{Domain, Integer, Scalar, Typed};

/// The upper half of the double-width product, for widths up to 64.
#[inline(always)]
pub fn mul_high<'d, D: Domain + ?Sized, const W: u8>(
    a: Integer<'d, D, W>,
    b: Integer<'d, D, W>,
    signed: bool,
) -> Integer<'d, D, W> {
    let width = a.ty().width();
    let double = Scalar::Int(2 * width as u8);
    let product = a.resize(double, signed) * b.resize(double, signed);
    product.lshr(i128::from(width)).resize(a.ty(), false).retyped()
}
