//! The arithmetic that transfer functions are written in.

use crate::{mask, sign_extend};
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

/// A number of 1 to 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    bits: u128,
    width: u32,
}

impl Bits {
    /// The low `width` bits of `bits`.
    #[inline(always)]
    pub fn new(width: u32, bits: u128) -> Self {
        Self { bits: bits & mask(width), width }
    }

    #[inline(always)]
    pub fn get(self) -> u128 {
        self.bits
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $on_numbers:ident),*) => {$(
        impl $trait for Bits {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.literal(self.bits.$on_numbers(other.bits))
            }
        }
    )*};
}
operators!(Add add wrapping_add, Sub sub wrapping_sub, Mul mul wrapping_mul);
operators!(BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor);

impl Not for Bits {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.literal(!self.bits)
    }
}

impl Word for Bits {
    type Bool = bool;

    #[inline(always)]
    fn width(self) -> u32 {
        self.width
    }

    #[inline(always)]
    fn literal(self, bits: u128) -> Self {
        Self::new(self.width, bits)
    }

    #[inline(always)]
    fn resize(self, width: u32, signed: bool) -> Self {
        Self::new(
            width,
            if signed { sign_extend(self.bits, self.width) as u128 } else { self.bits },
        )
    }

    #[inline(always)]
    fn select(condition: bool, if_true: Self, if_false: Self) -> Self {
        Self { bits: if condition { if_true.bits } else { if_false.bits }, ..if_true }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self.bits == other.bits
    }

    #[inline(always)]
    fn ult(self, other: Self) -> bool {
        self.bits < other.bits
    }

    #[inline(always)]
    fn shl(self, amount: Self) -> Self {
        self.literal(self.bits.unbounded_shl(amount.bits.min(128) as u32))
    }

    #[inline(always)]
    fn lshr(self, amount: Self) -> Self {
        self.literal(self.bits.unbounded_shr(amount.bits.min(128) as u32))
    }

    #[inline(always)]
    fn udiv(self, divisor: Self) -> Self {
        self.literal(self.bits.checked_div(divisor.bits).unwrap_or(u128::MAX))
    }

    #[inline(always)]
    fn umul_overflows(self, other: Self) -> bool {
        self.bits.checked_mul(other.bits).is_none_or(|product| product > mask(self.width))
    }

    #[inline(always)]
    fn smeared(self) -> Self {
        self.literal(mask(128 - self.bits.leading_zeros()))
    }
}
