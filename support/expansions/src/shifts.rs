//! 64-bit shifts by a run-time count, for a target that shifts words.
//!
//! Let `m` be the count modulo 32. Both halves are first shifted by `m`, with the bits that cross
//! between them; bit 5 of the count then says whether one half moves into the other.

use gpu_opt_semantics::{Domain, I32, I64, Typed};

/// The word operations that the shifts are made of. Counts are taken modulo 32.
pub trait WordShifts<'d, D: Domain + ?Sized + 'd> {
    fn left(x: I32<'d, D>, count: I32<'d, D>) -> I32<'d, D>;
    fn right(x: I32<'d, D>, count: I32<'d, D>, signed: bool) -> I32<'d, D>;
    /// The low word of `high:low` shifted right.
    fn funnel(high: I32<'d, D>, low: I32<'d, D>, count: I32<'d, D>) -> I32<'d, D>;
    fn if_zero(x: I32<'d, D>, then: I32<'d, D>, otherwise: I32<'d, D>) -> I32<'d, D>;

    /// `x << count`, for a count below 64.
    #[inline(always)]
    fn left_in_parts(x: I64<'d, D>, count: I64<'d, D>) -> I64<'d, D> {
        let (high, low, count) = (x.high(), x.low(), count.low());
        // Left by `m` is right by `32 - m`, but for `m = 0` that count wraps to 0. So either test for
        // it, or go right by 1 and then by `31 - m`, which is shorter if the first step folds.
        let high = match x.term().bits() {
            None => Self::if_zero(count & 31, high, Self::funnel(high, low, -count)),
            Some(_) => Self::funnel(high.lshr(1), x.lshr(1).low(), !count),
        };
        let (low, moves) = (Self::left(low, count), count & 32);
        I64::from_halves(Self::if_zero(moves, high, low), Self::if_zero(moves, low, low.literal(0)))
    }

    /// `x >> count`, for a count below 64.
    #[inline(always)]
    fn right_in_parts(x: I64<'d, D>, count: I64<'d, D>, signed: bool) -> I64<'d, D> {
        let (high, low, count) = (x.high(), x.low(), count.low());
        let fill = if signed { high.ashr(31) } else { high.literal(0) };
        let low = Self::funnel(high, low, count);
        let (high, moves) = (Self::right(high, count, signed), count & 32);
        I64::from_halves(Self::if_zero(moves, high, fill), Self::if_zero(moves, low, high))
    }
}
