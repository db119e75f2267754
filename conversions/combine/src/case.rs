//! Constant expressions on plain numbers. Nearly all that rules compute are sums and comparisons of
//! amounts, for which the general evaluator spends its time on copying terms.

use crate::matching::SLOTS;
use gpu_opt_rules::{Expr, ExprKind, Instance};
use gpu_opt_semantics::{Domain, Flags, Machine, Opcode, Scalar, Term};
use gpu_opt_semantics::{mask, sign_extend};

/// The constants of a match in one lane, at one width of `index`.
#[derive(Clone, Copy)]
pub struct Case {
    pub lane: usize,
    pub index_width: u32,
    /// None is `index`.
    pub types: [Scalar; 3],
    pub flags: [Flags; SLOTS],
    /// By variable.
    pub constants: [u128; SLOTS],
}

impl Default for Case {
    fn default() -> Self {
        let (flags, constants) = Default::default();
        Self { lane: 0, index_width: 0, types: [Scalar::BOOL; 3], flags, constants }
    }
}

impl Case {
    #[inline(always)]
    pub fn ty(&self, expr: &Expr) -> Scalar {
        expr.ty.resolve(&self.types)
    }

    #[inline]
    pub fn term(&self, expr: &Expr) -> Term {
        let ty = self.ty(expr);
        self.bits(expr).map_or(Term::poison(ty), |bits| Term::known(ty, bits))
    }

    /// The bits that [`Instance::evaluate`] gives; `None` for poison.
    #[inline(always)]
    pub fn bits(&self, expr: &Expr) -> Option<u128> {
        let ExprKind::Variable(number) = expr.kind else {
            let bits = self.compute(expr);
            debug_assert_eq!(bits, self.by_definition(expr), "{expr:?}");
            return bits;
        };
        Some(self.constants[usize::from(number)])
    }

    fn compute(&self, expr: &Expr) -> Option<u128> {
        let width = |expr: &Expr| self.ty(expr).width();
        let bits = match expr.kind {
            ExprKind::Literal(number) => number as u128,
            ExprKind::Width(of) => return Some(of.resolve(&self.types).width().into()),
            ExprKind::SignBit => return Some(1 << (width(expr) - 1)),
            ExprKind::LowBits(count) => mask(self.bits(count)?.min(128) as u32),
            ExprKind::Resize { signed, flags, operand } if flags.is_none() => {
                let bits = self.bits(operand)?;
                if signed { sign_extend(bits, width(operand)) as u128 } else { bits }
            }
            ExprKind::Op { opcode: Opcode::Select, flags, operands: [condition, yes, no] }
                if flags.is_none() =>
            {
                return self.bits(if self.bits(condition)? != 0 { yes } else { no });
            }
            ExprKind::Op { opcode: Opcode::Ctpop, operands: [only], .. } => {
                self.bits(only)?.count_ones().into()
            }
            ExprKind::Op { opcode, flags, operands: [left, right] } => {
                let (a, b) = (self.bits(left)?, self.bits(right)?);
                let in_general = || {
                    let operands = [Term::known(self.ty(left), a), Term::known(self.ty(right), b)];
                    apply(opcode, flags.resolve(&self.flags), self.ty(expr), &operands)
                };
                match opcode {
                    _ if !flags.is_none() => return in_general(),
                    Opcode::Add => a.wrapping_add(b),
                    Opcode::Sub => a.wrapping_sub(b),
                    Opcode::Mul => a.wrapping_mul(b),
                    Opcode::And => return Some(a & b),
                    Opcode::Or => return Some(a | b),
                    Opcode::Xor => return Some(a ^ b),
                    Opcode::Shl => (b < width(left).into()).then(|| a << b)?,
                    Opcode::LShr => return (b < width(left).into()).then(|| a >> b),
                    Opcode::ICmp(order) => return Some(order.holds(a, b, width(left)).into()),
                    _ => return in_general(),
                }
            }
            _ => return self.by_definition(expr),
        };
        Some(bits & mask(width(expr)))
    }

    #[inline(never)]
    fn by_definition(&self, expr: &Expr) -> Option<u128> {
        let mut variables = [Term::poison(Scalar::BOOL); SLOTS];
        expr.any(&mut |part| {
            if let ExprKind::Variable(number) = part.kind {
                variables[usize::from(number)] = self.term(part);
            }
            false
        });
        let instance = Instance { types: &self.types, variables: &variables, flags: &self.flags };
        instance.evaluate(&Machine::default(), expr).bits()
    }
}

#[inline(never)]
fn apply(opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Option<u128> {
    Machine::default().apply(opcode, flags, ty, operands).bits()
}
