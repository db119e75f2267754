//! Runs a claim on numbers.

use crate::program::{Input, Node, TRUE, number, rounding};
use crate::{Claim, Counterexample, Side};
use gpu_opt_semantics::{Flags, Opcode, RcpRounding, Scalar, Term, evaluate};
use rustc_hash::FxHashMap;

/// How many combinations of the first side's choices are tried on one input.
const CHOICE_BUDGET: u32 = 256;

/// What a value still depends on, of all that the first side is free to choose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    None,
    /// An approximation, which decides the value but not whether it is poison.
    Value,
    /// A choice with too many outcomes to try.
    Wide,
    /// The two-way choice in this slot, and maybe more.
    Bit(u32),
}

/// Whether a float op with these flags can make poison.
fn promises(flags: Flags) -> bool {
    flags.intersects(Flags::NNAN | Flags::NINF)
}

/// What execution says of one assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// The precondition fails, or the first side has undefined behaviour.
    Vacuous,
    Holds,
    /// It fails for the choices of the first side that were tried, but there are more.
    Doubtful,
    Violated,
}

/// What the adversary picks: an input, or a choice of the second side.
pub(crate) struct Leaf {
    pub term: Term,
    pub may_be_poison: bool,
    pub suggested: Vec<u128>,
}

/// A claim laid out for repeated execution. An assignment gives a value to each of its `leaves`.
pub(crate) struct Executor<'c> {
    claim: &'c Claim<'c>,
    /// Symbolic operands are renumbered to slots in this list.
    steps: Vec<(Node, Scalar)>,
    slots: FxHashMap<Term, usize>,
    values: Vec<(Term, Doubt)>,
    /// The two-way choices of the first side that are settled for now.
    settled: Vec<(usize, u128)>,
    applies: Term,
    violation: Term,
    pub leaves: Vec<Leaf>,
    /// The constants that the claim mentions.
    pub constants: Vec<u128>,
}

impl<'c> Executor<'c> {
    pub fn new(claim: &'c Claim<'c>) -> Self {
        let (applies, violation) = (claim.applies(), claim.violation());
        let cone = claim.program.cone(&[claim.terms(), vec![applies, violation]].concat());
        let slots: FxHashMap<_, _> =
            cone.iter().zip(0..).map(|(&(term, _), n)| (term, n)).collect();
        let slot = |term: Term| slots.get(&term).map_or(term, |&n| Term::symbol(term.ty, n));
        let (mut leaves, mut inputs) = (Vec::new(), claim.program.inputs());
        let step = |&(term, node): &(Term, Node)| {
            let node = match node {
                Node::Input(_) | Node::Choice { side: Side::After, .. } => {
                    let may_be_poison = claim.program.may_be_poison(node);
                    let suggested = match node {
                        Node::Input(input) => std::mem::take(&mut inputs[input].suggested),
                        _ => Vec::new(),
                    };
                    leaves.push(Leaf { term, may_be_poison, suggested });
                    Node::Input(leaves.len() - 1)
                }
                _ => node.map(slot),
            };
            (node, term.ty)
        };
        let steps = cone.iter().map(step).collect();
        let (applies, violation) = (slot(applies), slot(violation));
        let (values, settled) = Default::default();
        let operands = cone.iter().flat_map(|(_, node)| node.operands());
        let constants = operands.filter_map(|term| term.bits()).filter(|&bits| bits > 1).collect();
        Self { claim, steps, slots, values, settled, applies, violation, leaves, constants }
    }

