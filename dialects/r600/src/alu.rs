//! The arithmetic unit.

use gpu_opt_expansions::{shifts::WordShifts, words};
use gpu_opt_ir::shorthand::operand;
use gpu_opt_semantics::{AttributeKind, Constraint, Domain, I32, OpDef, Scalar, op};
use gpu_opt_semantics::{FloatPredicate, IntPredicate};

/// The comparisons that the hardware has, in the order of a `condition` attribute's keywords.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Eq,
    Gt,
    Ge,
    Ne,
    UnsignedGt,
    UnsignedGe,
}

impl Condition {
    /// The predicates of each condition; floats have the first four.
    pub const FLOAT: [FloatPredicate; 4] = {
        use FloatPredicate::*;
        [Oeq, Ogt, Oge, Une]
    };
    pub const INT: [IntPredicate; 6] = {
        use IntPredicate::*;
        [Eq, Sgt, Sge, Ne, Ugt, Uge]
    };
    pub const ALL: [Self; 6] =
        [Self::Eq, Self::Gt, Self::Ge, Self::Ne, Self::UnsignedGt, Self::UnsignedGe];

    /// Whether `cnd` and `cnd_int` can test it against zero.
    pub fn selects(self) -> bool {
        matches!(self, Self::Eq | Self::Gt | Self::Ge)
    }
}

/// The attribute kind that allows the first `count` conditions.
const fn conditions(count: usize) -> AttributeKind {
    const KEYWORDS: &[&str] = &["eq", "gt", "ge", "ne", "ugt", "uge"];
    AttributeKind::Keyword(KEYWORDS.split_at(count).0)
}

/// Compares floats, giving 1.0 or +0.0.
///
/// With a NaN only `ne` holds.
#[op(r600)]
pub fn set(a: F32, b: F32, #[attr(conditions(4))] condition: i64) -> F32 {
    a.compare(Condition::FLOAT[condition as usize], b).select(a.literal(1.0), 0.0)
}

/// Compares floats, giving -1 or 0.
///
/// With a NaN only `ne` holds.
#[op(r600)]
pub fn set_dx10(a: F32, b: F32, #[attr(conditions(4))] condition: i64) -> I32 {
    a.compare(Condition::FLOAT[condition as usize], b).as_signed()
}

/// Compares integers, giving -1 or 0.
///
/// `gt` and `ge` are signed.
#[op(r600)]
pub fn set_int(a: I32, b: I32, #[attr(conditions(6))] condition: i64) -> I32 {
    a.compare(Condition::INT[condition as usize], b).as_signed()
}

/// Chooses by comparing a float with zero.
///
/// -0.0 counts as zero and a NaN takes `otherwise`. The chosen operand keeps its bits.
#[op(r600)]
pub fn cnd(x: F32, then: F32, otherwise: F32, #[attr(conditions(3))] condition: i64) -> F32 {
    x.compare(Condition::FLOAT[condition as usize], 0.0).select(then, otherwise)
}

/// Chooses by comparing a signed integer with zero.
#[op(r600)]
pub fn cnd_int(x: I32, then: I32, otherwise: I32, #[attr(conditions(3))] condition: i64) -> I32 {
    x.compare(Condition::INT[condition as usize], 0).select(then, otherwise)
}

/// Shifts left by `count` modulo 32.
#[op(r600)]
pub fn lshl(x: I32, count: I32) -> I32 {
    x << (count & 31)
}

/// Shifts right by `count` modulo 32, filling with zeros.
#[op(r600)]
pub fn lshr(x: I32, count: I32) -> I32 {
    x.lshr(count & 31)
}

/// Shifts right by `count` modulo 32, filling with the sign.
#[op(r600)]
pub fn ashr(x: I32, count: I32) -> I32 {
    x.ashr(count & 31)
}

/// The low word of `high:low` shifted right by `count` modulo 32.
#[op(r600)]
pub fn bit_align(high: I32, low: I32, count: I32) -> I32 {
    high.fshr(low, count)
}

/// Extracts a bit field and extends it with zeros.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(r600)]
pub fn bfe_u(x: I32, offset: I32, width: I32) -> I32 {
    words::unsigned_field(x, offset, width)
}

/// Extracts a bit field and extends its highest bit.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(r600)]
pub fn bfe_i(x: I32, offset: I32, width: I32) -> I32 {
    words::signed_field(x, offset, width)
}

/// Multiplies the low 24 bits of each operand, as unsigned numbers.
#[op(r600, commutative)]
pub fn mul_u24(a: I32, b: I32) -> I32 {
    words::unsigned_product_24(a, b)
}

/// Makes the 64-bit shifts of [`WordShifts`] out of this dialect's ops.
pub struct Alu;

impl<'d, D: Domain + ?Sized + 'd> WordShifts<'d, D> for Alu {
    fn left(x: I32<'d, D>, count: I32<'d, D>) -> I32<'d, D> {
        lshl(x, count)
    }

    fn right(x: I32<'d, D>, count: I32<'d, D>, signed: bool) -> I32<'d, D> {
        if signed { ashr(x, count) } else { lshr(x, count) }
    }

    fn funnel(high: I32<'d, D>, low: I32<'d, D>, count: I32<'d, D>) -> I32<'d, D> {
        bit_align(high, low, count)
    }

    fn if_zero(x: I32<'d, D>, then: I32<'d, D>, otherwise: I32<'d, D>) -> I32<'d, D> {
        cnd_int(x, then, otherwise, Condition::Eq as i64)
    }
}

const FLOAT: Constraint = Constraint::Scalar(Scalar::F32);

#[rustfmt::skip]
pub static DOT4: OpDef = OpDef {
    name: "r600.dot4",
    doc: "The sum of four products.\n\n\
          Zero times anything is zero, infinity and NaN included, so multiplies and adds are no \
          substitute. The order and rounding of the sum are unpublished, so it never folds.",
    operands: &[
        operand("a0", FLOAT), operand("b0", FLOAT), operand("a1", FLOAT), operand("b1", FLOAT),
        operand("a2", FLOAT), operand("b2", FLOAT), operand("a3", FLOAT), operand("b3", FLOAT),
    ],
    result: Some(FLOAT),
    ..OpDef::BLANK
};

pub static VERTICAL: OpDef = OpDef {
    name: "r600.vertical",
    doc: "Copies the lanes of a vector to one channel of consecutive registers.\n\n\
          The value is unchanged. The hardware indexes registers and not channels, so only such a \
          vector can take a run-time lane index.",
    operands: &[operand("vector", Constraint::Checked("a vector of 2 or 4 lanes of 32 bits"))],
    result: Some(Constraint::SameAs(0)),
    ..OpDef::BLANK
};

pub static HORIZONTAL: OpDef = OpDef {
    name: "r600.horizontal",
    doc: "Copies a vector from consecutive registers back to the channels of one.\n\n\
          The value is unchanged.",
    ..VERTICAL
};
