//! Integer terms as mathematical integers, in which products and quotients are cheap to reason about.
//!
//! Each term is a number in `0..2^width` unless it is poison. An op with no arithmetic meaning gives
//! an arbitrary such number, so only the answer that a condition never holds can be trusted.

use super::Bindings;
use crate::program::{Node, number};
use crate::{Program, Side};
use gpu_opt_semantics::{Flags, IntPredicate, Opcode, Term, TermKind, mask};
use rustc_hash::FxHashMap;
use std::fmt::Write;

#[derive(Clone)]
struct Number {
    unsigned: String,
    /// The same bits read as signed.
    signed: String,
    poison: String,
}

/// `2^exponent`.
fn power(exponent: u32) -> String {
    1_u128
        .checked_shl(exponent)
        .map_or_else(|| format!("(+ {} 1)", u128::MAX), |power| power.to_string())
}

fn fits(x: &str, width: u32, signed: bool) -> String {
    match signed {
        true => format!("(and (<= (- {0}) {x}) (< {x} {0}))", power(width - 1)),
        false => format!("(and (<= 0 {x}) (< {x} {}))", power(width)),
    }
}

#[derive(Default)]
struct Encoder {
    bindings: Bindings,
    declarations: String,
    numbers: FxHashMap<Term, Number>,
}

