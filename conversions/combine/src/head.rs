//! A summary of each operand, by which most forms are ruled out before any matching.

use crate::dispatch::swapped;
use crate::graph::{Graph, Kind, Operation};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_rules::{Expr, ExprKind, Form, Guard, Hint};
use gpu_opt_semantics::{IntPredicate, Opcode, Scalar, mask};
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

/// What the table tells apart in an operand of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Leaf,
    Operation,
    Zero,
    One,
    AllOnes,
    /// From 2 to two below the width.
    Amount,
    OtherSplat,
    /// A constant that may equal any literal: one with lanes, or a single bit.
    AnyConstant,
}

impl Class {
    fn could_match(self, pattern: &Expr) -> bool {
        match (pattern.kind, self) {
            (ExprKind::Part(_, inner), _) => self.could_match(inner),
            (_, Self::Leaf | Self::Operation) if pattern.is_constant => false,
            (ExprKind::Literal(_), Self::AnyConstant) => true,
            (ExprKind::Literal(0), _) => self == Self::Zero,
            (ExprKind::Literal(1), _) => self == Self::One,
            (ExprKind::Literal(-1), _) => self == Self::AllOnes,
            (_, Self::Amount) if is_top_position(pattern) => false,
            (ExprKind::Op { .. }, _) if !pattern.is_constant => self == Self::Operation,
            _ => true,
        }
    }
}

/// A set of classes.
#[derive(Clone, Copy)]
struct Classes(u8);

impl Classes {
    const ALL: Self = Self(u8::MAX);

    fn matching(pattern: &Expr) -> Self {
        use Class::*;
        let all = [Leaf, Operation, Zero, One, AllOnes, Amount, OtherSplat, AnyConstant];
        Self(all.iter().map(|&class| u8::from(class.could_match(pattern)) << class as u8).sum())
    }

    #[inline]
    fn has(self, class: Class) -> bool {
        self.0 >> class as u8 & 1 != 0
    }
}

/// Whether `pattern` is `W - 1` for its own type.
fn is_top_position(pattern: &Expr) -> bool {
    let ExprKind::Resize { operand, .. } = pattern.kind else { return false };
    matches!(operand.kind, ExprKind::Op { opcode: Opcode::Sub, operands: [width, one], .. }
        if matches!((width.kind, one.kind), (ExprKind::Width(ty), ExprKind::Literal(1)) if ty == pattern.ty))
}

/// What the table tells apart in an operand.
#[derive(Clone, Copy)]
pub struct Head {
    class: Class,
    /// For an op, its opcode and the classes of its first two operands.
    inner: Option<(Opcode, [Class; 2])>,
    has_facts: bool,
    /// Whether it is poison, or may be `undef` or a constant that is put together from lanes.
    pub is_unsettled: bool,
    /// Equal for equal heads only.
    pub code: u32,
}

/// Reads the position of an enum's variant, which safe code can only hash.
struct Packer(u64);

impl Hasher for Packer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(0, |all, &byte| all | u64::from(byte));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The first [`number`] of the comparisons, which have one for each predicate.
pub const FIRST_COMPARISON: u32 = 96;

/// A number of 7 bits for an opcode.
#[inline]
pub fn number(opcode: Opcode) -> u32 {
    match opcode {
        Opcode::FCmp(predicate) => FIRST_COMPARISON + predicate as u32,
        Opcode::ICmp(predicate) => FIRST_COMPARISON + 16 + predicate as u32,
        _ => {
            let mut variant = Packer(0);
            discriminant(&opcode).hash(&mut variant);
            debug_assert!(variant.finish() < FIRST_COMPARISON.into());
            variant.finish() as u32
        }
    }
}

impl Head {
    pub const CODE_BITS: u32 = 18;

    #[inline(always)]
    pub fn of(graph: &Graph, value: Value, kind: &Kind, ty: Scalar, has_facts: bool) -> Self {
        let (class, inner) = match *kind {
            Kind::Leaf | Kind::Poison => (Class::Leaf, None),
            Kind::Operation(Operation { opcode, operands: [a, b, _], .. }) => {
                (Class::Operation, Some((opcode, [graph[a].head.class, graph[b].head.class])))
            }
            Kind::Splat(0) => (Class::Zero, None),
            Kind::Splat(1) if ty != Scalar::BOOL => (Class::One, None),
            Kind::Splat(bits)
                if (2..u128::from(ty.width()) - 1).contains(&bits) && ty != Scalar::Index =>
            {
                (Class::Amount, None)
            }
            Kind::Splat(bits) if bits > 1 && ty != Scalar::Index => {
                (if bits == mask(ty.width()) { Class::AllOnes } else { Class::OtherSplat }, None)
            }
            Kind::Splat(_) | Kind::Lanes(_) => (Class::AnyConstant, None),
        };
        let below =
            inner.map_or(0, |(opcode, [a, b])| number(opcode) << 6 | (a as u32) << 3 | b as u32);
        let assembles = |op: Op| op.is("llvm.mlir.undef") || op.is("llvm.insertelement");
        let is_unsettled = match kind {
            Kind::Leaf => value.defining_op().is_some_and(assembles),
            _ => matches!(kind, Kind::Poison),
        };
        let own = (class as u32) << 2 | u32::from(is_unsettled) << 1 | u32::from(has_facts);
        Self { class, inner, has_facts, is_unsettled, code: below << 5 | own }
    }

