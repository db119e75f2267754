//! Known bits and ranges of integers, and how each opcode transfers them.
//!
//! Facts hold for every lane, provided that the value is not poison. So they may contradict each
//! other, for a value that is always poison.
//!
//! The logic is free of branches on data and generic over [`Word`], so that a solver can check the
//! very code that the optimizer runs.

mod bits;
mod transfer;
mod word;

pub use bits::Bits;
pub use transfer::{implied, loose_transfer};
pub use word::Word;

use crate::{Domain, Flags, IntPredicate, Opcode, Scalar, Term, TermKind, mask, sign_extend};
use std::cell::RefCell;

/// What is known of an integer. Bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds<W> {
    /// Bits known to be clear.
    pub zeros: W,
    /// Bits known to be set.
    pub ones: W,
    pub umin: W,
    pub umax: W,
    pub smin: W,
    pub smax: W,
}

impl<W: Word> Bounds<W> {
    /// Knows nothing of a value as wide as `like`.
    #[inline(always)]
    pub fn unknown_like(like: W) -> Self {
        let (zero, sign) = (like.literal(0), like.sign_bit());
        Self { zeros: zero, ones: zero, umin: zero, umax: !zero, smin: sign, smax: !sign }
    }

    #[inline(always)]
    pub fn exactly(value: W) -> Self {
        Self { zeros: !value, ones: value, umin: value, umax: value, smin: value, smax: value }
    }

    /// Whether `value` agrees with every fact.
    pub fn admits(self, value: W) -> W::Bool {
        let [first, rest @ ..] = self.agreements(value);
        rest.into_iter().fold(first, |all, one| all & one)
    }

    /// Whether `value` agrees with each fact, in the order of the fields.
    pub fn agreements(self, value: W) -> [W::Bool; 6] {
        [
            (value & self.zeros).is_zero(),
            (!value & self.ones).is_zero(),
            !value.ult(self.umin),
            !self.umax.ult(value),
            !value.slt(self.smin),
            !self.smax.slt(value),
        ]
    }

    /// What holds for a value that is one or the other.
    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            umin: self.umin.umin(other.umin),
            umax: self.umax.umax(other.umax),
            smin: self.smin.smin(other.smin),
            smax: self.smax.smax(other.smax),
        }
    }

    /// What holds for a value that is both.
    #[inline(always)]
    pub fn meet(self, other: Self) -> Self {
        Self {
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
            umin: self.umin.umax(other.umin),
            umax: self.umax.umin(other.umax),
            smin: self.smin.smax(other.smin),
            smax: self.smax.smin(other.smax),
        }
    }

    /// Lets the bits and the two ranges inform each other.
    #[inline(always)]
    pub fn tightened(self) -> Self {
        let Self { zeros, ones, .. } = self;
        let sign = zeros.sign_bit();
        let (umin, umax) = (self.umin.umax(ones), self.umax.umin(!zeros));
        let smin = self.smin.smax(ones | (sign & !zeros));
        let smax = self.smax.smin((!zeros & !sign) | (ones & sign));
        // A range that stays on one side of the sign bit reads the same both ways.
        let one_sided = !(smin ^ smax).is_negative();
        let umin = W::select(one_sided, umin.umax(smin), umin);
        let umax = W::select(one_sided, umax.umin(smax), umax);
        let one_sided = !(umin ^ umax).is_negative();
        let smin = W::select(one_sided, smin.smax(umin), smin);
        let smax = W::select(one_sided, smax.smin(umax), smax);
        let common = !(umin ^ umax).smeared();
        Self {
            zeros: zeros | (!umin & common),
            ones: ones | (umin & common),
            umin,
            umax,
            smin,
            smax,
        }
    }
}

/// [`Bounds`] on numbers, for a value of up to 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    // The fields of `Bounds` without six copies of the width.
    words: [u128; 6],
    width: u8,
}

