// Written by tests/generated.rs.

//! Builders of the `amdgcn` ops. Each makes a detached op, or says what is wrong with it.
#![allow(clippy::too_many_arguments)]

use crate::{Error, handles::create_op};
use gpu_opt_amdgcn::DIALECT;
use melior::ir::{Location, Operation, Type, Value};

/// The reciprocal, within one unit in the last place.
pub fn rcp<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.rcp", &[x], &[], None, location)
}

/// The reciprocal for integer division: the value of `rcp`, raising no floating-point
/// exception.
pub fn rcp_iflag<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.rcp_iflag", &[x], &[], None, location)
}

/// Converts to an unsigned integer, toward zero. It saturates, and NaN gives 0.
pub fn cvt_u32<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.cvt_u32", &[x], &[], None, location)
}

/// Converts to a signed integer, toward zero. It saturates, and NaN gives 0.
pub fn cvt_i32<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.cvt_i32", &[x], &[], None, location)
}

/// Extracts a bit field and extends it with zeros.
pub fn bfe_u<'c>(
    x: Value<'c, '_>,
    offset: Value<'c, '_>,
    width: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.bfe_u", &[x, offset, width], &[], None, location)
}

/// Extracts a bit field and extends its highest bit.
pub fn bfe_i<'c>(
    x: Value<'c, '_>,
    offset: Value<'c, '_>,
    width: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.bfe_i", &[x, offset, width], &[], None, location)
}

/// Counts leading zeros; -1 for 0.
pub fn ffbh_u<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.ffbh_u", &[x], &[], None, location)
}

/// Counts the leading bits that equal the sign bit, itself included; -1 for 0 and -1.
pub fn ffbh_i<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.ffbh_i", &[x], &[], None, location)
}

/// Multiplies by a power of two.
pub fn ldexp<'c>(
    x: Value<'c, '_>,
    exponent: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.ldexp", &[x, exponent], &[], None, location)
}

/// Multiplies, rounds, adds and rounds again. Denormals become zero at every step.
pub fn mad<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    addend: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mad", &[a, b, addend], &[], None, location)
}

/// Multiplies and adds, rounding once.
pub fn fma<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    addend: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.fma", &[a, b, addend], &[], None, location)
}

/// The upper half of the unsigned 64-bit product.
pub fn mul_hi<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mul_hi", &[a, b], &[], None, location)
}

/// Multiplies the low 24 bits of each operand, as unsigned numbers.
pub fn mul_u24<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mul_u24", &[a, b], &[], None, location)
}

/// Multiplies the low 24 bits of each operand, as signed numbers.
pub fn mul_i24<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mul_i24", &[a, b], &[], None, location)
}

/// Bits 32 and up of the product of the low 24 bits of each operand, as unsigned numbers.
pub fn mulhi_u24<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mulhi_u24", &[a, b], &[], None, location)
}

/// Bits 32 and up of the product of the low 24 bits of each operand, as signed numbers.
pub fn mulhi_i24<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mulhi_i24", &[a, b], &[], None, location)
}

/// Adds the unsigned 64-bit product to a 64-bit number.
pub fn mad_u64_u32<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    addend: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.mad_u64_u32", &[a, b, addend], &[], None, location)
}

/// The low word of `high:low` shifted right by `amount` modulo 32.
pub fn alignbit<'c>(
    high: Value<'c, '_>,
    low: Value<'c, '_>,
    amount: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.alignbit", &[high, low, amount], &[], None, location)
}

/// The upper register of a pair.
pub fn high_word<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.high_word", &[x], &[], None, location)
}

/// The operand, with its origin hidden from LLVM.
pub fn fence<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.fence", &[x], &[], None, location)
}

/// Like `fence`, for a pair of registers.
pub fn fence_wide<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.fence_wide", &[x], &[], None, location)
}

/// The operand as a register holds it: poison becomes some fixed number.
pub fn freeze<'c>(x: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.freeze", &[x], &[], None, location)
}

/// The upper word that all flat addresses of a segment share.
pub fn aperture<'c>(
    segment: ApertureSegment,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.aperture", &[], &[segment as i64], None, location)
}

/// Puts a segment's aperture above a pointer into that segment, and maps null to null.
pub fn to_flat<'c>(
    pointer: Value<'c, '_>,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.to_flat", &[pointer], &[], Some(result), location)
}

/// The implicit arguments of this kernel, `offset` bytes into its argument segment.
pub fn implicit_args<'c>(offset: i64, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "amdgcn.implicit_args", &[], &[offset], None, location)
}

