//! Equalities that hold in any ring, and so at any width, whatever the multipliers do bit by bit.

use crate::Program;
use crate::program::{Node, number};
use gpu_opt_semantics::{Opcode, Term, mask};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MAX_TERMS: usize = 64;
const MAX_DEGREE: usize = 8;
/// Terms that lie deeper are atoms.
const MAX_DEPTH: u32 = 64;

/// A number that is not taken apart.
#[derive(PartialEq, Eq, Hash)]
enum Atom {
    Term(Term),
    /// Each operand comes with its width.
    Result(Opcode, Vec<(u32, Polynomial)>),
}

/// The coefficient of each sorted product of atoms, which are numbered. None is zero.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Polynomial(BTreeMap<Vec<usize>, u128>);

impl Polynomial {
    fn sum(terms: impl IntoIterator<Item = (Vec<usize>, u128)>, width: u32) -> Self {
        let mut sum = BTreeMap::<_, u128>::new();
        for (mut factors, coefficient) in terms {
            factors.sort_unstable();
            let total = sum.entry(factors).or_default();
            *total = total.wrapping_add(coefficient) & mask(width);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Self(sum)
    }

    fn constant(value: u128, width: u32) -> Self {
        Self::sum([(Vec::new(), value)], width)
    }

    fn plus(self, other: Self, sign: i128, width: u32) -> Self {
        let scaled =
            other.0.into_iter().map(|(factors, c)| (factors, c.wrapping_mul(sign as u128)));
        Self::sum(self.0.into_iter().chain(scaled), width)
    }

    fn times(self, other: &Self, width: u32) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        Self::sum(pairs.map(|(a, b)| ([&a.0[..], b.0].concat(), a.1.wrapping_mul(*b.1))), width)
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MAX_TERMS && self.0.keys().all(|factors| factors.len() <= MAX_DEGREE)
    }
}

/// Reads terms as polynomials. One stands for its term wherever that is not poison.
pub(crate) struct Ring<'p> {
    program: &'p Program,
    known: FxHashMap<(Term, u32), Polynomial>,
    atoms: FxHashMap<Atom, usize>,
    depth: u32,
}