impl<S: Into<u128>> From<Bounds<Bits<S>>> for Facts
where
    Bits<S>: Word,
{
    #[inline(always)]
    fn from(Bounds { zeros, ones, umin, umax, smin, smax }: Bounds<Bits<S>>) -> Self {
        let words = [zeros.get(), ones.get(), umin.get(), umax.get(), smin.get(), smax.get()];
        Self { words, width: zeros.width() as u8 }
    }
}

impl Facts {
    #[inline]
    pub fn unknown(width: u32) -> Self {
        Bounds::unknown_like(Bits::new(width, 0)).into()
    }

    #[inline]
    pub fn exactly(width: u32, bits: u128) -> Self {
        Bounds::exactly(Bits::new(width, bits)).into()
    }

    /// A number in `min..=max` cut to `width` bits; unknown if cutting could change it.
    pub fn unsigned_range(width: u32, min: u128, max: u128) -> Self {
        let (umin, umax) = (Bits::new(width, min), Bits::new(width, max));
        let unknown = Bounds::unknown_like(umin);
        let fits = min <= max && max <= mask(width);
        (if fits { Bounds { umin, umax, ..unknown }.tightened() } else { unknown }).into()
    }

    /// A number in `min..=max` cut to `width` bits; unknown if cutting could change it.
    pub fn signed_range(width: u32, min: i128, max: i128) -> Self {
        let (smin, smax) = (Bits::new(width, min as u128), Bits::new(width, max as u128));
        let unknown = Bounds::unknown_like(smin);
        let fits =
            min <= max && [min, max].iter().all(|&end| sign_extend(end as u128, width) == end);
        (if fits { Bounds { smin, smax, ..unknown }.tightened() } else { unknown }).into()
    }

    /// The facts of an op's result. Operands that are not integers must be [`unknown`](Self::unknown).
    pub fn of_op(opcode: Opcode, flags: Flags, width: u32, operands: &[Facts]) -> Self {
        let operand = |i: usize| &operands[i.min(operands.len() - 1)];
        Self::of_slots(opcode, flags, width, [operand(0), operand(1), operand(2)])
    }

    /// The same as [`of_op`](Self::of_op). Slots past the op's operands repeat one of them.
    pub fn of_slots(opcode: Opcode, flags: Flags, width: u32, [a, b, c]: [&Facts; 3]) -> Self {
        if a.width().max(b.width()).max(width) > 64 {
            return Self::of_wide_op(opcode, flags, width, [a, b, c]);
        }
        loose_transfer(opcode, flags, width, [a.narrow(), b.narrow(), c.narrow()])
            .tightened()
            .into()
    }

    #[inline(never)]
    fn of_wide_op(opcode: Opcode, flags: Flags, width: u32, operands: [&Facts; 3]) -> Self {
        loose_transfer(opcode, flags, width, operands.map(Self::bounds)).tightened().into()
    }

