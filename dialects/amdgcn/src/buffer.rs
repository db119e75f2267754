//! The buffer ops: bounds-checked accesses through a resource descriptor.
//!
//! All of them end in the operands `resource, vindex, voffset, soffset` and start with the attributes
//! `imm, aux, idxen`. [`BufferAccess`] is one view of them and of the intrinsics behind them.

mod access;

pub use access::{Action, BufferAccess, Format};

use crate::{space, space_of};
use gpu_opt_ir::shorthand::{flag, integer_or, keyword, operand};
use gpu_opt_ir::{attribute_values, layout::Abi};
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::{AttributeDef, Constraint, Effects, OpDef, OperandDef, Scalar};

/// The bit of `aux` that makes an access volatile.
pub const VOLATILE: u32 = 1 << 31;

/// The read-modify-write operations, as the intrinsics spell them.
pub const ATOMIC_KINDS: [&str; 15] = [
    "swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc", "dec", "fadd",
    "fmin", "fmax",
];

const WORD: Constraint = Constraint::Scalar(Scalar::I32);
const DATA: Constraint = Constraint::Checked("a type that fills one to four registers");
const RESOURCE: OperandDef =
    operand("resource", Constraint::Checked("`!llvm.ptr<8>` or `vector<4xi32>`"));
const VINDEX: OperandDef = operand("vindex", WORD);
const VOFFSET: OperandDef = operand("voffset", WORD);
const SOFFSET: OperandDef = operand("soffset", WORD);

const IMM: AttributeDef = integer_or(0, "imm", 0, (1 << 23) - 1);
const AUX: AttributeDef = integer_or(0, "aux", 0, u32::MAX as i64);
const IDXEN: AttributeDef = flag("idxen");
const TRANSFER: &[AttributeDef] = &[
    IMM,
    AUX,
    IDXEN,
    integer_or(0, "bytes", 0, 2),
    flag("formatted"),
    integer_or(-1, "format", -1, 127),
];

pub static BUFFER_LOAD: OpDef = OpDef {
    name: "amdgcn.buffer_load",
    doc: "Loads from a buffer, giving 0 out of bounds.\n\n\
          The byte offset is `voffset + imm`, which must not wrap; `soffset` is added after the \
          bounds check. With `idxen`, `vindex` picks a record, and is checked even if it is 0. `aux` \
          holds the cache policy. `bytes` of 1 or 2 loads that many and extends them with zeros. \
          `formatted` converts the data from the resource's format, or from `format` if given.",
    operands: &[RESOURCE, VINDEX, VOFFSET, SOFFSET],
    attributes: TRANSFER,
    result: Some(DATA),
    effects: Effects::Read,
    ..OpDef::BLANK
};

pub static BUFFER_LOAD_VOLATILE: OpDef = OpDef {
    name: "amdgcn.buffer_load_volatile",
    doc: "A buffer load that is never merged or erased.\n\nBit 31 of its `aux` is set.",
    effects: Effects::ReadWrite,
    ..BUFFER_LOAD
};

pub static BUFFER_STORE: OpDef = OpDef {
    name: "amdgcn.buffer_store",
    doc: "Stores to a buffer, doing nothing out of bounds.\n\n\
          It is addressed like a load. `bytes` of 1 or 2 stores only that many, the low ones.",
    operands: &[operand("data", DATA), RESOURCE, VINDEX, VOFFSET, SOFFSET],
    attributes: TRANSFER,
    effects: Effects::Write,
    ..OpDef::BLANK
};

pub static BUFFER_ATOMIC: OpDef = OpDef {
    name: "amdgcn.buffer_atomic",
    doc: "Combines `data` with a buffer's element atomically, giving the old value.\n\n\
          `inc` stores `old >= data ? 0 : old + 1`, and `dec` stores \
          `old == 0 || old > data ? data : old - 1`, both unsigned.",
    operands: &[
        operand("data", Constraint::Checked("a type that `kind` takes")),
        RESOURCE,
        VINDEX,
        VOFFSET,
        SOFFSET,
    ],
    attributes: &[IMM, AUX, IDXEN, keyword("kind", &ATOMIC_KINDS)],
    result: Some(Constraint::SameAs(0)),
    effects: Effects::ReadWrite,
    ..OpDef::BLANK
};

pub static BUFFER_CMPSWAP: OpDef = OpDef {
    name: "amdgcn.buffer_cmpswap",
    doc: "Stores `new` if a buffer's element is `expected`, atomically, giving the old value.",
    operands: &[
        operand("new", Constraint::Checked("`i32` or `i64`")),
        operand("expected", Constraint::SameAs(0)),
        RESOURCE,
        VINDEX,
        VOFFSET,
        SOFFSET,
    ],
    attributes: &[IMM, AUX, IDXEN],
    result: Some(Constraint::SameAs(0)),
    effects: Effects::ReadWrite,
    ..OpDef::BLANK
};

/// The lanes of a number, a pointer or a plain vector of those, and the bits of each lane.
pub fn lanes_and_bits(ty: Type) -> Option<(u32, u32)> {
    let lanes = match ty.shape().as_deref() {
        None => 1,
        Some(&[lanes]) if ty.kind() == TypeKind::Vector && !ty.is_scalable() => lanes,
        _ => return None,
    };
    let pointer = space_of(ty).map(|space| Abi::Amdgcn.pointer_bits(space));
    Some((lanes.try_into().ok()?, pointer.or_else(|| ty.element().bit_width())?))
}

/// Whether `llc` can move a value of this type with one unformatted access of whole words.
pub fn fills_registers(ty: Type) -> bool {
    let is_vector = ty.kind() == TypeKind::Vector;
    match lanes_and_bits(ty) {
        Some((1, 32 | 64)) => !is_vector,
        Some((1, 128)) => ty.kind() == TypeKind::Integer(128),
        Some((2 | 4 | 8, 16) | (2..=4, 32) | (2, 64)) => true,
        _ => false,
    }
}

pub(crate) fn check_buffer_op(definition: &'static OpDef, op: Op) -> Result<(), String> {
    let Some(access) = BufferAccess::of_target_op(definition, op) else { return Ok(()) };
    if let Action::Load | Action::Store = access.action {
        let [.., bytes, formatted, format] = attribute_values(definition, op)[..] else {
            unreachable!("loads and stores have these attributes")
        };
        let register = op.results().chain(op.operands()).next().expect("there is data").ty();
        if format >= 0 && formatted == 0 {
            return Err("has a 'format' but is not 'formatted'".into());
        } else if bytes != 0 && formatted != 0 {
            return Err("cannot be 'formatted' and have 'bytes'".into());
        } else if bytes != 0 && register.kind() != TypeKind::Integer(32) {
            return Err(format!("with 'bytes' must move an i32, but moves {register}"));
        } else if bytes == 0 && formatted == 0 && !fills_registers(register) {
            return Err(format!(
                "must move 4, 8, 12 or 16 bytes in a scalar or in lanes of 16 bits or more, but \
                 moves {register}"
            ));
        }
    }
    let is_volatile = access.aux & VOLATILE != 0;
    if access.action == Action::Load && is_volatile != (*definition == BUFFER_LOAD_VOLATILE) {
        return Err(format!(
            "bit 31 of 'aux' must be {}",
            if is_volatile { "clear" } else { "set" }
        ));
    }
    access.check_types()
}
