//! Integer terms as mathematical integers, in which products and quotients are cheap to reason about.
//!
//! An op with no arithmetic meaning gives an arbitrary number, so only the answer that a condition
//! never holds can be trusted.

use super::reading::{Reading, power};
use super::{Bindings, Query, poison_name, value_name};
use crate::program::Node;
use crate::{Program, Side};
use gpu_opt_semantics::{Flags, IntPredicate, Opcode, Term, TermKind, mask, sign_extend};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The readings mean nothing where `poison` holds.
#[derive(Clone)]
struct Number {
    unsigned: Reading,
    signed: Reading,
    /// Any number with these low bits, so that a chain of sums and products wraps only once.
    unwrapped: Reading,
    poison: String,
}

impl Number {
    fn read(&self, signed: bool) -> &Reading {
        if signed { &self.signed } else { &self.unsigned }
    }
}

struct Encoder<'p> {
    program: &'p Program,
    bindings: Bindings,
    declarations: String,
    numbers: FxHashMap<Term, Number>,
}

/// A question whose answer is "never" only if `condition` cannot hold; `None` if the first side has
/// choices in it.
pub fn query(program: &Program, condition: Term) -> Option<Query> {
    let (bindings, declarations, numbers) = Default::default();
    let (mut encoder, mut unknowns) =
        (Encoder { program, bindings, declarations, numbers }, vec![]);
    for (term, node) in program.cone(&[condition]) {
        let number = match node {
            Node::Choice { side: Side::Before, .. } => return None,
            Node::Input(_) | Node::Choice { .. } => {
                unknowns.push((term, program.may_be_poison(node)));
                encoder.arbitrary(term, program.may_be_poison(node))
            }
            Node::IsPoison(of) => {
                let is_poison = Reading::truth(&encoder.number(of).poison);
                encoder.wrap(1, is_poison, Some(false), Vec::new())
            }
            Node::Apply { opcode, flags, .. } => {
                encoder.apply(term, opcode, flags, node.operands())
            }
            _ => return None,
        };
        encoder.numbers.insert(term, number);
    }
    let Number { unsigned, poison, .. } = encoder.number(condition);
    let Encoder { bindings: Bindings { text, names }, declarations, .. } = encoder;
    let closing = ")".repeat(names.len());
    let text =
        format!("{declarations}(assert\n{text}(and (not {poison}) (= {unsigned} 1)){closing})\n");
    Some(Query { text, unknowns, has_quantifier: false })
}

