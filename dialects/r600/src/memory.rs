//! Global stores, private memory and constant buffers.

use gpu_opt_ir::shorthand::{integer, integer_or, operand};
use gpu_opt_mlir::{Context, Type};
use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, Effects, OpDef, Scalar};

/// The address spaces.
pub mod space {
    pub const GLOBAL: u32 = 1;
    pub const LOCAL: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const PARAMETERS: u32 = 7;
    /// The spaces of constant buffers 0 to 15.
    pub const BUFFERS: std::ops::Range<u32> = 8..24;
}

/// The address space of an LLVM pointer type.
pub fn space_of(pointer: Type) -> Option<u32> {
    pointer.address_space()
}

/// `!llvm.array<length x i32>`.
pub fn word_array(context: Context, length: u64) -> Type {
    Type::parse(context, &format!("!llvm.array<{length} x i32>")).expect("it is a type")
}

/// The registers below this address are reserved.
pub const FRAME_START: i64 = 8;
/// Of the 128 registers, the last four are temporaries of the arithmetic unit.
pub const FRAME_LIMIT: i64 = 4 * 124;
/// The size of a constant buffer: 4096 rows of four words.
pub const BUFFER_BYTES: u32 = 4096 * 16;

/// A word of a constant buffer at a constant address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferWord {
    pub buffer: u32,
    /// In bytes, and a multiple of 4.
    pub address: u32,
}

impl BufferWord {
    /// Rows are numbered from 512.
    const FIRST: i64 = 4 * 512;

    /// The number by which the arithmetic unit reads it.
    pub const fn operand(self) -> i64 {
        Self::FIRST + (self.buffer * BUFFER_BYTES + self.address) as i64 / 4
    }

    pub const fn of_operand(operand: i64) -> Self {
        let bytes = 4 * (operand - Self::FIRST) as u32;
        Self { buffer: bytes / BUFFER_BYTES, address: bytes % BUFFER_BYTES }
    }
}

const WORD: Constraint = Constraint::Scalar(Scalar::I32);
const GLOBAL: Constraint = Constraint::Pointer(space::GLOBAL);
const PRIVATE: Constraint = Constraint::Pointer(space::PRIVATE);
const REGISTER_VALUE: Constraint = Constraint::Checked("an i32 or a pointer");
const VOLATILE: AttributeDef = AttributeDef { name: "volatile", kind: AttributeKind::Flag };

pub static WORD_ADDRESS: OpDef = OpDef {
    name: "r600.word_address",
    doc: "The index of the word that holds a byte of global memory: its address shifted right by 2.",
    operands: &[operand("pointer", GLOBAL)],
    result: Some(GLOBAL),
    ..OpDef::BLANK
};

pub static STORE_WORDS: OpDef = OpDef {
    name: "r600.store_words",
    doc: "Stores one, two or four words to global memory, from the word with the index `word`.",
    operands: &[
        operand("word", GLOBAL),
        operand("value", Constraint::Checked("a scalar or vector of 32, 64 or 128 bits")),
    ],
    attributes: &[VOLATILE],
    effects: Effects::Write,
    ..OpDef::BLANK
};

pub static MSKOR: OpDef = OpDef {
    name: "r600.mskor",
    doc: "Replaces a byte or half of a word of global memory, in one indivisible step.\n\n\
          The `width` bits from bit `position` of the word with the index `word` become the same \
          bits of `data`, whose other bits must be zero. `width` is 8 or 16, and `position` a \
          multiple of it below 32.",
    operands: &[operand("word", GLOBAL), operand("data", WORD), operand("position", WORD)],
    attributes: &[VOLATILE, integer("width", 8, 16)],
    effects: Effects::Write,
    ..OpDef::BLANK
};

pub static FRAME_OBJECT: OpDef = OpDef {
    name: "r600.frame_object",
    doc: "Reserves `size` bytes of private memory at a constant `address`, and gives that address.\n\n\
          Word `i` of private memory is channel x of register `i`.",
    attributes: &[
        integer("address", FRAME_START, FRAME_LIMIT),
        integer("size", 0, FRAME_LIMIT - FRAME_START),
        integer_or(4, "alignment", 4, FRAME_LIMIT),
    ],
    result: Some(PRIVATE),
    // The objects of two functions must stay apart if one is inlined into the other.
    effects: Effects::Write,
    ..OpDef::BLANK
};

pub static REGISTER_LOAD: OpDef = OpDef {
    name: "r600.register_load",
    doc: "Reads private memory, `index` registers after the one at the word-aligned `base`.\n\n\
          `index` counts modulo 2^30.",
    operands: &[operand("base", PRIVATE), operand("index", WORD)],
    attributes: &[VOLATILE],
    result: Some(REGISTER_VALUE),
    effects: Effects::Read,
    ..OpDef::BLANK
};

pub static REGISTER_STORE: OpDef = OpDef {
    name: "r600.register_store",
    doc: "Writes the register that `r600.register_load` reads.",
    operands: &[operand("base", PRIVATE), operand("index", WORD), operand("value", REGISTER_VALUE)],
    attributes: &[VOLATILE],
    effects: Effects::Write,
    ..OpDef::BLANK
};

pub static CONSTANT: OpDef = OpDef {
    name: "r600.constant",
    doc: "A word of a constant buffer, which the arithmetic unit reads as an operand.\n\n\
          `operand` is `4 * (512 + 4096 * buffer + row) + channel`.",
    attributes: &[integer(
        "operand",
        BufferWord::FIRST,
        BufferWord { buffer: 15, address: BUFFER_BYTES - 4 }.operand(),
    )],
    result: Some(WORD),
    ..OpDef::BLANK
};

pub static FETCH_ROW: OpDef = OpDef {
    name: "r600.fetch_row",
    doc: "Fetches the four words of the row of a constant buffer that holds the byte at `pointer`.",
    operands: &[operand("pointer", Constraint::Checked("a pointer into a space from 8 to 23"))],
    result: Some(Constraint::Vector(4, Scalar::I32)),
    effects: Effects::Read,
    ..OpDef::BLANK
};
