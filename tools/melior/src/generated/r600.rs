// Written by tests/generated.rs.

//! Builders of the `r600` ops. Each makes a detached op, or says what is wrong with it.
#![allow(clippy::too_many_arguments)]

use crate::{Error, handles::create_op};
use gpu_opt_r600::DIALECT;
use melior::ir::{Location, Operation, Type, Value};

/// Compares floats, giving 1.0 or +0.0.
pub fn set<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    condition: SetCondition,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.set", &[a, b], &[condition as i64], None, location)
}

/// Compares floats, giving -1 or 0.
pub fn set_dx10<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    condition: SetCondition,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.set_dx10", &[a, b], &[condition as i64], None, location)
}

/// Compares integers, giving -1 or 0.
pub fn set_int<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    condition: SetIntCondition,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.set_int", &[a, b], &[condition as i64], None, location)
}

/// Chooses by comparing a float with zero.
pub fn cnd<'c>(
    x: Value<'c, '_>,
    then: Value<'c, '_>,
    otherwise: Value<'c, '_>,
    condition: CndCondition,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.cnd", &[x, then, otherwise], &[condition as i64], None, location)
}

/// Chooses by comparing a signed integer with zero.
pub fn cnd_int<'c>(
    x: Value<'c, '_>,
    then: Value<'c, '_>,
    otherwise: Value<'c, '_>,
    condition: CndCondition,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.cnd_int", &[x, then, otherwise], &[condition as i64], None, location)
}

/// Shifts left by `count` modulo 32.
pub fn lshl<'c>(
    x: Value<'c, '_>,
    count: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.lshl", &[x, count], &[], None, location)
}

/// Shifts right by `count` modulo 32, filling with zeros.
pub fn lshr<'c>(
    x: Value<'c, '_>,
    count: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.lshr", &[x, count], &[], None, location)
}

/// Shifts right by `count` modulo 32, filling with the sign.
pub fn ashr<'c>(
    x: Value<'c, '_>,
    count: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.ashr", &[x, count], &[], None, location)
}

/// The low word of `high:low` shifted right by `count` modulo 32.
pub fn bit_align<'c>(
    high: Value<'c, '_>,
    low: Value<'c, '_>,
    count: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.bit_align", &[high, low, count], &[], None, location)
}

/// Extracts a bit field and extends it with zeros.
pub fn bfe_u<'c>(
    x: Value<'c, '_>,
    offset: Value<'c, '_>,
    width: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.bfe_u", &[x, offset, width], &[], None, location)
}

/// Extracts a bit field and extends its highest bit.
pub fn bfe_i<'c>(
    x: Value<'c, '_>,
    offset: Value<'c, '_>,
    width: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.bfe_i", &[x, offset, width], &[], None, location)
}

/// Multiplies the low 24 bits of each operand, as unsigned numbers.
pub fn mul_u24<'c>(
    a: Value<'c, '_>,
    b: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.mul_u24", &[a, b], &[], None, location)
}

/// The sum of four products.
pub fn dot4<'c>(
    a0: Value<'c, '_>,
    b0: Value<'c, '_>,
    a1: Value<'c, '_>,
    b1: Value<'c, '_>,
    a2: Value<'c, '_>,
    b2: Value<'c, '_>,
    a3: Value<'c, '_>,
    b3: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.dot4", &[a0, b0, a1, b1, a2, b2, a3, b3], &[], None, location)
}

/// Copies the lanes of a vector to one channel of consecutive registers.
pub fn vertical<'c>(vector: Value<'c, '_>, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.vertical", &[vector], &[], None, location)
}

/// Copies a vector from consecutive registers back to the channels of one.
pub fn horizontal<'c>(
    vector: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.horizontal", &[vector], &[], None, location)
}

/// Hands a vector to the next stage of the graphics pipeline.
pub fn export<'c>(
    value: Value<'c, '_>,
    x: Option<i64>,
    y: Option<i64>,
    z: Option<i64>,
    w: Option<i64>,
    base: i64,
    r#type: i64,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.export",
        &[value],
        &[x.unwrap_or(0), y.unwrap_or(1), z.unwrap_or(2), w.unwrap_or(3), base, r#type],
        None,
        location,
    )
}