/// The bits of an id register that `mask` selects, shifted down.
pub fn packed_id<'c>(
    register: PackedIdRegister,
    mask: i64,
    upper_bound: i64,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.packed_id",
        &[],
        &[register as i64, mask, upper_bound],
        Some(result),
        location,
    )
}

/// Loads from a buffer, giving 0 out of bounds.
pub fn buffer_load<'c>(
    resource: Value<'c, '_>,
    vindex: Value<'c, '_>,
    voffset: Value<'c, '_>,
    soffset: Value<'c, '_>,
    imm: Option<i64>,
    aux: Option<i64>,
    idxen: bool,
    bytes: Option<i64>,
    formatted: bool,
    format: Option<i64>,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.buffer_load",
        &[resource, vindex, voffset, soffset],
        &[
            imm.unwrap_or(0),
            aux.unwrap_or(0),
            idxen.into(),
            bytes.unwrap_or(0),
            formatted.into(),
            format.unwrap_or(-1),
        ],
        Some(result),
        location,
    )
}

/// A buffer load that is never merged or erased.
pub fn buffer_load_volatile<'c>(
    resource: Value<'c, '_>,
    vindex: Value<'c, '_>,
    voffset: Value<'c, '_>,
    soffset: Value<'c, '_>,
    imm: Option<i64>,
    aux: Option<i64>,
    idxen: bool,
    bytes: Option<i64>,
    formatted: bool,
    format: Option<i64>,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.buffer_load_volatile",
        &[resource, vindex, voffset, soffset],
        &[
            imm.unwrap_or(0),
            aux.unwrap_or(0),
            idxen.into(),
            bytes.unwrap_or(0),
            formatted.into(),
            format.unwrap_or(-1),
        ],
        Some(result),
        location,
    )
}

/// Stores to a buffer, doing nothing out of bounds.
pub fn buffer_store<'c>(
    data: Value<'c, '_>,
    resource: Value<'c, '_>,
    vindex: Value<'c, '_>,
    voffset: Value<'c, '_>,
    soffset: Value<'c, '_>,
    imm: Option<i64>,
    aux: Option<i64>,
    idxen: bool,
    bytes: Option<i64>,
    formatted: bool,
    format: Option<i64>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.buffer_store",
        &[data, resource, vindex, voffset, soffset],
        &[
            imm.unwrap_or(0),
            aux.unwrap_or(0),
            idxen.into(),
            bytes.unwrap_or(0),
            formatted.into(),
            format.unwrap_or(-1),
        ],
        None,
        location,
    )
}

/// Combines `data` with a buffer's element atomically, giving the old value.
pub fn buffer_atomic<'c>(
    data: Value<'c, '_>,
    resource: Value<'c, '_>,
    vindex: Value<'c, '_>,
    voffset: Value<'c, '_>,
    soffset: Value<'c, '_>,
    imm: Option<i64>,
    aux: Option<i64>,
    idxen: bool,
    kind: BufferAtomicKind,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.buffer_atomic",
        &[data, resource, vindex, voffset, soffset],
        &[imm.unwrap_or(0), aux.unwrap_or(0), idxen.into(), kind as i64],
        None,
        location,
    )
}

/// Stores `new` if a buffer's element is `expected`, atomically, giving the old value.
pub fn buffer_cmpswap<'c>(
    new: Value<'c, '_>,
    expected: Value<'c, '_>,
    resource: Value<'c, '_>,
    vindex: Value<'c, '_>,
    voffset: Value<'c, '_>,
    soffset: Value<'c, '_>,
    imm: Option<i64>,
    aux: Option<i64>,
    idxen: bool,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "amdgcn.buffer_cmpswap",
        &[new, expected, resource, vindex, voffset, soffset],
        &[imm.unwrap_or(0), aux.unwrap_or(0), idxen.into()],
        None,
        location,
    )
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApertureSegment {
    /// `local`
    Local,
    /// `private`
    Private,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackedIdRegister {
    /// `workitem`
    Workitem,
    /// `workgroup`
    Workgroup,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferAtomicKind {
    /// `swap`
    Swap,
    /// `add`
    Add,
    /// `sub`
    Sub,
    /// `smin`
    Smin,
    /// `umin`
    Umin,
    /// `smax`
    Smax,
    /// `umax`
    Umax,
    /// `and`
    And,
    /// `or`
    Or,
    /// `xor`
    Xor,
    /// `inc`
    Inc,
    /// `dec`
    Dec,
    /// `fadd`
    Fadd,
    /// `fmin`
    Fmin,
    /// `fmax`
    Fmax,
}
