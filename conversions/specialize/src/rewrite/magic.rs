//! Dividing numbers below 2^31 by multiplying.

use super::{Mode, Rewriter};
use crate::evaluate::Parameter;
use crate::sequences;
use crate::symbolic::{Interval, Invariant, Number, Range};
use gpu_opt_amdgcn::{fence, reciprocal::inverse32};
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
        let quotient = self.built(magic.quotient(&self.builder, dividend), range);
        self.quotients.insert(quotient.form, [n, d]);
        Some(quotient)
    }

    fn magic(&mut self, d: Invariant) -> Magic {
        let [multiplier, shift] =
            [Parameter::Multiplier(d), Parameter::Shift(d)].map(|field| self.parameter(field));
        Magic { multiplier, shift }
    }

    /// The quotient and remainder of an `i32` below 2^31.
    pub(super) fn unsigned(&mut self, n: Term, d: Number) -> [Term; 2] {
        let (builder, divisor) = (self.builder, self.emit(d));
        let is_constant = self.algebra.as_constant(d).is_some();
        let has_reciprocal = self.target.is_some() && !is_constant;
        let general = |builder: &Builder| {
            let [n, d] = [n, divisor].map(|term| I32::new(builder, term));
            terms(match has_reciprocal {
                true => {
                    let results = sequences::by_reciprocal(n, d, inverse32(d));
                    // LLVM would move the correction to 64 bits, and forget that the result fits 32.
                    DivRem { quotient: fence(results.quotient), ..results }
                }
                false => DivRem { quotient: n.udiv(d), remainder: n.urem(d) },
            })
        };
        let invariant = self.algebra.as_invariant(d);
        let usual = invariant.or(self.caps.get(&d.form).copied());
        let Some(usual) = usual.filter(|_| self.mode == Mode::Host && !is_constant) else {
            return general(&builder);
        };
        let magic = self.magic(usual);
        let quick = |builder: &Builder| {
            let [n, d, q] = [n, divisor, magic.quotient(builder, n)].map(|x| I32::new(builder, x));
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

/// The parameters for one divisor.
#[derive(Clone, Copy)]
struct Magic {
    multiplier: Term,
    shift: Term,
}

impl Magic {
    /// Doubling `n` leaves the quotient in the product's upper half, which needs no register pair.
    fn quotient(self, builder: &Builder, n: Term) -> Term {
        let [n, multiplier, shift] = [n, self.multiplier, self.shift].map(|x| I32::new(builder, x));
        mul_high(n << 1, multiplier, false).lshr(shift).term()
    }
}
