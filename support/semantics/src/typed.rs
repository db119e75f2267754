//! Terms that carry their domain and show their type, so that expansions read like arithmetic and
//! mixing an `F32` with an `I32` does not compile.

use crate::{Domain, Flags, FloatPredicate, IntPredicate, Opcode, Scalar, Term};
use std::ops;

/// An integer of `WIDTH` bits; 0 leaves the width, or `index`, to run time.
pub struct Integer<'d, D: ?Sized, const WIDTH: u8>(&'d D, Term);
/// An IEEE float of `WIDTH` bits.
pub struct Real<'d, D: ?Sized, const WIDTH: u8>(&'d D, Term);

pub type Int<'d, D> = Integer<'d, D, 0>;
pub type Bool<'d, D> = Integer<'d, D, 1>;
pub type I32<'d, D> = Integer<'d, D, 32>;
pub type I64<'d, D> = Integer<'d, D, 64>;
pub type F16<'d, D> = Real<'d, D, 16>;
pub type F32<'d, D> = Real<'d, D, 32>;
pub type F64<'d, D> = Real<'d, D, 64>;

/// What [`Integer`] and [`Real`] share.
pub trait Typed<'d, D: Domain + ?Sized + 'd>: Copy {
    /// `None` for [`Int`].
    const TYPE: Option<Scalar>;

    /// # Panics
    /// In debug builds, if `term` has another type.
    fn new(domain: &'d D, term: Term) -> Self;
    fn domain(self) -> &'d D;
    fn term(self) -> Term;

    #[inline(always)]
    fn ty(self) -> Scalar {
        Self::TYPE.unwrap_or(self.term().ty)
    }

    /// A constant of a fixed type.
    #[inline(always)]
    fn from_bits(domain: &'d D, bits: u128) -> Self {
        Self::new(domain, Term::known(const { Self::TYPE.unwrap() }, bits))
    }

    /// Any binary opcode, with flags.
    #[inline(always)]
    fn binary(self, opcode: Opcode, flags: Flags, other: impl Operand<Self>) -> Self {
        let operands = [self.term(), other.beside(self).term()];
        Self::new(self.domain(), self.domain().apply(opcode, flags, self.ty(), &operands))
    }

    /// Any unary opcode that gives `ty`.
    #[inline(always)]
    fn unary<T: Typed<'d, D>>(self, opcode: Opcode, ty: Scalar) -> T {
        T::new(self.domain(), self.domain().apply(opcode, Flags::NONE, ty, &[self.term()]))
    }

    /// Any unary opcode that gives a fixed type.
    #[inline(always)]
    fn convert<T: Typed<'d, D>>(self, opcode: Opcode) -> T {
        self.unary(opcode, const { T::TYPE.unwrap() })
    }

    #[inline(always)]
    fn bitcast<T: Typed<'d, D>>(self) -> T {
        self.convert(Opcode::Bitcast)
    }

    /// The same term under another static type, such as an [`I32`] as an [`Int`].
    #[inline(always)]
    fn retyped<T: Typed<'d, D>>(self) -> T {
        T::new(self.domain(), self.term())
    }
}

/// A right operand for a `T`: another `T`, or a literal.
pub trait Operand<T> {
    fn beside(self, left: T) -> T;
}

macro_rules! typed {
    ($name:ident, $literal:ty, $ty:expr) => {
        impl<D: ?Sized, const W: u8> Copy for $name<'_, D, W> {}
        impl<D: ?Sized, const W: u8> Clone for $name<'_, D, W> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<'d, D: Domain + ?Sized, const W: u8> Typed<'d, D> for $name<'d, D, W> {
            const TYPE: Option<Scalar> = $ty;
            #[inline(always)]
            fn new(domain: &'d D, term: Term) -> Self {
                debug_assert!(Self::TYPE.is_none_or(|ty| ty == term.ty), "found {}", term.ty);
                Self(domain, term)
            }
            #[inline(always)]
            fn domain(self) -> &'d D {
                self.0
            }
            #[inline(always)]
            fn term(self) -> Term {
                self.1
            }
        }
        impl<D: ?Sized, const W: u8> Operand<Self> for $name<'_, D, W> {
            #[inline(always)]
            fn beside(self, _: Self) -> Self {
                self
            }
        }
        impl<'d, D: Domain + ?Sized, const W: u8> Operand<$name<'d, D, W>> for $literal {
            #[inline(always)]
            fn beside(self, left: $name<'d, D, W>) -> $name<'d, D, W> {
                left.literal(self)
            }
        }
    };
}
typed!(Integer, i128, Scalar::int(W as u32));
typed!(Real, f64, Some([Scalar::F16, Scalar::F32, Scalar::F64][W as usize / 32]));

