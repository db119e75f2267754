//! The LLVM intrinsics that stand for ops of this dialect.

use crate::{
    BFE_I, BFE_U, FENCE, FENCE_WIDE, FFBH_I, MAD, MUL_I24, MUL_U24, MULHI_I24, MULHI_U24, RCP,
    RCP_IFLAG,
};
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Op, TypeKind, Value};
use gpu_opt_semantics::{Constraint, OpDef};

/// What the name of every intrinsic here starts with.
pub const PREFIX: &str = "llvm.amdgcn.";

/// The ops that are one intrinsic on the same operands. `llc` selects the other pure ops from their
/// meaning.
pub static DIRECT: &[(&OpDef, &str)] = &[
    (&RCP, "rcp"),
    (&RCP_IFLAG, "rcp"),
    (&BFE_U, "ubfe"),
    (&BFE_I, "sbfe"),
    (&FFBH_I, "sffbh"),
    (&MAD, "fmad.ftz"),
    (&MUL_U24, "mul.u24"),
    (&MUL_I24, "mul.i24"),
    (&MULHI_U24, "mulhi.u24"),
    (&MULHI_I24, "mulhi.i24"),
    // Outside pixel shaders this is a copy. `llvm.arithmetic.fence` will not do: `llc` 22 fails on it
    // where a uniform operand comes from a vector instruction.
    (&FENCE, "softwqm"),
    (&FENCE_WIDE, "softwqm"),
];

/// The AMDGCN intrinsic that `op` calls or, as a `rocdl` op, stands for; without [`PREFIX`] and
/// without the suffixes that name overloaded types.
pub fn name_of(ir: &Ir, op: Op) -> Option<&'static str> {
    let Some(full) = ir.intrinsic(op) else { return op.name().as_str().strip_prefix("rocdl.") };
    let mut name = full.strip_prefix(PREFIX)?;
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, last)| is_type_suffix(last)) {
        name = stem;
    }
    Some(name)
}

/// The op whose intrinsic `op` calls, at that op's types.
pub fn op_of(ir: &Ir, op: Op) -> Option<&'static OpDef> {
    let name = name_of(ir, op)?;
    let mut named = DIRECT.iter().filter(|(_, listed)| *listed == name);
    named.find(|(definition, _)| has_types_of(ir, op, definition)).map(|entry| entry.0)
}

fn has_types_of(ir: &Ir, op: Op, definition: &OpDef) -> bool {
    let wanted = definition.operands.iter().map(|operand| operand.constraint);
    let fits = |(constraint, value): (Constraint, Value)| match (constraint, ir.ty(value)) {
        (Constraint::Scalar(scalar), Some(ty)) => ty.scalar == scalar && !ty.is_vector,
        _ => false,
    };
    let counts_match = op.operands().len() == wanted.len() && op.results().len() == 1;
    let mut pairs = wanted.chain(definition.result).zip(op.operands().chain(op.results()));
    counts_match && pairs.all(fits)
}

/// The name of the intrinsic that `op` calls, if that gives a pointer to constant memory.
pub fn input_pointer(ir: &Ir, op: Op) -> Option<&'static str> {
    let is_pointer = op.results().next()?.ty().kind() == TypeKind::Pointer(crate::space::CONSTANT);
    is_pointer.then(|| name_of(ir, op))?
}

/// Whether `word` is like `i32`, `p3` or `v2bf16`. The `i24` of `mul.i24` is part of a name.
fn is_type_suffix(word: &str) -> bool {
    let lanes = word.strip_prefix('v').map(|rest| rest.trim_start_matches(char::is_numeric));
    let element = lanes.unwrap_or(word);
    let width = ["i", "f", "bf", "p"].iter().find_map(|kind| element.strip_prefix(kind));
    word != "i24" && width.is_some_and(|width| width.parse::<u32>().is_ok())
}
