//! Rules out integer conditions without the solver, one shift amount at a time.
//!
//! A SAT solver needs seconds for two 64-bit shifts by unknown amounts. Once the amounts are fixed the
//! shifts are only wiring, and decision diagrams settle what is left in microseconds.

mod circuit;
mod diagram;
mod gates;
mod respell;

use crate::Program;
use crate::polynomial::Ring;
use crate::program::{FALSE, Node, TRUE, number};
use circuit::Circuit;
use gpu_opt_semantics::{
    Flags, IntPredicate, Opcode, RcpRounding, Scalar, Term, TermKind, evaluate,
};
use respell::respelled;

/// What a case says of the term that some shifts have as their amount.
#[derive(Clone, Copy)]
enum Amount {
    Is(u32),
    /// Poison, or the width or more.
    Invalid,
}

/// The operands of a chain of `and`s or of `or`s.
pub(crate) fn flatten(program: &Program, root: Term, is_and: bool) -> Vec<Term> {
    let (mut parts, mut pending) = (Vec::new(), vec![root]);
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(term) = pending.pop() {
        match program.node(term) {
            _ if !seen.insert(term) => {}
            Some(Node::Apply { opcode: Opcode::Select, operands: [a, b, FALSE], .. }) if is_and => {
                pending.extend([b, a]);
            }
            Some(Node::Apply { opcode: Opcode::Select, operands: [a, TRUE, b], .. }) if !is_and => {
                pending.extend([b, a]);
            }
            _ => parts.push(term),
        }
    }
    parts
}

impl Program {
    /// A condition that can hold wherever `condition` can: `FALSE` if all of it is ruled out, else the
    /// alternatives that are left for the solver. `budget` counts terms visited and diagram operations.
    pub(crate) fn undecided_part(&self, condition: Term, budget: &mut usize) -> Term {
        let is_false = |&part: &Term| match self.node(part) {
            Some(Node::Apply { opcode: Opcode::ICmp(IntPredicate::Ne), operands, .. }) => {
                Ring::new(self).are_equal(operands[0], operands[1])
            }
            _ => false,
        };
        let mut open = |parts: &[Term]| {
            *budget == 0
                || !parts.last().is_some_and(is_false)
                    && Cases::new(self, parts).rule_out(budget).is_none()
        };
        self.keep_alternatives(&[], condition, 0, &mut open)
    }

    /// `condition` without those alternatives that, beside `given`, are not `open`. A claim nests them
    /// two deep: by result, then by the kind of fault.
    fn keep_alternatives(
        &self,
        given: &[Term],
        condition: Term,
        depth: u32,
        open: &mut impl FnMut(&[Term]) -> bool,
    ) -> Term {
        let mut common = flatten(self, condition, true);
        let alternatives = flatten(self, common[common.len() - 1], false);
        if alternatives.len() == 1 || depth == 2 {
            return if open(&[given, &common].concat()) { self.holds(condition) } else { FALSE };
        }
        // The two faults of one result share most of their work, unless a product is in the way.
        let whole = [given, &common].concat();
        let multiplies =
            || self.cone(&[condition]).iter().any(|(_, node)| crate::strategy::multiplies(node));
        if matches!(self.node(alternatives[0]), Some(Node::IsPoison(_)))
            && !multiplies()
            && !open(&whole)
        {
            return FALSE;
        }
        common.pop();
        let given = [given, &common].concat();
        let kept = alternatives
            .into_iter()
            .map(|one| self.keep_alternatives(&given, one, depth + 1, open));
        let any = kept.fold(FALSE, |any, one| self.or(any, one));
        common.into_iter().rev().fold(any, |all, part| self.and(self.holds(part), all))
    }
}

/// Conditions that cannot all hold, if every case is ruled out.
struct Cases {
    /// Symbolic operands are renumbered to slots in this list.
    steps: Vec<Step>,
    conditions: Vec<Term>,
    /// The slots of the terms that are shift amounts, those computed from others last.
    amounts: Vec<usize>,
}

/// One case, by slot.
struct Case<'c> {
    cases: &'c Cases,
    amounts: &'c [Option<Amount>],
    /// The slot's constant, or the slot that computes it.
    folded: &'c [Term],
}

impl Case<'_> {
    fn read(&self, term: Term) -> Term {
        number(term).map_or(term, |slot| self.folded[slot])
    }

    /// How to find an input from the amount in `slot`, if one op that loses nothing lies between them.
    fn inverse(&self, slot: usize) -> Option<Inverse> {
        use Opcode::*;
        let Node::Apply { opcode, operands, .. } = self.cases.steps[slot].node else { return None };
        let [a, b, _] = operands.map(|operand| self.read(operand));
        let (input, undo): (_, Box<dyn Fn(u128) -> u128>) = match (opcode, a.bits(), b.bits()) {
            (ZExt | SExt, ..) => (a, Box::new(|amount| amount)),
            (Add, Some(k), _) => (b, Box::new(move |amount| amount.wrapping_sub(k))),
            (Add, _, Some(k)) => (a, Box::new(move |amount| amount.wrapping_sub(k))),
            (Sub, Some(k), _) => (b, Box::new(move |amount| k.wrapping_sub(amount))),
            (Sub, _, Some(k)) => (a, Box::new(move |amount| amount.wrapping_add(k))),
            _ => return None,
        };
        let input = number(input)
            .filter(|&input| matches!(self.cases.steps[input].node, Node::Input(_)))?;
        Some(Inverse { input, undo })
    }
}

/// An input whose value follows from that of an amount.
struct Inverse {
    input: usize,
    undo: Box<dyn Fn(u128) -> u128>,
}

