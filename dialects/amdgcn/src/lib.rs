//! The `amdgcn` dialect: the hardware operations that legalization produces.

mod arithmetic;
mod buffer;
mod chip;
mod chips;
mod dispatch;
pub mod intrinsics;
mod lds;
pub mod passthrough;
mod pointer;
pub mod reciprocal;
mod target;

pub use arithmetic::*;
pub use buffer::*;
pub use chip::{Access, CHIPS, Chip, Features};
pub use chips::Chips;
pub use dispatch::*;
use gpu_opt_ir::DialectDef;
pub use lds::*;
pub use pointer::*;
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
        &HIGH_WORD,
        &FENCE,
        &FENCE_WIDE,
        &FREEZE,
        &APERTURE,
        &TO_FLAT,
        &IMPLICIT_ARGS,
        &PACKED_ID,
        &BUFFER_LOAD,
        &BUFFER_LOAD_VOLATILE,
        &BUFFER_STORE,
        &BUFFER_ATOMIC,
        &BUFFER_CMPSWAP,
    ],
    |definition, op| match definition {
        _ if definition.meaning.is_some() => Ok(()),
        _ if *definition == TO_FLAT => check_to_flat(op),
        _ if *definition == PACKED_ID => check_packed_id(op),
        _ => check_buffer_op(definition, op),
    },
);
