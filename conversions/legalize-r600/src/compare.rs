//! Compares and selects of 32-bit values, as the `set` and `cnd` instructions.

use crate::{NO_MATCH, Row, inst_of};
use gpu_opt_ir::{Builder, Inst, Ir};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{Condition, cnd, cnd_int, set, set_dx10, set_int};
use gpu_opt_semantics::{F32, Flags, FloatPredicate, I32, Opcode, Scalar, Term, Typed};
use smallvec::SmallVec;
use std::cmp::Ordering;

pub static TABLE: &[Row] = &[Row {
    name: "compare_and_select",
    roots: &["arith.select", "llvm.select", "arith.extsi", "llvm.sext"],
    is_illegal: |_, ir, op| matched(ir, op).is_some(),
    rewrite: |_, ir, op| {
        let (inst, comparison) = matched(ir, op).ok_or(NO_MATCH)?;
        let results = &inst.operands()[1..];
        let operands: SmallVec<[Value; 4]> =
            comparison.operands().iter().chain(results).copied().collect();
        let value = ir.before(op).per_lane(&operands, inst.ty.handle, |lane, operands| {
            let term = |position: usize| operands.get(position).map(|&value| lane.term(value));
            // A sign extension chooses between -1 and 0.
            let results = [term(2).unwrap_or(ALL_ONES), term(3).unwrap_or(ZERO)];
            let compared = [lane.term(operands[0]), lane.term(operands[1])];
            lane.value(select(lane, &comparison, compared, results))
        });
        ir.replace(op, &[value]);
        Ok(())
    },
}];

const ZERO: Term = Term::known(Scalar::I32, 0);
const ALL_ONES: Term = Term::known(Scalar::I32, u128::MAX);
const FLOAT_ZERO: Term = Term::known(Scalar::F32, 0);
const FLOAT_ONE: Term = Term::known(Scalar::F32, 1.0_f32.to_bits() as u128);
const NEGATIVE_ZERO: Term = Term::known(Scalar::F32, 1 << 31);

/// The select or extension, and the comparison that it depends on.
fn matched(ir: &Ir, op: Op) -> Option<(Inst, Inst)> {
    let is_word = |scalar| matches!(scalar, Scalar::I32 | Scalar::F32);
    let inst = inst_of(ir, op).filter(|inst| is_word(inst.ty.scalar))?;
    let comparison = ir.inst(inst.operands()[0])?;
    (matches!(comparison.opcode, Opcode::ICmp(_) | Opcode::FCmp(_))
        && is_word(ir.ty(comparison.operands()[0])?.scalar))
    .then_some((inst, comparison))
}

/// A predicate as one that the hardware has.
#[derive(Clone, Copy)]
struct Reduction {
    condition: Condition,
    /// Whether the operands change places.
    swaps: bool,
    /// Whether the results do.
    inverts: bool,
}

impl Reduction {
    /// Every reduction of `comparison`, the most direct first. There is none for the float
    /// predicates that take two comparisons, or none.
    fn all(comparison: &Inst) -> SmallVec<[Reduction; 4]> {
        let variants = [(false, false), (true, false), (false, true), (true, true)];
        let candidates = variants.into_iter().flat_map(|(swaps, inverts)| {
            Condition::ALL.into_iter().map(move |condition| Reduction { condition, swaps, inverts })
        });
        candidates.filter(|reduction| reduction.computes(comparison)).collect()
    }

    fn computes(self, comparison: &Inst) -> bool {
        match comparison.opcode {
            Opcode::FCmp(wanted) => {
                let Some(native) = Condition::FLOAT.get(self.condition as usize) else {
                    return false;
                };
                let agrees = |order: Option<Ordering>| {
                    let seen = order.map(|order| if self.swaps { order.reverse() } else { order });
                    (native.holds(seen) != self.inverts) == wanted.holds(order)
                };
                [Ordering::Less, Ordering::Equal, Ordering::Greater]
                    .map(Some)
                    .into_iter()
                    .all(agrees)
                    && (agrees(None) || comparison.flags.contains(Flags::NNAN))
            }
            opcode => {
                let native = Condition::INT[self.condition as usize];
                let native = if self.swaps { native.swapped() } else { native };
                opcode == Opcode::ICmp(if self.inverts { native.inverted() } else { native })
            }
        }
    }

