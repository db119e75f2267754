//! Constant expressions on plain numbers. Nearly all that rules compute are sums and comparisons of
//! amounts, for which the general evaluator spends its time on copying terms.

use gpu_opt_rules::{Expr, ExprKind, Instance};
use gpu_opt_semantics::{IntPredicate, Machine, Opcode, mask, sign_extend};

/// The bits that [`Instance::evaluate`] gives; `None` for poison.
#[inline(always)]
pub fn bits_of(instance: &Instance, expr: &Expr) -> Option<u128> {
    let bits = match expr.kind {
        ExprKind::Variable(number) => return instance.variables[usize::from(number)].bits(),
        _ => compute(instance, expr),
    };
    debug_assert_eq!(bits, in_general(instance, expr), "{expr:?}");
    bits
}

fn compute(instance: &Instance, expr: &Expr) -> Option<u128> {
    let width = |expr: &Expr| expr.ty.resolve(instance.types).width();
    let bits = match expr.kind {
        ExprKind::Literal(number) => number as u128,
        ExprKind::Width(of) => of.resolve(instance.types).width().into(),
        ExprKind::LowBits(count) => mask(bits_of(instance, count)?.min(128) as u32),
        ExprKind::Resize { signed, flags, operand } if flags.resolve(instance.flags).is_empty() => {
            let bits = bits_of(instance, operand)?;
            if signed { sign_extend(bits, width(operand)) as u128 } else { bits }
        }
        ExprKind::Op { opcode, flags, operands: [left, right] }
            if flags.resolve(instance.flags).is_empty() =>
        {
            let (a, b) = (bits_of(instance, left)?, bits_of(instance, right)?);
            match opcode {
                Opcode::Add => a.wrapping_add(b),
                Opcode::Sub => a.wrapping_sub(b),
                Opcode::And => a & b,
                Opcode::Or => a | b,
                Opcode::Xor => a ^ b,
                Opcode::Shl => (b < width(left).into()).then(|| a << b)?,
                Opcode::LShr => (b < width(left).into()).then(|| a >> b)?,
                Opcode::ICmp(predicate) => compare(predicate, a, b, width(left)).into(),
                _ => return in_general(instance, expr),
            }
        }
        _ => return in_general(instance, expr),
    };
    Some(bits & mask(width(expr)))
}

#[inline(always)]
fn compare(predicate: IntPredicate, a: u128, b: u128, width: u32) -> bool {
    use IntPredicate::*;
    let signed = |bits| sign_extend(bits, width);
    match predicate {
        Eq => a == b,
        Ne => a != b,
        Ult => a < b,
        Ule => a <= b,
        Ugt => a > b,
        Uge => a >= b,
        Slt => signed(a) < signed(b),
        Sle => signed(a) <= signed(b),
        Sgt => signed(a) > signed(b),
        Sge => signed(a) >= signed(b),
    }
}

#[inline(never)]
fn in_general(instance: &Instance, expr: &Expr) -> Option<u128> {
    instance.evaluate(&Machine::default(), expr).bits()
}
