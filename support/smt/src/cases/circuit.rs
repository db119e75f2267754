//! One case as decision diagrams, a diagram for each bit.

use super::diagram::{Bit, Diagrams, ONE, ZERO};
use super::gates::{Gates, constant};
use super::{Amount, Case, Step, shift_amount};
use crate::Side;
use crate::program::{Node, number};
use gpu_opt_semantics::{Opcode, Scalar, Term, TermKind};

/// Diagram operations recurse as deep as there are variables.
const MAX_INPUTS: usize = 24;
/// For one case.
const MAX_OPERATIONS: usize = 400_000;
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
    /// The factors and the bits of each product that is too large to compute.
    products: Vec<[Vec<Bit>; 3]>,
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
    /// `None` if the conditions may all hold in this case, or it is too hard to tell.
    pub(super) fn rule_out(&mut self, case: &Case, budget: &mut usize) -> Option<()> {
        (self.build(case, &case.cases.conditions, None, budget)? == ZERO).then_some(())
    }

    /// What the amount in `slot` may be in this case.
    pub(super) fn values_of(
        &mut self,
        slot: usize,
        case: &Case,
        budget: &mut usize,
    ) -> Option<Vec<Amount>> {
        let Step { node, ty, .. } = case.cases.steps[slot];
        if let Node::Input(_) = node {
            return Some((0..ty.width()).map(Amount::Is).chain([Amount::Invalid]).collect());
        }
        let amount = Term::symbol(ty, slot);
        let possible = self.build(case, &[], Some(amount), budget)?;
        if possible == ZERO {
            return Some(Vec::new());
        }
        let (word, built) = (self.word(case.read(amount)), self.diagrams.work());
        let invalid = agrees(&mut self.diagrams, &word, Amount::Invalid);
        // Each value of the bits so far that is still possible, with where it is.
        let mut starts = vec![(0, self.diagrams.and(possible, !invalid))];
        for (position, &bit) in
            word.bits[..ty.width().next_power_of_two().ilog2() as usize].iter().enumerate()
        {
            let split = starts.iter().flat_map(|&(low, within)| {
                [(low, within, !bit), (low | 1 << position, within, bit)]
            });
            starts =
                split.map(|(low, within, bit)| (low, self.diagrams.and(within, bit))).collect();
            starts.retain(|&(_, within)| within != ZERO);
        }
        let invalid = (self.diagrams.and(possible, invalid) != ZERO).then_some(Amount::Invalid);
        *budget = budget.saturating_sub(self.diagrams.work() - built);
        let values = starts.into_iter().map(|(value, _)| Amount::Is(value)).chain(invalid);
        (!self.diagrams.overflowed()).then(|| values.collect())
    }

    /// Where `conditions` hold and the amounts have the values that the case gives them. Unless that is
    /// nowhere, the word of `wanted` is ready afterwards.
    fn build(
        &mut self,
        whole: &Case,
        conditions: &[Term],
        wanted: Option<Term>,
        budget: &mut usize,
    ) -> Option<Bit> {
        let (steps, case, read) = (&whole.cases.steps, whole.amounts, |term| whole.read(term));
        // An amount that the case fixes is computed as well, to require that it has that value.
        let is_checked = |slot: usize| match case[slot] {
            Some(Amount::Is(_)) => !matches!(steps[slot].node, Node::Input(_)),
            fixed => fixed.is_some(),
        };
        let mut needed: Vec<_> = (0..steps.len()).map(is_checked).collect();
        let conditions: Vec<_> = conditions.iter().filter_map(|&term| number(read(term))).collect();
        conditions
            .iter()
            .copied()
            .chain(wanted.map(read).and_then(number))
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
        let is_wide_product = |&(slot, node): &(usize, Node)| {
            matches!(node, Node::Apply { opcode: Opcode::Mul, .. }) && steps[slot].ty.width() > 16
        };
        // The diagram of a wide product is small or hopeless, and hopeless ones come in dozens.
        self.diagrams
            .clear(MAX_OPERATIONS / if nodes.iter().any(is_wide_product) { 10 } else { 1 });
        self.products.clear();
        self.words.resize(steps.len(), Word::default());
        let (mut inputs, mut possible) = (0, ONE);
        for &(slot, node) in &nodes {
            let step = &steps[slot];
            self.words[slot] = match node {
                Node::Input(_) | Node::Choice { side: Side::After, .. } if inputs < MAX_INPUTS => {
                    inputs += 1;
                    self.input(step.ty, step.may_be_poison, inputs, alignment.root(slot).1)
                }
                Node::IsPoison(term) => Word { bits: vec![self.word(term).poison], poison: ZERO },
                Node::Apply { opcode, flags, .. } => {
                    let operands: Vec<_> =
                        node.operands().iter().map(|&term| self.word(term)).collect();
                    let mut gates = Gates(&mut self.diagrams);
                    match gates.apply(opcode, flags, step.ty.width(), &operands, possible) {
                        None if opcode == Opcode::Mul && inputs < MAX_INPUTS => {
                            inputs += 1;
                            let any = self.input(
                                step.ty,
                                !flags.is_empty(),
                                inputs,
                                alignment.root(slot).1,
                            );
                            self.product(any, &operands[0], &operands[1])
                        }
                        word => word?,
                    }
                }
                _ => return None,
            };
            if let Some(amount) = case[slot] {
                let agrees = agrees(&mut self.diagrams, &self.words[slot], amount);
                possible = self.diagrams.and(possible, agrees);
            }
            if conditions.contains(&slot) {
                let holds = self.diagrams.and(!self.words[slot].poison, self.words[slot].bits[0]);
                possible = self.diagrams.and(possible, holds);
            }
            if self.diagrams.overflowed() {
                return None;
            }
            if possible == ZERO {
                break;
            }
        }
        *budget = budget.saturating_sub(self.diagrams.work() + 8 * nodes.len());
        Some(possible)
    }

    /// Flags and conditions are decided first, then bits from the most significant down.
    fn input(&mut self, ty: Scalar, may_be_poison: bool, nth: usize, offset: i32) -> Word {
        let level = |row: i32| (row + 2 * MAX_OFFSET) as u32 * (MAX_INPUTS as u32 + 1) + nth as u32;
        let (width, top) = (ty.width() as i32, 2 * MAX_OFFSET);
        let offset = if width == 1 { top } else { offset.clamp(-MAX_OFFSET, MAX_OFFSET) };
        Word {
            bits: (0..width).map(|bit| self.diagrams.variable(level(offset + bit))).collect(),
            poison: if may_be_poison { self.diagrams.variable(level(top + 1)) } else { ZERO },
        }
    }

    /// `any` number, except that factors with equal low bits give products with equal low bits.
    fn product(&mut self, mut any: Word, a: &Word, b: &Word) -> Word {
        for [x, y, product] in &self.products {
            for (x, y) in [(x, y), (y, x)] {
                let pairs = x.iter().zip(y).zip(a.bits.iter().zip(&b.bits));
                let shared = pairs.take_while(|(theirs, ours)| theirs == ours).count();
                any.bits[..shared].copy_from_slice(&product[..shared]);
            }
        }
        self.products.push([a.bits.clone(), b.bits.clone(), any.bits.clone()]);
        any.poison =
            [a.poison, b.poison].into_iter().fold(any.poison, |a, b| self.diagrams.or(a, b));
        any
    }

    fn word(&self, term: Term) -> Word {
        match term.kind {
            TermKind::Known(bits) => Word { bits: constant(term.ty.width(), bits), poison: ZERO },
            TermKind::Poison => Word { bits: constant(term.ty.width(), 0), poison: ONE },
            TermKind::Symbol(slot) => self.words[slot as usize].clone(),
        }
    }
}

/// Where `word` is what a case says of an amount.
fn agrees(diagrams: &mut Diagrams, word: &Word, amount: Amount) -> Bit {
    let (width, mut gates) = (word.bits.len() as u32, Gates(diagrams));
    match amount {
        Amount::Is(amount) => {
            let differs = gates.differ(&word.bits, &constant(width, amount.into()));
            !diagrams.or(word.poison, differs)
        }
        Amount::Invalid => {
            let too_large = gates.less(&constant(width, (width - 1).into()), &word.bits, false);
            diagrams.or(word.poison, too_large)
        }
    }
}
