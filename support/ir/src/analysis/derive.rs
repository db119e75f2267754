//! The facts of one value, from those of its inputs.

use super::{Inputs, Query, dispatch};
use crate::affine::{self, MOD, Node};
use crate::{Def, Ir, attribute_values, tables::NameKind};
use gpu_opt_mlir::{AffineKind, Attribute, Block, Op, Trait, Value};
use gpu_opt_semantics::facts::{Facts, FactsDomain};
use gpu_opt_semantics::{Flags, IntPredicate, OpDef, Opcode, Scalar, mask, sign_extend};
use smallvec::SmallVec;

pub(super) fn facts_of(inputs: &mut Inputs, value: Value) -> Facts {
    let (ir, op) = (inputs.ir, value.defining_op());
    let scalar = ir.ty(value).map(|ty| ty.scalar);
    let width = inputs.width_of(scalar);
    if !scalar.is_some_and(Scalar::is_integer) {
        return Facts::unknown(width);
    }
    let derived = match (op.map_or(Def::Opaque, |op| ir.decode(op)), op) {
        (Def::Constant(term), _) => return Facts::exactly(width, term.bits().unwrap_or_default()),
        (Def::Inst(inst), _) => {
            let first = inputs.facts(inst.operands()[0]);
            let [second, third] = [1, 2].map(|at| Some(inputs.facts(*inst.operands().get(at)?)));
            let [second, third] = [&second, &third].map(|slot| slot.as_ref().unwrap_or(&first));
            let slots = [&first, second, third];
            inputs.complete.then(|| Facts::of_slots(inst.opcode, inst.flags, width, slots))
        }
        (Def::Target(definition, op), _) if definition.meaning.is_none() => {
            let bound = op.attribute("upper_bound").and_then(Attribute::as_integer);
            bound.and_then(|bound| {
                Some(Facts::unsigned_range(width, 0, u128::try_from(bound).ok()?.checked_sub(1)?))
            })
        }
        (Def::Target(definition, op), _) => of_target_op(inputs, definition, op),
        // The commonest source of numbers, which need not be searched for a range.
        (_, Some(op)) if op.is("llvm.load") || op.is("memref.load") => None,
        (_, Some(op)) => both(of_result(inputs, op, value, width), stated_range(ir, op, width)),
        (_, None) => of_argument(inputs, value, width),
    };
    both(derived, ir.assumed(value, width)).unwrap_or_else(|| Facts::unknown(width))
}

/// Pushes the values whose facts [`facts_of`] may derive from one operand of `op`. There are few,
/// however many values the op passes on.
pub(super) fn push_dependents(op: Op, position: usize, values: &mut SmallVec<[Value; 8]>) {
    /// The ids and sizes of a launch. Of a loop's arguments only the first counts.
    const DERIVED_ARGUMENTS: usize = 3 * Query::OF_LAUNCH.len();
    if op.regions().len() != 0 {
        values.extend(op.body().into_iter().flat_map(Block::arguments).take(DERIVED_ARGUMENTS));
    } else if op.successors().len() != 0 {
        values.extend(op.receiver_of(position));
    } else if op.results().len() != 0 {
        values.extend(op.results());
    } else if let Some(parent) = op.parent().filter(|parent| position < parent.results().len())
        && op.has(Trait::Terminator)
    {
        values.push(parent.result(position));
    }
}

pub(super) fn both(a: Option<Facts>, b: Option<Facts>) -> Option<Facts> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.meet(&b)),
        _ => a.or(b),
    }
}

fn any_of(inputs: &mut Inputs, values: impl Iterator<Item = Value>) -> Option<Facts> {
    values.map(|value| inputs.facts(value)).reduce(|a, b| a.join(&b))
}

fn of_target_op(inputs: &mut Inputs, definition: &OpDef, op: Op) -> Option<Facts> {
    let (meaning, domain) = (definition.meaning?, FactsDomain::default());
    let term = |value| Some(domain.term(inputs.ir.ty(value)?.scalar, inputs.facts(value)));
    let operands: Vec<_> = op.operands().map(term).collect::<Option<_>>()?;
    inputs
        .complete
        .then(|| domain.facts(meaning(&domain, &operands, &attribute_values(definition, op))))
}

