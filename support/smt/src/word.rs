//! The arithmetic of the analysis' transfer functions, on terms.

use crate::Program;
use gpu_opt_semantics::facts::Word;
use gpu_opt_semantics::{Bool, Int, Operand, Scalar, Term, Typed};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// An integer term that is never poison.
#[derive(Clone, Copy)]
pub struct SymbolicWord<'p>(Int<'p, Program>);

impl<'p> SymbolicWord<'p> {
    pub fn new(program: &'p Program, term: Term) -> Self {
        Self(Int::new(program, term))
    }

    pub fn term(self) -> Term {
        self.0.term()
    }

    fn or_zero_past_the_width(self, amount: Self) -> Self {
        let fits = amount.0.ule(i128::from(self.width() - 1));
        Self(fits.select(self.0, 0.beside(self.0)))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for SymbolicWord<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for SymbolicWord<'_> {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<'p> Word for SymbolicWord<'p> {
    type Bool = Bool<'p, Program>;

    fn width(self) -> u32 {
        self.0.ty().width()
    }

    fn literal(self, bits: u128) -> Self {
        Self(self.0.literal(bits as i128))
    }

    fn resize(self, width: u32, signed: bool) -> Self {
        Self(self.0.resize(Scalar::Int(width as u8), signed))
    }

    fn select(condition: Self::Bool, if_true: Self, if_false: Self) -> Self {
        Self(condition.select(if_true.0, if_false.0))
    }

    fn equals(self, other: Self) -> Self::Bool {
        self.0.eq(other.0)
    }

    fn ult(self, other: Self) -> Self::Bool {
        self.0.ult(other.0)
    }

    fn shl(self, amount: Self) -> Self {
        Self(self.0 << amount.0).or_zero_past_the_width(amount)
    }

    fn lshr(self, amount: Self) -> Self {
        Self(self.0.lshr(amount.0)).or_zero_past_the_width(amount)
    }

    fn udiv(self, divisor: Self) -> Self {
        Self(divisor.0.ne(0).select(self.0.udiv(divisor.0), -1))
    }

    fn umul_overflows(self, other: Self) -> Self::Bool {
        use gpu_opt_semantics::{Flags, Opcode};
        let (program, product) = (self.0.domain(), self.0.binary(Opcode::Mul, Flags::NUW, other.0));
        Bool::new(program, program.is_poison(product.term()))
    }

    fn smeared(self) -> Self {
        let steps = (0..).map(|log| 1 << log).take_while(|&step| step < self.width());
        Self(steps.fold(self.0, |x, step| x | x.lshr(i128::from(step))))
    }
}