    /// The operands and results as the hardware's condition sees them.
    fn arrange(self, [a, b]: [Term; 2], [then, otherwise]: [Term; 2]) -> ([Term; 2], [Term; 2]) {
        (
            if self.swaps { [b, a] } else { [a, b] },
            if self.inverts { [otherwise, then] } else { [then, otherwise] },
        )
    }
}

/// The first of `results` if `comparison` holds of `compared`, else the second.
fn select(lane: &Builder, comparison: &Inst, compared: [Term; 2], results: [Term; 2]) -> Term {
    let reductions = Reduction::all(comparison);
    let forms = || reductions.iter().map(|it| (it.condition, it.arrange(compared, results)));
    let is_float = compared[0].ty == Scalar::F32;
    for (condition, (compared, results)) in forms() {
        if results == [ALL_ONES, ZERO] {
            return mask(lane, condition, compared).term();
        }
        if results == [FLOAT_ONE, FLOAT_ZERO] && is_float {
            return one_or_zero(lane, condition, compared);
        }
    }
    for (condition, ([x, right], results)) in forms() {
        if condition.selects() && [ZERO, FLOAT_ZERO, NEGATIVE_ZERO].contains(&right) {
            return against_zero(lane, condition, x, results);
        }
    }
    let (holds, [then, otherwise]) = match (forms().next(), comparison.opcode) {
        (Some((condition, (compared, results))), _) if is_float && results[0].ty == Scalar::F32 => {
            (one_or_zero(lane, condition, compared), results)
        }
        (Some((condition, (compared, results))), _) => {
            (mask(lane, condition, compared).term(), results)
        }
        (None, Opcode::FCmp(FloatPredicate::True)) => return results[0],
        (None, Opcode::FCmp(FloatPredicate::False)) => return results[1],
        (None, opcode) => two_comparisons(lane, opcode, compared, results),
    };
    match [then, otherwise] {
        [ALL_ONES, ZERO] => holds,
        _ => against_zero(lane, Condition::Eq, holds, [otherwise, then]),
    }
}

/// The mask of `one`, `ord` or `uno`, with the results in the order that it chooses them.
fn two_comparisons(
    lane: &Builder,
    opcode: Opcode,
    [a, b]: [Term; 2],
    [then, otherwise]: [Term; 2],
) -> (Term, [Term; 2]) {
    let test = |condition, x, y| mask(lane, condition, [x, y]);
    let holds = match opcode {
        Opcode::FCmp(FloatPredicate::Ord) => test(Condition::Eq, a, a) & test(Condition::Eq, b, b),
        Opcode::FCmp(FloatPredicate::Uno) => test(Condition::Ne, a, a) | test(Condition::Ne, b, b),
        _ => test(Condition::Gt, a, b) | test(Condition::Gt, b, a),
    };
    let inverts = opcode == Opcode::FCmp(FloatPredicate::Ueq);
    (holds.term(), if inverts { [otherwise, then] } else { [then, otherwise] })
}

fn mask<'d, 'a>(
    lane: &'d Builder<'a>,
    condition: Condition,
    [a, b]: [Term; 2],
) -> I32<'d, Builder<'a>> {
    match a.ty {
        Scalar::F32 => set_dx10(F32::new(lane, a), F32::new(lane, b), condition as i64),
        _ => set_int(I32::new(lane, a), I32::new(lane, b), condition as i64),
    }
}

fn one_or_zero(lane: &Builder, condition: Condition, [a, b]: [Term; 2]) -> Term {
    set(F32::new(lane, a), F32::new(lane, b), condition as i64).term()
}

/// One `cnd`. The results pass as raw bits of the type of `x`.
pub fn against_zero(lane: &Builder, condition: Condition, x: Term, results: [Term; 2]) -> Term {
    let cast = |term: Term, ty| match term.ty == ty {
        true => term,
        false => gpu_opt_semantics::Domain::apply(lane, Opcode::Bitcast, Flags::NONE, ty, &[term]),
    };
    let ([then, otherwise], condition) = (results.map(|term| cast(term, x.ty)), condition as i64);
    let chosen = match x.ty {
        Scalar::F32 => {
            cnd(F32::new(lane, x), F32::new(lane, then), F32::new(lane, otherwise), condition)
                .term()
        }
        _ => cnd_int(I32::new(lane, x), I32::new(lane, then), I32::new(lane, otherwise), condition)
            .term(),
    };
    cast(chosen, results[0].ty)
}