impl Encoder<'_> {
    fn named(&mut self, reading: Reading) -> Reading {
        Reading { text: self.bindings.name(reading.text), ..reading }
    }

    /// The number with the low `width` bits of `x`. `is_signed` tells which reading `x` is, if any.
    fn wrap(
        &mut self,
        width: u32,
        x: Reading,
        is_signed: Option<bool>,
        poison: Vec<String>,
    ) -> Number {
        let unwrapped = self.named(is_signed.map_or(x.clone(), |signed| x.within(width, signed)));
        let (signed, unsigned);
        if is_signed == Some(true) {
            signed = unwrapped.clone();
            unsigned = self.named(signed.reinterpreted(width, false));
        } else {
            let wrapped = is_signed.is_none().then(|| unwrapped.wrapped(width));
            unsigned = self.named(wrapped.unwrap_or(unwrapped.clone()));
            let direct = unwrapped.fits(width, true).then(|| unwrapped.clone());
            signed = self.named(direct.unwrap_or(unsigned.reinterpreted(width, true)));
        }
        Number { unsigned, signed, unwrapped, poison: self.bindings.any(poison) }
    }

    fn number(&mut self, term: Term) -> Number {
        if let TermKind::Symbol(_) = term.kind {
            return self.numbers[&term].clone();
        }
        let bits = term.bits().unwrap_or_default();
        let signed = Reading::constant(sign_extend(bits, term.ty.width()));
        let poison = term.bits().is_none().to_string();
        Number { unsigned: Reading::natural(bits), unwrapped: signed.clone(), signed, poison }
    }

    fn arbitrary(&mut self, term: Term, may_be_poison: bool) -> Number {
        let (x, poison) = (Reading::unbounded(value_name(term)), poison_name(term));
        let too_large = x.overflows(term.ty.width(), false);
        let _ = writeln!(self.declarations, "(declare-const {x} Int) (assert (not {too_large}))");
        let _ = writeln!(self.declarations, "(declare-const {poison} Bool)");
        self.wrap(
            term.ty.width(),
            x,
            Some(false),
            may_be_poison.then_some(poison).into_iter().collect(),
        )
    }

    /// If `term` is a right shift, and its low `width` bits are all from its operand, a number with
    /// those bits.
    fn field(&mut self, term: Term, width: u32) -> Option<Reading> {
        let Node::Apply { opcode, operands: [x, amount, _], .. } = self.program.node(term)? else {
            return None;
        };
        let amount = amount.bits().filter(|&amount| amount <= (x.ty.width() - width).into())?;
        matches!(opcode, Opcode::LShr | Opcode::AShr)
            .then(|| self.number(x).unwrapped.shifted_down(amount as u32))
    }

    /// How many low bits of `term` are plainly zero.
    fn trailing_zeros(&self, term: Term) -> u32 {
        let zeros = match self.program.node(term) {
            Some(Node::Apply { opcode: Opcode::Shl, operands, .. }) => operands[1].bits(),
            Some(Node::Apply { opcode: Opcode::Mul | Opcode::And, operands, .. }) => {
                operands[1].bits().map(|bits| bits.trailing_zeros().into())
            }
            _ => None,
        };
        zeros.map_or(0, |zeros| zeros.min(term.ty.width().into()) as u32)
    }

    fn apply(&mut self, term: Term, opcode: Opcode, flags: Flags, operands: &[Term]) -> Number {
        use Opcode::*;
        let (width, from) = (term.ty.width(), operands[0].ty.width());
        let [a, b, c] = [0, 1, 2].map(|i| self.number(operands[i.min(operands.len() - 1)]));
        let mut poison = vec![a.poison.clone(), b.poison.clone()];
        let constant = operands[operands.len() - 1].bits();
        let amount = constant.filter(|&amount| amount < from.into()).map(|amount| amount as u32);
        let pair = |signed| (a.read(signed), b.read(signed));
        let (x, y) = pair(false);
        let is_set = format!("(= {x} 1)");
        let (is_signed, result) = match (opcode, amount) {
            (Add | Sub | Mul | Trunc, amount) | (Shl, amount @ Some(_)) => {
                let exact = |(x, y): (&Reading, &Reading)| match opcode {
                    Add => x.plus(y),
                    Sub => x.minus(y),
                    Mul => x.times(y),
                    Shl => x.times(&Reading::natural(1 << amount.unwrap_or_default())),
                    _ => x.clone(),
                };
                let promised = [(Flags::NSW, true), (Flags::NUW, false)].into_iter();
                let promised: Vec<_> =
                    promised.filter(|&(flag, _)| flags.contains(flag)).map(|p| p.1).collect();
                poison.extend(promised.iter().map(|&s| exact(pair(s)).overflows(width, s)));
                let field = (opcode == Trunc).then(|| self.field(operands[0], width)).flatten();
                match promised.last() {
                    Some(&signed) => (Some(signed), exact(pair(signed))),
                    None => (None, field.unwrap_or(exact((&a.unwrapped, &b.unwrapped)))),
                }
            }
            (LShr | AShr, Some(amount)) => {
                let is_inexact = format!("(distinct (mod {x} {}) 0)", power(amount));
                poison.extend(flags.contains(Flags::EXACT).then_some(is_inexact));
                (Some(opcode == AShr), a.read(opcode == AShr).shifted_down(amount))
            }
            _ if opcode.is_division() => {
                let signed = !matches!(opcode, UDiv | URem | CeilUDiv);
                let (x, y) = pair(signed);
                poison.push(format!("(= {y} 0)"));
                poison.extend(
                    signed.then(|| format!("(and (= {x} (- {})) (= {y} (- 1)))", power(width - 1))),
                );
                let is_exact = flags.contains(Flags::EXACT) && matches!(opcode, UDiv | SDiv);
                poison.extend(is_exact.then(|| format!("(distinct (mod {x} {y}) 0)")));
                (Some(signed), x.divided(opcode, y))
            }
            (And, _) if width == 1 => (Some(false), Reading::pick(&is_set, y, x)),
            (Or, _) if width == 1 && flags.is_empty() => {
                (Some(false), Reading::pick(&is_set, x, y))
            }
            (Xor, _) if width == 1 => (Some(false), Reading::truth(&format!("(distinct {x} {y})"))),
            (Xor, _) if constant == Some(mask(width)) => (Some(false), y.minus(x)),
            (And, _) if constant.is_some_and(|bits| bits == mask(bits.count_ones())) => {
                (Some(false), a.unwrapped.wrapped(constant.unwrap_or_default().count_ones()))
            }
            (And, _) if constant.is_some_and(|bits| bits | bits.wrapping_sub(1) == mask(width)) => {
                let zeros = constant.unwrap_or_default().trailing_zeros();
                (Some(false), x.shifted_down(zeros).times(&Reading::natural(1 << zeros)))
            }
            (Or | Xor, _)
                if y.fits(self.trailing_zeros(operands[0]), false)
                    || x.fits(self.trailing_zeros(operands[1]), false) =>
            {
                (Some(false), x.plus(y))
            }
            (And | Or, _) => {
                let any = self.arbitrary(term, !flags.is_empty());
                poison.push(any.poison);
                let test = if opcode == And { "<" } else { ">" };
                let bounded = self.named(x.extreme(test, y));
                (Some(false), bounded.extreme(test, &any.unsigned))
            }
            (UMin | UMax | SMin | SMax, _) => {
                let signed = matches!(opcode, SMin | SMax);
                let ((x, y), test) =
                    (pair(signed), if matches!(opcode, UMin | SMin) { "<" } else { ">" });
                (Some(signed), x.extreme(test, y))
            }
            (ICmp(predicate), _) => {
                let test = ["=", "distinct", "<", "<=", ">", ">=", "<", "<=", ">", ">="]
                    [predicate as usize];
                let (x, y) = pair(IntPredicate::is_signed(predicate));
                (Some(false), Reading::truth(&format!("({test} {x} {y})")))
            }
            (Select, _) => {
                poison[1] = format!("(ite {is_set} {} {})", b.poison, c.poison);
                (Some(false), Reading::pick(&is_set, y, &c.unsigned))
            }
            (ZExt, _) => {
                poison.extend(flags.contains(Flags::NNEG).then(|| format!("(< {} 0)", a.signed)));
                (Some(false), x.clone())
            }
            (SExt, _) => (Some(true), a.signed.clone()),
            _ => {
                let is_total = flags.is_empty() && !matches!(opcode, Shl | LShr | AShr);
                let number = self.arbitrary(term, !is_total);
                poison.extend([c.poison, number.poison]);
                (Some(false), number.unsigned)
            }
        };
        self.wrap(width, result, is_signed, poison)
    }
}