/// Assertions that can be met if `condition` can hold; `None` if the first side has choices in it.
pub fn assertions(program: &Program, condition: Term) -> Option<String> {
    let mut encoder = Encoder::default();
    for (term, node) in program.cone(&[condition]) {
        let number = match node {
            Node::Choice { side: Side::Before, .. } => return None,
            Node::Input(_) | Node::Choice { .. } => {
                encoder.arbitrary(term, program.may_be_poison(node))
            }
            Node::IsPoison(of) => {
                let poison = encoder.number(of).poison;
                encoder.of_unsigned(1, format!("(ite {poison} 1 0)"), "false".into())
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
    Some(format!("{declarations}(assert\n{text}(and (not {poison}) (= {unsigned} 1)){closing})\n"))
}

impl Encoder {
    fn of_unsigned(&mut self, width: u32, x: String, poison: String) -> Number {
        let x = self.bindings.name(x);
        let signed = format!("(ite (< {x} {}) {x} (- {x} {}))", power(width - 1), power(width));
        Number { signed: self.bindings.name(signed), unsigned: x, poison }
    }

    fn of_signed(&mut self, width: u32, x: String, poison: String) -> Number {
        let x = self.bindings.name(x);
        let unsigned = format!("(ite (< {x} 0) (+ {x} {}) {x})", power(width));
        Number { unsigned: self.bindings.name(unsigned), signed: x, poison }
    }

    fn number(&mut self, term: Term) -> Number {
        match term.kind {
            TermKind::Known(bits) => {
                self.of_unsigned(term.ty.width(), bits.to_string(), "false".into())
            }
            TermKind::Poison => self.of_unsigned(term.ty.width(), "0".into(), "true".into()),
            TermKind::Symbol(_) => self.numbers[&term].clone(),
        }
    }

    fn arbitrary(&mut self, term: Term, may_be_poison: bool) -> Number {
        let name = format!("v{}", number(term).unwrap_or_default());
        let in_range = fits(&name, term.ty.width(), false);
        let _ = writeln!(self.declarations, "(declare-const {name} Int) (assert {in_range})");
        let _ = writeln!(self.declarations, "(declare-const p{name} Bool)");
        let poison = if may_be_poison { format!("p{name}") } else { "false".into() };
        self.of_unsigned(term.ty.width(), name, poison)
    }

    fn apply(&mut self, term: Term, opcode: Opcode, flags: Flags, operands: &[Term]) -> Number {
        use Opcode::*;
        let (width, from) = (term.ty.width(), operands[0].ty.width());
        let [a, b, c] = [0, 1, 2].map(|i| self.number(operands[i.min(operands.len() - 1)]));
        let mut poison = vec![a.poison.clone(), b.poison.clone()];
        let constant = operands[operands.len() - 1].bits();
        let amount =
            constant.filter(|&amount| amount < from.into()).map(|amount| power(amount as u32));
        let pair =
            |signed| if signed { (&a.signed, &b.signed) } else { (&a.unsigned, &b.unsigned) };
        let (x, y) = pair(false);
        let (signed, result) = match (opcode, amount) {
            (Add | Sub | Mul | Trunc, amount) | (Shl, amount @ Some(_)) => {
                let exact = |signed| match (opcode, pair(signed)) {
                    (Add, (x, y)) => format!("(+ {x} {y})"),
                    (Sub, (x, y)) => format!("(- {x} {y})"),
                    (Mul, (x, y)) => format!("(* {x} {y})"),
                    (Shl, (x, _)) => format!("(* {x} {})", amount.as_deref().unwrap_or_default()),
                    (_, (x, _)) => x.clone(),
                };
                let promised = [(Flags::NSW, true), (Flags::NUW, false)].into_iter();
                let promised: Vec<_> =
                    promised.filter(|&(flag, _)| flags.contains(flag)).map(|p| p.1).collect();
                poison.extend(
                    promised.iter().map(|&s| format!("(not {})", fits(&exact(s), width, s))),
                );
                match promised.last() {
                    Some(&signed) => (signed, exact(signed)),
                    // Sign extensions are simpler as they were before they wrapped.
                    None => (
                        false,
                        format!("(mod {} {})", exact(self.prefers_signed(&a)), power(width)),
                    ),
                }
            }
            (LShr | AShr, Some(amount)) => {
                poison.extend(
                    flags
                        .contains(Flags::EXACT)
                        .then(|| format!("(distinct (mod {x} {amount}) 0)")),
                );
                (opcode == AShr, format!("(div {} {amount})", pair(opcode == AShr).0))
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
                let floor =
                    |x: &str| format!("(ite (> {y} 0) (div {x} {y}) (div (- {x}) (- {y})))");
                (
                    signed,
                    match opcode {
                        UDiv => format!("(div {x} {y})"),
                        URem => format!("(mod {x} {y})"),
                        SDiv => format!("(ite (< {x} 0) (- (div (- {x}) {y})) (div {x} {y}))"),
                        SRem => format!("(ite (< {x} 0) (- (mod (- {x}) {y})) (mod {x} {y}))"),
                        FloorSDiv => floor(x),
                        _ => format!("(- {})", floor(&format!("(- {x})"))),
                    },
                )
            }
            (And, _) if width == 1 => (false, format!("(ite (= {x} 1) {y} 0)")),
            (Or, _) if width == 1 && flags.is_empty() => (false, format!("(ite (= {x} 1) 1 {y})")),
            (Xor, _) if width == 1 => (false, format!("(ite (= {x} {y}) 0 1)")),
            (Xor, _) if constant == Some(mask(width)) => (false, format!("(- {y} {x})")),
            (And, _) if constant.is_some_and(|bits| bits == mask(bits.count_ones())) => {
                (false, format!("(mod {x} {})", power(constant.unwrap_or_default().count_ones())))
            }
            (UMin | UMax | SMin | SMax, _) => {
                let signed = matches!(opcode, SMin | SMax);
                let ((x, y), test) =
                    (pair(signed), if matches!(opcode, UMin | SMin) { "<" } else { ">" });
                (signed, format!("(ite ({test} {x} {y}) {x} {y})"))
            }
            (ICmp(predicate), _) => {
                let test = ["=", "distinct", "<", "<=", ">", ">=", "<", "<=", ">", ">="]
                    [predicate as usize];
                let (x, y) = pair(IntPredicate::is_signed(predicate));
                (false, format!("(ite ({test} {x} {y}) 1 0)"))
            }
            (Select, _) => {
                poison[1] = format!("(ite (= {x} 1) {} {})", b.poison, c.poison);
                (false, format!("(ite (= {x} 1) {y} {})", c.unsigned))
            }
            (ZExt, _) => {
                poison.extend(flags.contains(Flags::NNEG).then(|| format!("(< {} 0)", a.signed)));
                let poison = self.bindings.any(poison);
                return Number { unsigned: x.clone(), signed: x.clone(), poison };
            }
            (SExt, _) => (true, a.signed.clone()),
            _ => {
                let is_total = flags.is_empty() && !matches!(opcode, Shl | LShr | AShr);
                let number = self.arbitrary(term, !is_total);
                poison.extend([c.poison, number.poison.clone()]);
                return Number { poison: self.bindings.any(poison), ..number };
            }
        };
        let poison = self.bindings.any(poison);
        if signed {
            self.of_signed(width, result, poison)
        } else {
            self.of_unsigned(width, result, poison)
        }
    }

    /// Whether the unsigned reading was derived from the signed one: names are numbered in order.
    fn prefers_signed(&self, x: &Number) -> bool {
        let rank = |name: &str| name.strip_prefix('t').and_then(|rank| rank.parse::<usize>().ok());
        rank(&x.signed) < rank(&x.unsigned)
    }
}
