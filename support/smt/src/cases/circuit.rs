//! One case as decision diagrams, a diagram for each bit.

use super::diagram::{Bit, Diagrams, ONE, ZERO};
use super::gates::{Gates, constant};
use super::{Amount, Cases, Step, shift_amount};
use crate::Side;
use crate::program::{Node, number};
use gpu_opt_semantics::{Opcode, Term, TermKind};

/// Diagram operations recurse as deep as there are variables.
const MAX_INPUTS: usize = 24;
/// Bits are placed up to this far from where their input starts.
const MAX_OFFSET: i32 = 1024;

#[derive(Clone, Default)]
pub struct Word {
    /// Least significant first.
    pub bits: Vec<Bit>,
    pub poison: Bit,
}

#[derive(Default)]
pub struct Circuit {
    diagrams: Diagrams,
    words: Vec<Word>,
}

/// Lines up the bits that meet in an op, for only then are the diagrams of sums and comparisons small.
/// Each slot has a parent and how far its bit 0 lies above the parent's.
struct Alignment(Vec<(usize, i32)>);

impl Alignment {
    fn root(&self, mut slot: usize) -> (usize, i32) {
        let mut offset = 0;
        while self.0[slot].0 != slot {
            (slot, offset) = (self.0[slot].0, offset + self.0[slot].1);
        }
        (slot, offset)
    }

    /// Puts bit 0 of `slot` at bit `offset` of `base`, unless they are tied already.
    fn tie(&mut self, slot: usize, base: usize, offset: i32) {
        let ((slot, own), (base, theirs)) = (self.root(slot), self.root(base));
        let offset = (theirs + offset - own).clamp(-MAX_OFFSET, MAX_OFFSET);
        match slot.cmp(&base) {
            std::cmp::Ordering::Greater => self.0[slot] = (base, offset),
            std::cmp::Ordering::Less => self.0[base] = (slot, -offset),
            std::cmp::Ordering::Equal => {}
        }
    }

    fn of(nodes: &[(usize, Node)], steps: &[Step]) -> Self {
        let mut alignment = Self((0..steps.len()).map(|slot| (slot, 0)).collect());
        for &(slot, node) in nodes {
            let Node::Apply { opcode, .. } = node else { continue };
            let distance = shift_amount(&node).and_then(Term::bits).unwrap_or(0).min(128) as i32;
            let offset = if opcode == Opcode::Shl { distance } else { -distance };
            let wide = node.operands().iter().filter(|term| term.ty.width() > 1);
            wide.filter_map(|&term| number(term))
                .for_each(|operand| alignment.tie(operand, slot, offset));
        }
        alignment
    }
}

impl Circuit {
    /// `folded` has each slot's constant, or the slot that computes it.
    pub(super) fn rule_out(
        &mut self,
        cases: &Cases,
        case: &[Option<Amount>],
        folded: &[Term],
        budget: &mut usize,
    ) -> Option<()> {
        let (steps, read) = (&cases.steps, |term| number(term).map_or(term, |slot| folded[slot]));
        // An amount that the case fixes is computed as well, to require that it has that value.
        let is_checked = |slot: usize| match case[slot] {
            Some(Amount::Is(_)) => !matches!(steps[slot].node, Node::Input(_)),
            fixed => fixed.is_some(),
        };
        let mut needed: Vec<_> = (0..steps.len()).map(is_checked).collect();
        cases
            .conditions
            .iter()
            .filter_map(|&term| number(read(term)))
            .for_each(|slot| needed[slot] = true);
        let mut nodes = Vec::new();
        for slot in (0..steps.len()).rev() {
            if needed[slot] {
                let node = steps[slot].node.map(read);
                node.operands()
                    .iter()
                    .filter_map(|&term| number(term))
                    .for_each(|slot| needed[slot] = true);
                nodes.push((slot, node));
            }
        }
        nodes.reverse();

        let alignment = Alignment::of(&nodes, steps);
        self.diagrams.clear();
        self.words.resize(steps.len(), Word::default());
        let (mut inputs, mut possible) = (0, ONE);
        for &(slot, node) in &nodes {
            let step = &steps[slot];
            self.words[slot] = match node {
                Node::Input(_) | Node::Choice { side: Side::After, .. } if inputs < MAX_INPUTS => {
                    inputs += 1;
                    self.input(step, inputs, alignment.root(slot).1)
                }
                Node::IsPoison(term) => Word { bits: vec![self.word(term).poison], poison: ZERO },
                Node::Apply { opcode, flags, .. } => {
                    let operands: Vec<_> =
                        node.operands().iter().map(|&term| self.word(term)).collect();
                    Gates(&mut self.diagrams).apply(opcode, flags, step.ty.width(), &operands)?
                }
                _ => return None,
            };
            if let Some(amount) = case[slot] {
                let agrees = self.agrees(slot, amount);
                possible = self.diagrams.and(possible, agrees);
            }
            if possible == ZERO || self.diagrams.overflowed() {
                break;
            }
        }
        for &condition in &cases.conditions {
            if possible != ZERO && !self.diagrams.overflowed() {
                let word = self.word(read(condition));
                let holds = self.diagrams.and(!word.poison, word.bits[0]);
                possible = self.diagrams.and(possible, holds);
            }
        }
        *budget = budget.saturating_sub(self.diagrams.work() + 8 * nodes.len());
        (possible == ZERO && !self.diagrams.overflowed()).then_some(())
    }

    /// Flags and conditions are decided first, then bits from the most significant down.
    fn input(&mut self, step: &Step, nth: usize, offset: i32) -> Word {
        let level = |row: i32| (row + 2 * MAX_OFFSET) as u32 * (MAX_INPUTS as u32 + 1) + nth as u32;
        let (width, top) = (step.ty.width() as i32, 2 * MAX_OFFSET);
        let offset = if width == 1 { top } else { offset.clamp(-MAX_OFFSET, MAX_OFFSET) };
        Word {
            bits: (0..width).map(|bit| self.diagrams.variable(level(offset + bit))).collect(),
            poison: if step.may_be_poison { self.diagrams.variable(level(top + 1)) } else { ZERO },
        }
    }

    fn word(&self, term: Term) -> Word {
        match term.kind {
            TermKind::Known(bits) => Word { bits: constant(term.ty.width(), bits), poison: ZERO },
            TermKind::Poison => Word { bits: constant(term.ty.width(), 0), poison: ONE },
            TermKind::Symbol(slot) => self.words[slot as usize].clone(),
        }
    }

    fn agrees(&mut self, slot: usize, amount: Amount) -> Bit {
        let (word, mut gates) = (&self.words[slot], Gates(&mut self.diagrams));
        let width = word.bits.len() as u32;
        let (wrong, wanted) = match amount {
            Amount::Is(amount) => {
                (gates.differ(&word.bits, &constant(width, amount.into())), false)
            }
            Amount::Invalid => {
                (gates.less(&constant(width, (width - 1).into()), &word.bits, false), true)
            }
        };
        let wrong = self.diagrams.or(word.poison, wrong);
        if wanted { wrong } else { !wrong }
    }
}
