//! Exports and texture fetches, which read their vector through selectors.

use gpu_opt_ir::shorthand::{integer, integer_or, operand};
use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, Effects, OpDef, Scalar};

/// What one lane of a swizzled vector is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    Channel(usize),
    /// +0.0.
    Zero,
    One,
    Unused,
}

pub type Swizzle = [Selector; 4];

impl Selector {
    pub const IDENTITY: Swizzle =
        [Self::Channel(0), Self::Channel(1), Self::Channel(2), Self::Channel(3)];

    /// The hardware's number for it, which attributes hold.
    pub fn code(self) -> i64 {
        match self {
            Self::Channel(channel) => channel as i64,
            Self::Zero => 4,
            Self::One => 5,
            Self::Unused => 7,
        }
    }

    /// The swizzle in the first four of a verified op's attribute values.
    pub fn decode(codes: &[i64]) -> Swizzle {
        std::array::from_fn(|lane| match codes[lane] {
            channel @ 0..4 => Self::Channel(channel as usize),
            4 => Self::Zero,
            5 => Self::One,
            _ => Self::Unused,
        })
    }
}

const fn selector(name: &'static str, lane: i64) -> AttributeDef {
    integer_or(lane, name, 0, 7)
}

const fn normalized(name: &'static str) -> AttributeDef {
    AttributeDef { name, kind: AttributeKind::Flag }
}

pub(crate) const REGISTER: Constraint = Constraint::Vector(4, Scalar::F32);

pub const EXPORT_INTRINSIC: &str = "llvm.r600.store.swizzle";
pub const DOT4_INTRINSIC: &str = "llvm.r600.dot4";
/// By the `kind` of [`TEXTURE`].
pub const TEXTURE_INTRINSICS: [&str; 2] = ["llvm.r600.tex", "llvm.r600.texc"];

/// Its attributes are a swizzle, then the scalar operands of its intrinsic in their order.
#[rustfmt::skip]
pub static EXPORT: OpDef = OpDef {
    name: "r600.export",
    doc: "Hands a vector to the next stage of the graphics pipeline.\n\n\
          `x`, `y`, `z` and `w` say what each lane is: 0 to 3 a channel of `value`, 4 is +0.0, 5 is \
          1.0, and 7 is not written. `type` is 0 for a pixel, 1 for a position, 2 for a parameter.",
    operands: &[operand("value", REGISTER)],
    attributes: &[
        selector("x", 0), selector("y", 1), selector("z", 2), selector("w", 3),
        integer("base", 0, 8191), integer("type", 0, 2),
    ],
    effects: Effects::Write,
    ..OpDef::BLANK
};

/// Its attributes are a swizzle, the scalar operands of its intrinsic in their order, the kind, and
/// the swizzle of the result.
#[rustfmt::skip]
pub static TEXTURE: OpDef = OpDef {
    name: "r600.texture",
    doc: "Samples a texture, and for the kind `compare` tests the sample against a depth.\n\n\
          `x` to `w` select the coordinates and `result_x` to `result_w` the lanes of the result, \
          as for `r600.export`. A normalized coordinate runs from 0 to 1 and not over texels.",
    operands: &[operand("coordinates", REGISTER)],
    attributes: &[
        selector("x", 0), selector("y", 1), selector("z", 2), selector("w", 3),
        integer_or(0, "offset_x", -16, 31), integer_or(0, "offset_y", -16, 31),
        integer_or(0, "offset_z", -16, 31),
        integer("resource", 0, 255), integer("sampler", 0, 31),
        normalized("normalized_x"), normalized("normalized_y"),
        normalized("normalized_z"), normalized("normalized_w"),
        AttributeDef { name: "kind", kind: AttributeKind::Keyword(&["sample", "compare"]) },
        selector("result_x", 0), selector("result_y", 1),
        selector("result_z", 2), selector("result_w", 3),
    ],
    result: Some(REGISTER),
    ..OpDef::BLANK
};

/// Where `kind` stands among the attributes of [`TEXTURE`].
pub const TEXTURE_KIND: usize = 13;
