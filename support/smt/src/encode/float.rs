//! Opcodes that take or give floats.

use super::integer::{is_negative, resize};
use super::{Bindings, Computed, Value, bit, literal};
use gpu_opt_semantics::{Flags, Opcode, Scalar, mask};
use std::cmp::Ordering;

/// The bits of the exponent and of the significand, the hidden one included.
fn format(ty: Scalar) -> (u32, u32) {
    let exponent = match ty {
        Scalar::F16 => 5,
        Scalar::BF16 | Scalar::F32 => 8,
        Scalar::F64 => 11,
        _ => panic!("{ty} is not a float"),
    };
    (exponent, ty.width() - exponent)
}

/// `(_ name exponent significand)`.
fn indexed(name: &str, ty: Scalar) -> String {
    let (exponent, significand) = format(ty);
    format!("(_ {name} {exponent} {significand})")
}

pub fn sort(ty: Scalar) -> String {
    indexed("FloatingPoint", ty)
}

pub fn from_bits(ty: Scalar, bits: &str) -> String {
    format!("({} {bits})", indexed("to_fp", ty))
}

/// Infinity if it is too large.
fn power_of_two(ty: Scalar, power: u32) -> String {
    let (exponent, significand) = format(ty);
    let biased = (mask(exponent - 1) + u128::from(power)).min(mask(exponent));
    from_bits(ty, &literal(ty.width(), biased << (significand - 1)))
}

/// The ways in which `x` can break `nnan` and `ninf`.
pub fn broken_promises(flags: Flags, ty: Scalar, x: &str) -> Vec<String> {
    let promises = [(Flags::NNAN, "fp.isNaN"), (Flags::NINF, "fp.isInfinite")];
    let made = promises.iter().filter(|(flag, _)| flags.contains(*flag) && !ty.is_integer());
    made.map(|(_, test)| format!("({test} {x})")).collect()
}

pub(super) fn reciprocal(bindings: &mut Bindings, operand: &Value, up: bool) -> String {
    let (ty, x) = (operand.ty, &operand.number);
    let flush = |x: &str| {
        let zero =
            format!("(ite (fp.isNegative {x}) {} {})", indexed("-zero", ty), indexed("+zero", ty));
        format!("(ite (fp.isSubnormal {x}) {zero} {x})")
    };
    let mode = if up { &format!("(ite (fp.isNegative {x}) RTN RTP)") } else { "RTZ" };
    flush(&bindings.name(format!("(fp.div {mode} {} {})", power_of_two(ty, 0), flush(x))))
}

pub(super) fn compute(
    bindings: &mut Bindings,
    opcode: Opcode,
    flags: Flags,
    ty: Scalar,
    operands: &[Value],
) -> Computed {
    use Opcode::*;
    let [a, b, c] = [0, 1, 2].map(|i| &*operands[i.min(operands.len() - 1)].number);
    let source = operands[0].ty;
    let mut poison: Vec<_> =
        operands.iter().flat_map(|x| broken_promises(flags, x.ty, &x.number)).collect();
    let number = match opcode {
        FAdd => format!("(fp.add RNE {a} {b})"),
        FSub => format!("(fp.add RNE {a} (fp.neg {b}))"),
        FMul => format!("(fp.mul RNE {a} {b})"),
        FDiv => format!("(fp.div RNE {a} {b})"),
        Fma => format!("(fp.fma RNE {a} {b} {c})"),
        FNeg => format!("(fp.neg {a})"),
        FAbs => format!("(fp.abs {a})"),
        FTrunc => format!("(fp.roundToIntegral RTZ {a})"),
        MinNum | MaxNum | Minimum | Maximum => {
            let (less, more) = if matches!(opcode, MinNum | Minimum) { (a, b) } else { (b, a) };
            let by_sign = format!("(and (fp.isNegative {less}) (fp.isPositive {more}))");
            // The operand whose being NaN makes `a` the result.
            let decisive = if matches!(opcode, MinNum | MaxNum) { b } else { a };
            format!("(ite (or (fp.isNaN {decisive}) (fp.lt {less} {more}) {by_sign}) {a} {b})")
        }
        Ldexp => scale(bindings, &operands[0], &operands[1]),
        FCmp(predicate) => {
            let orders = [
                (None, format!("(fp.isNaN {a}) (fp.isNaN {b})")),
                (Some(Ordering::Less), format!("(fp.lt {a} {b})")),
                (Some(Ordering::Equal), format!("(fp.eq {a} {b})")),
                (Some(Ordering::Greater), format!("(fp.gt {a} {b})")),
            ];
            let holding = orders.iter().filter(|(order, _)| predicate.holds(*order));
            let tests: Vec<_> = holding.map(|(_, test)| test.as_str()).collect();
            bit(&format!("(or false {})", tests.join(" ")))
        }
        FpExt | FpTrunc => format!("({} RNE {a})", indexed("to_fp", ty)),
        UIToFp => {
            poison.extend(flags.contains(Flags::NNEG).then(|| is_negative(a, source.width())));
            format!("({} RNE {a})", indexed("to_fp_unsigned", ty))
        }
        SIToFp => {
            let negative = is_negative(a, source.width());
            let magnitude = format!("(ite {negative} (bvneg {a}) {a})");
            let x = bindings.name(format!("({} RNE {magnitude})", indexed("to_fp_unsigned", ty)));
            format!("(ite {negative} (fp.neg {x}) {x})")
        }
        FpToUI => {
            let (one, limit) = (power_of_two(source, 0), power_of_two(source, ty.width()));
            poison.push(format!("(not (fp.lt (fp.neg {one}) {a} {limit}))"));
            format!("((_ fp.to_ubv {}) RTZ (fp.abs {a}))", ty.width())
        }
        FpToSI => {
            let limit = power_of_two(source, ty.width() - 1);
            let above = format!("(fp.leq (fp.neg {limit}) (fp.roundToIntegral RTZ {a}))");
            poison.push(format!("(fp.isInfinite {a})"));
            poison.push(format!("(not (and {above} (fp.lt {a} {limit})))"));
            let x = bindings.name(format!("((_ fp.to_ubv {}) RTZ (fp.abs {a}))", ty.width()));
            format!("(ite (fp.isNegative {a}) (bvneg {x}) {x})")
        }
        _ => panic!("{opcode:?} does not take or give floats"),
    };
    Computed { number, poison }
}

/// `x * 2^power`: exact in a format with more exponent bits, then rounded once.
fn scale(bindings: &mut Bindings, x: &Value, power: &Value) -> String {
    let (exponent, significand) = format(x.ty);
    let (wide, width) = (exponent + 3, power.ty.width().max(16));
    // Twice the range of exponents takes any finite number to zero or infinity.
    let limit = literal(width, 2 << exponent);
    let power = bindings.name(resize(&power.number, power.ty.width(), width, true));
    let at_least = format!("(ite (bvslt {power} (bvneg {limit})) (bvneg {limit}) {power})");
    let clamped =
        resize(&format!("(ite (bvsgt {power} {limit}) {limit} {at_least})"), width, wide, true);
    let biased = format!("(bvadd {clamped} {})", literal(wide, mask(wide - 1)));
    let factor = format!("(fp #b0 {biased} {})", literal(significand - 1, 0));
    let widened = format!("((_ to_fp {wide} {significand}) RNE {})", x.number);
    format!("({} RNE (fp.mul RNE {widened} {factor}))", indexed("to_fp", x.ty))
}
