//! The `r600` dialect: the operations of Evergreen and Northern Islands GPUs.
//!
//! A register has four 32-bit channels, and so has a row of a constant buffer. Pointers are 32 bits
//! wide, yet no op turns one into an `i32` and back: the same IR must run on a CPU once emulated.

mod alu;
mod calls;
mod chip;
mod inputs;
mod memory;
mod pointers;
mod shader;
mod verify;

pub use alu::*;
pub use calls::ShaderCall;
pub use chip::{CHIPS, Chip};
pub use inputs::*;
pub use memory::*;
pub use pointers::{Pointers, copy_access_hints};
pub use shader::*;
pub use verify::{indexable_lanes, is_whole_words};

use gpu_opt_ir::DialectDef;

#[rustfmt::skip]
pub static DIALECT: DialectDef = DialectDef::new(
    "r600",
    &[
        &SET, &SET_DX10, &SET_INT, &CND, &CND_INT,
        &LSHL, &LSHR, &ASHR, &BIT_ALIGN, &BFE_U, &BFE_I, &MUL_U24, &DOT4, &VERTICAL, &HORIZONTAL,
        &EXPORT, &TEXTURE,
        &WORD_ADDRESS, &STORE_WORDS, &MSKOR,
        &FRAME_OBJECT, &REGISTER_LOAD, &REGISTER_STORE, &CONSTANT, &FETCH_ROW,
        &THREAD_ID, &GROUP_ID, &PARAMETER, &IMPLICIT_ARGUMENTS, &SHADER_INPUT,
    ],
    verify::check,
);
