//! Dividing numbers below 2^31 by multiplying.

use super::{Mode, Rewriter};
use crate::evaluate::Parameter;
use crate::prospect::Headroom;
use crate::sequences::Divider;
use crate::symbolic::{Interval, Invariant, Number, Range};
use gpu_opt_amdgcn::{Chip, Target};
use gpu_opt_expansions::{DivRem, mul_high};
use gpu_opt_ir::Builder;
use gpu_opt_semantics::{Domain, I32, Scalar, Term, Typed};

impl Rewriter<'_> {
    /// The quotient by an invariant. A quotient of a quotient divides by the product, so that the
    /// digits of an index do not wait for each other.
    pub(super) fn magic_quotient(&mut self, n: Number, d: Number, range: Range) -> Option<Number> {
        let merged = self.quotients.get(&n.form).copied().and_then(|[top, earlier]| {
            let product = self.algebra.scale(earlier, d)?;
            Some([top, self.algebra.require(product, Interval::U31)?])
        });
        [n, d].into_iter().for_each(|x| self.algebra.rely_on(x));
        let [n, d] = merged.unwrap_or([n, d]);
        self.algebra.rely_on(d);
        let (dividend, divisor) = (self.emit(n), self.algebra.as_invariant(d)?);
        let magic = self.magic(divisor);
        let quotient = self.built(quotient_by(magic, &self.builder, dividend), range);
        self.quotients.insert(quotient.form, [n, d]);
        Some(quotient)
    }

    pub(super) fn magic(&mut self, d: Invariant) -> [Term; 2] {
        [Parameter::Multiplier(d), Parameter::Shift(d)].map(|field| self.parameter(field))
    }

    /// How to divide by `d` where there is no magic number.
    pub(super) fn divider(&self, d: Number) -> Divider {
        let Some(Target { chips, .. }) = self.target.filter(|_| self.headroom != Headroom::None)
        else {
            return Divider::Plain;
        };
        let is_steady = self.algebra.as_invariant(d).is_some();
        match chips.all(Chip::has_full_rate_multiply) {
            _ if self.headroom == Headroom::Little => Divider::Reciprocal,
            _ if is_steady && self.is_in_loop() => Divider::Reciprocal,
            true => Divider::Doubles,
            false => Divider::Floats,
        }
    }

    /// The quotient and remainder of an `i32` below 2^31.
    pub(super) fn unsigned(&mut self, n: Term, d: Number) -> [Term; 2] {
        let (builder, divisor) = (self.builder, self.emit(d));
        let is_constant = self.algebra.as_constant(d).is_some();
        let divider = if is_constant { Divider::Plain } else { self.divider(d) };
        let general = |builder: &Builder| {
            let [n, d] = [n, divisor].map(|term| I32::new(builder, term));
            terms(divider.natural(n, d))
        };
        let invariant = self.algebra.as_invariant(d);
        let usual = invariant.or(self.caps.get(&d.form).copied());
        let Some(usual) = usual.filter(|_| self.mode == Mode::Host && !is_constant) else {
            return general(&builder);
        };
        let magic = self.magic(usual);
        let quick = |builder: &Builder| {
            let [n, d, q] =
                [n, divisor, quotient_by(magic, builder, n)].map(|x| I32::new(builder, x));
            terms(DivRem::from_quotient(n, d, q))
        };
        if invariant.is_some() {
            return quick(&builder);
        }
        let usual = self.algebra.invariant(usual, Default::default());
        let is_usual =
            builder.finish(I32::new(&builder, divisor).eq(I32::new(&builder, self.emit(usual))));
        let results = builder.if_else(is_usual, &[builder.ty(Scalar::I32); 2], |arm, is_usual| {
            let results = if is_usual { quick(arm) } else { general(arm) };
            results.map(|term| arm.value(term)).to_vec()
        });
        [0, 1].map(|at| builder.term(results[at]))
    }
}

pub fn terms<D: Domain>(results: DivRem<D, 32>) -> [Term; 2] {
    [results.quotient.term(), results.remainder.term()]
}

/// Doubling `n` leaves the quotient in the product's upper half, which needs no register pair.
pub fn quotient_by([multiplier, shift]: [Term; 2], builder: &Builder, n: Term) -> Term {
    let [n, multiplier, shift] = [n, multiplier, shift].map(|x| I32::new(builder, x));
    mul_high(n << 1, multiplier, false).lshr(shift).term()
}