    /// How many terms one execution computes.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    fn read(&self, term: Term) -> (Term, Doubt) {
        number(term).map_or((term, Doubt::None), |slot| self.values[slot])
    }

    fn execute(&mut self, assignment: &[Term]) {
        self.values.clear();
        for slot in 0..self.steps.len() {
            let value = self.step(slot, assignment);
            self.values.push(value);
        }
    }

    #[inline]
    fn step(&self, slot: usize, assignment: &[Term]) -> (Term, Doubt) {
        let (node, ty) = &self.steps[slot];
        let run = |opcode, flags, operands: &[Term], rcp| {
            evaluate(opcode, flags, *ty, operands, rcp).unwrap_or(Term::poison(*ty))
        };
        match *node {
            Node::Input(leaf) => (assignment[leaf], Doubt::None),
            Node::Choice { .. } => match self.settled.iter().find(|&&(known, _)| known == slot) {
                Some(&(_, bit)) => (Term::known(*ty, bit), Doubt::None),
                None if *ty == Scalar::BOOL => (Term::known(*ty, 0), Doubt::Bit(slot as u32)),
                None => (Term::known(*ty, 0), Doubt::Wide),
            },
            Node::Approximate { side, value, .. } => {
                let (result, doubt) = self.read(value);
                let own = match number(value).map(|slot| self.steps[slot].0) {
                    _ if side == Side::After => Doubt::None,
                    Some(Node::Apply { flags, .. }) if promises(flags) => Doubt::Wide,
                    _ => Doubt::Value,
                };
                (result, doubt.max(own))
            }
            Node::IsPoison(term) => {
                let (value, doubt) = self.read(term);
                let doubt = if doubt == Doubt::Value { Doubt::None } else { doubt };
                (Term::known(*ty, value.bits().is_none().into()), doubt)
            }
            Node::Reciprocal { up, of } => {
                let (value, doubt) = self.read(of);
                (run(Opcode::Rcp, Flags::NONE, &[value], rounding(up)), doubt)
            }
            // Most of a claim is these.
            Node::Apply { opcode: Opcode::Select, flags: Flags::NONE, ref operands, .. }
                if self.read(operands[0]).1 == Doubt::None =>
            {
                match self.read(operands[0]).0.bits() {
                    Some(bit) => self.read(operands[2 - bit as usize]),
                    None => (Term::poison(*ty), Doubt::None),
                }
            }
            Node::Apply { opcode, flags, ref operands, count } => {
                let (mut terms, mut doubt) = (*operands, Doubt::None);
                for term in &mut terms[..count.into()] {
                    if let Some(slot) = number(*term) {
                        let value = &self.values[slot];
                        (*term, doubt) = (value.0, doubt.max(value.1));
                    }
                }
                let may_poison = || ty.is_integer() || promises(flags);
                let doubt = if doubt == Doubt::Value && may_poison() { Doubt::Wide } else { doubt };
                (run(opcode, flags, &terms[..count.into()], RcpRounding::Nearest), doubt)
            }
        }
    }

    pub fn check(&mut self, assignment: &[Term]) -> Finding {
        self.explore(assignment, &mut { CHOICE_BUDGET })
    }

    /// The claim fails only if it does so whatever the first side chooses.
    fn explore(&mut self, assignment: &[Term], budget: &mut u32) -> Finding {
        self.execute(assignment);
        match self.read(self.violation) {
            (TRUE, Doubt::None) => Finding::Violated,
            (TRUE, Doubt::Bit(slot)) if *budget >= 2 => {
                *budget -= 2;
                let mut finding = Finding::Violated;
                for bit in 0..2 {
                    self.settled.push((slot as usize, bit));
                    let found = self.explore(assignment, budget);
                    self.settled.pop();
                    match found {
                        Finding::Violated => {}
                        Finding::Doubtful => finding = found,
                        _ => return found,
                    }
                }
                finding
            }
            (TRUE, _) => Finding::Doubtful,
            _ if self.read(self.applies).0 == TRUE => Finding::Holds,
            _ => Finding::Vacuous,
        }
    }

    /// Each term with the value that it had in the last check.
    pub fn values(&self) -> impl Iterator<Item = (Term, Term)> {
        self.slots.iter().map(|(&term, &slot)| (term, self.values[slot].0))
    }

    pub fn counterexample(&mut self, assignment: &[Term]) -> Counterexample {
        self.execute(assignment);
        let value = |term: &Term| match self.slots.get(term) {
            Some(&slot) => self.values[slot].0,
            // An input that nothing reads.
            None if number(*term).is_some() => Term::known(term.ty, 0),
            None => *term,
        };
        let Claim { program, before, after, .. } = self.claim;
        let input = |Input { name, term, .. }| (name, value(&term));
        Counterexample {
            inputs: program.inputs().into_iter().map(input).collect(),
            before: before.results.iter().map(value).collect(),
            after: (value(&after.undefined) != TRUE)
                .then(|| after.results.iter().map(value).collect()),
        }
    }
}
