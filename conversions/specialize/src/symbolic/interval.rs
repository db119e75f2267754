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
        Some(Self { min, max }).filter(|new| new.is_bounded()).unwrap_or(Self::ALL)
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

    /// The bounds of the lesser of two numbers.
    pub fn lesser(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.min(other.max) }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match self.is_bounded() && other.is_bounded() {
            true => Self::new(self.min + other.min, self.max + other.max),
            false => Self::ALL,
        }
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
        if !(self.is_bounded() && other.is_bounded()) {
            return Self::ALL;
        }
        let corners = [self.min, self.max]
            .map(|a| [other.min, other.max].map(|b| Self::exactly(a.saturating_mul(b))));
        corners.into_iter().flatten().reduce(Self::join).unwrap_or(Self::ALL)
    }
}
