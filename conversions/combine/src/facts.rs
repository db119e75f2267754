//! The shared transfer functions on machine words, which is several times as fast as on 128 bits.

use gpu_opt_semantics::facts::{Bits, Bounds, Facts, Word, loose_transfer};
use gpu_opt_semantics::{Flags, Opcode};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// The same as [`Facts::of_op`].
pub fn of_op(opcode: Opcode, flags: Flags, width: u32, operands: [&Facts; 3]) -> Facts {
    if operands[0].width().max(operands[1].width()).max(width) > 64 {
        return Facts::of_op(opcode, flags, width, &operands.map(|&facts| facts));
    }
    let [a, b, c] = operands;
    convert(
        loose_transfer(opcode, flags, width, [narrow(a), narrow(b), narrow(c)]).tightened(),
        |word| Bits::new(width, word.bits.into()),
    )
    .into()
}

#[inline(always)]
fn narrow(facts: &Facts) -> Bounds<Narrow> {
    let like = Narrow::zero(facts.width());
    convert(facts.bounds(), |word| Narrow { bits: word.get() as u64, ..like })
}

#[inline(always)]
fn convert<A, B>(from: Bounds<A>, word: impl Fn(A) -> B) -> Bounds<B> {
    Bounds {
        zeros: word(from.zeros),
        ones: word(from.ones),
        umin: word(from.umin),
        umax: word(from.umax),
        smin: word(from.smin),
        smax: word(from.smax),
    }
}

/// A number of 1 to 64 bits.
#[derive(Clone, Copy)]
struct Narrow {
    bits: u64,
    /// All bits of the width.
    all: u64,
}

impl Narrow {
    #[inline(always)]
    fn zero(width: u32) -> Self {
        Self { bits: 0, all: u64::MAX >> (64 - width) }
    }

    #[inline(always)]
    fn with(self, bits: u64) -> Self {
        Self { bits: bits & self.all, ..self }
    }
}

macro_rules! binary {
    ($($trait:ident::$method:ident = $on_words:path;)*) => {$(
        impl $trait for Narrow {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with($on_words(self.bits, other.bits))
            }
        }
    )*};
}

binary! {
    Add::add = u64::wrapping_add;
    Sub::sub = u64::wrapping_sub;
    Mul::mul = u64::wrapping_mul;
    BitAnd::bitand = u64::bitand;
    BitOr::bitor = u64::bitor;
    BitXor::bitxor = u64::bitxor;
}

impl Not for Narrow {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self { bits: self.bits ^ self.all, ..self }
    }
}

impl Word for Narrow {
    type Bool = bool;

    #[inline(always)]
    fn width(self) -> u32 {
        self.all.ilog2() + 1
    }

    #[inline(always)]
    fn literal(self, bits: u128) -> Self {
        self.with(bits as u64)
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
    fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self { bits: if condition { yes.bits } else { no.bits }, ..yes }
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
        self.with(if amount.bits < 64 { self.bits << amount.bits } else { 0 })
    }

    #[inline(always)]
    fn lshr(self, amount: Self) -> Self {
        self.with(if amount.bits < 64 { self.bits >> amount.bits } else { 0 })
    }

    #[inline(always)]
    fn udiv(self, divisor: Self) -> Self {
        self.with(self.bits.checked_div(divisor.bits).unwrap_or(self.all))
    }

    #[inline(always)]
    fn umul_overflows(self, other: Self) -> bool {
        u128::from(self.bits) * u128::from(other.bits) > self.all.into()
    }

    #[inline(always)]
    fn smeared(self) -> Self {
        self.with(u64::MAX.unbounded_shr(self.bits.leading_zeros()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gpu_opt_semantics::mask;

    #[test]
    fn agrees_with_the_wide_words() {
        let mut random = fastrand::Rng::with_seed(1);
        let opcodes: Vec<_> = gpu_opt_ir::spellings().map(|(_, opcode, _)| opcode).collect();
        for _ in 0..50_000 {
            let (opcode, source) = (opcodes[random.usize(..opcodes.len())], random.u32(1..=64));
            let width = match opcode {
                Opcode::ICmp(_) => 1,
                Opcode::ZExt | Opcode::SExt => random.u32(source..=64),
                Opcode::Trunc => random.u32(1..=source),
                _ => source,
            };
            let flags = Flags::from_bits_truncate(random.u16(..64));
            let [a, b, c] = [(); 3].map(|()| {
                let [one, other] = [(); 2].map(|()| {
                    let magnitude = random.u128(..) & mask(random.u32(0..=source));
                    Facts::exactly(source, if random.u8(..4) == 0 { !magnitude } else { magnitude })
                });
                one.join(&other)
            });
            let wide = Facts::of_op(opcode, flags, width, &[a, b, c]);
            assert_eq!(of_op(opcode, flags, width, [&a, &b, &c]), wide, "{opcode:?} {a:?} {b:?}");
        }
    }
}