macro_rules! operators {
    ($name:ident: $($trait:ident $method:ident $opcode:ident),*) => {$(
        impl<D: Domain + ?Sized, const W: u8, R: Operand<Self>> ops::$trait<R> for $name<'_, D, W> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                self.binary(Opcode::$opcode, Flags::NONE, other)
            }
        }
    )*};
}
operators!(Integer: Add add Add, Sub sub Sub, Mul mul Mul, Shl shl Shl);
operators!(Integer: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
operators!(Real: Add add FAdd, Sub sub FSub, Mul mul FMul, Div div FDiv);

macro_rules! binary_methods {
    ($($method:ident $opcode:ident),*) => {$(
        #[inline(always)]
        pub fn $method(self, other: impl Operand<Self>) -> Self {
            self.binary(Opcode::$opcode, Flags::NONE, other)
        }
    )*};
}

macro_rules! comparisons {
    ($opcode:ident $predicates:ident: $($method:ident $predicate:ident),*) => {
        #[inline(always)]
        pub fn compare(self, predicate: $predicates, other: impl Operand<Self>) -> Bool<'d, D> {
            let operands = [self.1, other.beside(self).1];
            Integer(self.0, self.0.apply(Opcode::$opcode(predicate), Flags::NONE, Scalar::BOOL, &operands))
        }
        $(#[inline(always)]
        pub fn $method(self, other: impl Operand<Self>) -> Bool<'d, D> {
            self.compare($predicates::$predicate, other)
        })*
    };
}

impl<'d, D: Domain + ?Sized, const W: u8> Integer<'d, D, W> {
    /// A constant of this value's type.
    #[inline(always)]
    pub fn literal(self, value: i128) -> Self {
        Self(self.0, Term::known(self.ty(), value as u128))
    }

    binary_methods!(lshr LShr, ashr AShr, udiv UDiv, sdiv SDiv, urem URem, srem SRem);
    binary_methods!(umin UMin, umax UMax, smin SMin, smax SMax);
    comparisons!(ICmp IntPredicate: eq Eq, ne Ne, slt Slt, sle Sle, sgt Sgt, sge Sge, ult Ult, ule Ule, ugt Ugt, uge Uge);

    /// Leading zeros; the width for 0.
    #[inline(always)]
    pub fn ctlz(self) -> Self {
        self.unary(Opcode::Ctlz, self.ty())
    }

    /// Trailing zeros; the width for 0.
    #[inline(always)]
    pub fn cttz(self) -> Self {
        self.unary(Opcode::Cttz, self.ty())
    }

    /// The low half of `self:low` shifted right by `amount` modulo the width.
    #[inline(always)]
    pub fn fshr(self, low: Self, amount: impl Operand<Self>) -> Self {
        let operands = [self.1, low.1, amount.beside(self).1];
        Self(self.0, self.0.apply(Opcode::Fshr, Flags::NONE, self.ty(), &operands))
    }

