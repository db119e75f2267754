//! Where numbers start: arguments, ids and sizes of the launch.

use super::roles::{Role, is_index_like};
use super::{Holder, Mode, Rewriter};
use crate::symbolic::{Input, Interval, Number};
use gpu_opt_ir::{Def, Inst, Ir, Query};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Int, Opcode, Scalar};

const MAX_INPUT_SIZE: usize = 16;

/// Spells out each `gpu.global_id` as its lowering does, so that its parts can be bounded.
pub fn expand_global_ids(ir: &Ir) {
    for op in ir.ops().into_iter().filter(|op| op.is("gpu.global_id")) {
        let (builder, axis) =
            (ir.before(op), op.attribute("dimension").map(|axis| ("dimension", axis)));
        let [block, size, thread] =
            ["gpu.block_id", "gpu.block_dim", "gpu.thread_id"].map(|name| {
                builder.typed::<Int<_>>(builder.build(
                    name,
                    &[],
                    axis.as_slice(),
                    op.result(0).ty(),
                ))
            });
        ir.replace(op, &[builder.finish(block * size + thread)]);
    }
}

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