/// Samples a texture, and for the kind `compare` tests the sample against a depth.
pub fn texture<'c>(
    coordinates: Value<'c, '_>,
    x: Option<i64>,
    y: Option<i64>,
    z: Option<i64>,
    w: Option<i64>,
    offset_x: Option<i64>,
    offset_y: Option<i64>,
    offset_z: Option<i64>,
    resource: i64,
    sampler: i64,
    normalized_x: bool,
    normalized_y: bool,
    normalized_z: bool,
    normalized_w: bool,
    kind: TextureKind,
    result_x: Option<i64>,
    result_y: Option<i64>,
    result_z: Option<i64>,
    result_w: Option<i64>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.texture",
        &[coordinates],
        &[
            x.unwrap_or(0),
            y.unwrap_or(1),
            z.unwrap_or(2),
            w.unwrap_or(3),
            offset_x.unwrap_or(0),
            offset_y.unwrap_or(0),
            offset_z.unwrap_or(0),
            resource,
            sampler,
            normalized_x.into(),
            normalized_y.into(),
            normalized_z.into(),
            normalized_w.into(),
            kind as i64,
            result_x.unwrap_or(0),
            result_y.unwrap_or(1),
            result_z.unwrap_or(2),
            result_w.unwrap_or(3),
        ],
        None,
        location,
    )
}

/// The index of the word that holds a byte of global memory: its address shifted right by 2.
pub fn word_address<'c>(
    pointer: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.word_address", &[pointer], &[], None, location)
}

/// Stores one, two or four words to global memory, from the word with the index `word`.
pub fn store_words<'c>(
    word: Value<'c, '_>,
    value: Value<'c, '_>,
    volatile: bool,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.store_words", &[word, value], &[volatile.into()], None, location)
}

/// Replaces a byte or half of a word of global memory, in one indivisible step.
pub fn mskor<'c>(
    word: Value<'c, '_>,
    data: Value<'c, '_>,
    position: Value<'c, '_>,
    volatile: bool,
    width: i64,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.mskor",
        &[word, data, position],
        &[volatile.into(), width],
        None,
        location,
    )
}

/// Reserves `size` bytes of private memory at a constant `address`, and gives that address.
pub fn frame_object<'c>(
    address: i64,
    size: i64,
    alignment: Option<i64>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.frame_object",
        &[],
        &[address, size, alignment.unwrap_or(4)],
        None,
        location,
    )
}

/// Reads private memory, `index` registers after the one at the word-aligned `base`.
pub fn register_load<'c>(
    base: Value<'c, '_>,
    index: Value<'c, '_>,
    volatile: bool,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.register_load",
        &[base, index],
        &[volatile.into()],
        Some(result),
        location,
    )
}

/// Writes the register that `r600.register_load` reads.
pub fn register_store<'c>(
    base: Value<'c, '_>,
    index: Value<'c, '_>,
    value: Value<'c, '_>,
    volatile: bool,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(
        &DIALECT,
        "r600.register_store",
        &[base, index, value],
        &[volatile.into()],
        None,
        location,
    )
}

/// A word of a constant buffer, which the arithmetic unit reads as an operand.
pub fn constant<'c>(operand: i64, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.constant", &[], &[operand], None, location)
}

/// Fetches the four words of the row of a constant buffer that holds the byte at `pointer`.
pub fn fetch_row<'c>(
    pointer: Value<'c, '_>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.fetch_row", &[pointer], &[], None, location)
}

/// The id of the work-item in its group: a channel of register T0.
pub fn thread_id<'c>(axis: ThreadIdAxis, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.thread_id", &[], &[axis as i64], None, location)
}

/// The id of the work-group: a channel of register T1.
pub fn group_id<'c>(axis: ThreadIdAxis, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.group_id", &[], &[axis as i64], None, location)
}

/// Reads the parameter buffer at a constant byte address.
pub fn parameter<'c>(
    address: i64,
    result: Type<'c>,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.parameter", &[], &[address], Some(result), location)
}

/// The constant address of the first word after the kernel's explicit arguments.
pub fn implicit_arguments<'c>(
    address: i64,
    location: Location<'c>,
) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.implicit_arguments", &[], &[address], None, location)
}

/// The register that holds an argument of a shader: T0 for the first, and so on.
pub fn shader_input<'c>(register: i64, location: Location<'c>) -> Result<Operation<'c>, Error> {
    create_op(&DIALECT, "r600.shader_input", &[], &[register], None, location)
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetCondition {
    /// `eq`
    Eq,
    /// `gt`
    Gt,
    /// `ge`
    Ge,
    /// `ne`
    Ne,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetIntCondition {
    /// `eq`
    Eq,
    /// `gt`
    Gt,
    /// `ge`
    Ge,
    /// `ne`
    Ne,
    /// `ugt`
    Ugt,
    /// `uge`
    Uge,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CndCondition {
    /// `eq`
    Eq,
    /// `gt`
    Gt,
    /// `ge`
    Ge,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    /// `sample`
    Sample,
    /// `compare`
    Compare,
}

/// The keywords of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadIdAxis {
    /// `x`
    X,
    /// `y`
    Y,
    /// `z`
    Z,
}
