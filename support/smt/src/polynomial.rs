//! Equalities that hold in any ring, and so at any width, whatever the multipliers do bit by bit.

use crate::Program;
use crate::program::{Node, number};
use gpu_opt_semantics::{Opcode, Term, mask};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MAX_TERMS: usize = 64;
const MAX_DEGREE: usize = 8;

/// A term that is not taken apart, by its number; or two to the power of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Value(usize),
    Power(usize),
}

/// The coefficient of each sorted product. None is zero.
#[derive(Clone, Default, PartialEq)]
struct Polynomial(BTreeMap<Vec<Factor>, u128>);

impl Polynomial {
    fn sum(terms: impl IntoIterator<Item = (Vec<Factor>, u128)>, width: u32) -> Self {
        let mut sum = BTreeMap::<_, u128>::new();
        for (mut factors, coefficient) in terms {
            factors.sort_unstable();
            let total = sum.entry(factors).or_default();
            *total = total.wrapping_add(coefficient) & mask(width);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Self(sum)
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

impl Program {
    /// Whether two integers are equal as polynomials, and so wherever neither is poison.
    pub(crate) fn are_same_polynomial(&self, left: Term, right: Term) -> bool {
        use Opcode::*;
        let width = left.ty.width();
        let single = |factors: &[Factor], coefficient| {
            Polynomial::sum([(factors.to_vec(), coefficient)], width)
        };
        // Each stands for its term modulo 2^width.
        let mut known = FxHashMap::<Term, Polynomial>::default();
        let read = |known: &FxHashMap<_, Polynomial>, term: Term| match number(term) {
            Some(n) => known.get(&term).cloned().unwrap_or_else(|| single(&[Factor::Value(n)], 1)),
            None => single(&[], term.bits().unwrap_or_default()),
        };
        for (term, node) in self.cone(&[left, right]) {
            let Node::Apply { opcode, operands: [a, b, c], .. } = node else { continue };
            if !term.ty.is_integer() || term.ty.width() < width {
                continue;
            }
            let of = |term| read(&known, term);
            let polynomial = match (opcode, b.bits(), number(b)) {
                (Add, ..) => of(a).plus(of(b), 1, width),
                (Sub, ..) => of(a).plus(of(b), -1, width),
                (Mul, ..) => of(a).times(&of(b), width),
                (Xor, Some(bits), _) if bits == mask(b.ty.width()) => of(b).plus(of(a), -1, width),
                (Shl, Some(amount @ ..128), _) => of(a).times(&single(&[], 1 << amount), width),
                (Shl, _, Some(n)) => of(a).times(&single(&[Factor::Power(n)], 1), width),
                (Trunc | ZExt | SExt, ..) if a.ty.width() >= width => of(a),
                (Select, ..) if of(b) == of(c) => of(b),
                _ => continue,
            };
            known.extend(polynomial.is_small().then_some((term, polynomial)));
        }
        read(&known, left) == read(&known, right)
    }
}
