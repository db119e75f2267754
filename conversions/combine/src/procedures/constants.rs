//! Finds constants, and puts them where the declared rules look for them.

use super::{Procedure, Root, replaced_by};
use crate::combiner::{Change, Combiner};
use crate::dispatch::swapped;
use crate::graph::{Kind, lane_count};
use crate::results::constant;
use gpu_opt_ir::{Def, Ir, Ty};
use gpu_opt_mlir::{Op, Trait, Value};
use gpu_opt_semantics::{Domain, Opcode, Scalar, Term, facts::Facts, mask, sign_extend};
use smallvec::SmallVec;

pub const FOLD_CONSTANTS: Procedure<Root> = Procedure {
    name: "fold_constants",
    doc: "An op on constants is computed, lane by lane, unless that is undefined behaviour. An op on \
          poison is poison, and a select ignores an arm that is.",
    run: fold_constants,
};

pub const SETTLE_OPERAND: Procedure<Root> = Procedure {
    name: "settle_operand",
    doc: "An `undef` operand becomes zero. One that is put together from constant, `undef` and poison \
          lanes becomes a plain constant, and a splat if it can be.",
    run: settle_operand,
};

pub const CONSTANT_TO_RIGHT: Procedure<Root> = Procedure {
    name: "constant_to_right",
    doc: "The constant operand of a commutative op or a comparison goes on the right.",
    run: constant_to_right,
};

pub const ALL_BITS_KNOWN: Procedure<Root> = Procedure {
    name: "all_bits_known",
    doc: "An op whose result the analysis knows is that constant.",
    run: |combiner, root| {
        let facts = combiner.state.graph.facts(root.id);
        facts
            .is_none_or(|facts| facts.constant().is_some())
            .then(|| all_bits_known(combiner, root))?
    },
};

pub const KNOWN_VALUE: Procedure<Op> = Procedure {
    name: "known_value",
    doc: "So is any other op without effects, such as a query for a block size that the kernel states.",
    run: known_value,
};

fn fold_constants(combiner: &mut Combiner, Root { inst, operation, .. }: &Root) -> Option<Change> {
    let graph = &combiner.state.graph;
    let nodes = || operation.operands().iter().map(|&operand| &graph[operand]);
    if let Some(poison) = nodes().position(|node| matches!(node.kind, Kind::Poison)) {
        let builder = combiner.builder(inst);
        return replaced_by(
            &builder,
            match (inst.opcode, poison) {
                (Opcode::Freeze, _) => Term::known(inst.ty.scalar, 0),
                (Opcode::Select, 1 | 2) => combiner.term(&builder, operation.operands[3 - poison]),
                _ => Term::poison(inst.ty.scalar),
            },
        );
    }
    nodes().all(|node| node.is_constant()).then_some(())?;
    let fold = |lane| {
        let operands: SmallVec<[Term; 3]> =
            nodes().filter_map(|node| node.lane(lane, node.ty.scalar)).collect();
        combiner.ir.fold(inst.opcode, inst.flags, inst.ty.scalar, &operands)
    };
    let count = nodes().map(|node| node.lane_count()).max()?;
    let lanes = (0..count).map(fold).collect::<Option<SmallVec<[Term; 1]>>>()?;
    let builder = combiner.builder(inst);
    replaced_by(&builder, constant(&builder, inst.ty.scalar, lanes.into_iter()))
}

fn settle_operand(combiner: &mut Combiner, Root { inst, operation, .. }: &Root) -> Option<Change> {
    let (position, ty, lanes) =
        operation.operands().iter().enumerate().find_map(|(position, &operand)| {
            let node = &combiner.state.graph[operand];
            matches!(node.kind, Kind::Leaf).then_some(())?;
            Some((position, node.ty, unsettled_lanes(combiner.ir, node.value, node.ty)?))
        })?;
    let builder = combiner.builder(inst);
    let settled = builder.value(constant(&builder, ty.scalar, lanes.into_iter()));
    let mut operands = combiner.terms(&builder, operation);
    operands[position] = builder.term(settled);
    replaced_by(&builder, builder.apply(inst.opcode, inst.flags, inst.ty.scalar, &operands))
}

/// The lanes of `undef`, or of a chain that inserts constants into a constant. Lanes that may be
/// anything are poison, unless all are and some is `undef`.
fn unsettled_lanes(ir: &Ir, mut value: Value, ty: Ty) -> Option<Vec<Term>> {
    let is_undef = |value: Value| value.defining_op().is_some_and(|op| op.is("llvm.mlir.undef"));
    let insertion =
        |value: Value| value.defining_op().filter(|op| ty.is_vector && op.is("llvm.insertelement"));
    let zero = || vec![Term::known(ty.scalar, 0)];
    if is_undef(value) {
        return Some(zero());
    }
    insertion(value)?;
    let lane_of = |value| match ir.def(value) {
        Def::Constant(term) => Some(term),
        Def::Poison => Some(Term::poison(ty.scalar)),
        _ => is_undef(value).then_some(Term::poison(ty.scalar)),
    };
    let mut lanes = vec![None; lane_count(ty)?];
    for _ in 0..lanes.len() {
        let Some(op) = insertion(value) else { break };
        let lane = lanes.get_mut(usize::try_from(ir.constant(op.operand(2))?).ok()?)?;
        lane.get_or_insert(lane_of(op.operand(1))?);
        value = op.operand(0);
    }
    let lanes: Vec<_> =
        lanes.into_iter().map(|lane| lane.or_else(|| lane_of(value))).collect::<Option<_>>()?;
    Some(if lanes.iter().any(|lane| lane.bits().is_some()) { lanes } else { zero() })
}

fn constant_to_right(
    combiner: &mut Combiner,
    Root { inst, operation, .. }: &Root,
) -> Option<Change> {
    let opcode = swapped(inst.opcode)?;
    let builder = combiner.builder(inst);
    let mut operands = combiner.terms(&builder, operation);
    operands.swap(0, 1);
    replaced_by(&builder, builder.apply(opcode, inst.flags, inst.ty.scalar, &operands))
}

#[inline(never)]
fn all_bits_known(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    let term = only_value(combiner.ir, root.inst.result, root.inst.ty)?;
    replaced_by(&combiner.builder(&root.inst), term)
}

fn known_value(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let ir = combiner.ir;
    let result = Some(op.result(0)).filter(|result| !result.is_unused())?;
    let term = only_value(ir, result, ir.ty(result)?)?;
    // A constant that the view cannot read would be replaced by itself.
    (op.has(Trait::EffectFree) && op.attribute("value").is_none()).then_some(())?;
    replaced_by(&ir.before(op), term)
}

/// The one value that the facts allow, if it is the same at each width of `index`.
#[inline]
fn only_value(ir: &Ir, value: Value, ty: Ty) -> Option<Term> {
    let facts = ty.scalar.is_integer().then(|| ir.facts(value))?;
    let term = Term::known(Scalar::int(facts.width())?, facts.constant()?);
    let agrees =
        |facts: &Facts| facts.constant() == term.bits().map(|bits| bits & mask(facts.width()));
    let stored = sign_extend(term.bits()?, facts.width());
    ir.proves(value, agrees).then(|| Term::known(ty.scalar, stored as u128))
}
