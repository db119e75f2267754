//! Division by a divisor in `1..2^31`, in any domain.

use gpu_opt_expansions::{DivRem, apply_sign, floored_by_positive, mul_high, sign_of, truncated};
use gpu_opt_semantics::{Domain, Integer, Scalar, Typed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    TowardZero,
    Down,
    Up,
}

/// Unsigned division at a width `w` of 32 or 64, given `0 <= n * (2^w - inverse * d) <= 2^w * d`.
///
/// The upper half of `n * inverse` is then at most one short, which leaves a remainder below
/// `2 * d`. So 32 bits hold that at either width.
pub fn by_reciprocal<'d, D: Domain + ?Sized, const W: u8>(
    n: Integer<'d, D, W>,
    d: Integer<'d, D, W>,
    inverse: Integer<'d, D, W>,
) -> DivRem<'d, D, W> {
    let low = |x: Integer<'d, D, W>| x.resize(Scalar::I32, false);
    let estimate = mul_high(n, inverse, false);
    let rest = low(n) - low(estimate) * low(d);
    let is_short = rest.uge(low(d)).resize(n.ty(), false).retyped::<Integer<D, W>>();
    let remainder = rest.umin(rest - low(d)).resize(n.ty(), false).retyped();
    DivRem { quotient: estimate + is_short, remainder }
}

/// Signed division, from the `unsigned` division of a number no greater than the magnitude of `n`.
pub fn signed<'d, D: Domain + ?Sized, const W: u8>(
    rounding: Rounding,
    n: Integer<'d, D, W>,
    d: Integer<'d, D, W>,
    unsigned: impl FnOnce(Integer<'d, D, W>) -> DivRem<'d, D, W>,
) -> DivRem<'d, D, W> {
    let sign = sign_of(n);
    if rounding == Rounding::TowardZero {
        return truncated(unsigned(apply_sign(n, sign)), sign, n.literal(0));
    }
    let down = floored_by_positive(unsigned(n ^ sign), sign, d);
    if rounding == Rounding::Up { DivRem::from_quotient(n, d, down.ceiling()) } else { down }
}
