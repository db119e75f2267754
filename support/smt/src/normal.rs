//! Gives equal float computations one spelling. A solver cannot tell in any useful time that two
//! adders or multipliers agree, but it need not look at a term that both sides share.
//!
//! Each step keeps the value and the poison of a term exactly, but for the payload of a NaN.

use crate::Program;
use crate::program::{Node, TRUE, number};
use gpu_opt_semantics::{Domain, Flags, FloatPredicate, Opcode, Opcode::*, Scalar, Term};

/// How many steps may follow from one another at one op.
const MAX_STEPS: u32 = 8;

impl Program {
    pub(crate) fn normalized(&self, roots: &[Term]) -> Vec<Term> {
        self.substitute(roots, |term, node| match node {
            Node::Apply { opcode, flags, .. } if !term.ty.is_integer() => {
                let normal = Normal { program: self, ty: term.ty, steps: MAX_STEPS };
                Some(normal.apply(opcode, flags - Flags::CONTRACT, node.operands()))
            }
            _ => None,
        })
    }
}

/// Builds floats of one type.
#[derive(Clone, Copy)]
struct Normal<'p> {
    program: &'p Program,
    ty: Scalar,
    steps: u32,
}

impl Normal<'_> {
    fn apply(self, opcode: Opcode, flags: Flags, operands: &[Term]) -> Term {
        let term = self.program.apply(opcode, flags, self.ty, operands);
        let simpler = self.steps.checked_sub(1).and_then(|steps| Self { steps, ..self }.step(term));
        simpler.unwrap_or(term)
    }

    fn step(self, term: Term) -> Option<Term> {
        let program = self.program;
        let Node::Apply { opcode, flags, operands: [a, b, c], .. } = program.node(term)? else {
            return None;
        };
        let (zero, one) = (self.number(0), self.number(1));
        let [positive_a, positive_b] = [a, b].map(|x| program.negation_of(x));
        Some(match opcode {
            FSub => self.apply(FAdd, flags, &[a, self.negated(b)]),
            FAdd if b == self.negated(zero) => self.promised(flags, a),
            FAdd if a == b => self.apply(FMul, flags, &[a, self.number(2)]),
            FAdd => self.by_opposite_sum(term, flags, a, b)?,
            FMul | FDiv if positive_a.or(positive_b).is_some() => {
                let operands = [positive_a.unwrap_or(a), positive_b.unwrap_or(b)];
                let result = self.apply(opcode, flags, &operands);
                if positive_a.xor(positive_b).is_some() { self.negated(result) } else { result }
            }
            FMul if b == one => self.promised(flags, a),
            FDiv => self.apply(FMul, flags, &[a, self.exact_reciprocal(b)?]),
            Fma if b == one => self.apply(FAdd, flags, &[a, c]),
            Fma if c == self.negated(zero) => self.apply(FMul, flags, &[a, b]),
            FNeg if !flags.is_empty() => self.negated(self.promised(flags, a)),
            FAbs => self.apply(FAbs, flags, &[positive_a?]),
            FpTrunc => match positive_a {
                Some(positive) => self.negated(self.apply(FpTrunc, flags, &[positive])),
                None if flags.is_empty() => self.narrowed(a)?,
                None => return None,
            },
            Select if flags.is_empty() => self.shared_op(a, b, c)?,
            _ => return None,
        })
    }

    fn number(self, value: u128) -> Term {
        self.program.unary(UIToFp, self.ty, Term::known(Scalar::I32, value))
    }

    fn negated(self, x: Term) -> Term {
        self.program.unary(FNeg, x.ty, x)
    }

    /// `x`, or poison if it breaks `nnan` or `ninf`.
    fn promised(self, flags: Flags, x: Term) -> Term {
        self.program.apply(Select, flags, self.ty, &[TRUE, x, x])
    }

    /// `wide` rounded to this type, if it is one op on values of this type. Rounding twice is harmless
    /// when the first format has twice the digits and two more, and no denormals in the way.
    fn narrowed(self, wide: Term) -> Option<Term> {
        let program = self.program;
        let Node::Apply {
            opcode: opcode @ (FAdd | FMul | FDiv), flags: Flags::NONE, operands, ..
        } = program.node(wide)?
        else {
            return None;
        };
        ((self.ty, wide.ty) != (Scalar::BF16, Scalar::F32)).then_some(())?;
        let [a, b] = [operands[0], operands[1]].map(|x| {
            let positive = program.negation_of(x);
            let narrow = match program.node(positive.unwrap_or(x)) {
                Some(Node::Apply { opcode: FpExt, operands: [source, ..], .. }) => source,
                _ => program.unary(FpTrunc, self.ty, positive.unwrap_or(x)),
            };
            let narrow = if positive.is_some() { self.negated(narrow) } else { narrow };
            (narrow.ty == self.ty && program.unary(FpExt, x.ty, narrow) == x).then_some(narrow)
        });
        Some(self.apply(opcode, Flags::NONE, &[a?, b?]))
    }

    /// `1 / x`, if both are powers of two.
    fn exact_reciprocal(self, x: Term) -> Option<Term> {
        // An infinity has all bits of the exponent, and no others.
        let divide = |x| self.program.apply(FDiv, Flags::NONE, self.ty, &[self.number(1), x]);
        let exponent = divide(self.number(0)).bits()?;
        let is_power = |x: Term| x.bits().is_some_and(|b| b & !exponent == 0 && b % exponent != 0);
        is_power(x).then(|| divide(x)).filter(|&reciprocal| is_power(reciprocal))
    }

    /// `sum`, which is `a + b`, in terms of `-a + -b` if that came first. They differ in sign unless
    /// they are zero.
    fn by_opposite_sum(self, sum: Term, flags: Flags, a: Term, b: Term) -> Option<Term> {
        let program = self.program;
        let opposite = program.apply(FAdd, flags, self.ty, &[a, b].map(|x| self.negated(x)));
        (number(opposite)? < number(sum)?).then_some(())?;
        let integer = Scalar::Int(self.ty.width() as u8);
        let [a, b, sign] =
            [a, b, self.negated(self.number(0))].map(|x| program.unary(Bitcast, integer, x));
        let and = |x, y| program.apply(And, Flags::NONE, integer, &[x, y]);
        let zero = program.unary(Bitcast, self.ty, and(and(a, b), sign));
        let equal = FCmp(FloatPredicate::Oeq);
        let is_zero = program.apply(equal, Flags::NONE, Scalar::BOOL, &[opposite, self.number(0)]);
        Some(program.select(is_zero, zero, self.negated(opposite)))
    }

    /// The choice between two results of an op with an operand in common, as one result.
    fn shared_op(self, condition: Term, if_true: Term, if_false: Term) -> Option<Term> {
        let parts = |term| match self.program.node(term)? {
            Node::Apply { opcode: opcode @ (FAdd | FMul | FDiv), flags, operands, .. } => {
                Some(((opcode, flags), [operands[0], operands[1]]))
            }
            _ => None,
        };
        let (((opcode, flags), [a, b]), (other, [c, d])) = (parts(if_true)?, parts(if_false)?);
        let [c, d] = if opcode != FDiv && (a == d || b == c) { [d, c] } else { [c, d] };
        ((opcode, flags) == other && (a == c || b == d)).then_some(())?;
        let pick =
            |x, y| if x == y { x } else { self.apply(Select, Flags::NONE, &[condition, x, y]) };
        (if_true != if_false).then(|| self.apply(opcode, flags, &[pick(a, c), pick(b, d)]))
    }
}
