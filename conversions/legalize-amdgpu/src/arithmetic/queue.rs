//! The divisions of one function, grouped so that those of the same operands share an expansion.

use super::division::{Problem, Rounding, expand};
use super::flow::Flow;
use super::operand::Range;
use super::reciprocal::Wanted;
use super::site::{Site, Steps};
use gpu_opt_expansions::DivRem;
use gpu_opt_ir::{Builder, Inst, Ir};
use gpu_opt_mlir::{Block, Op, Type, Value};
use gpu_opt_semantics::{Flags, Int, Opcode, Term, TermKind, Typed};
use rustc_hash::FxHashMap;

/// What an op wants of a division that rounds toward zero or down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Quotient,
    Remainder,
    /// The quotient, plus 1 unless the remainder is 0.
    Ceiling,
}

/// An operand, with equal constants equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Constant(Type, u128),
    Value(Value),
}

impl Identity {
    pub fn of(ir: &Ir, value: Value) -> Self {
        ir.constant(value).map_or(Self::Value(value), |bits| Self::Constant(value.ty(), bits))
    }
}

/// One expansion. It stands before `leader`, which dominates the other ops that use it.
struct Group {
    leader: Op,
    problem: Problem,
    wanted: Wanted,
    results: Option<[Term; 2]>,
}

#[derive(Default)]
pub struct Queue {
    pub flow: Flow,
    /// The ops that affine expressions were unfolded into.
    pub unfolded: FxHashMap<(Opcode, Identity, Identity), (Value, Block)>,
    /// In order of dominance. The flag marks the divisions of affine expressions.
    ops: Vec<(Op, bool)>,
}

impl Queue {
    pub fn push(&mut self, op: Op) {
        self.ops.push((op, false));
    }

    /// Queues an op that stands for a part of an affine expression: its divisor is positive, and an
    /// unsigned remainder stands for the remainder of rounding down, which has the same bounds.
    pub fn push_affine(&mut self, op: Op) {
        self.ops.push((op, true));
    }

    pub fn expand(self, ir: &Ir) {
        if !ir.is_pattern() {
            self.ops.iter().rev().for_each(|&(op, _)| erase_if_dead(ir, op));
        }
        let (mut groups, members) = self.group(ir);
        let (steps, mut spares) = (Steps::default(), Vec::new());
        let replacement = |&(op, group, part): &(Op, usize, Part)| {
            let (group, at): (&mut Group, _) = (&mut groups[group], ir.before(op));
            let (wanted, origin) = (group.wanted, Some(op));
            let site = Site { builder: at, wanted, origin, flow: &self.flow, steps: &steps };
            let results = *group.results.get_or_insert_with(|| expand(&site, group.problem));
            if group.leader != op {
                ir.record("division_shared", op);
            } else if !wanted.remainder && matches!(results[1].kind, TermKind::Symbol(_)) {
                // Rounding down needs the remainder for a moment.
                spares.extend(at.value(results[1]).defining_op());
            }
            at.value(select_part(&at, results, part))
        };
        let values: Vec<_> = members.iter().map(replacement).collect();
        ir.reset_analysis();
        // A replacement may be the result of an earlier op here, so that one is replaced later.
        for (&(op, ..), value) in members.iter().zip(values).rev() {
            if !ir.is_erased(op) {
                ir.replace(op, &[value]);
            }
        }
        if !ir.is_pattern() {
            spares.into_iter().for_each(|op| erase_if_dead(ir, op));
        }
    }

    fn group(&self, ir: &Ir) -> (Vec<Group>, Vec<(Op, usize, Part)>) {
        let (mut groups, mut members) = (Vec::<Group>::new(), Vec::with_capacity(self.ops.len()));
        let mut latest = FxHashMap::with_capacity_and_hasher(self.ops.len(), Default::default());
        for &(op, is_affine) in &self.ops {
            let Some(block) = op.block() else { continue };
            let inst = ir.inst(op.result(0)).expect("the op is a division");
            let (problem, part, assumes_positive) = read(ir, &inst, is_affine);
            let [n, d] = [problem.n, problem.d].map(|value| Identity::of(ir, value));
            let key = (n, d, problem.rounding, problem.exact, assumes_positive);
            let number = latest.entry(key).or_insert(usize::MAX);
            let leader = groups.get(*number).and_then(|group| group.leader.block());
            if !leader.is_some_and(|leader| self.flow.sees(block, leader)) {
                *number = groups.len();
                groups.push(Group {
                    leader: op,
                    problem,
                    wanted: Wanted::default(),
                    results: None,
                });
            }
            let wanted = &mut groups[*number].wanted;
            wanted.quotient |= part != Part::Remainder;
            wanted.remainder |= part != Part::Quotient;
            members.push((op, *number, part));
        }
        (groups, members)
    }
}

/// Also tells whether the problem holds only for a positive divisor, which other ops may not assume.
fn read(ir: &Ir, inst: &Inst, is_affine: bool) -> (Problem, Part, bool) {
    let (rounding, part) = match inst.opcode {
        Opcode::URem if is_affine => (Rounding::Down, Part::Remainder),
        Opcode::UDiv => (Rounding::Unsigned, Part::Quotient),
        Opcode::URem => (Rounding::Unsigned, Part::Remainder),
        Opcode::CeilUDiv => (Rounding::Unsigned, Part::Ceiling),
        Opcode::SDiv => (Rounding::TowardZero, Part::Quotient),
        Opcode::SRem => (Rounding::TowardZero, Part::Remainder),
        Opcode::FloorSDiv => (Rounding::Down, Part::Quotient),
        _ => (Rounding::Down, Part::Ceiling),
    };
    let [n, d] = [inst.operands()[0], inst.operands()[1]];
    let signed = is_affine || rounding != Rounding::Unsigned;
    let [n_range, d_range] = [n, d].map(|value| Range::of(ir, value, signed));
    let assumes_positive = is_affine && d_range.min < 0;
    let d_range = if assumes_positive { d_range.at_least(0) } else { d_range };
    // Without negative numbers all roundings agree, and can share one expansion.
    let rounding = if n_range.min >= 0 && d_range.min >= 0 { Rounding::Unsigned } else { rounding };
    let exact = inst.flags.contains(Flags::EXACT) && d_range.constant().is_some();
    (Problem { n, d, n_range, d_range, rounding, exact }, part, assumes_positive)
}

fn select_part(at: &Builder, results: [Term; 2], part: Part) -> Term {
    let [quotient, remainder] = results.map(|term| Int::new(at, term));
    match part {
        Part::Quotient => quotient.term(),
        Part::Remainder => remainder.term(),
        Part::Ceiling => DivRem { quotient, remainder }.ceiling().term(),
    }
}

fn erase_if_dead(ir: &Ir, op: Op) {
    if !ir.is_erased(op) && ir.is_dead(op) {
        ir.erase(op);
    }
}
