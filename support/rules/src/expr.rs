//! The typed trees that patterns, guards and results are made of.

use gpu_opt_semantics::{Flags, Opcode, Scalar};

/// The element type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    /// A position in [`Form::types`](crate::Form::types).
    Variable(u8),
    Fixed(Scalar),
}

impl Ty {
    /// The type of widths and amounts, in which their sums and differences cannot wrap.
    pub const COUNT: Self = Self::Fixed(Scalar::Int(16));

    /// The type, given those of the type variables.
    #[inline]
    pub fn resolve(self, types: &[Scalar]) -> Scalar {
        match self {
            Self::Variable(number) => types[usize::from(number)],
            Self::Fixed(scalar) => scalar,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub ty: Ty,
    /// Whether it depends on constants and widths only.
    pub is_constant: bool,
    pub kind: ExprKind,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// A position in [`Form::variables`](crate::Form::variables).
    Variable(u8),
    /// The low bits of this number.
    Literal(i64),
    /// The most negative number.
    SignBit,
    Poison,
    /// The width of a type, as a count.
    Width(Ty),
    /// A mask of this many low bits; all ones from the width up, or for a negative count.
    LowBits(&'static Expr),
    /// A numbered part of the pattern, which means what that part does. Outside the pattern it
    /// stands for the value that the part matched.
    Part(u8, &'static Expr),
    Op {
        opcode: Opcode,
        flags: FlagSet,
        operands: &'static [Expr],
    },
    /// Extends, truncates or does nothing, as the widths turn out. Never an op of a pattern.
    Resize {
        signed: bool,
        flags: FlagSet,
        operand: &'static Expr,
    },
}

impl Expr {
    pub fn children(&self) -> &'static [Expr] {
        match self.kind {
            ExprKind::Op { operands, .. } => operands,
            ExprKind::LowBits(child)
            | ExprKind::Part(_, child)
            | ExprKind::Resize { operand: child, .. } => std::slice::from_ref(child),
            _ => &[],
        }
    }

    /// Whether `test` holds for this expression or for one inside it.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }
}

/// The flags of an op.
///
/// In a pattern, `fixed` are required, and `kept` names at most one flag variable, which takes all
/// the flags of the matched op. In a result, `fixed` are set.
#[derive(Clone, Copy, Debug)]
pub struct FlagSet {
    pub fixed: Flags,
    pub kept: &'static [Kept],
}

/// Those flags of `among` that each of the flag `variables` has.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    pub among: Flags,
    pub variables: &'static [u8],
}

impl FlagSet {
    pub const NONE: Self = Self { fixed: Flags::NONE, kept: &[] };

    /// Whether it is empty whatever the flag variables are.
    #[inline]
    pub fn is_none(&self) -> bool {
        self.fixed.is_empty() && self.kept.is_empty()
    }

    /// The flags, given those of the flag variables.
    #[inline]
    pub fn resolve(&self, variables: &[Flags]) -> Flags {
        let common = |kept: &Kept| {
            kept.variables.iter().fold(kept.among, |all, &one| all & variables[usize::from(one)])
        };
        self.kept.iter().map(common).fold(self.fixed, Flags::union)
    }
}
