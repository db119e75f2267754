//! Shifts and multiplies.

use crate::{NO_MATCH, Row, inst_of};
use gpu_opt_expansions::shifts::WordShifts;
use gpu_opt_ir::{Builder, Inst, Ir};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{Alu, bit_align, mul_u24};
use gpu_opt_semantics::{Opcode, Scalar};

pub static TABLE: &[Row] = &[
    Row {
        name: "shift_in_parts",
        roots: &["arith.shli", "arith.shrui", "arith.shrsi", "llvm.shl", "llvm.lshr", "llvm.ashr"],
        // A constant count only moves bits between words, and is how the parts are joined.
        is_illegal: |_, ir, op| {
            typed(ir, op, Scalar::I64).is_some_and(|inst| ir.constant(inst.operands()[1]).is_none())
        },
        rewrite: |_, ir, op| {
            replace_lanes(ir, op, |lane, opcode, operands| {
                let (x, count) = (lane.typed(operands[0]), lane.typed(operands[1]));
                lane.finish(match opcode {
                    Opcode::Shl => Alu::left_in_parts(x, count),
                    _ => Alu::right_in_parts(x, count, opcode == Opcode::AShr),
                })
            })
        },
    },
    Row {
        name: "bit_align",
        roots: &["llvm.intr.fshr"],
        is_illegal: |_, ir, op| typed(ir, op, Scalar::I32).is_some(),
        rewrite: |_, ir, op| {
            replace_lanes(ir, op, |lane, _, operands| {
                let [high, low, count] = [0, 1, 2].map(|position| lane.typed(operands[position]));
                lane.finish(bit_align(high, low, count))
            })
        },
    },
    // A full multiply takes the one slot for transcendental functions, or on cayman all four.
    // Constant factors stay, as `llc` merges those with the shifts around them.
    Row {
        name: "mul_u24",
        roots: &["arith.muli", "llvm.mul"],
        is_illegal: |_, ir, op| {
            typed(ir, op, Scalar::I32).is_some_and(|inst| {
                let operands = || inst.operands().iter().copied();
                operands().all(|factor| ir.constant(factor).is_none())
                    && operands()
                        .all(|factor| ir.proves(factor, |facts| facts.unsigned_bits() <= 24))
            })
        },
        rewrite: |_, ir, op| {
            replace_lanes(ir, op, |lane, _, operands| {
                lane.finish(mul_u24(lane.typed(operands[0]), lane.typed(operands[1])))
            })
        },
    },
];

fn typed(ir: &Ir, op: Op, scalar: Scalar) -> Option<Inst> {
    inst_of(ir, op).filter(|inst| inst.ty.scalar == scalar)
}

fn replace_lanes(
    ir: &Ir,
    op: Op,
    build: impl Fn(&Builder, Opcode, &[Value]) -> Value,
) -> Result<(), String> {
    let inst = inst_of(ir, op).ok_or(NO_MATCH)?;
    let each = |lane: &Builder, operands: &[Value]| build(lane, inst.opcode, operands);
    ir.replace(op, &[ir.before(op).per_lane(inst.operands(), inst.ty.handle, each)]);
    Ok(())
}