fn of_result(inputs: &mut Inputs, op: Op, value: Value, width: u32) -> Option<Facts> {
    if let NameKind::Constant(_) = inputs.ir.tables.kind(op.name()) {
        let elements = op.attribute("value")?;
        let stored = inputs.ir.ty(value)?.scalar.width();
        let lanes = (0..).map_while(|lane| elements.element_bits(lane));
        let lanes = lanes.take(value.ty().shape()?.iter().product::<i64>() as usize);
        let exact = |(bits, found)| {
            if found == stored { Facts::exactly(width, bits) } else { Facts::unknown(width) }
        };
        return lanes.map(exact).reduce(|a, b| a.join(&b));
    }
    if let Some(source) = inputs.ir.splat_source(op) {
        return Some(inputs.facts(source));
    }
    match op.name().as_str() {
        "vector.broadcast" | "vector.extract" | "vector.shape_cast" | "llvm.extractelement" => {
            Some(inputs.facts(op.operand(0)))
        }
        "vector.insert" | "vector.shuffle" | "llvm.insertelement" | "llvm.shufflevector" => {
            any_of(inputs, op.operands().take(2))
        }
        "vector.from_elements" => any_of(inputs, op.operands()),
        "scf.if" | "affine.if" => {
            let yields = op.regions().filter_map(|region| region.entry()?.last());
            any_of(inputs, yields.map(|op| op.operand(value.position())))
        }
        "memref.dim" | "tensor.dim" => Some(Facts::unsigned_range(width, 0, mask(width - 1))),
        "affine.apply" | "affine.min" => of_affine_op(inputs, op, Opcode::SMin),
        "affine.max" => of_affine_op(inputs, op, Opcode::SMax),
        _ => dispatch::of_query(inputs, op, width),
    }
}

/// The results of the op's map, combined by `combine`.
fn of_affine_op(inputs: &mut Inputs, op: Op, combine: Opcode) -> Option<Facts> {
    let (map, width) = (op.attribute("map")?.as_affine_map()?, inputs.index_width());
    let operands: Vec<_> = op.operands().map(|operand| inputs.facts(operand)).collect();
    let of_node = |node| {
        Some(match node {
            Node::Constant(number) => Facts::exactly(width, number as u128),
            Node::Operand(position) => operands[position],
            Node::Binary(opcode, left, right) => of_affine_node(opcode, left, right, width),
        })
    };
    let results = map.results().map(|expr| affine::evaluate(map, expr, of_node));
    results.reduce(|a, b| Some(Facts::of_op(combine, Flags::NONE, width, &[a?, b?])))?
}

fn of_affine_node(opcode: Opcode, left: Facts, right: Facts, width: u32) -> Facts {
    let (opcode, left) = match opcode {
        Opcode::Add | Opcode::Mul => (opcode, left),
        _ if right.smin() <= 0 => return Facts::unknown(width),
        Opcode::FloorSDiv if left.is_non_negative() => (Opcode::UDiv, left),
        // `mod` is below its divisor whatever the sign of the dividend.
        MOD if !left.is_non_negative() => (opcode, Facts::unknown(width)),
        _ => (opcode, left),
    };
    Facts::of_op(opcode, Flags::NONE, width, &[left, right])
}

fn of_argument(inputs: &mut Inputs, value: Value, width: u32) -> Option<Facts> {
    if inputs.cache.loops.is_cut(value.block()?) {
        return None;
    }
    if let Some(edges) = value.incoming() {
        return any_of(inputs, edges.into_iter().map(|(branch, operand)| branch.operand(operand)));
    }
    let (owner, position) =
        (value.block().filter(|block| block.is_entry())?.parent()?, value.position());
    match owner.name().as_str() {
        "scf.for" if position == 0 => {
            let (from, below) = match owner.attribute("unsignedCmp") {
                Some(_) => (IntPredicate::Uge, IntPredicate::Ult),
                None => (IntPredicate::Sge, IntPredicate::Slt),
            };
            let [start, end] = [0, 1].map(|bound| inputs.facts(owner.operand(bound)));
            Some(Facts::implied_by(from, start).meet(&Facts::implied_by(below, end)))
        }
        "affine.for" if position == 0 => {
            let bound = |name| {
                let map = owner.attribute(name)?.as_affine_map()?;
                let AffineKind::Constant(bound) = map.kind(map.results().next()?) else {
                    return None;
                };
                Some(i128::from(bound))
            };
            Some(Facts::signed_range(width, bound("lowerBoundMap")?, bound("upperBoundMap")? - 1))
        }
        "gpu.launch" => dispatch::of_launch_argument(inputs, owner, position, width),
        _ if owner.has(Trait::Function) => range(
            inputs.ir,
            owner.attribute("arg_attrs")?.element(position)?.entry("llvm.range")?,
            width,
        ),
        _ => None,
    }
}

/// The range that an `llvm` or `rocdl` op states for its result.
fn stated_range(ir: &Ir, op: Op, width: u32) -> Option<Facts> {
    matches!(op.name().dialect(), "llvm" | "rocdl").then_some(())?;
    let on_call = || op.attribute("res_attrs")?.as_array()?.next()?.entry("llvm.range");
    range(ir, op.attribute("range").or_else(on_call)?, width)
}

fn range(ir: &Ir, attribute: Attribute, width: u32) -> Option<Facts> {
    let (from, below) = ir.constant_range(attribute, width)?;
    let (min, max) = (from as u128 & mask(width), below.wrapping_sub(1) as u128 & mask(width));
    let signed = Facts::signed_range(width, sign_extend(min, width), sign_extend(max, width));
    Some(Facts::unsigned_range(width, min, max).meet(&signed))
}
