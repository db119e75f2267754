//! Sums of per-thread values with launch-invariant coefficients.
//!
//! A remainder is kept as `n - q * d`. An address made of the digits of an index thus needs only
//! the quotients, and putting the digits back together gives the index itself.

use super::{Invariant, Invariants};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

const MAX_TERMS: usize = 12;

/// A value that differs between threads or iterations. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sum {
    /// Sorted by atom, with no coefficient of zero.
    pub terms: SmallVec<[(Atom, Invariant); 4]>,
    pub constant: Invariant,
}

#[derive(Default)]
pub struct Forms(IndexSet<Sum, FxBuildHasher>);

impl Forms {
    pub fn sum(&self, form: Form) -> &Sum {
        &self.0[form.0 as usize]
    }

    pub fn of_atom(&mut self, atom: Atom) -> Form {
        self.intern(Sum { terms: smallvec![(atom, Invariant::ONE)], constant: Invariant::ZERO })
    }

    pub fn of_invariant(&mut self, constant: Invariant) -> Form {
        self.intern(Sum { terms: smallvec![], constant })
    }

    pub fn as_invariant(&self, form: Form) -> Option<Invariant> {
        self.sum(form).terms.is_empty().then_some(self.sum(form).constant)
    }

    /// `a + scale * b`.
    pub fn add_scaled(
        &mut self,
        invariants: &mut Invariants,
        a: Form,
        scale: Invariant,
        b: Form,
    ) -> Option<Form> {
        let (mut sum, b) = (self.sum(a).clone(), self.sum(b));
        let mut add_to = |total: &mut Invariant, part| {
            let scaled = invariants.mul(scale, part)?;
            invariants.add(*total, scaled).map(|new| *total = new)
        };
        add_to(&mut sum.constant, b.constant)?;
        for &(atom, coefficient) in &b.terms {
            let at = sum.terms.binary_search_by_key(&atom, |term| term.0).unwrap_or_else(|at| {
                sum.terms.insert(at, (atom, Invariant::ZERO));
                at
            });
            add_to(&mut sum.terms[at].1, coefficient)?;
        }
        sum.terms.retain(|term| term.1 != Invariant::ZERO);
        (sum.terms.len() <= MAX_TERMS).then(|| self.intern(sum))
    }

    pub fn intern(&mut self, sum: Sum) -> Form {
        Form(self.0.insert_full(sum).0 as u32)
    }
}
