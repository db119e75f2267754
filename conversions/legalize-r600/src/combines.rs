//! Simplifications that keep every bit of the result.

use crate::assembled::{EXTRACTS, INSERTS, Index, Lane, LaneOp, lane_count};
use crate::{NO_MATCH, Row};
use gpu_opt_ir::{Def, Inst, Ir};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Bool, Flags, IntPredicate, Opcode, Scalar, Term};

/// A row from a function that finds what to rewrite and one that builds the replacement from that.
macro_rules! combine {
    ($name:literal, $roots:expr, $find:expr, $build:expr) => {
        Row {
            name: $name,
            roots: $roots,
            is_illegal: |_, ir, op| $find(ir, op).is_some(),
            rewrite: |_, ir, op| {
                let found = $find(ir, op).ok_or(NO_MATCH)?;
                ir.replace(op, &[$build(ir, op, found)]);
                Ok(())
            },
        }
    };
}

pub static TABLE: &[Row] = &[
    combine!(
        "negated_set_to_mask",
        &["arith.fptosi", "llvm.fptosi"],
        negated_set,
        extend_condition
    ),
    combine!("conversion_through_f64", &["arith.truncf", "llvm.fptrunc"], through_f64, convert),
    combine!("select_of_same_select", &["arith.select", "llvm.select"], reselection, reselect),
    crate::memory::SPREAD_SHORT_ARRAY,
];

/// Lowering takes vectors apart and assembles them, so these run after it too.
pub static LANES: &[Row] = &[
    combine!("extract_from_assembled", &EXTRACTS, extracted, extract),
    combine!("insert_into_assembled", &INSERTS, insertion, insert),
];

fn with_opcode(ir: &Ir, value: Value, opcode: Opcode) -> Option<Inst> {
    ir.inst(value).filter(|inst| inst.opcode == opcode)
}

/// The condition of `fptosi(-select(condition, 1.0, 0.0))`, which is that condition as a mask.
fn negated_set(ir: &Ir, op: Op) -> Option<Value> {
    let conversion = ir.inst(op.result(0)).filter(|inst| inst.ty.scalar == Scalar::I32)?;
    let negation = with_opcode(ir, conversion.operands()[0], Opcode::FNeg)?;
    let select = with_opcode(ir, negation.operands()[0], Opcode::Select)?;
    let &[condition, one, zero] = select.operands() else { return None };
    (select.ty.scalar == Scalar::F32
        && ir.ty(condition)?.is_vector == select.ty.is_vector
        && ir.constant(one) == Some(1.0_f32.to_bits().into())
        && ir.constant(zero) == Some(0))
    .then_some(condition)
}

fn extend_condition(ir: &Ir, op: Op, condition: Value) -> Value {
    let builder = ir.before(op);
    builder.finish(builder.typed::<Bool<_>>(condition).as_signed::<32>())
}

/// A conversion of an integer to `f64` that is exact, so that narrowing it rounds only once.
fn through_f64(ir: &Ir, op: Op) -> Option<Inst> {
    const PRECISION: u32 = f64::MANTISSA_DIGITS;
    let narrowing = ir.inst(op.result(0)).filter(|inst| inst.ty.scalar == Scalar::F32)?;
    let wide = ir.inst(narrowing.operands()[0]).filter(|inst| inst.ty.scalar == Scalar::F64)?;
    let source = wide.operands()[0];
    match wide.opcode {
        Opcode::UIToFp => ir.proves(source, |facts| facts.unsigned_bits() <= PRECISION),
        Opcode::SIToFp => ir.proves(source, |facts| facts.signed_bits() <= PRECISION + 1),
        _ => false,
    }
    .then_some(wide)
}

fn convert(ir: &Ir, op: Op, wide: Inst) -> Value {
    let builder = ir.before(op);
    builder.emit(wide.opcode, Flags::NONE, Scalar::F32, &[builder.term(wide.operands()[0])])
}

