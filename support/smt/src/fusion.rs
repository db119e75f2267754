//! What `contract` and `reassoc` allow a sum of products to become.

use crate::Run;
use gpu_opt_semantics::{Domain, Flags, Opcode, Term};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// How many fused multiply-adds one addend may sink through.
const MAX_DEPTH: u32 = 3;

/// `factors[0] * factors[1] + addend`, before rounding.
#[derive(Clone, Copy)]
struct Product {
    factors: [Term; 2],
    addend: Option<Term>,
    flags: Flags,
}

/// The terms that are a product, rounded, and then perhaps negated or extended.
#[derive(Default)]
pub(crate) struct Fusion {
    products: RefCell<FxHashMap<Term, Product>>,
    depth: Cell<u32>,
}

impl Run<'_> {
    /// `alone`, the op's own result, or what fusing the op with its operands would give.
    pub(crate) fn with_fusions(
        &self,
        opcode: Opcode,
        flags: Flags,
        operands: &[Term],
        alone: Term,
    ) -> Term {
        let product = match (opcode, operands) {
            (Opcode::FAdd, &[a, b]) => return self.sum(flags, a, b, alone),
            (Opcode::FSub, &[a, b]) if flags.contains(Flags::CONTRACT) => {
                let negated = self.apply(Opcode::FNeg, Flags::NONE, b.ty, &[b]);
                return self.sum(flags, a, negated, alone);
            }
            (Opcode::FMul, &[a, b]) => flags.contains(Flags::CONTRACT).then_some(Product {
                factors: [a, b],
                addend: None,
                flags,
            }),
            (Opcode::Fma, &[a, b, c]) => Some(Product { factors: [a, b], addend: Some(c), flags }),
            (Opcode::FNeg | Opcode::FpExt, &[x]) => self.product(x).and_then(|product| {
                let through = |x| self.apply(opcode, Flags::NONE, alone.ty, &[x]);
                let [a, b] = product.factors;
                let addend = match product.addend {
                    Some(addend) => Some(self.deeper(|| through(addend))?),
                    None => None,
                };
                let b = if opcode == Opcode::FpExt { self.deeper(|| through(b))? } else { b };
                Some(Product { factors: [self.deeper(|| through(a))?, b], addend, ..product })
            }),
            _ => None,
        };
        // Ops that differ only in other permissions share a term.
        let products = &mut *self.fusion.products.borrow_mut();
        if let Some(product) = product {
            let known = products.entry(alone).or_insert(product);
            known.flags &= product.flags;
        }
        alone
    }

    fn product(&self, term: Term) -> Option<Product> {
        self.fusion.products.borrow().get(&term).copied()
    }

    fn deeper(&self, build: impl FnOnce() -> Term) -> Option<Term> {
        let depth = self.fusion.depth.get();
        (depth < MAX_DEPTH).then(|| {
            self.fusion.depth.set(depth + 1);
            let term = build();
            self.fusion.depth.set(depth);
            term
        })
    }

    fn sum(&self, flags: Flags, a: Term, b: Term, alone: Term) -> Term {
        let fuse = |(product, other): (Term, Term)| {
            flags.contains(Flags::CONTRACT).then_some(())?;
            let Product { factors: [x, y], addend, flags: own } = self.product(product)?;
            let addend = match addend {
                None => other,
                Some(_) if !flags.contains(Flags::REASSOC) => return None,
                Some(inner) => {
                    self.deeper(|| self.apply(Opcode::FAdd, flags, other.ty, &[inner, other]))?
                }
            };
            Some(self.apply(Opcode::Fma, flags & own, other.ty, &[x, y, addend]))
        };
        [(a, b), (b, a)].into_iter().filter_map(fuse).fold(alone, |a, b| self.either(a, b))
    }
}
