//! Turns a loop-free function into terms, one for each lane of each value.

mod affine;
mod control;
mod dispatch;
mod scalar;
mod signature;
mod vector;

use gpu_opt_amdgcn::intrinsics;
use gpu_opt_ir::{Def, Inst, Ir, attribute_values};
use gpu_opt_mlir::{Op, Type, Value};
use gpu_opt_semantics::{Domain, Flags, Int, OpDef, Opcode, Scalar, Term, Typed};
use gpu_opt_smt::{Program, Run};
use rustc_hash::FxHashMap;

pub use signature::claim_of;

const MAX_LANES: usize = 4096;

/// Why a function cannot be expressed.
pub struct Unsupported(pub String);

type Lowered<T> = Result<T, Unsupported>;

/// The lanes of a vector in row-major order, the fields of a pair one after the other, or a scalar.
type Lanes = Vec<Term>;

type Number<'a> = Int<'a, Run<'a>>;

fn unsupported(op: Op) -> Unsupported {
    Unsupported(format!("unsupported op '{}' at {}", op.name().as_str(), op.location()))
}

/// A scalar operand goes to every lane.
fn lane(lanes: &[Term], index: usize) -> Term {
    lanes[if lanes.len() == 1 { 0 } else { index }]
}

struct Lowering<'a> {
    ir: &'a Ir<'a>,
    run: &'a Run<'a>,
    program: &'a Program,
    index_width: u32,
    uses_index: bool,
    /// What the hardware guarantees of the ids and sizes that were read.
    launch_is_possible: Term,
    /// Stand-ins for undefined lanes, which may be moved around but must not reach a result.
    undefs: Vec<Term>,
    depth: usize,
    values: FxHashMap<Value, Lanes>,
}

impl<'a> Lowering<'a> {
    /// The element type and the number of lanes.
    fn shape(&mut self, ty: Type) -> Lowered<(Scalar, usize)> {
        let sizes = ty.shape().into_iter().flatten();
        let count = sizes.fold(1_usize, |count, size| count.saturating_mul(size as usize));
        let view = self.ir.view_type(ty).filter(|_| !ty.is_scalable() && count <= MAX_LANES);
        let scalar = view.ok_or_else(|| Unsupported(format!("unsupported type '{ty}'")))?.scalar;
        self.uses_index |= scalar == Scalar::Index;
        Scalar::int(self.index_width)
            .map(|_| (scalar.at(self.index_width), count))
            .ok_or_else(|| Unsupported(format!("index has {} bits", self.index_width)))
    }

    /// Arguments of unsupported types have no lanes, which matters only once they are used.
    fn lanes(&self, value: Value) -> Lowered<Lanes> {
        let missing = || Unsupported(format!("unsupported type '{}'", value.ty()));
        self.values.get(&value).cloned().ok_or_else(missing)
    }

    fn operands(&self, op: Op) -> Lowered<Vec<Lanes>> {
        op.operands().map(|operand| self.lanes(operand)).collect()
    }

    fn number(&self, term: Term) -> Number<'a> {
        Int::new(self.run, term)
    }

    fn lower(&mut self, op: Op) -> Lowered<()> {
        let results = match self.ir.decode(op) {
            Def::Constant(term) => {
                let (ty, count) = self.shape(op.result(0).ty())?;
                vec![vec![Term::known(ty, term.bits().unwrap_or_default()); count]]
            }
            Def::Poison => {
                let (ty, count) = self.shape(op.result(0).ty())?;
                vec![vec![Term::poison(ty); count]]
            }
            Def::Inst(inst) => vec![self.inst(inst)?],
            Def::Target(definition, _) => vec![self.target_op(definition, op)?],
            Def::Opaque if op.regions().len() > 0 => self.structured(op)?,
            Def::Opaque => self.other(op)?,
        };
        self.values.extend(op.results().zip(results));
        Ok(())
    }

    fn inst(&mut self, Inst { op, opcode, flags, ty, .. }: Inst) -> Lowered<Lanes> {
        let ((ty, count), operands) = (self.shape(ty.handle)?, self.operands(op)?);
        let one = |index| {
            let terms: Vec<_> = operands.iter().map(|lanes| lane(lanes, index)).collect();
            match (opcode, flags) {
                (Opcode::IndexCast | Opcode::IndexCastU, Flags::NONE) => {
                    self.number(terms[0]).resize(ty, opcode == Opcode::IndexCast).term()
                }
                _ => self.run.apply(opcode, flags, ty, &terms),
            }
        };
        Ok((0..count).map(one).collect())
    }

    fn target_op(&mut self, definition: &OpDef, op: Op) -> Lowered<Lanes> {
        let meaning = definition.meaning.ok_or_else(|| unsupported(op))?;
        let (operands, attributes) =
            (self.operands(op)?.concat(), attribute_values(definition, op));
        Ok(vec![meaning(self.run, &operands, &attributes)])
    }

    /// An op without regions that the optimizer's view leaves opaque.
    fn other(&mut self, op: Op) -> Lowered<Vec<Lanes>> {
        if let Some(definition) = intrinsics::op_of(self.ir, op) {
            return Ok(vec![self.target_op(definition, op)?]);
        }
        if let Some(lanes) = self.dispatch_query(op)? {
            return Ok(vec![lanes]);
        }
        if op.name().dialect() == "affine" {
            return self.affine(op);
        }
        match self.lane_movement(op)? {
            Some(results) => Ok(results),
            None => self.arithmetic(op),
        }
    }
}
