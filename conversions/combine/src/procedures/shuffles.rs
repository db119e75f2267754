//! Shifts before lanes are copied or permuted.

use super::{Procedure, Root};
use crate::combiner::{Change, Combiner};
use crate::graph::{Kind, lane_count};
use gpu_opt_ir::{Ir, Ty};
use gpu_opt_mlir::{Attribute, Op, Value};
use gpu_opt_semantics::{Domain, Term};

pub const SHIFT_BEFORE_SHUFFLE: Procedure<Root> = Procedure {
    name: "shift_before_shuffle",
    doc: "A shift of two like shuffles or broadcasts of one source each, or of one and a splat \
          constant, is done on the sources. One of the shuffles must die.",
    run: shift_before_shuffle,
};

/// An op that takes each of its lanes from its first operand, and has no fewer.
struct Shuffle {
    op: Op,
    source: Ty,
    mask: Option<Attribute>,
}

impl Shuffle {
    fn of(ir: &Ir, value: Value) -> Option<Self> {
        let op = value.defining_op()?;
        let is_shuffle = op.is("llvm.shufflevector") || op.is("vector.shuffle");
        (is_shuffle || op.is("vector.broadcast")).then_some(())?;
        let (source, mask) = (ir.ty(op.operand(0))?, op.attribute("mask"));
        if is_shuffle {
            let (picks, rows) = (mask?.as_integers()?, *source.handle.shape()?.first()?);
            (picks.iter().all(|&pick| pick < rows)
                && lane_count(source)? <= lane_count(ir.ty(value)?)?)
            .then_some(())?;
        }
        Some(Self { op, source, mask })
    }
}

fn shift_before_shuffle(
    combiner: &mut Combiner,
    Root { inst, operation, .. }: &Root,
) -> Option<Change> {
    inst.ty.is_vector.then_some(())?;
    let (ir, graph) = (combiner.ir, &combiner.state.graph);
    let sides = operation.operands().iter().map(|&id| match graph[id].kind {
        Kind::Splat(bits) => Some(Err(bits)),
        _ => Shuffle::of(ir, graph[id].value).map(Ok),
    });
    let sides = sides.collect::<Option<Vec<Result<Shuffle, u128>>>>()?;
    let shuffles = || sides.iter().flatten();
    let first = shuffles().next()?;
    let kind = |shuffle: &Shuffle| (shuffle.op.name(), shuffle.source, shuffle.mask);
    shuffles().all(|shuffle| kind(shuffle) == kind(first)).then_some(())?;
    shuffles().any(|shuffle| combiner.is_used_once(shuffle.op.result(0))).then_some(())?;

    let builder = combiner.builder(inst).with_lanes(first.source.lanes());
    let operands = [&sides[0], &sides[1]].map(|side| match side {
        Ok(shuffle) => builder.term(shuffle.op.operand(0)),
        Err(bits) => Term::known(inst.ty.scalar, *bits),
    });
    let shifted = builder.value(builder.apply(inst.opcode, inst.flags, inst.ty.scalar, &operands));
    let copy = first.op.deep_copy();
    for (position, operand) in first.op.operands().enumerate() {
        if operand == first.op.operand(0) {
            copy.set_operand(position, shifted);
        }
    }
    Some(Change::Replaced(builder.insert(copy).result(0)))
}
