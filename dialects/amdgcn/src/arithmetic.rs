//! Pure ops on scalars, each defined by its meaning.

use gpu_opt_semantics::{Opcode, Typed, op};

/// The reciprocal, within one unit in the last place.
///
/// Denormal operands and results become zero. The exact bits are unpublished, so it never folds.
#[op(amdgcn)]
pub fn rcp(x: F32) -> F32 {
    x.convert(Opcode::Rcp)
}

/// Extracts a bit field and extends it with zeros.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(amdgcn)]
pub fn bfe_u(x: I32, offset: I32, width: I32) -> I32 {
    x.lshr(offset & 31) & ((x.literal(1) << (width & 31)) - 1)
}

/// Extracts a bit field and extends its highest bit.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(amdgcn)]
pub fn bfe_i(x: I32, offset: I32, width: I32) -> I32 {
    let spare = -width & 31;
    spare.ne(0).select((x.ashr(offset & 31) << spare).ashr(spare), 0)
}

/// Counts leading zeros; -1 for 0.
#[op(amdgcn)]
pub fn ffbh_u(x: I32) -> I32 {
    x.ne(0).select(x.ctlz(), -1)
}

/// Counts the leading bits that equal the sign bit, itself included; -1 for 0 and -1.
#[op(amdgcn)]
pub fn ffbh_i(x: I32) -> I32 {
    ffbh_u(x ^ x.ashr(31))
}

/// Multiplies by a power of two.
#[op(amdgcn)]
pub fn ldexp(x: F32, exponent: I32) -> F32 {
    x.ldexp(exponent)
}

/// The upper half of the unsigned 64-bit product.
#[op(amdgcn, commutative)]
pub fn mul_hi(a: I32, b: I32) -> I32 {
    (a.as_unsigned::<64>() * b.as_unsigned::<64>()).high()
}

/// Multiplies the low 24 bits of each operand, as unsigned numbers.
#[op(amdgcn, commutative)]
pub fn mul_u24(a: I32, b: I32) -> I32 {
    (a & 0xFF_FFFF) * (b & 0xFF_FFFF)
}

/// Multiplies the low 24 bits of each operand, as signed numbers.
#[op(amdgcn, commutative)]
pub fn mul_i24(a: I32, b: I32) -> I32 {
    (a << 8).ashr(8) * (b << 8).ashr(8)
}

/// The low word of `high:low` shifted right by `amount` modulo 32.
#[op(amdgcn)]
pub fn alignbit(high: I32, low: I32, amount: I32) -> I32 {
    high.fshr(low, amount)
}
