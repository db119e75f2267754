//! The `amdgcn` dialect: the hardware operations that legalization produces.

mod arithmetic;
mod chip;
mod chips;
pub mod intrinsics;
mod target;

pub use arithmetic::*;
pub use chip::{Access, CHIPS, Chip, Features};
pub use chips::Chips;
use gpu_opt_ir::DialectDef;
pub use target::*;

pub static DIALECT: DialectDef = DialectDef::new(
    "amdgcn",
    &[&RCP, &BFE_U, &BFE_I, &FFBH_U, &FFBH_I, &LDEXP, &MUL_HI, &MUL_U24, &MUL_I24, &ALIGNBIT],
    |_, _| Ok(()),
);
