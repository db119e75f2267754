//! The interface that lets one piece of code compute, build IR and state theorems.

use crate::{Flags, OpDef, Opcode, Scalar, mask};

/// A typed value in some [`Domain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub ty: Scalar,
    pub kind: TermKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    /// These bits, zero-extended, in every lane.
    Known(u128),
    Poison,
    /// A number that only the domain which issued it understands.
    Symbol(u32),
}

impl Term {
    /// The low bits of `bits`.
    #[inline]
    pub const fn known(ty: Scalar, bits: u128) -> Self {
        Self { ty, kind: TermKind::Known(bits & mask(ty.width())) }
    }

    #[inline]
    pub const fn poison(ty: Scalar) -> Self {
        Self { ty, kind: TermKind::Poison }
    }

    #[inline]
    pub const fn symbol(ty: Scalar, number: usize) -> Self {
        Self { ty, kind: TermKind::Symbol(number as u32) }
    }

    #[inline]
    pub const fn bits(self) -> Option<u128> {
        if let TermKind::Known(bits) = self.kind { Some(bits) } else { None }
    }
}

/// Somewhere that operations can be carried out.
pub trait Domain {
    /// Carries out `opcode`, giving a result of type `ty`.
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term;

    /// Carries out a target op as such. `None` asks for its meaning to be run instead.
    #[inline]
    fn target_op(
        &self,
        _op: &'static OpDef,
        _operands: &[Term],
        _attributes: &[i64],
    ) -> Option<Term> {
        None
    }
}
