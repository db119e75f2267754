//! Bounds that are known at compile time.

use std::ops::{Add, Mul, Neg};

/// The integers in `min..=max`. In dead code that may be none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub min: i128,
    pub max: i128,
}

/// An end this far out stands for infinity.
const FAR: i128 = 1 << 100;

impl Interval {
    pub const ALL: Self = Self { min: -FAR, max: FAR };
    pub const I32: Self = Self::signed(32);
    /// The part of [`I32`](Self::I32) where signed and unsigned operations agree.
    pub const U31: Self = Self { min: 0, ..Self::I32 };

    pub const fn signed(width: u32) -> Self {
        Self { min: -(1 << (width - 1)), max: (1 << (width - 1)) - 1 }
    }

    pub fn new(min: i128, max: i128) -> Self {
        Self { min: min.clamp(-FAR, FAR), max: max.clamp(-FAR, FAR) }
    }

    pub fn exactly(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn is_bounded(self) -> bool {
        self.magnitude() < FAR as u128
    }

    pub fn magnitude(self) -> u128 {
        self.min.unsigned_abs().max(self.max.unsigned_abs())
    }

    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub fn meet(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The bounds of a quotient, toward zero, by `least` or more. `least` must be positive.
    pub fn divided(self, least: i128) -> Self {
        let end = |end: i128| if end.abs() >= FAR { end } else { end / least };
        Self { min: end(self.min.min(0)), max: end(self.max.max(0)) }
    }

    /// The bounds of the lesser of two numbers.
    pub fn lesser(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.min(other.max) }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let upper = |a: i128, b: i128| if a.max(b) >= FAR { FAR } else { a + b };
        Self::new(-upper(-self.min, -other.min), upper(self.max, other.max))
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let corners = [self.min, self.max]
            .map(|a| [other.min, other.max].map(|b| Self::exactly(a.saturating_mul(b))));
        corners.into_iter().flatten().reduce(Self::join).unwrap_or(Self::ALL)
    }
}