impl<'p> Ring<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, known: FxHashMap::default(), atoms: FxHashMap::default(), depth: 0 }
    }

    /// Whether two integers of one type are equal wherever neither is poison.
    pub fn are_equal(&mut self, left: Term, right: Term) -> bool {
        self.of(left, left.ty.width()) == self.of(right, right.ty.width())
    }

    /// `term` modulo `2^bits`, for no more bits than it has.
    fn of(&mut self, term: Term, bits: u32) -> Polynomial {
        if number(term).is_none() || bits == 0 {
            return Polynomial::constant(term.bits().unwrap_or_default(), bits);
        }
        if let Some(known) = self.known.get(&(term, bits)) {
            return known.clone();
        }
        let polynomial = match self.program.node(term) {
            Some(node @ Node::Apply { opcode, operands, .. })
                if self.depth < MAX_DEPTH
                    && operands.iter().chain([&term]).all(|x| x.ty.is_integer()) =>
            {
                self.depth += 1;
                let expanded =
                    self.expand(opcode, operands, term, bits).filter(Polynomial::is_small);
                let polynomial = expanded.unwrap_or_else(|| self.result(opcode, node.operands()));
                self.depth -= 1;
                polynomial
            }
            _ => self.atom(Atom::Term(term)),
        };
        self.known.insert((term, bits), polynomial.clone());
        polynomial
    }

    fn atom(&mut self, atom: Atom) -> Polynomial {
        let next = self.atoms.len();
        Polynomial([(vec![*self.atoms.entry(atom).or_insert(next)], 1)].into())
    }

    fn operand(&mut self, term: Term) -> (u32, Polynomial) {
        (term.ty.width(), self.of(term, term.ty.width()))
    }

    /// An op that is not taken apart. It gives equal results on equal operands.
    fn result(&mut self, opcode: Opcode, operands: &[Term]) -> Polynomial {
        let mut operands: Vec<_> = operands.iter().map(|&term| self.operand(term)).collect();
        if opcode.is_commutative() {
            operands.sort();
        }
        self.atom(Atom::Result(opcode, operands))
    }

    fn expand(
        &mut self,
        opcode: Opcode,
        [a, b, c]: [Term; 3],
        term: Term,
        bits: u32,
    ) -> Option<Polynomial> {
        use Opcode::*;
        let amount = b.bits().filter(|&amount| amount < b.ty.width().into()).map(|n| n as u32);
        Some(match (opcode, amount) {
            (Add, _) => self.of(a, bits).plus(self.of(b, bits), 1, bits),
            (Sub, _) => self.of(a, bits).plus(self.of(b, bits), -1, bits),
            (Mul, _) => match b.bits() {
                Some(factor) => self.multiple(a, factor, bits),
                None => self.of(a, bits).times(&self.of(b, bits), bits),
            },
            (Shl, Some(amount)) => self.multiple(a, 1 << amount, bits),
            (Shl, None) => {
                let power = self.result(Shl, &[Term::known(a.ty, 1), b]);
                self.of(a, bits).times(&power, bits)
            }
            (LShr, Some(amount)) => self.above(a, amount, bits),
            (And, _) => self.common_bits(a, b, bits),
            (Or | Xor, _) => {
                let sum = self.of(a, bits).plus(self.of(b, bits), 1, bits);
                sum.plus(self.common_bits(a, b, bits), if opcode == Or { -1 } else { -2 }, bits)
            }
            (URem | SRem, _) => {
                let quotient = self.result(if opcode == URem { UDiv } else { SDiv }, &[a, b]);
                self.of(a, bits).plus(self.of(b, bits).times(&quotient, bits), -1, bits)
            }
            (Trunc | ZExt | SExt, _) if a.ty.width() >= bits => self.of(a, bits),
            (ZExt, _) => match self.program.node(a)? {
                Node::Apply { opcode: Trunc, operands: [x, ..], .. } if x.ty == term.ty => {
                    self.common_bits(x, Term::known(x.ty, mask(a.ty.width())), bits)
                }
                _ => return None,
            },
            (Select, _) => {
                let step = self.of(b, bits).plus(self.of(c, bits), -1, bits);
                self.of(c, bits).plus(step.times(&self.result(ZExt, &[a]), bits), 1, bits)
            }
            _ => return None,
        })
    }

    /// Fewer bits of `x` matter for each trailing zero of the factor.
    fn multiple(&mut self, x: Term, factor: u128, bits: u32) -> Polynomial {
        let x = self.of(x, bits.saturating_sub(factor.trailing_zeros()));
        x.times(&Polynomial::constant(factor, bits), bits)
    }

    /// `x` without its `low` bits, which are fewer than its width.
    fn above(&mut self, x: Term, low: u32, bits: u32) -> Polynomial {
        match low {
            0 => self.of(x, bits),
            _ => self.result(Opcode::UDiv, &[x, Term::known(x.ty, 1 << low)]),
        }
    }

    /// `a & b`.
    fn common_bits(&mut self, a: Term, b: Term, bits: u32) -> Polynomial {
        // A run of ones is the difference of two roundings down.
        if let Some(ones) = b.bits().map(|ones| ones & mask(bits))
            && let start = ones.trailing_zeros().min(bits)
            && ones.unbounded_shr(start) == mask(ones.count_ones())
        {
            let [from, to] = [start, start + ones.count_ones()].map(|low| match low < bits {
                true => self.above(a, low, bits).times(&Polynomial::constant(1 << low, bits), bits),
                false => Polynomial::default(),
            });
            return from.plus(to, -1, bits);
        }
        let complemented = |x| match self.program.node(x)? {
            Node::Apply { opcode: Opcode::Xor, operands: [x, ones, _], .. } => {
                (ones.bits() == Some(mask(x.ty.width()))).then_some(x)
            }
            _ => None,
        };
        match (complemented(a).map(|a| (a, b))).or(complemented(b).map(|b| (b, a))) {
            Some((x, y)) => self.of(y, bits).plus(self.result(Opcode::And, &[x, y]), -1, bits),
            None => self.result(Opcode::And, &[a, b]),
        }
    }
}
