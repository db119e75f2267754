//! Rules out integer conditions without the solver, one shift amount at a time.
//!
//! A SAT solver needs seconds for two 64-bit shifts by unknown amounts. Once the amounts are fixed the
//! shifts are only wiring, and decision diagrams settle what is left in microseconds.

mod circuit;
mod diagram;
mod gates;

use crate::Program;
use crate::program::{FALSE, Node, TRUE, number};
use circuit::Circuit;
use gpu_opt_semantics::{Flags, Int, Opcode, RcpRounding, Scalar, Term, TermKind, Typed, evaluate};

/// How much work one condition may take, in terms visited and diagram operations.
const BUDGET: usize = 40_000_000;

/// What a case says of the term that some shifts have as their amount.
#[derive(Clone, Copy)]
enum Amount {
    Is(u32),
    /// Poison, or the width or more.
    Invalid,
}

/// The operands of a chain of `and`s or of `or`s.
fn flatten(program: &Program, root: Term, is_and: bool) -> Vec<Term> {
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
    /// alternatives that are left for the solver.
    pub(crate) fn undecided_part(&self, condition: Term) -> Term {
        let mut common = flatten(self, condition, true);
        let alternatives = flatten(self, common.pop().expect("there is one at least"), false);
        let mut budget = BUDGET;
        let open = alternatives.into_iter().filter(|&alternative| {
            let all = [&common[..], &flatten(self, alternative, true)].concat();
            budget == 0 || Cases::new(self, &all).rule_out(&mut budget).is_none()
        });
        let open = open.fold(FALSE, |any, alternative| self.or(any, self.holds(alternative)));
        common.into_iter().rev().fold(open, |all, part| self.and(self.holds(part), all))
    }

    /// `roots` with each funnel shift spelled as plain shifts.
    fn without_funnel_shifts(&self, roots: &[Term]) -> Vec<Term> {
        self.substitute(roots, |term, node| {
            let Node::Apply { opcode, operands, .. } = node else { return None };
            let top = i128::from(term.ty.width() - 1);
            (matches!(opcode, Opcode::Fshl | Opcode::Fshr) && top > 0).then_some(())?;
            let [high, low, amount] = operands.map(|operand| Int::new(self, operand));
            let amount = amount.urem(top + 1);
            let rest = amount.literal(top) - amount;
            Some(
                match opcode {
                    Opcode::Fshl => (high << amount) | low.lshr(1).lshr(rest),
                    _ => (high << 1 << rest) | low.lshr(amount),
                }
                .term(),
            )
        })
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

struct Step {
    node: Node,
    ty: Scalar,
    may_be_poison: bool,
    /// The slot of an amount that is this input, extended. Fixing that fixes this.
    extended: Option<usize>,
}

fn shift_amount(node: &Node) -> Option<Term> {
    match *node {
        Node::Apply { opcode: Opcode::Shl | Opcode::LShr | Opcode::AShr, operands, .. } => {
            Some(operands[1])
        }
        _ => None,
    }
}

impl Cases {
    fn new(program: &Program, conditions: &[Term]) -> Self {
        let conditions = program.without_funnel_shifts(conditions);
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
            extended: None,
        };
        let mut steps: Vec<_> = cone.iter().map(step).collect();
        let mut amounts: Vec<_> =
            steps.iter().filter_map(|s| number(shift_amount(&s.node)?)).collect();
        amounts.sort_unstable();
        amounts.dedup();
        for &amount in &amounts {
            if let Node::Apply { opcode: Opcode::ZExt | Opcode::SExt, operands, .. } =
                steps[amount].node
                && let Some(narrow) = number(operands[0])
            {
                steps[narrow].extended = Some(amount);
            }
        }
        Self { conditions: conditions.into_iter().map(slot).collect(), steps, amounts }
    }

    /// `None` if some case may hold, or is too hard.
    fn rule_out(&self, budget: &mut usize) -> Option<()> {
        *budget = budget.saturating_sub(20 * self.steps.len());
        self.steps.iter().all(|step| step.ty.is_integer()).then_some(())?;
        let (mut circuit, mut folded) = (Circuit::default(), Vec::new());
        let mut case = vec![None; self.steps.len()];
        // The amounts that are fixed, in the order in which they were.
        let mut path: Vec<usize> = Vec::new();
        loop {
            *budget = budget.checked_sub(self.steps.len())?;
            if self.fold(&case, &mut folded) {
                let is_open =
                    |&&slot: &&usize| case[slot].is_none() && number(folded[slot]).is_some();
                if let Some(&slot) = self.amounts.iter().find(is_open) {
                    case[slot] = Some(Amount::Is(0));
                    path.push(slot);
                    continue;
                }
                circuit.rule_out(self, &case, &folded, budget)?;
            }
            while let Some(slot) = path.pop_if(|slot| matches!(case[*slot], Some(Amount::Invalid)))
            {
                case[slot] = None;
            }
            let Some(&slot) = path.last() else { return Some(()) };
            case[slot] = match case[slot] {
                Some(Amount::Is(last)) if last + 1 < self.steps[slot].ty.width() => {
                    Some(Amount::Is(last + 1))
                }
                _ => Some(Amount::Invalid),
            };
        }
    }

    /// Finds the terms that are constant in this case; the others stand for themselves. `false` if
    /// that already rules the case out.
    fn fold(&self, case: &[Option<Amount>], folded: &mut Vec<Term>) -> bool {
        folded.clear();
        for (slot, &Step { node, ty, extended, .. }) in self.steps.iter().enumerate() {
            let read = |term: Term| number(term).map_or(term, |slot| folded[slot]);
            let amount = shift_amount(&node).and_then(number).and_then(|slot| case[slot]);
            let value = match node {
                _ if matches!(amount, Some(Amount::Invalid)) => Some(Term::poison(ty)),
                Node::Input(_) => match extended.and_then(|amount| case[amount]) {
                    Some(Amount::Is(amount)) => Some(Term::known(ty, amount.into())),
                    _ => None,
                },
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
