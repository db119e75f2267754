//! What an expression means.

use crate::{Expr, ExprKind};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Scalar, Term, mask, sign_extend};

/// A choice for everything that a [`Form`](crate::Form) leaves open, in the form's order.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    /// None is `index`: resolve it with [`Scalar::at`].
    pub types: &'a [Scalar],
    pub variables: &'a [Term],
    pub flags: &'a [Flags],
}

impl Instance<'_> {
    /// Carries out `expr` in `domain`.
    #[inline(always)]
    pub fn evaluate(&self, domain: &(impl Domain + ?Sized), expr: &Expr) -> Term {
        match expr.kind {
            ExprKind::Variable(number) => self.variables[usize::from(number)],
            _ => self.evaluate_any(domain, expr),
        }
    }

    fn evaluate_any(&self, domain: &(impl Domain + ?Sized), expr: &Expr) -> Term {
        let ty = expr.ty.resolve(self.types);
        match expr.kind {
            ExprKind::Variable(number) => self.variables[usize::from(number)],
            ExprKind::Literal(number) => Term::known(ty, number as u128),
            ExprKind::SignBit => Term::known(ty, 1 << (ty.width() - 1)),
            ExprKind::Poison => Term::poison(ty),
            ExprKind::Width(of) => Term::known(ty, of.resolve(self.types).width().into()),
            ExprKind::LowBits(count) => low_bits(domain, ty, self.evaluate(domain, count)),
            ExprKind::Part(_, part) => self.evaluate(domain, part),
            ExprKind::Op { opcode, flags, operands } => {
                let mut terms = [Term::poison(ty); 3];
                for (term, operand) in terms.iter_mut().zip(operands) {
                    *term = self.evaluate(domain, operand);
                }
                domain.apply(opcode, flags.resolve(self.flags), ty, &terms[..operands.len()])
            }
            ExprKind::Resize { signed, flags, operand } => {
                let term = self.evaluate(domain, operand);
                resize(domain, term, ty, signed, flags.resolve(self.flags))
            }
        }
    }
}

#[inline]
fn resize(
    domain: &(impl Domain + ?Sized),
    term: Term,
    ty: Scalar,
    signed: bool,
    flags: Flags,
) -> Term {
    match term.bits().filter(|_| flags.is_empty()) {
        Some(bits) if signed => Term::known(ty, sign_extend(bits, term.ty.width()) as u128),
        Some(bits) => Term::known(ty, bits),
        None => Opcode::resizing(term.ty, ty, signed)
            .map_or(term, |cast| domain.apply(cast, flags, ty, &[term])),
    }
}

fn low_bits(domain: &(impl Domain + ?Sized), ty: Scalar, count: Term) -> Term {
    if let Some(count) = count.bits() {
        return Term::known(ty, mask(count.min(128) as u32));
    }
    let apply = |opcode, ty, operands: &[Term]| domain.apply(opcode, Flags::NONE, ty, operands);
    let (ones, width) = (Term::known(ty, u128::MAX), Term::known(count.ty, ty.width().into()));
    let is_partial = apply(Opcode::ICmp(IntPredicate::Ult), Scalar::BOOL, &[count, width]);
    let high = apply(Opcode::Shl, ty, &[ones, resize(domain, count, ty, false, Flags::NONE)]);
    apply(Opcode::Select, ty, &[is_partial, apply(Opcode::Xor, ty, &[high, ones]), ones])
}
