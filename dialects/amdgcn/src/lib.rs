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
    &[
        &RCP,
        &RCP_IFLAG,
        &CVT_U32,
        &CVT_I32,
        &BFE_U,
        &BFE_I,
        &FFBH_U,
        &FFBH_I,
        &LDEXP,
        &MAD,
        &FMA,
        &MUL_HI,
        &MUL_U24,
        &MUL_I24,
        &MULHI_U24,
        &MULHI_I24,
        &MAD_U64_U32,
        &ALIGNBIT,
        &FREEZE,
    ],
    |_, _| Ok(()),
);
