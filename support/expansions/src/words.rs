//! Operations on 32-bit words that both targets have as instructions.

use gpu_opt_semantics::{Domain, I32};

/// A bit field, extended with zeros. `offset` and `width` count modulo 32, and the field stops at
/// bit 31.
#[inline(always)]
pub fn unsigned_field<'d, D: Domain + ?Sized>(
    x: I32<'d, D>,
    offset: I32<'d, D>,
    width: I32<'d, D>,
) -> I32<'d, D> {
    x.lshr(offset & 31) & ((x.literal(1) << (width & 31)) - 1)
}

/// Like [`unsigned_field`], but extended with the field's highest bit.
#[inline(always)]
pub fn signed_field<'d, D: Domain + ?Sized>(
    x: I32<'d, D>,
    offset: I32<'d, D>,
    width: I32<'d, D>,
) -> I32<'d, D> {
    let spare = -width & 31;
    spare.ne(0).select((x.ashr(offset & 31) << spare).ashr(spare), 0)
}

/// The low word of the product of the low 24 bits of each operand.
#[inline(always)]
pub fn unsigned_product_24<'d, D: Domain + ?Sized>(a: I32<'d, D>, b: I32<'d, D>) -> I32<'d, D> {
    (a & 0xFF_FFFF) * (b & 0xFF_FFFF)
}
