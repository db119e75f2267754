//! The one definition of a target op, from which its verifier, syntax, builder, folder, emulation,
//! proofs and reference entry follow.

use crate::{Domain, Scalar, Term};
use std::fmt;

/// Computes an op's result from its operands and attributes, in any domain.
pub type Meaning = fn(&dyn Domain, &[Term], &[i64]) -> Term;

/// A target op. [`op`](crate::op) writes this for a pure op on scalars; memory and dispatch ops
/// spell it out.
pub struct OpDef {
    /// The name, dialect included.
    pub name: &'static str,
    /// Markdown; the first sentence is the summary.
    pub doc: &'static str,
    pub operands: &'static [OperandDef],
    pub attributes: &'static [AttributeDef],
    pub result: Option<Constraint>,
    pub effects: Effects,
    /// Whether the operands may come in any order.
    pub commutative: bool,
    /// `None` if the result depends on more than the operands and attributes.
    pub meaning: Option<Meaning>,
}

impl OpDef {
    /// Defaults for a definition that is spelled out.
    pub const BLANK: Self = Self {
        name: "",
        doc: "",
        operands: &[],
        attributes: &[],
        result: None,
        effects: Effects::None,
        commutative: false,
        meaning: None,
    };
}

impl PartialEq for OpDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub struct OperandDef {
    pub name: &'static str,
    pub constraint: Constraint,
}

/// The types that an operand or result may have.
#[derive(Clone, Copy)]
pub enum Constraint {
    Scalar(Scalar),
    /// An LLVM pointer into this address space.
    Pointer(u32),
    /// A vector of this many lanes.
    Vector(u32, Scalar),
    /// The type of the operand with this number.
    SameAs(usize),
    /// Whatever the dialect's own check accepts, as this phrase describes it.
    Checked(&'static str),
}

/// An attribute, which code sees as an `i64`.
pub struct AttributeDef {
    pub name: &'static str,
    pub kind: AttributeKind,
}

#[derive(Clone, Copy)]
pub enum AttributeKind {
    /// A unit attribute: 1 if present, else 0.
    Flag,
    /// An integer in `min..=max`. It may be left out if it has a default.
    Integer { min: i64, max: i64, default: Option<i64> },
    /// One of these strings: its position.
    Keyword(&'static [&'static str]),
}

/// What an op does to memory. An op that does nothing to it is merged, hoisted and erased freely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effects {
    None,
    Read,
    Write,
    ReadWrite,
}