    /// What `value predicate other` says of `value`.
    pub fn implied_by(predicate: IntPredicate, other: Facts) -> Self {
        implied(predicate, other.bounds()).tightened().into()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds<Bits> {
        self.bounds_like(Bits::new(self.width(), 0))
    }

    #[inline(always)]
    fn narrow(&self) -> Bounds<Bits<u64>> {
        self.bounds_like(Bits::<u64>::zero(self.width()))
    }

    #[inline(always)]
    fn bounds_like<W: Word>(&self, like: W) -> Bounds<W> {
        let word = |position: usize| like.literal(self.words[position]);
        let (zeros, ones) = (word(0), word(1));
        Bounds { zeros, ones, umin: word(2), umax: word(3), smin: word(4), smax: word(5) }
    }

    pub fn join(&self, other: &Self) -> Self {
        self.bounds().join(other.bounds()).into()
    }

    pub fn meet(&self, other: &Self) -> Self {
        self.bounds().meet(other.bounds()).tightened().into()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width.into()
    }

    /// Bits known to be clear.
    #[inline]
    pub fn zeros(&self) -> u128 {
        self.words[0]
    }

    /// Bits known to be set.
    #[inline]
    pub fn ones(&self) -> u128 {
        self.words[1]
    }

    #[inline]
    pub fn umin(&self) -> u128 {
        self.words[2]
    }

    #[inline]
    pub fn umax(&self) -> u128 {
        self.words[3]
    }

    #[inline]
    pub fn smin(&self) -> i128 {
        sign_extend(self.words[4], self.width())
    }

    #[inline]
    pub fn smax(&self) -> i128 {
        sign_extend(self.words[5], self.width())
    }

    /// Whether they rule out no value.
    #[inline]
    pub fn is_unknown(&self) -> bool {
        let [zeros, ones, umin, umax, smin, smax] = self.words;
        zeros | ones | umin == 0
            && umax == mask(self.width())
            && smax == umax >> 1
            && smin == umax ^ smax
    }

    /// The value, if every bit is known.
    #[inline]
    pub fn constant(&self) -> Option<u128> {
        (self.zeros() ^ self.ones() == mask(self.width())).then_some(self.ones())
    }

    #[inline]
    pub fn is_non_negative(&self) -> bool {
        self.smin() >= 0
    }

    /// How many bits hold the value as an unsigned number.
    #[inline]
    pub fn unsigned_bits(&self) -> u32 {
        128 - self.umax().leading_zeros()
    }

    /// How many bits hold the value as a signed number.
    #[inline]
    pub fn signed_bits(&self) -> u32 {
        let magnitude = |end: i128| end ^ (end >> 127);
        129 - (magnitude(self.smin()) | magnitude(self.smax())).leading_zeros()
    }

    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.unsigned_bits()
    }

    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        self.zeros().trailing_ones()
    }

    /// How many leading bits equal the sign bit, itself included.
    #[inline]
    pub fn sign_bits(&self) -> u32 {
        self.width() + 1 - self.signed_bits()
    }
}

/// The domain of facts, in which the meaning of a target op gives the facts of its result.
#[derive(Default)]
pub struct FactsDomain(RefCell<Vec<Facts>>);

impl FactsDomain {
    /// A term of which `facts` are known.
    pub fn term(&self, ty: Scalar, facts: Facts) -> Term {
        let mut all = self.0.borrow_mut();
        all.push(facts);
        Term::symbol(ty, all.len() - 1)
    }

    pub fn facts(&self, term: Term) -> Facts {
        match term.kind {
            TermKind::Known(bits) if term.ty.is_integer() => Facts::exactly(term.ty.width(), bits),
            TermKind::Symbol(number) => self.0.borrow()[number as usize],
            _ => Facts::unknown(term.ty.width()),
        }
    }
}

impl Domain for FactsDomain {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        let operands: Vec<_> = operands.iter().map(|&operand| self.facts(operand)).collect();
        self.term(ty, Facts::of_op(opcode, flags, ty.width(), &operands))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_words_agree_with_wide_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        use Opcode::*;
        let mut opcodes =
            vec![Add, Sub, Mul, UDiv, SDiv, URem, SRem, CeilUDiv, CeilSDiv, FloorSDiv];
        opcodes.extend([And, Or, Xor, Shl, LShr, AShr, UMin, UMax, SMin, SMax, Abs, Ctlz, Cttz]);
        opcodes.extend([Ctpop, SCmp, Select, ZExt, SExt, Trunc]);
        opcodes.extend(IntPredicate::ALL.map(ICmp));
        for _ in 0..50_000 {
            let (opcode, source) = (opcodes[random.usize(..opcodes.len())], random.u32(1..=64));
            let width = match opcode {
                ICmp(_) => 1,
                ZExt | SExt => random.u32(source..=64),
                Trunc => random.u32(1..=source),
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
            let wide = Facts::of_wide_op(opcode, flags, width, [&a, &b, &c]);
            assert_eq!(
                Facts::of_op(opcode, flags, width, &[a, b, c]),
                wide,
                "{opcode:?} {a:?} {b:?}"
            );
        }
    }
}
