//! Rules, their variables and their guards.

use crate::{Expr, ExprKind, Ty};
use gpu_opt_semantics::{Flags, Opcode, Scalar};

/// Rules that belong together.
pub struct Topic {
    pub title: &'static str,
    pub rules: &'static [Rule],
}

pub struct Rule {
    /// Names it in statistics, logs, options and the reference.
    pub name: &'static str,
    /// Markdown.
    pub doc: &'static str,
    /// The declaration as it is written, without its name.
    pub text: &'static str,
    /// Whether it waits until no other rule applies, because its result would hide their patterns.
    pub is_late: bool,
    /// One for each line, and for each choice that the line's `for` clauses offer.
    pub forms: &'static [Form],
}

/// One identity: for all types, variables and flags for which the guards hold, `result` refines
/// `pattern`. The matcher derives the commuted forms.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// Tells the forms of a rule apart, as in `line 2, op = &`.
    pub label: &'static str,
    /// What each type variable may be.
    pub types: &'static [TypeClass],
    pub variables: &'static [Variable],
    /// For each flag variable, the op whose flags it takes.
    pub flag_variables: &'static [Opcode],
    pub pattern: &'static Expr,
    pub guards: &'static [Guard],
    pub result: &'static Expr,
}

impl Form {
    /// Whether the pattern is well-formed IR at these types: extensions widen, truncations narrow
    /// and byte swaps have an even number of bytes.
    pub fn is_well_typed(&self, types: &[Scalar]) -> bool {
        !self.pattern.any(&mut |expr| {
            let ExprKind::Op { opcode, operands, .. } = expr.kind else { return false };
            let [from, to] = [operands[0].ty, expr.ty].map(|ty| ty.resolve(types).width());
            match opcode {
                Opcode::ZExt | Opcode::SExt | Opcode::FpExt => from >= to,
                Opcode::Trunc | Opcode::FpTrunc => from <= to,
                Opcode::Bswap => to % 16 != 0,
                Opcode::SCmp | Opcode::UCmp => to < 2,
                _ => false,
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeClass {
    Integer,
    Float,
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: &'static str,
    pub kind: VariableKind,
    pub ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// Any value, poison included.
    Value,
    /// Any constant but poison.
    Constant,
    /// A constant from 1 up to one below the width of its type.
    Amount,
}

/// A condition of a rule.
#[derive(Clone, Copy, Debug)]
pub enum Guard {
    /// A constant `i1` is true. Poison, or a division that is undefined, counts as false.
    Holds(&'static Expr),
    /// `known(..)`: an `i1` is true or poison, as the analysis shows.
    Known(&'static Expr),
    /// `not_nan(..)`: a float is poison or no NaN.
    NotNan(&'static Expr),
    /// `let C = ..`: a sum or difference is poison or equals this constant variable, because its
    /// other terms cancel.
    Cancels(u8, &'static Expr),
    /// The rewrite is worth making. A proof may not assume this.
    Hint(Hint),
}

/// What makes a rewrite profitable, or makes rewriting end.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    /// `once(..)` or `one_use(..)`: one of these parts or variables has a single use.
    OneUse(&'static [Expr]),
    /// `fewer_uses(a, b)`: the first has fewer uses than the second.
    FewerUses(&'static Expr, &'static Expr),
    /// `varies(..)`: it is no constant.
    Varies(&'static Expr),
    /// `is_leaf(..)`: no op that rules know computes it.
    IsLeaf(&'static Expr),
    /// `is_near(..)`: it is computed in the block of the root, so no work moves into a loop.
    IsNear(&'static Expr),
    /// `lacks(f, flag)`: the op of a flag variable could carry this flag and does not.
    Lacks(u8, Flags),
    /// `prefer(..)`: a constant `i1` is true.
    Prefer(&'static Expr),
    /// `!known(..)`.
    Unknown(&'static Expr),
    /// `pays(Choice, W)`: the target gains by this choice at this type.
    Pays(Choice, Ty),
}

/// A choice of instructions whose worth depends on the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Computing in this type and not in a wider one.
    NarrowType,
    /// Cutting this type to 32 bits at the price of more casts.
    HalfRegister,
    /// The same, even if the casts may hide other folds from the backend.
    HalfRegisterAnywhere,
    /// One truncation from this type in place of two.
    FewerTruncations,
    FunnelShift,
    FusedMultiplyAdd,
    /// A fused multiply-add that extends factors of this type itself.
    MixedMultiplyAdd,
    /// A minimum or maximum that drops a NaN.
    MinNum,
    /// A minimum or maximum that keeps a NaN.
    Minimum,
}
