//! The `amdgcn` dialect: the hardware operations that legalization produces.

mod arithmetic;

pub use arithmetic::*;
use gpu_opt_ir::DialectDef;

pub static DIALECT: DialectDef = DialectDef::new(
    "amdgcn",
    &[&RCP, &BFE_U, &BFE_I, &FFBH_U, &FFBH_I, &LDEXP, &MUL_HI, &MUL_U24, &MUL_I24, &ALIGNBIT],
    |_, _| Ok(()),
);
