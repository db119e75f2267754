//! Keeping the sign of -0.0.
//!
//! `llc` takes a float constant that equals zero for the inline operand or selector +0.0. That hits
//! the integer with the same bits too, where a float comparison chooses it.

use crate::alu::mul_u24;
use gpu_opt_ir::{Builder, Def, Ir, RocdlTarget};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Flags, Opcode, Scalar};

const SIGN: u128 = 1 << 31;

/// Makes each such constant at run time, in two instructions, unless the code is another vendor's.
pub fn protect(ir: &Ir) {
    if RocdlTarget::all_around(ir).is_none() {
        return;
    }
    for op in ir.ops() {
        for (position, operand) in op.operands().enumerate() {
            let mut lanes = signed_lanes(ir, operand);
            drop_overwritten(ir, op, operand, &mut lanes);
            if !lanes.is_empty() && sign_matters(ir, op, position) && ir.is_device_code(op) {
                ir.record("negative_zero", op);
                let hidden = hidden(&ir.before(op).with_lanes(None), operand, &lanes);
                ir.set_operand(op, position, hidden);
            }
        }
    }
}

/// The lanes of a constant of 32-bit lanes in which just the sign is set. A scalar has lane 0.
fn signed_lanes(ir: &Ir, value: Value) -> Vec<usize> {
    /// `llc` keeps a longer constant in memory.
    const MAX_LANES: i64 = 64;
    let Some(ty) = ir.ty(value).filter(|ty| matches!(ty.scalar, Scalar::F32 | Scalar::I32)) else {
        return Vec::new();
    };
    if !ty.is_vector {
        return Vec::from_iter((ir.constant(value) == Some(SIGN)).then_some(0));
    }
    let constant =
        value.defining_op().filter(|op| op.is("llvm.mlir.constant") || op.is("arith.constant"));
    let (Some(elements), Some(&[count @ ..=MAX_LANES]), false) = (
        constant.and_then(|op| op.attribute("value")),
        ty.handle.shape().as_deref(),
        ty.handle.is_scalable(),
    ) else {
        return Vec::new();
    };
    (0..count as usize).filter(|&lane| elements.element_bits(lane) == Some((SIGN, 32))).collect()
}

/// Drops the lanes of `vector` that a chain of insertions from `user` replaces, as in an earlier run's
/// output.
fn drop_overwritten(ir: &Ir, mut user: Op, mut vector: Value, lanes: &mut Vec<usize>) {
    for _ in 0..lanes.len() {
        let Some(lane) = lane_inserted_into(ir, user, vector) else { return };
        lanes.retain(|&other| other != lane);
        vector = user.result(0);
        let Some(next) = vector.users().next().filter(|_| vector.has_one_use()) else { return };
        user = next;
    }
}

fn lane_inserted_into(ir: &Ir, op: Op, vector: Value) -> Option<usize> {
    if op.is("llvm.insertelement") && op.operand(0) == vector {
        return ir.constant(op.operand(2))?.try_into().ok();
    }
    (op.is("vector.insert") && op.operand(1) == vector).then_some(())?;
    let [lane] = op.attribute("static_position")?.as_integers()?[..] else { return None };
    lane.try_into().ok()
}

/// Whether `llc` could make an inline operand of this operand of `op`, and the result would show it.
fn sign_matters(ir: &Ir, op: Op, position: usize) -> bool {
    let is_float = |value: Value| ir.ty(value).is_some_and(|ty| ty.scalar == Scalar::F32);
    match ir.decode(op) {
        Def::Inst(inst) if inst.opcode == Opcode::Select && inst.ty.scalar == Scalar::I32 => !ir
            .inst(op.operand(0))
            .is_some_and(|condition| matches!(condition.opcode, Opcode::ICmp(_))),
        Def::Inst(inst) if inst.opcode == Opcode::Bitcast => inst.ty.scalar == Scalar::F32,
        // LLVM folds -0.0 + x and -0.0 - x first, and comparisons do not see the sign.
        Def::Inst(inst) if matches!(inst.opcode, Opcode::FAdd | Opcode::FSub | Opcode::FCmp(_)) => {
            false
        }
        Def::Inst(inst) if inst.flags.contains(Flags::NSZ) => false,
        _ => is_float(op.operand(position)),
    }
}

fn hidden(builder: &Builder, constant: Value, lanes: &[usize]) -> Value {
    let factors = [1 << 15, 1 << 16].map(|factor| builder.constant(Scalar::I32, factor));
    let (mut sign, ty) = (mul_u24(builder, &factors), constant.ty());
    if sign.ty() != ty.element() {
        sign = builder.emit(Opcode::Bitcast, Flags::NONE, Scalar::F32, &[builder.term(sign)]);
    }
    match ty == sign.ty() {
        true => sign,
        false => {
            lanes.iter().fold(constant, |vector, &lane| builder.insert_lane(vector, lane, sign))
        }
    }
}
