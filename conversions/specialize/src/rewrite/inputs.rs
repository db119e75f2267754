//! Where numbers start: arguments, ids and sizes of the launch.

use super::roles::{Role, is_index_like};
use super::{Holder, Mode, Rewriter};
use crate::symbolic::{Input, Interval, Number};
use gpu_opt_ir::{Def, Inst, Query};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Opcode, Scalar};

const MAX_INPUT_SIZE: usize = 16;

impl Rewriter<'_> {
    pub(super) fn lift_arguments(&mut self, arguments: &[Value]) {
        for (position, &argument) in arguments.iter().enumerate() {
            if self.ir.ty(argument).is_some_and(|ty| !ty.is_vector && ty.scalar.is_integer()) {
                self.lift_input(argument, Input::Argument(position));
            }
            self.lift_memref_argument(argument, position);
        }
    }

    fn lift_input(&mut self, value: Value, input: Input) -> Option<()> {
        self.inputs.insert(value, input.clone());
        let assumed = match self.roles.of(value) {
            Role::Data => return None,
            // A kernel pays less for the stricter check, and an `i32` needs none.
            Role::Compared if self.mode == Mode::Host || self.scalar(value) == Scalar::I32 => {
                Interval::I32
            }
            _ => Interval::U31,
        };
        // An assumption made under a condition says nothing of the launch.
        let known = match value.block() == self.ir.function().op.body() {
            true => self.known_bounds(value),
            false => Interval::signed(self.scalar(value).width()),
        };
        let number = self.algebra.input(input, known, assumed)?;
        self.numbers.set(value, number);
        Some(())
    }

    /// Lifts bit manipulation of inputs, such as an `i64` put together from two arguments.
    pub(super) fn lift_computed_input(&mut self, inst: &Inst) -> Option<()> {
        use Opcode::*;
        let is_safe = match inst.opcode {
            And | Or | Xor | ZExt | SExt | Trunc => true,
            Shl | LShr | AShr => {
                self.ir.constant(inst.operands()[1])? < inst.ty.scalar.width().into()
            }
            _ => false,
        };
        (is_safe && !inst.ty.is_vector && inst.ty.scalar != Scalar::Index).then_some(())?;
        let operand = |&value: &Value| match self.ir.def(value) {
            Def::Constant(term) => Some(Input::Constant(term)),
            _ => self.inputs.get(&value).cloned(),
        };
        let operands = inst.operands().iter().map(operand).collect::<Option<_>>()?;
        let input = Input::Computed(inst.opcode, inst.ty.scalar, operands);
        (input.size() <= MAX_INPUT_SIZE).then_some(())?;
        // A cast keeps the input that it casts, so that equal sizes stay equal.
        if matches!(inst.opcode, ZExt | SExt | Trunc)
            && self.numbers.get(inst.operands()[0]).is_some()
        {
            self.inputs.insert(inst.result, input);
            return None;
        }
        self.lift_input(inst.result, input);
        Some(())
    }

    pub(super) fn lift_query(&mut self, op: Op) -> Option<()> {
        if op.is("gpu.global_id") {
            return self.lift_global_id(op);
        }
        let (query, axis) = Query::of(self.ir, op).filter(|_| self.mode != Mode::Unguarded)?;
        let value = op.results().next().filter(|&value| is_index_like(self.ir, value))?;
        (self.roles.of(value) > Role::Data).then_some(())?;
        let known = self.known_bounds(value);
        let number = match (query, self.mode) {
            _ if known.min == known.max => self.algebra.constant(known.min as i64),
            (Query::BlockSize | Query::GridSize, _) => self.query_input(op, query, axis)?,
            (Query::BlockId, Mode::Kernel) => {
                let range = self.query_input(op, query, axis)?.range;
                self.atom(Holder::Exact(value), range)
            }
            (Query::BlockId, _) => self.id_below(op, Query::GridSize, axis)?,
            _ => return None,
        };
        self.numbers.set(value, number);
        Some(())
    }

    fn lift_global_id(&mut self, op: Op) -> Option<()> {
        let dimension = op.attribute("dimension").filter(|_| self.mode == Mode::Host)?.to_string();
        let axis = ["x>", "y>", "z>"].iter().position(|end| dimension.ends_with(end))?;
        let [grid, block] =
            [Query::GridSize, Query::BlockSize].map(|size| self.query_input(op, size, axis));
        let (zero, count) = (self.algebra.constant(0), self.algebra.scale(grid?, block?)?);
        // With fewer than 2^31 threads, the id cannot wrap.
        let count = self.algebra.require(count, Interval::U31)?;
        let range = self.algebra.span(zero.range, count.range)?;
        let number = self.atom(Holder::Exact(op.result(0)), range);
        self.numbers.set(op.result(0), number);
        Some(())
    }

    fn id_below(&mut self, op: Op, size: Query, axis: usize) -> Option<Number> {
        let known = self.known_bounds(op.result(0));
        if known.is_within(Interval::U31) && known.max < 1 << 16 {
            return None;
        }
        let (zero, size) = (self.algebra.constant(0), self.query_input(op, size, axis)?);
        let range = self.algebra.span(zero.range, size.range)?;
        Some(self.atom(Holder::Exact(op.result(0)), range))
    }

    /// The input for a query. A kernel that guards itself asks it by a copy of `op`.
    fn query_input(&mut self, op: Op, query: Query, axis: usize) -> Option<Number> {
        if self.mode == Mode::Kernel && !self.prologue.queries.contains_key(&(query, axis)) {
            let builder = self.prologue.builder;
            let operands: Vec<_> = op.operands().map(|x| builder.value(builder.term(x))).collect();
            let copy = builder.insert(op.deep_copy());
            copy.set_operands(&operands);
            self.prologue.queries.insert((query, axis), copy.result(0));
        }
        let asks_itself = Query::of(self.ir, op) == Some((query, axis));
        let known = if asks_itself { self.known_bounds(op.result(0)) } else { Interval::ALL };
        // Only a proof is kept, so that all ops for one query give one input.
        let known = if known.is_within(Interval::U31) { known } else { Interval::ALL };
        self.algebra.input(Input::Query(query, axis), known, Interval::U31)
    }
}