struct Step {
    node: Node,
    ty: Scalar,
    may_be_poison: bool,
}

pub(crate) fn shift_amount(node: &Node) -> Option<Term> {
    match *node {
        Node::Apply { opcode: Opcode::Shl | Opcode::LShr | Opcode::AShr, operands, .. } => {
            Some(operands[1])
        }
        _ => None,
    }
}

impl Cases {
    fn new(program: &Program, conditions: &[Term]) -> Self {
        let conditions = respelled(program, conditions);
        let cone = program.cone(&conditions);
        let slot = |term: Term| match cone.binary_search_by_key(&number(term), |&(t, _)| number(t))
        {
            Ok(slot) => Term::symbol(term.ty, slot),
            Err(_) => term,
        };
        let step = |&(term, node): &(Term, Node)| Step {
            node: node.map(slot),
            ty: term.ty,
            may_be_poison: program.may_be_poison(node),
        };
        let steps: Vec<_> = cone.iter().map(step).collect();
        let mut amounts: Vec<_> =
            steps.iter().filter_map(|s| number(shift_amount(&s.node)?)).collect();
        // An input that is meant as an amount often reaches its shift through casts and sums.
        let inputs = program.inputs();
        amounts.extend((0..steps.len()).filter(
            |&slot| matches!(steps[slot].node, Node::Input(input) if inputs[input].is_amount),
        ));
        amounts.sort_unstable();
        amounts.dedup();
        Self { conditions: conditions.into_iter().map(slot).collect(), steps, amounts }
    }

    /// `None` if some case may hold, or is too hard.
    fn rule_out(&self, budget: &mut usize) -> Option<()> {
        *budget = budget.saturating_sub(20 * self.steps.len());
        self.steps.iter().all(|step| step.ty.is_integer()).then_some(())?;
        let (mut circuit, mut folded) = (Circuit::default(), Vec::new());
        let mut case = vec![None; self.steps.len()];
        let mut pinned = vec![None; self.steps.len()];
        // The amounts that are fixed, each with the values that it has yet to take.
        let mut path: Vec<(usize, Vec<Amount>, Option<Inverse>)> = Vec::new();
        loop {
            *budget = budget.checked_sub(self.steps.len())?;
            if self.fold(&case, &pinned, &mut folded) {
                let is_open =
                    |&&slot: &&usize| case[slot].is_none() && number(folded[slot]).is_some();
                let case = Case { cases: self, amounts: &case, folded: &folded };
                match self.amounts.iter().find(is_open) {
                    Some(&slot) => {
                        path.push((
                            slot,
                            circuit.values_of(slot, &case, budget)?,
                            case.inverse(slot),
                        ));
                    }
                    None => circuit.rule_out(&case, budget)?,
                }
            }
            loop {
                let Some((slot, values, inverse)) = path.last_mut() else { return Some(()) };
                case[*slot] = values.pop();
                if let Some(Inverse { input, undo }) = inverse {
                    let ty = self.steps[*input].ty;
                    pinned[*input] = match case[*slot] {
                        Some(Amount::Is(amount)) => Some(Term::known(ty, undo(amount.into()))),
                        _ => None,
                    };
                }
                if case[*slot].is_some() {
                    break;
                }
                path.pop();
            }
        }
    }

    /// Finds the terms that are constant in this case; the others stand for themselves. `false` if
    /// that already rules the case out.
    fn fold(
        &self,
        case: &[Option<Amount>],
        pinned: &[Option<Term>],
        folded: &mut Vec<Term>,
    ) -> bool {
        folded.clear();
        for (slot, &Step { node, ty, .. }) in self.steps.iter().enumerate() {
            let read = |term: Term| number(term).map_or(term, |slot| folded[slot]);
            let amount = shift_amount(&node).and_then(number).and_then(|slot| case[slot]);
            let value = match node {
                _ if matches!(amount, Some(Amount::Invalid)) => Some(Term::poison(ty)),
                Node::Input(_) => pinned[slot],
                Node::IsPoison(term) => match read(term).kind {
                    TermKind::Known(_) => Some(FALSE),
                    TermKind::Poison => Some(TRUE),
                    TermKind::Symbol(_) => None,
                },
                Node::Apply { opcode, flags, operands, count } => {
                    fold_op(opcode, flags, ty, &operands.map(read)[..count.into()])
                }
                _ => None,
            };
            folded.push(match (case[slot], value.and_then(Term::bits)) {
                (Some(Amount::Is(amount)), Some(bits)) if bits != amount.into() => return false,
                (Some(Amount::Invalid), Some(bits)) if bits < ty.width().into() => return false,
                (Some(Amount::Is(amount)), _) => Term::known(ty, amount.into()),
                _ => value.unwrap_or(Term::symbol(ty, slot)),
            });
        }
        let read = |&term: &Term| number(term).map_or(term, |slot| folded[slot]);
        self.conditions.iter().map(read).all(|value| value == TRUE || number(value).is_some())
    }
}

fn fold_op(opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Option<Term> {
    let is_poison = |term: &Term| term.kind == TermKind::Poison;
    match (opcode, operands[0].bits()) {
        (Opcode::Select, Some(bit)) => Some(operands[if bit == 1 { 1 } else { 2 }]),
        (Opcode::Select, None) => (is_poison(&operands[0]) || operands[1..].iter().all(is_poison))
            .then_some(Term::poison(ty)),
        _ if operands.iter().any(is_poison) => Some(Term::poison(ty)),
        _ if operands.iter().any(|&term| number(term).is_some()) => None,
        _ => Some(
            evaluate(opcode, flags, ty, operands, RcpRounding::Nearest).unwrap_or(Term::poison(ty)),
        ),
    }
}
