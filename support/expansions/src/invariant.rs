//! Division by a number that is known before it is used many times, such as a kernel's argument.

use gpu_opt_semantics::{Domain, I32};

/// A divisor `d` in `1..=2^31`, prepared for dividends below 2^31.
///
/// With `l = ceil(log2 d)` and `P = 2^(31 + l)`, the rounded-up multiplier fits 32 bits because
/// `d > 2^(l - 1)`, and its error `e < d <= 2^l` gives `n * e < P`.
pub struct InvariantDivisor<'d, D: ?Sized> {
    /// `ceil(P / d)`.
    pub multiplier: I32<'d, D>,
    /// `log2 P`, in `31..=62`.
    pub shift: I32<'d, D>,
}

impl<'d, D: Domain + ?Sized> InvariantDivisor<'d, D> {
    /// Prepares `d`, with one 64-bit division. Any other `d`, 0 included, gives numbers of no use,
    /// but neither poison nor undefined behaviour.
    pub fn new(d: I32<'d, D>) -> Self {
        let d = d.umax(1);
        let shift = d.literal(63) - (d - 1).ctlz();
        let wide = d.as_unsigned::<64>();
        let power = wide.literal(1) << shift.as_unsigned::<64>();
        Self { multiplier: ((power - 1).udiv(wide) + 1).low(), shift }
    }

    /// One 32 by 32 to 64-bit multiplication and one 64-bit shift.
    #[inline(always)]
    pub fn quotient(&self, n: I32<'d, D>) -> I32<'d, D> {
        let product = n.as_unsigned::<64>() * self.multiplier.as_unsigned::<64>();
        product.lshr(self.shift.as_unsigned::<64>()).low()
    }
}