/// For `select(s == b, a, b)` or `select(s != b, a, b)` with `s = select(c, a, b)`: `s`, and whether
/// the test is for equality.
fn reselection(ir: &Ir, op: Op) -> Option<(Inst, bool)> {
    let outer = ir.inst(op.result(0))?;
    let &[condition, a, b] = outer.operands() else { return None };
    let comparison = ir.inst(condition)?;
    let Opcode::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)) = comparison.opcode else {
        return None;
    };
    let same = |x: Value, y: Value| {
        x == y
            || x.ty() == y.ty() && ir.constant(x).is_some_and(|bits| ir.constant(y) == Some(bits))
    };
    let &[left, right] = comparison.operands() else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(chosen, other)| {
        let inner = with_opcode(ir, chosen, Opcode::Select)?;
        (same(other, b) && same(inner.operands()[1], a) && same(inner.operands()[2], b))
            .then_some((inner, predicate == IntPredicate::Eq))
    })
}

fn reselect(ir: &Ir, op: Op, (inner, on_equal): (Inst, bool)) -> Value {
    if !on_equal {
        return inner.result;
    }
    let builder = ir.before(op);
    let operands = [0, 2, 1].map(|position| builder.term(inner.operands()[position]));
    builder.emit(Opcode::Select, Flags::NONE, inner.ty.scalar, &operands)
}

/// What a constant-index extract gives, if that is a scalar, maybe of another type of its size.
fn extracted(ir: &Ir, op: Op) -> Option<Lane> {
    let LaneOp { vector, index, .. } = LaneOp::of(ir, op)?;
    let mut lane = match index {
        Index::Lane(lane) => Lane::of(ir, vector, lane),
        Index::OutOfRange => Lane::Poison,
        Index::Dynamic(_) => return None,
    };
    if let Lane::Of(cast, position) = lane {
        let cast = cast.defining_op()?;
        matches!(cast.name().as_str(), "llvm.bitcast" | "vector.bitcast" | "arith.bitcast")
            .then_some(())?;
        let source = cast.operand(0);
        (lane_count(source.ty()) == lane_count(cast.result(0).ty())).then_some(())?;
        ir.ty(source).and(ir.ty(op.result(0)))?;
        lane = Lane::of(ir, source, position);
    }
    Some(lane).filter(|lane| !matches!(lane, Lane::Of(..)))
}

fn extract(ir: &Ir, op: Op, lane: Lane) -> Value {
    let (builder, ty) = (ir.before(op), op.result(0).ty());
    match (lane, ir.view_type(ty)) {
        (Lane::Known(term), Some(ty)) => builder.value(Term { ty: ty.scalar, ..term }),
        (Lane::Scalar(value), Some(wanted)) if value.ty() != ty => {
            builder.emit(Opcode::Bitcast, Flags::NONE, wanted.scalar, &[builder.term(value)])
        }
        _ => lane.build(&builder, ty),
    }
}

enum Insertion {
    OutOfRange,
    Needless(Value),
    /// Into the operands of a `vector.from_elements`, at this lane.
    IntoElements(Op, usize, Value),
}

fn insertion(ir: &Ir, op: Op) -> Option<Insertion> {
    /// Copying more operands for each insert would not be linear.
    const MAX_ELEMENTS: usize = 16;
    let LaneOp { vector, lanes, inserted, index, .. } = LaneOp::of(ir, op)?;
    let elements = vector.defining_op().filter(|op| op.is("vector.from_elements"));
    match index {
        Index::OutOfRange => Some(Insertion::OutOfRange),
        _ if matches!(ir.def(inserted?), Def::Poison) => Some(Insertion::Needless(vector)),
        Index::Lane(lane) if lanes <= MAX_ELEMENTS => {
            Some(Insertion::IntoElements(elements?, lane, inserted?))
        }
        _ => None,
    }
}

fn insert(ir: &Ir, op: Op, insertion: Insertion) -> Value {
    let (builder, ty) = (ir.before(op), op.result(0).ty());
    match insertion {
        Insertion::OutOfRange => builder.poison(ty),
        Insertion::Needless(vector) => vector,
        Insertion::IntoElements(elements, lane, inserted) => {
            let mut operands: Vec<_> = elements.operands().collect();
            operands[lane] = inserted;
            builder.build("vector.from_elements", &operands, &[], ty)
        }
    }
}