    /// Extends or truncates to `ty`; either side may be `index`.
    #[inline(always)]
    pub fn resize(self, ty: Scalar, signed: bool) -> Int<'d, D> {
        Opcode::resizing(self.ty(), ty, signed).map_or(self.retyped(), |cast| self.unary(cast, ty))
    }

    /// Zero-extends or truncates.
    #[inline(always)]
    pub fn as_unsigned<const TO: u8>(self) -> Integer<'d, D, TO> {
        self.resize(Scalar::Int(TO), false).retyped()
    }

    /// Sign-extends or truncates.
    #[inline(always)]
    pub fn as_signed<const TO: u8>(self) -> Integer<'d, D, TO> {
        self.resize(Scalar::Int(TO), true).retyped()
    }

    #[inline(always)]
    pub fn uitofp<const TO: u8>(self) -> Real<'d, D, TO> {
        self.convert(Opcode::UIToFp)
    }

    #[inline(always)]
    pub fn sitofp<const TO: u8>(self) -> Real<'d, D, TO> {
        self.convert(Opcode::SIToFp)
    }
}

impl<'d, D: Domain + ?Sized> Bool<'d, D> {
    #[inline(always)]
    pub fn select<T: Typed<'d, D>>(self, if_true: T, if_false: impl Operand<T>) -> T {
        let operands = [self.1, if_true.term(), if_false.beside(if_true).term()];
        T::new(self.0, self.0.apply(Opcode::Select, Flags::NONE, if_true.ty(), &operands))
    }
}

impl<'d, D: Domain + ?Sized> I64<'d, D> {
    #[inline(always)]
    pub fn from_halves(high: I32<'d, D>, low: I32<'d, D>) -> Self {
        (high.as_unsigned::<64>() << 32) | low.as_unsigned::<64>()
    }

    #[inline(always)]
    pub fn low(self) -> I32<'d, D> {
        self.as_unsigned()
    }

    #[inline(always)]
    pub fn high(self) -> I32<'d, D> {
        self.lshr(32).low()
    }
}

impl<D: Domain + ?Sized, const W: u8> ops::Neg for Integer<'_, D, W> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.literal(0) - self
    }
}

impl<D: Domain + ?Sized, const W: u8> ops::Not for Integer<'_, D, W> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ -1
    }
}

impl<'d, D: Domain + ?Sized, const W: u8> Real<'d, D, W> {
    /// The constant of this value's type that is nearest to `value`.
    #[inline(always)]
    pub fn literal(self, value: f64) -> Self {
        let wide = Term::known(Scalar::F64, value.to_bits().into());
        let term = match W {
            64 => wide,
            32 => Term::known(Scalar::F32, (value as f32).to_bits().into()),
            _ => crate::Machine::default().apply(Opcode::FpTrunc, Flags::NONE, self.ty(), &[wide]),
        };
        Self(self.0, term)
    }

    comparisons!(FCmp FloatPredicate: oeq Oeq, ogt Ogt, oge Oge, olt Olt, ole Ole, une Une, uno Uno);

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.convert(Opcode::FAbs)
    }

    /// Rounds toward zero.
    #[inline(always)]
    pub fn trunc(self) -> Self {
        self.convert(Opcode::FTrunc)
    }

    /// `self * factor + addend`, rounded once.
    #[inline(always)]
    pub fn fma(self, factor: impl Operand<Self>, addend: Self) -> Self {
        let operands = [self.1, factor.beside(self).1, addend.1];
        Self(self.0, self.0.apply(Opcode::Fma, Flags::NONE, self.ty(), &operands))
    }

    /// `self * 2^exponent`.
    #[inline(always)]
    pub fn ldexp(self, exponent: I32<'d, D>) -> Self {
        Self(self.0, self.0.apply(Opcode::Ldexp, Flags::NONE, self.ty(), &[self.1, exponent.1]))
    }

    /// Poison out of range.
    #[inline(always)]
    pub fn fptoui<const TO: u8>(self) -> Integer<'d, D, TO> {
        self.convert(Opcode::FpToUI)
    }

    /// Poison out of range.
    #[inline(always)]
    pub fn fptosi<const TO: u8>(self) -> Integer<'d, D, TO> {
        self.convert(Opcode::FpToSI)
    }
}

impl<D: Domain + ?Sized, const W: u8> ops::Neg for Real<'_, D, W> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.convert(Opcode::FNeg)
    }
}
