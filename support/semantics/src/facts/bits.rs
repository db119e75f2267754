//! Words that are numbers.

use super::Word;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// A number of any width that `S` holds. Transfer functions are several times as fast on `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<S = u128> {
    bits: S,
    /// All bits of the width.
    all: S,
}

impl Bits {
    /// The low `width` bits of `bits`.
    #[inline(always)]
    pub fn new(width: u32, bits: u128) -> Self {
        Self::zero(width).with(bits)
    }
}

impl<S: Into<u128>> Bits<S> {
    #[inline(always)]
    pub fn get(self) -> u128 {
        self.bits.into()
    }
}

macro_rules! operators {
    ($storage:ty: $($trait:ident $method:ident $on_numbers:ident),*) => {$(
        impl $trait for Bits<$storage> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(self.bits.$on_numbers(other.bits))
            }
        }
    )*};
}

macro_rules! word {
    ($storage:ty) => {
        operators!($storage: Add add wrapping_add, Sub sub wrapping_sub, Mul mul wrapping_mul);
        operators!($storage: BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor);

        impl Not for Bits<$storage> {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self { bits: self.bits ^ self.all, ..self }
            }
        }

        impl Bits<$storage> {
            #[inline(always)]
            pub(super) fn zero(width: u32) -> Self {
                Self { bits: 0, all: <$storage>::MAX >> (<$storage>::BITS - width) }
            }

            #[inline(always)]
            fn with(self, bits: $storage) -> Self {
                Self { bits: bits & self.all, ..self }
            }

            #[inline(always)]
            fn as_amount(self) -> u32 {
                self.bits.min(<$storage>::BITS.into()) as u32
            }
        }

        impl Word for Bits<$storage> {
            type Bool = bool;

            #[inline(always)]
            fn width(self) -> u32 {
                <$storage>::BITS - self.all.leading_zeros()
            }

            #[inline(always)]
            fn literal(self, bits: u128) -> Self {
                self.with(bits as $storage)
            }

            #[inline(always)]
            fn sign_bit(self) -> Self {
                Self { bits: self.all ^ self.all >> 1, ..self }
            }

            #[inline(always)]
            fn resize(self, width: u32, signed: bool) -> Self {
                let fill = if signed && self.is_negative() { !self.all } else { 0 };
                Self::zero(width).with(self.bits | fill)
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
                self.with(self.bits.unbounded_shl(amount.as_amount()))
            }

            #[inline(always)]
            fn lshr(self, amount: Self) -> Self {
                self.with(self.bits.unbounded_shr(amount.as_amount()))
            }

            #[inline(always)]
            fn udiv(self, divisor: Self) -> Self {
                self.with(self.bits.checked_div(divisor.bits).unwrap_or(self.all))
            }

            #[inline(always)]
            fn umul_overflows(self, other: Self) -> bool {
                self.bits.checked_mul(other.bits).is_none_or(|product| product > self.all)
            }

            #[inline(always)]
            fn smeared(self) -> Self {
                self.with(<$storage>::MAX.unbounded_shr(self.bits.leading_zeros()))
            }
        }
    };
}

word!(u64);
word!(u128);
