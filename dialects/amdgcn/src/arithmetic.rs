//! Pure ops on scalars, each defined by its meaning.

use gpu_opt_expansions::words::{signed_field, unsigned_field, unsigned_product_24};
use gpu_opt_semantics::{Domain, F32, I32, I64, Opcode, Typed, op};

/// The reciprocal, within one unit in the last place.
///
/// Denormal operands and results become zero. The exact bits are unpublished, so it never folds.
#[op(amdgcn)]
pub fn rcp(x: F32) -> F32 {
    x.convert(Opcode::Rcp)
}

/// The reciprocal for integer division: the value of `rcp`, raising no floating-point exception.
#[op(amdgcn)]
pub fn rcp_iflag(x: F32) -> F32 {
    x.convert(Opcode::Rcp)
}

/// Converts to an unsigned integer, toward zero. It saturates, and NaN gives 0.
#[op(amdgcn)]
pub fn cvt_u32(x: F32) -> I32 {
    let inside = x.ogt(0.0).select(x.fptoui::<32>(), 0);
    x.oge(4_294_967_296.0).select(inside.literal(u32::MAX.into()), inside)
}

/// Converts to a signed integer, toward zero. It saturates, and NaN gives 0.
#[op(amdgcn)]
pub fn cvt_i32(x: F32) -> I32 {
    let inside = x.fptosi::<32>();
    let end = x.olt(0.0).select(inside.literal(i32::MIN.into()), i128::from(i32::MAX));
    x.abs().olt(2_147_483_648.0).select(inside, x.oeq(x).select(end, 0))
}

/// Extracts a bit field and extends it with zeros.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(amdgcn)]
pub fn bfe_u(x: I32, offset: I32, width: I32) -> I32 {
    unsigned_field(x, offset, width)
}

/// Extracts a bit field and extends its highest bit.
///
/// `offset` and `width` count modulo 32, so a width of 32 gives 0. The field stops at bit 31.
#[op(amdgcn)]
pub fn bfe_i(x: I32, offset: I32, width: I32) -> I32 {
    signed_field(x, offset, width)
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

/// Multiplies, rounds, adds and rounds again. Denormals become zero at every step.
#[op(amdgcn)]
pub fn mad(a: F32, b: F32, addend: F32) -> F32 {
    flushed(flushed(flushed(a) * flushed(b)) + flushed(addend))
}

/// `x`, or a zero of its sign if it is denormal.
#[inline(always)]
pub fn flushed<D: Domain + ?Sized>(x: F32<D>) -> F32<D> {
    let zero: F32<D> = (x.bitcast::<I32<D>>() & 0x8000_0000).bitcast();
    x.abs().olt(f64::from(f32::MIN_POSITIVE)).select(zero, x)
}

/// Multiplies and adds, rounding once.
#[op(amdgcn)]
pub fn fma(a: F32, b: F32, addend: F32) -> F32 {
    a.fma(b, addend)
}

/// The upper half of the unsigned 64-bit product.
#[op(amdgcn, commutative)]
pub fn mul_hi(a: I32, b: I32) -> I32 {
    (a.as_unsigned::<64>() * b.as_unsigned::<64>()).high()
}

/// Multiplies the low 24 bits of each operand, as unsigned numbers.
#[op(amdgcn, commutative)]
pub fn mul_u24(a: I32, b: I32) -> I32 {
    unsigned_product_24(a, b)
}

/// Multiplies the low 24 bits of each operand, as signed numbers.
#[op(amdgcn, commutative)]
pub fn mul_i24(a: I32, b: I32) -> I32 {
    (a << 8).ashr(8) * (b << 8).ashr(8)
}

/// Bits 32 and up of the product of the low 24 bits of each operand, as unsigned numbers.
#[op(amdgcn, commutative)]
pub fn mulhi_u24(a: I32, b: I32) -> I32 {
    ((a & 0xFF_FFFF).as_unsigned::<64>() * (b & 0xFF_FFFF).as_unsigned::<64>()).high()
}

/// Bits 32 and up of the product of the low 24 bits of each operand, as signed numbers.
#[op(amdgcn, commutative)]
pub fn mulhi_i24(a: I32, b: I32) -> I32 {
    let extended = |x: I32<'d, D>| -> I64<'d, D> { (x << 8).ashr(8).as_signed() };
    (extended(a) * extended(b)).high()
}

/// Adds the unsigned 64-bit product to a 64-bit number.
#[op(amdgcn)]
pub fn mad_u64_u32(a: I32, b: I32, addend: I64) -> I64 {
    a.as_unsigned::<64>() * b.as_unsigned::<64>() + addend
}

/// The low word of `high:low` shifted right by `amount` modulo 32.
#[op(amdgcn)]
pub fn alignbit(high: I32, low: I32, amount: I32) -> I32 {
    high.fshr(low, amount)
}

/// The operand as a register holds it: poison becomes some fixed number.
///
/// It costs no instruction, and makes it safe to branch on a value that the source only computed with.
#[op(amdgcn)]
pub fn freeze(x: I32) -> I32 {
    x.convert(Opcode::Freeze)
}

/// The operand, with its origin hidden from LLVM.
///
/// It costs no instruction. `llc` 22 turns the conversion of a truncated number to a float into the
/// long conversion of the whole number, unless this stands between the two.
#[op(amdgcn)]
pub fn fence(x: I32) -> I32 {
    x
}

/// Like `fence`, for a pair of registers.
#[op(amdgcn)]
pub fn fence_wide(x: I64) -> I64 {
    x
}

/// The upper register of a pair.
///
/// Unlike a shift by 32, it is safe from `arith-int-range-narrowing`, which keeps the amount when it
/// narrows a shift to 32 bits.
#[op(amdgcn)]
pub fn high_word(x: I64) -> I32 {
    x.high()
}
