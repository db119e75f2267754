//! Spells conditions in the way that gives the fewest cases and the smallest diagrams.

use crate::Program;
use crate::program::{FALSE, Node};
use gpu_opt_semantics::{Flags, Int, IntPredicate, Opcode, Opcode::*, Term, Typed};
use rustc_hash::FxHashMap;

/// Terms that are equal to `roots`.
pub fn respelled(program: &Program, roots: &[Term]) -> Vec<Term> {
    let roots = program.substitute(roots, |term, node| match node {
        Node::Apply { opcode: opcode @ (Fshl | Fshr), operands, .. } if term.ty.width() > 1 => {
            Some(funnel_shift(program, opcode, operands))
        }
        Node::Apply { opcode: ICmp(IntPredicate::Eq), operands: [count, one, _], .. }
            if one.bits() == Some(1) =>
        {
            has_one_bit(program, count)
        }
        _ => None,
    });
    // What follows spares a product. Without one it is better that a poison shift ends its case at once.
    let cone = program.cone(&roots);
    if !cone.iter().any(|(_, node)| matches!(node, Node::Apply { opcode: Mul, .. })) {
        return roots;
    }
    let mut poisons = FxHashMap::default();
    for (term, node) in cone {
        let of = |x: Term| poisons.get(&x).copied().unwrap_or_else(|| program.is_poison(x));
        if let Some(condition) = poison_without_value(program, node, of) {
            poisons.insert(term, condition);
        }
    }
    let tests: FxHashMap<_, _> =
        poisons.into_iter().map(|(term, condition)| (program.is_poison(term), condition)).collect();
    program.substitute(&roots, |term, _| tests.get(&term).copied())
}

fn funnel_shift(program: &Program, opcode: Opcode, operands: [Term; 3]) -> Term {
    let top = i128::from(operands[0].ty.width() - 1);
    let [high, low, amount] = operands.map(|operand| Int::new(program, operand));
    let amount = amount.urem(top + 1);
    let rest = amount.literal(top) - amount;
    match opcode {
        Fshl => (high << amount) | low.lshr(1).lshr(rest),
        _ => (high << 1 << rest) | low.lshr(amount),
    }
    .term()
}

/// Whether `count`, if it counts set bits, is 1.
fn has_one_bit(program: &Program, count: Term) -> Option<Term> {
    let Node::Apply { opcode: Ctpop, operands: [x, ..], .. } = program.node(count)? else {
        return None;
    };
    let x = Int::new(program, x);
    Some((x.ne(0) & (x & (x - 1)).eq(0)).term())
}

/// When an op without flags is poison, which does not depend on its result. `of` tells when an operand is.
fn poison_without_value(program: &Program, node: Node, of: impl Fn(Term) -> Term) -> Option<Term> {
    let Node::Apply { opcode, flags: Flags::NONE, operands: [_, amount, _], .. } = node else {
        return None;
    };
    let inherited = || node.operands().iter().fold(FALSE, |any, &x| program.or(any, of(x)));
    match opcode {
        Add | Sub | Mul | And | Or | Xor | ZExt | SExt | Trunc => Some(inherited()),
        Shl | LShr | AShr => {
            let top = Term::known(amount.ty, (amount.ty.width() - 1).into());
            Some(program.or(inherited(), program.compare(IntPredicate::Ugt, amount, top)))
        }
        _ => None,
    }
}
