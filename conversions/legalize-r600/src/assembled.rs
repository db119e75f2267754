//! Tracing a lane of a one-dimensional vector back to the scalar that it was made from.

use gpu_opt_ir::{Builder, Def, Ir};
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::Term;

/// Tracing gives up after this many ops, which keeps it linear on long chains.
const MAX_STEPS: usize = 32;

pub const EXTRACTS: [&str; 2] = ["llvm.extractelement", "vector.extract"];
pub const INSERTS: [&str; 2] = ["llvm.insertelement", "vector.insert"];
pub const LANE_OPS: &[&str] = &[EXTRACTS[0], EXTRACTS[1], INSERTS[0], INSERTS[1]];

/// The number of lanes of a fixed vector with one dimension.
pub fn lane_count(ty: Type) -> Option<usize> {
    (ty.kind() == TypeKind::Vector && !ty.is_scalable()).then_some(())?;
    let [lanes] = ty.shape()?[..] else { return None };
    Some(lanes as usize)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Index {
    Lane(usize),
    /// Poison, or a constant past the end.
    OutOfRange,
    /// The operand with this number.
    Dynamic(usize),
}

/// An extract of one lane, or an insert of one.
#[derive(Clone, Copy)]
pub struct LaneOp {
    pub vector: Value,
    /// Which operand `vector` is.
    pub vector_operand: usize,
    pub lanes: usize,
    pub inserted: Option<Value>,
    pub index: Index,
}

impl LaneOp {
    pub fn of(ir: &Ir, op: Op) -> Option<LaneOp> {
        let (vector_operand, inserted, index_operand) = match op.name().as_str() {
            "llvm.extractelement" | "vector.extract" => (0, None, 1),
            "llvm.insertelement" => (0, Some(op.operand(1)), 2),
            "vector.insert" => (1, Some(op.operand(0)), 2),
            _ => return None,
        };
        let vector = op.operand(vector_operand);
        let lanes = lane_count(vector.ty())?;
        let scalar = inserted.unwrap_or_else(|| op.result(0));
        (scalar.ty() == vector.ty().element()).then_some(())?;
        let known = |lane: u128| match lane < lanes as u128 {
            true => Index::Lane(lane as usize),
            false => Index::OutOfRange,
        };
        let index = match op.operands().nth(index_operand).map(|index| ir.def(index)) {
            None => known(*op.attribute("static_position")?.as_integers()?.first()? as u128),
            Some(Def::Constant(term)) => known(term.bits()?),
            Some(Def::Poison) => Index::OutOfRange,
            Some(_) => Index::Dynamic(index_operand),
        };
        Some(LaneOp { vector, vector_operand, lanes, inserted, index })
    }
}

/// Where a lane comes from. Equal lanes have equal bits.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Poison,
    /// Unlike poison it must not spread, so it cannot become poison in a value that is used on.
    Undef,
    Known(Term),
    Scalar(Value),
    /// A lane of a vector that cannot be seen through.
    Of(Value, usize),
}

impl Lane {
    pub fn of(ir: &Ir, vector: Value, lane: usize) -> Lane {
        Lane::Of(vector, lane).traced(ir)
    }

    /// Follows inserts, extracts and shuffles at constant positions.
    pub fn traced(mut self, ir: &Ir) -> Lane {
        for _ in 0..MAX_STEPS {
            match self.step(ir) {
                Some(earlier) => self = earlier,
                None => break,
            }
        }
        self
    }

    fn step(self, ir: &Ir) -> Option<Lane> {
        let (Lane::Scalar(value) | Lane::Of(value, _)) = self else { return None };
        let op = value.defining_op()?;
        match (op.name().as_str(), ir.decode(op)) {
            ("llvm.mlir.undef", _) => return Some(Lane::Undef),
            ("llvm.mlir.poison" | "ub.poison", _) => return Some(Lane::Poison),
            (_, Def::Constant(term)) => return Some(Lane::Known(term)),
            _ => {}
        }
        match (self, LaneOp::of(ir, op)) {
            (_, Some(LaneOp { index: Index::OutOfRange, .. })) => Some(Lane::Poison),
            (Lane::Of(_, lane), Some(LaneOp { vector, inserted, index: Index::Lane(at), .. })) => {
                Some(if at == lane { Lane::Scalar(inserted?) } else { Lane::Of(vector, lane) })
            }
            (_, Some(LaneOp { vector, index: Index::Lane(at), .. })) => Some(Lane::Of(vector, at)),
            (Lane::Of(_, lane), None) => Self::of_result(ir, op, lane),
            _ => None,
        }
    }

    fn of_result(ir: &Ir, op: Op, lane: usize) -> Option<Lane> {
        match op.name().as_str() {
            "vector.from_elements" => Some(Lane::Scalar(op.operand(lane))),
            "vector.broadcast" => ir.splat_source(op).map(Lane::Scalar),
            "arith.constant" | "llvm.mlir.constant" => {
                let scalar = ir.ty(op.result(0))?.scalar;
                let (bits, width) = op.attribute("value")?.element_bits(lane)?;
                (width == scalar.width()).then(|| Lane::Known(Term::known(scalar, bits)))
            }
            "vector.shuffle" | "llvm.shufflevector" => {
                let first = lane_count(op.operand(0).ty())?;
                lane_count(op.operand(1).ty())?;
                Some(match usize::try_from(op.attribute("mask")?.as_integers()?[lane]) {
                    Ok(pick) if pick < first => Lane::Of(op.operand(0), pick),
                    Ok(pick) => Lane::Of(op.operand(1), pick - first),
                    Err(_) => Lane::Poison,
                })
            }
            _ => None,
        }
    }

    /// The lane as a scalar of type `ty`.
    pub fn build(self, builder: &Builder, ty: Type) -> Value {
        match self {
            Lane::Poison => builder.poison(ty),
            Lane::Undef => builder.build("llvm.mlir.undef", &[], &[], ty),
            Lane::Known(term) => builder.with_lanes(None).value(term),
            Lane::Scalar(value) => value,
            Lane::Of(vector, lane) => builder.extract_lane(vector, lane),
        }
    }
}
