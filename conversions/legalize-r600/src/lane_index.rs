//! Inserts and extracts at a run-time lane.

use crate::assembled::{Index, LANE_OPS, Lane, LaneOp};
use crate::compare::against_zero;
use crate::{NO_MATCH, Row, has_few_lanes};
use gpu_opt_ir::{Builder, Def, Ir};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{Condition, HORIZONTAL, VERTICAL, indexable_lanes};
use gpu_opt_semantics::{Domain, Flags, I32, Int, OpDef, Opcode, Scalar, Term, Typed};

pub static TABLE: &[Row] = &[
    Row {
        name: "indexed_lane",
        roots: LANE_OPS,
        is_illegal: |_, ir, op| {
            dynamic(ir, op).is_some_and(|(LaneOp { vector, .. }, _)| {
                indexable_lanes(vector.ty()).is_some()
                    && !matches!(ir.def(vector), Def::Target(copy, _) if *copy == VERTICAL)
            })
        },
        rewrite: |_, ir, op| index_registers(ir, op).ok_or_else(|| NO_MATCH.into()),
    },
    // `llc` takes the other vectors through private memory, and crashes on those of narrow lanes.
    Row {
        name: "selected_lane",
        roots: LANE_OPS,
        is_illegal: |_, ir, op| {
            dynamic(ir, op).is_some_and(|(LaneOp { vector, .. }, _)| {
                indexable_lanes(vector.ty()).is_none() && ir.ty(vector).is_some_and(has_few_lanes)
            })
        },
        rewrite: |_, ir, op| select_lanes(ir, op).ok_or_else(|| NO_MATCH.into()),
    },
];

/// The access, and which of its operands is the index.
fn dynamic(ir: &Ir, op: Op) -> Option<(LaneOp, usize)> {
    let access = LaneOp::of(ir, op)?;
    let Index::Dynamic(operand) = access.index else { return None };
    ir.ty(op.operand(operand)).map(|_| (access, operand))
}

fn index_registers(ir: &Ir, op: Op) -> Option<()> {
    let (builder, (access, index_operand)) = (ir.before(op).with_lanes(None), dynamic(ir, op)?);
    let copy = |direction: &'static OpDef, vector: Value| {
        builder.target(direction, &[vector], &[], Some(vector.ty())).result(0)
    };
    // Out of range the result is merely poison, but the hardware would reach another register.
    let (mut index, last) = (op.operand(index_operand), access.lanes as u128 - 1);
    if !ir.proves(index, |facts| facts.umax() <= last) {
        index = builder.finish(builder.typed::<Int<_>>(index) & last as i128);
    }
    let indexed = op.deep_copy();
    indexed.set_operand(access.vector_operand, copy(&VERTICAL, access.vector));
    indexed.set_operand(index_operand, index);
    let result = builder.insert(indexed).result(0);
    ir.replace(op, &[access.inserted.map_or(result, |_| copy(&HORIZONTAL, result))]);
    Some(())
}

fn select_lanes(ir: &Ir, op: Op) -> Option<()> {
    let (builder, (access, index_operand)) = (&ir.before(op).with_lanes(None), dynamic(ir, op)?);
    let index = builder.typed::<Int<_>>(op.operand(index_operand)).as_unsigned::<32>();
    let ty = access.vector.ty();
    let lane = |lane| builder.term(Lane::of(ir, access.vector, lane).build(builder, ty.element()));
    let lanes: Vec<_> = (0..access.lanes).map(lane).collect();
    let result = match access.inserted {
        None => builder.value(pick(index, 1, lanes)),
        Some(new) => lanes.into_iter().enumerate().fold(builder.poison(ty), |vector, (at, old)| {
            let chosen = if_zero(index ^ at as i128, builder.term(new), old);
            builder.insert_lane(vector, at, builder.value(chosen))
        }),
    };
    ir.replace(op, &[result]);
    Some(())
}

/// One of `choices`, by a tree of selects that tests one bit of `index` at each level, starting with
/// the bit of value `unit`.
pub fn pick(index: I32<Builder>, mut unit: i128, mut choices: Vec<Term>) -> Term {
    while choices.len() > 1 {
        let bit = index & unit;
        let halve = |pair: &[Term]| pair.get(1).map_or(pair[0], |&odd| if_zero(bit, pair[0], odd));
        (choices, unit) = (choices.chunks(2).map(halve).collect(), 2 * unit);
    }
    choices[0]
}

fn if_zero(x: I32<Builder>, then: Term, otherwise: Term) -> Term {
    match then.ty {
        _ if then == otherwise => then,
        Scalar::I32 | Scalar::F32 => {
            against_zero(x.domain(), Condition::Eq, x.term(), [then, otherwise])
        }
        ty => x.domain().apply(Opcode::Select, Flags::NONE, ty, &[x.eq(0).term(), then, otherwise]),
    }
}
