//! Opcodes that take and give integers.

use super::{Bindings, Computed, Value, bit, literal};
use gpu_opt_semantics::{Flags, IntPredicate, Opcode, mask};

pub fn resize(x: &str, from: u32, to: u32, signed: bool) -> String {
    match to.checked_sub(from) {
        Some(more) if signed => format!("((_ sign_extend {more}) {x})"),
        Some(more) => format!("((_ zero_extend {more}) {x})"),
        None => extract(x, to - 1, 0),
    }
}

fn extract(x: &str, high: u32, low: u32) -> String {
    format!("((_ extract {high} {low}) {x})")
}

pub fn is_negative(x: &str, width: u32) -> String {
    format!("(bvslt {x} {})", literal(width, 0))
}

fn comparison(predicate: IntPredicate) -> &'static str {
    ["=", "distinct", "bvslt", "bvsle", "bvsgt", "bvsge", "bvult", "bvule", "bvugt", "bvuge"]
        [predicate as usize]
}

pub(super) fn compute(
    bindings: &mut Bindings,
    opcode: Opcode,
    flags: Flags,
    result_width: u32,
    operands: &[Value],
) -> Computed {
    use Opcode::*;
    let [a, b, c] = [0, 1, 2].map(|i| &*operands[i.min(operands.len() - 1)].number);
    let width = operands[0].ty.width();
    let number = |bits: u128| literal(result_width, bits & mask(result_width));
    let binary = |function: &str| format!("({function} {a} {b})");
    let pick = |test: &str| format!("(ite ({test} {a} {b}) {a} {b})");
    let is_set = |position| format!("(= {} #b1)", extract(a, position, position));
    let mut poison = Vec::new();
    if matches!(opcode, Shl | LShr | AShr) {
        poison.push(format!("(bvugt {b} {})", number((width - 1).into())));
    }
    let mut promise = |flag: Flags, broken: String| {
        poison.extend(flags.contains(flag).then_some(broken));
    };
    let number = match opcode {
        _ if opcode.is_division() => return divide(opcode, flags, width, a, b),
        Add | Sub => {
            let function = if opcode == Add { "bvadd" } else { "bvsub" };
            let result = bindings.name(binary(function));
            for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
                let [a, b, result] = [a, b, &result].map(|x| resize(x, width, width + 1, signed));
                promise(flag, format!("(distinct ({function} {a} {b}) {result})"));
            }
            result
        }
        Mul => {
            promise(Flags::NUW, binary("bvumulo"));
            promise(Flags::NSW, binary("bvsmulo"));
            binary("bvmul")
        }
        And => binary("bvand"),
        Or => {
            promise(Flags::DISJOINT, format!("(distinct (bvand {a} {b}) {})", number(0)));
            binary("bvor")
        }
        Xor => binary("bvxor"),
        Shl => {
            let result = bindings.name(binary("bvshl"));
            promise(Flags::NUW, format!("(distinct (bvlshr {result} {b}) {a})"));
            promise(Flags::NSW, format!("(distinct (bvashr {result} {b}) {a})"));
            result
        }
        LShr | AShr => {
            let result = bindings.name(binary(if opcode == LShr { "bvlshr" } else { "bvashr" }));
            promise(Flags::EXACT, format!("(distinct (bvshl {result} {b}) {a})"));
            result
        }
        UMin => pick("bvult"),
        UMax => pick("bvugt"),
        SMin => pick("bvslt"),
        SMax => pick("bvsgt"),
        Abs => {
            promise(Flags::EDGE_IS_POISON, format!("(= {a} {})", number(1 << (width - 1))));
            format!("(ite {} (bvneg {a}) {a})", is_negative(a, width))
        }
        Ctlz | Cttz => {
            promise(Flags::EDGE_IS_POISON, format!("(= {a} {})", number(0)));
            (0..width).rev().fold(number(width.into()), |rest, count| {
                let position = if opcode == Cttz { count } else { width - 1 - count };
                format!("(ite {} {} {rest})", is_set(position), number(count.into()))
            })
        }
        Ctpop => {
            let narrow = width.min(8);
            let bits = (0..width)
                .map(|position| resize(&extract(a, position, position), 1, narrow, false));
            let sum = bits.reduce(|sum, bit| format!("(bvadd {sum} {bit})")).unwrap_or_default();
            resize(&sum, narrow, width, false)
        }
        Bswap => {
            let bytes = (0..width / 8).map(|byte| extract(a, 8 * byte + 7, 8 * byte));
            bytes.reduce(|high, low| format!("(concat {high} {low})")).unwrap_or_default()
        }
        Fshl | Fshr => {
            let amount = format!("(bvurem {c} {})", number(width.into()));
            let amount = resize(&amount, width, 2 * width, false);
            let (function, low) = if opcode == Fshl { ("bvshl", width) } else { ("bvlshr", 0) };
            extract(&format!("({function} (concat {a} {b}) {amount})"), low + width - 1, low)
        }
        SCmp | UCmp => {
            let less = binary(if opcode == SCmp { "bvslt" } else { "bvult" });
            let rest = format!("(ite (= {a} {b}) {} {})", number(0), number(1));
            format!("(ite {less} {} {rest})", number(u128::MAX))
        }
        ICmp(predicate) => bit(&binary(comparison(predicate))),
        ZExt | IndexCastU => {
            promise(Flags::NNEG, is_negative(a, width));
            resize(a, width, result_width, false)
        }
        SExt | IndexCast => resize(a, width, result_width, true),
        Trunc => {
            let result = bindings.name(resize(a, width, result_width, false));
            for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
                let restored = resize(&result, result_width, width, signed);
                promise(flag, format!("(distinct {restored} {a})"));
            }
            result
        }
        _ => panic!("{opcode:?} does not take and give integers"),
    };
    Computed { number, poison }
}

fn divide(opcode: Opcode, flags: Flags, width: u32, a: &str, b: &str) -> Computed {
    use Opcode::*;
    let (zero, one) = (literal(width, 0), literal(width, 1));
    let signed = !matches!(opcode, UDiv | URem | CeilUDiv);
    let [quotient, remainder] = if signed { ["bvsdiv", "bvsrem"] } else { ["bvudiv", "bvurem"] }
        .map(|function| format!("({function} {a} {b})"));
    let inexact = format!("(distinct {remainder} {zero})");
    let mut poison = vec![format!("(= {b} {zero})")];
    if signed {
        let least = literal(width, 1 << (width - 1));
        poison.push(format!("(and (= {a} {least}) (= {b} (bvnot {zero})))"));
    }
    let negative = format!("(xor {} {})", is_negative(a, width), is_negative(b, width));
    let adjusted = |function: &str, condition: &str| {
        format!("(ite (and {inexact} {condition}) ({function} {quotient} {one}) {quotient})")
    };
    let number = match opcode {
        URem | SRem => remainder,
        CeilUDiv => adjusted("bvadd", "true"),
        CeilSDiv => adjusted("bvadd", &format!("(not {negative})")),
        FloorSDiv => adjusted("bvsub", &negative),
        _ => {
            poison.extend(flags.contains(Flags::EXACT).then_some(inexact));
            quotient
        }
    };
    Computed { number, poison }
}
