//! Dividing a value of which nothing is known, such as a loaded one, by a number from the host.

use super::divide::{Division, Operand, Rounding};
use super::magic::quotient_by;
use super::{Holder, Rewriter};
use crate::evaluate::Parameter;
use crate::sequences;
use crate::symbolic::{Interval, Invariant, Number};
use gpu_opt_amdgcn::{freeze, high_word};
use gpu_opt_expansions::DivRem;
use gpu_opt_ir::Builder;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{I32, I64, Int, Scalar, Term, Typed};

impl Rewriter<'_> {
    /// Divides `n` at its full width by `d`, which is the invariant `prepared`.
    pub(super) fn divide_any(
        &mut self,
        division: Division,
        n: Value,
        d: Number,
        prepared: Invariant,
    ) -> Option<[Operand; 2]> {
        let Division { rounding, is_signed, ty, .. } = division;
        let key = (n, prepared, rounding, is_signed);
        if let Some(known) = self.unbounded_divisions.get(key) {
            self.algebra.rely_on(d);
            return Some(known);
        }
        let (builder, width, zero) = (self.builder, ty.at(64), self.algebra.constant(0));
        let range =
            self.remainder_range(if is_signed { rounding } else { Rounding::Down }, zero, d)?;
        let (widening, n) = builder.for_widening(n, is_signed);
        let n = widening.typed::<Int<_>>(n).resize(width, is_signed).term();
        let operands = [n, self.emit(d), self.parameter(Parameter::Reciprocal(prepared, width))];
        // A wide product takes many steps, and most such values are small.
        let tries_magic = width == Scalar::I64 && rounding != Rounding::Up && self.target.is_some();
        let results = if tries_magic {
            let (magic, n) = (self.magic(prepared), I64::new(&builder, n));
            // A poison dividend makes a poison result, but to branch on it would be undefined.
            let is_small = builder.finish(freeze(high_word(n) | n.low().lshr(31)).eq(0));
            builder.if_else(
                is_small,
                &[width, Scalar::I32].map(|ty| builder.ty(ty)),
                |arm, is_small| {
                    if is_small {
                        by_magic(arm, operands, magic)
                    } else {
                        by_reciprocal(arm, division, operands)
                    }
                },
            )
        } else {
            by_reciprocal(&builder, division, operands)
        };
        let value = builder.finish(builder.typed::<Int<_>>(results[0]).resize(ty, true));
        let unknown = self.algebra.fixed_range(Interval::signed(width.width()))?;
        let quotient =
            Operand { number: self.atom(Holder::Exact(value), unknown), value: Some(value) };
        let results = [quotient, self.atom(Holder::Exact(results[1]), range).into()];
        self.unbounded_divisions.set(key, results);
        Some(results)
    }
}

/// The quotient, and the remainder as a word.
fn by_reciprocal(builder: &Builder, division: Division, operands: [Term; 3]) -> Vec<Value> {
    let [n, d, inverse] = operands.map(|term| Int::new(builder, term));
    let d = d.resize(n.ty(), false);
    let unsigned = |n| sequences::by_reciprocal(n, d, inverse);
    let results = if division.is_signed {
        sequences::signed(division.rounding, n, d, unsigned)
    } else {
        unsigned(n)
    };
    let needs_rounding = !division.is_signed && division.rounding == Rounding::Up;
    let quotient = if needs_rounding { results.ceiling() } else { results.quotient };
    vec![builder.finish(quotient), builder.finish(results.remainder.as_unsigned::<32>())]
}

/// The same for a 64-bit dividend in `0..2^31`.
fn by_magic(builder: &Builder, [n, d, _]: [Term; 3], magic: [Term; 2]) -> Vec<Value> {
    let n = I64::new(builder, n).low();
    let quotient = I32::new(builder, quotient_by(magic, builder, n.term()));
    let remainder = DivRem::from_quotient(n, I32::new(builder, d), quotient).remainder;
    vec![builder.finish(quotient.as_unsigned::<64>()), builder.finish(remainder)]
}
