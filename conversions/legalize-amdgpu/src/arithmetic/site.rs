//! The domain in which one division is built.

use super::flow::Flow;
use gpu_opt_amdgcn::reciprocal::{Method, Wanted};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Block, Op, Value};
use gpu_opt_semantics::{Domain, Flags, Int, OpDef, Opcode, Scalar, Term, TermKind, Typed};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A step of the work on a divisor alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Lane(usize),
    Resize(Scalar, bool),
    Sign,
    Magnitude,
    Reciprocal(Method),
    SignedReciprocal,
    FloatInverse,
}

/// The steps taken so far in one function, and the block that holds each.
pub type Steps = RefCell<FxHashMap<(Value, Step), (Term, Block)>>;

/// How far to go for fewer vector registers, at the cost of instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thrift {
    None,
    /// No step on a divisor is shared, and the steps of a wide division do not overlap.
    Frugal,
    /// Nor may LLVM lift a reciprocal out of the loop, where there would be several to hold.
    Strict,
}

/// A builder that spends no op on poison, which is how results that nobody wants come.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub builder: Builder<'a>,
    pub wanted: Wanted,
    /// The op being expanded; `None` in rarely run code, whose work must stay there.
    pub origin: Option<Op>,
    pub thrift: Thrift,
    pub flow: &'a Flow,
    pub steps: &'a Steps,
}

pub type Number<'d> = Int<'d, Site<'d>>;

impl<'a> Site<'a> {
    /// Takes `step` on a divisor: outside the loops that do not change it, and once for all the
    /// divisions that can share the result.
    pub fn prepare<'d>(
        &'d self,
        step: Step,
        divisor: Number,
        build: impl FnOnce(&Site<'a>) -> Term,
    ) -> Number<'d> {
        let Some(origin) =
            self.origin.filter(|_| matches!(divisor.term().kind, TermKind::Symbol(_)))
        else {
            return Int::new(self, build(self));
        };
        let value = self.builder.value(divisor.term());
        // A pattern cannot afford to read the function's control flow for each op.
        let builder = match self.builder.ir.is_pattern() {
            true => self.builder,
            false => self.builder.before(self.flow.outside_loops(origin, value)),
        };
        let earlier = self.steps.borrow().get(&(value, step)).copied();
        let visible = earlier.filter(|&(_, block)| self.flow.sees(builder.block, block));
        let term = visible.map(|(term, _)| term).unwrap_or_else(|| {
            let term = build(&Site { builder, ..*self });
            self.steps.borrow_mut().insert((value, step), (term, builder.block));
            term
        });
        Int::new(self, term)
    }

    /// Whether [`prepare`](Self::prepare) takes its steps on `divisor` outside a loop.
    pub fn is_steady_in_a_loop(&self, divisor: Number) -> bool {
        let is_symbol = matches!(divisor.term().kind, TermKind::Symbol(_));
        self.origin.filter(|_| is_symbol && !self.builder.ir.is_pattern()).is_some_and(|origin| {
            self.flow.outside_loops(origin, self.builder.value(divisor.term())) != origin
        })
    }

    /// Names the form that the division takes, for logs and statistics.
    pub fn record(&self, form: &'static str) {
        if let Some(origin) = self.origin {
            self.builder.ir.record(form, origin);
        }
    }

    /// The same number, with further ops on it built here.
    #[inline]
    pub fn take<'d>(&'d self, number: Number) -> Number<'d> {
        Int::new(self, number.term())
    }
}

impl Domain for Site<'_> {
    #[inline]
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        if opcode != Opcode::Select
            && operands.iter().any(|operand| operand.kind == TermKind::Poison)
        {
            return Term::poison(ty);
        }
        self.builder.apply(opcode, flags, ty, operands)
    }

    #[inline]
    fn target_op(&self, op: &'static OpDef, operands: &[Term], attributes: &[i64]) -> Option<Term> {
        self.builder.target_op(op, operands, attributes)
    }
}