    pub fn is_leaf(&self) -> bool {
        self.class == Class::Leaf
    }

    pub fn is_constant(&self) -> bool {
        !matches!(self.class, Class::Leaf | Class::Operation)
    }

    pub fn opcode(&self) -> Option<Opcode> {
        Some(self.inner?.0)
    }

    /// Whether the analysis may know something of the value.
    #[inline]
    pub fn has_facts(&self) -> bool {
        self.has_facts
    }
}

/// The heads that could match one operand of a pattern.
#[derive(Clone, Copy)]
pub struct Filter {
    classes: Classes,
    needs_facts: bool,
    /// The opcode that is wanted, and the classes of its first two operands.
    inner: Option<(Opcode, [Classes; 2])>,
}

impl Filter {
    pub const ANY: Self = Self { classes: Classes::ALL, needs_facts: false, inner: None };

    pub fn of(pattern: &Expr, form: &Form) -> Self {
        let mut filter = Self { classes: Classes::matching(pattern), ..Self::ANY };
        match pattern.kind {
            ExprKind::Part(_, inner) => return Self::of(inner, form),
            _ if is_too_far(pattern, form) => filter.classes.0 &= !(1 << Class::Amount as u8),
            _ if pattern.is_constant => {}
            ExprKind::Variable(number) => {
                filter.needs_facts = needs_facts(form, number);
                if must_vary(form, number) {
                    filter.classes = Classes(1 << Class::Leaf as u8 | 1 << Class::Operation as u8);
                }
            }
            ExprKind::Op { opcode, operands, .. } => {
                let classes = |at: usize| operands.get(at).map_or(Classes::ALL, Classes::matching);
                filter.inner = Some((opcode, [classes(0), classes(1)]));
            }
            _ => {}
        }
        filter
    }

    #[inline]
    pub fn admits(&self, head: &Head) -> bool {
        let has_shape = || match (self.inner, head.inner) {
            (Some((wanted, [left, right])), Some((found, [a, b]))) => {
                found == wanted && left.has(a) && right.has(b)
                    || left.has(b) && right.has(a) && Some(found) == swapped(wanted)
            }
            _ => true,
        };
        self.classes.has(head.class) && (head.has_facts || !self.needs_facts) && has_shape()
    }
}

/// The value that a `known` guard is about: the first that it mentions. If nothing is known of that,
/// the guard is taken to fail.
pub fn subject(claim: &Expr) -> Option<&Expr> {
    match claim.kind {
        _ if claim.is_constant => None,
        ExprKind::Variable(_) | ExprKind::Part(..) => Some(claim),
        _ => claim.children().iter().find_map(subject),
    }
}

fn needs_facts(form: &Form, variable: u8) -> bool {
    form.guards.iter().any(|guard| {
        let Guard::Known(claim) = guard else { return false };
        subject(claim).is_some_and(
            |found| matches!(found.kind, ExprKind::Variable(number) if number == variable),
        )
    })
}

/// Whether `pattern` is a constant that the first guard wants to be at least its own width.
fn is_too_far(pattern: &Expr, form: &Form) -> bool {
    let Some(Guard::Holds(Expr { kind: ExprKind::Op { opcode, operands: [a, b], .. }, .. })) =
        form.guards.first()
    else {
        return false;
    };
    let is_own_width = |expr: &Expr| matches!(expr.kind, ExprKind::Width(ty) if ty == pattern.ty);
    *opcode == Opcode::ICmp(IntPredicate::Uge)
        && matches!((a.kind, pattern.kind), (ExprKind::Variable(a), ExprKind::Variable(b)) if a == b)
        && matches!(b.kind, ExprKind::Resize { operand, .. } if is_own_width(operand))
}

fn must_vary(form: &Form, variable: u8) -> bool {
    form.guards.iter().any(|guard| {
        matches!(guard, Guard::Hint(Hint::Varies(Expr { kind: ExprKind::Variable(number), .. })) if *number == variable)
    })
}

/// A bit for each variable that `pattern` is, or that is an operand of it.
fn variables_near(pattern: &Expr, depth: u32) -> u32 {
    match pattern.kind {
        ExprKind::Variable(number) => 1 << number,
        ExprKind::Part(_, inner) => variables_near(inner, depth),
        ExprKind::Op { operands, .. } if depth > 0 && !pattern.is_constant => {
            operands.iter().fold(0, |all, operand| all | variables_near(operand, depth - 1))
        }
        _ => 0,
    }
}

/// How much the first two operands of an op have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    None,
    /// One may have the other, or an operand of it, as an operand.
    Partial,
    Equal,
}

impl Overlap {
    pub const BITS: u32 = 2;

    #[inline]
    pub fn of(graph: &Graph, &Operation { operands: [a, b, _], .. }: &Operation) -> Self {
        let partial = if graph[a].near & graph[b].near != 0 { Self::Partial } else { Self::None };
        if a == b { Self::Equal } else { partial }
    }

    /// The least that a match of a pattern with these `operands` has.
    pub fn required_by(operands: &[Expr]) -> Self {
        let share = |depth| matches!(operands, [a, b, ..] if variables_near(a, depth) & variables_near(b, depth) != 0);
        match (share(0), share(1)) {
            (true, _) => Self::Equal,
            (_, true) => Self::Partial,
            _ => Self::None,
        }
    }
}
