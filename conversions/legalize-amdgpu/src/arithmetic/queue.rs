//! The divisions of one function, grouped so that those of the same operands share an expansion.

use super::division::{Problem, Rounding, expand};
use super::flow::{Flow, is_arithmetic};
use super::operand::Range;
use super::site::{Site, Steps, Thrift};
use gpu_opt_amdgcn::reciprocal::Wanted;
use gpu_opt_ir::{Inst, Ir};
use gpu_opt_mlir::{Block, Op, Type, Value};
use gpu_opt_semantics::{Flags, Opcode, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// The position of a result among those of an expansion.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Quotient,
    Remainder,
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
    /// Whether the expansions are at least [`Thrift::Frugal`].
    pub is_frugal: bool,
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

    pub fn expand(mut self, ir: &Ir) {
        if !ir.is_pattern() {
            self.ops.iter().rev().for_each(|&(op, _)| erase_if_dead(ir, op));
            self.lift(ir);
        }
        let (mut groups, members) = self.group(ir);
        let steps = Steps::default();
        let mut counts = FxHashMap::<Option<Block>, usize>::default();
        for group in groups.iter().filter(|_| self.is_frugal) {
            *counts.entry(self.flow.loop_around(group.leader)).or_default() += 1;
        }
        let thrift_of =
            |group: &Group| match self.is_frugal.then(|| self.flow.loop_around(group.leader)) {
                None => Thrift::None,
                Some(body @ Some(_)) if counts[&body] > 1 => Thrift::Strict,
                Some(_) => Thrift::Frugal,
            };
        let thrifts: Vec<_> = groups.iter().map(thrift_of).collect();
        let replacement = |&(op, group, part): &(Op, usize, Part)| {
            let thrift = thrifts[group];
            let (group, at): (&mut Group, _) = (&mut groups[group], ir.before(op));
            let (wanted, flow) = (group.wanted, &self.flow);
            let origin = (!self.is_frugal).then_some(op);
            let site = Site { builder: at, wanted, origin, thrift, flow, steps: &steps };
            let results = *group.results.get_or_insert_with(|| expand(&site, group.problem));
            if group.leader != op {
                site.record("division_shared");
            }
            at.value(results[part as usize])
        };
        let values: Vec<_> = members.iter().map(replacement).collect();
        ir.reset_analysis();
        // A replacement may be the result of an earlier op here, so that one is replaced later.
        for (&(op, ..), value) in members.iter().zip(values).rev() {
            if !ir.is_erased(op) {
                ir.replace(op, &[value]);
            }
        }
    }

    /// Moves each wide division, with the steps towards it, out of the loops that do not change it.
    /// LLVM would do that for the op, but cannot for the branch that it becomes.
    fn lift(&mut self, ir: &Ir) {
        let is_in_loop = |op: Op| self.flow.loop_around(op).is_some();
        let may_branch = |op: Op| {
            ir.ty(op.result(0)).is_some_and(|ty| ty.scalar.at(64).width() > 32)
                && ir.constant(op.operand(1)).is_none()
        };
        let queued: FxHashSet<_> =
            self.ops.iter().map(|it| it.0).filter(|&op| is_in_loop(op)).collect();
        let mut pending: Vec<_> = queued.iter().copied().filter(|&op| may_branch(op)).collect();
        let mut steps = FxHashSet::default();
        while let Some(op) = pending.pop() {
            if (queued.contains(&op) || is_arithmetic(ir, op) && is_in_loop(op)) && steps.insert(op)
            {
                pending.extend(op.operands().filter_map(Value::defining_op));
            }
        }
        if !steps.is_empty() {
            ir.ops().into_iter().filter(|op| steps.contains(op)).for_each(|op| self.flow.lift(op));
            ir.reset_analysis();
            let positions: FxHashMap<_, _> = ir.ops().into_iter().zip(0usize..).collect();
            self.ops.sort_by_key(|(op, _)| positions.get(op).copied());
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
            let key = (n, d, problem.signed, problem.rounding, problem.exact, assumes_positive);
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
            wanted.quotient |= part == Part::Quotient;
            wanted.remainder |= part == Part::Remainder;
            members.push((op, *number, part));
        }
        (groups, members)
    }
}

/// Also tells whether the problem holds only for a positive divisor, which other ops may not assume.
fn read(ir: &Ir, inst: &Inst, is_affine: bool) -> (Problem, Part, bool) {
    use Opcode::*;
    let part = if matches!(inst.opcode, URem | SRem) { Part::Remainder } else { Part::Quotient };
    let signed = is_affine || !matches!(inst.opcode, UDiv | URem | CeilUDiv);
    let rounding = match inst.opcode {
        CeilUDiv | CeilSDiv => Rounding::Up,
        SDiv | SRem => Rounding::TowardZero,
        _ => Rounding::Down,
    };
    let [n, d] = [inst.operands()[0], inst.operands()[1]];
    let [n_range, d_range] = [n, d].map(|value| Range::of(ir, value, signed));
    let assumes_positive = is_affine && d_range.min < 0;
    let d_range = if assumes_positive { d_range.at_least(0) } else { d_range };
    // Without negative numbers, signed and unsigned ops can share an expansion.
    let signed = n_range.min < 0 || d_range.min < 0;
    let rounding = if signed || rounding == Rounding::Up { rounding } else { Rounding::Down };
    let exact = inst.flags.contains(Flags::EXACT) && d_range.constant().is_some();
    (Problem { n, d, n_range, d_range, signed, rounding, exact }, part, assumes_positive)
}

fn erase_if_dead(ir: &Ir, op: Op) {
    if !ir.is_erased(op) && ir.is_dead(op) {
        ir.erase(op);
    }
}
