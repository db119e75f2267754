//! The arithmetic that transfer functions are written in.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// A fixed-width integer with total, wrapping operations, as SMT-LIB defines them.
pub trait Word:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    type Bool: Copy
        + BitAnd<Output = Self::Bool>
        + BitOr<Output = Self::Bool>
        + Not<Output = Self::Bool>;

    fn width(self) -> u32;
    /// The low bits of `bits`, as wide as `self`.
    fn literal(self, bits: u128) -> Self;
    /// Extends or truncates.
    fn resize(self, width: u32, signed: bool) -> Self;
    fn select(condition: Self::Bool, if_true: Self, if_false: Self) -> Self;
    fn equals(self, other: Self) -> Self::Bool;
    fn ult(self, other: Self) -> Self::Bool;
    /// An amount of the width or more shifts everything out.
    fn shl(self, amount: Self) -> Self;
    fn lshr(self, amount: Self) -> Self;
    /// All ones for a zero divisor.
    fn udiv(self, divisor: Self) -> Self;
    fn umul_overflows(self, other: Self) -> Self::Bool;
    /// Sets every bit below the highest set one.
    fn smeared(self) -> Self;

    #[inline(always)]
    fn sign_bit(self) -> Self {
        self.literal(1 << (self.width() - 1))
    }

    #[inline(always)]
    fn is_zero(self) -> Self::Bool {
        self.equals(self.literal(0))
    }

    #[inline(always)]
    fn is_negative(self) -> Self::Bool {
        !self.ult(self.sign_bit())
    }

    #[inline(always)]
    fn slt(self, other: Self) -> Self::Bool {
        (self ^ self.sign_bit()).ult(other ^ self.sign_bit())
    }

    /// All ones if negative, else zero.
    #[inline(always)]
    fn sign_mask(self) -> Self {
        Self::select(self.is_negative(), !self.literal(0), self.literal(0))
    }

    #[inline(always)]
    fn ashr(self, amount: Self) -> Self {
        (self ^ self.sign_mask()).lshr(amount) ^ self.sign_mask()
    }

    #[inline(always)]
    fn negated(self) -> Self {
        self.literal(0) - self
    }

    /// The absolute value, read as unsigned.
    #[inline(always)]
    fn magnitude(self) -> Self {
        Self::select(self.is_negative(), self.negated(), self)
    }

    /// The run of set bits that starts at bit 0.
    #[inline(always)]
    fn trailing_run(self) -> Self {
        self & !(self + self.literal(1))
    }

    #[inline(always)]
    fn umin(self, other: Self) -> Self {
        Self::select(self.ult(other), self, other)
    }

    #[inline(always)]
    fn umax(self, other: Self) -> Self {
        Self::select(self.ult(other), other, self)
    }

    #[inline(always)]
    fn smin(self, other: Self) -> Self {
        Self::select(self.slt(other), self, other)
    }

    #[inline(always)]
    fn smax(self, other: Self) -> Self {
        Self::select(self.slt(other), other, self)
    }
}
