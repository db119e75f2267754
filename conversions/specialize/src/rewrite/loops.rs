//! Loop counters. One fits 32 bits if the step past its bound does too.

use super::roles::{Role, is_index_like};
use super::walk::{ControlFlow, is_conditional};
use super::{Holder, Mode, Rewriter};
use crate::evaluate::Parameter;
use crate::symbolic::{Atom, Interval, Number, Range, Sum};
use gpu_opt_amdgcn::fence;
use gpu_opt_ir::Inst;
use gpu_opt_mlir::{Block, Op, Trait, Value};
use gpu_opt_semantics::{Domain, Flags, I32, Int, IntPredicate, Opcode, Scalar, Term, Typed};
use smallvec::SmallVec;

/// The start, end and step of a loop that counts up, all exact and narrow.
struct Counting {
    parts: [Number; 3],
    /// The counter's range while it is below the end.
    range: Range,
}

fn is_within(value: Value, around: Op) -> bool {
    value.block().and_then(Block::parent).is_some_and(|op| op.ancestors().any(|op| op == around))
}

impl Rewriter<'_> {
    fn counting(&mut self, counter: Value, parts: [Value; 3], is_signed: bool) -> Option<Counting> {
        let role = self.roles.of(counter);
        (role > Role::Data).then_some(())?;
        let [start, end, step] =
            parts.map(|part| self.number(part).and_then(|x| self.within(x, Interval::I32, role)));
        let (start, end, step) = (start?, end?, self.non_negative(step?, role)?);
        (is_signed || start.is_non_negative() && end.is_non_negative()).then_some(())?;
        let parts = [start, end, step];
        Some(Counting { parts, range: self.counter_range(parts, role)? })
    }

    pub(super) fn counter_range(
        &mut self,
        [start, end, step]: [Number; 3],
        role: Role,
    ) -> Option<Range> {
        let past = self.algebra.sum_range(end.range, step.range)?;
        let past = self.within(Number { range: past, ..end }, Interval::I32, role)?;
        let mut range = self.algebra.span(start.range, end.range)?;
        range.premise = self.algebra.guard.both(range.premise, past.range.premise);
        Some(range)
    }

    /// The value in `x` that was met last.
    fn newest(&self, x: Number) -> Option<Value> {
        let &(atom, _) = self.algebra.forms.sum(x.form).terms.last()?;
        Some(self.atoms[atom.0 as usize].value())
    }

    /// Whether `x` steps with a loop: its newest value is one that a loop carries.
    pub(super) fn steps(&self, x: Number) -> bool {
        self.newest(x).is_some_and(|value| {
            value.defining_op().is_none() && value.block() != self.ir.function().op.body()
        })
    }

    /// The natural `offset` of an element of so many `bytes`, if shared counters step it, in a form
    /// from which LLVM steps it in bytes. That spares a shift in each turn, but only while it cannot
    /// see that the parts are multiples of the size.
    pub(super) fn stepped_in_bytes(&mut self, offset: Number, bytes: u64) -> Option<Term> {
        let applies = self.mode == Mode::Host && self.target.is_some();
        (applies && (2..=16).contains(&bytes) && bytes.is_power_of_two()).then_some(())?;
        let Sum { terms, constant } = self.algebra.forms.sum(offset.form).clone();
        let (around, value) =
            (self.innermost_loop()?, |atom: Atom| self.atoms[atom.0 as usize].value());
        let (steps, terms): (SmallVec<_>, SmallVec<_>) =
            terms.into_iter().partition(|term| self.shared_counters.contains(&value(term.0)));
        let changes = |term: &(Atom, _)| is_within(value(term.0), around);
        (steps.iter().any(changes) && !terms.is_empty() && !terms.iter().any(changes))
            .then_some(())?;
        let table = &mut self.algebra.invariants;
        let size = table.constant(bytes.into())?;
        let scaled = |(atom, coefficient)| Some((value(atom), table.mul(coefficient, size)?));
        let steps: Vec<_> = steps.into_iter().map(scaled).collect::<Option<_>>()?;
        let (constant, fixed) = table.split_constant(constant);
        let form = self.algebra.forms.intern(Sum { terms, constant });
        let (builder, shift) = (self.builder, i128::from(bytes.ilog2()));
        let start = I32::new(&builder, self.emit(Number { form, ..offset }));
        let mut total = fence(start << shift);
        for (counter, step) in steps {
            let counter = builder.typed::<Int<_>>(counter).as_signed::<32>();
            total = total + counter * I32::new(&builder, self.parameter(Parameter::Low(step)));
        }
        let operands = [total + (fixed << shift), total.literal(shift)].map(I32::term);
        Some(builder.apply(Opcode::LShr, Flags::EXACT, Scalar::I32, &operands))
    }

    fn innermost_loop(&self) -> Option<Op> {
        self.builder.block.parent()?.ancestors().find(|op| op.has(Trait::Loop))
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.met_loop || self.innermost_loop().is_some()
    }

    /// Whether `x` differs between threads, but not between the turns of the loop around.
    pub(super) fn outlasts_loop(&self, x: Number) -> bool {
        let Some(newest) = self.newest(x) else { return false };
        match self.innermost_loop() {
            Some(around) => !is_within(newest, around),
            None => self.met_loop && newest.block().is_some_and(Block::is_entry),
        }
    }

    /// Makes the counter of an `scf.for` an `i32`.
    pub(super) fn narrow_loop(&mut self, op: Op) -> Option<()> {
        let counter = op.body()?.argument(0);
        let (parts, is_signed) =
            ([0, 1, 2].map(|at| op.operand(at)), op.attribute("unsignedCmp").is_none());
        let Counting { parts, range } = self.counting(counter, parts, is_signed)?;
        // LLVM unrolls a loop with a constant end.
        if self.algebra.as_invariant(parts[0]).is_some()
            && self.algebra.as_constant(parts[1]).is_none()
        {
            self.shared_counters.insert(counter);
        }
        if self.scalar(counter) == Scalar::I32 || self.has_affine_structure {
            let number = self.atom(Holder::Exact(counter), range);
            self.numbers.set(counter, number);
            return Some(());
        }
        let parts = parts.map(|part| self.emit_as(part, Scalar::I32));
        self.ir.modify(op, || (0..3).for_each(|at| op.set_operand(at, parts[at])));
        self.retype_counter(counter, range);
        Some(())
    }

    /// Makes a block's argument an `i32`. The caller changes what is passed to it.
    fn retype_counter(&mut self, counter: Value, range: Range) {
        let (block, ty) = (counter.block().expect("it is an argument"), self.scalar(counter));
        let uses: Vec<_> = counter.uses().map(|at| (at.user(), at.position())).collect();
        counter.set_type(self.builder.ty(Scalar::I32));
        self.builder = self.builder.before(block.first().expect("a block has a terminator"));
        let number = self.atom(Holder::Exact(counter), range);
        let wide = self.emit_as(number, ty);
        uses.into_iter().for_each(|(user, position)| user.set_operand(position, wide));
        self.roles.pass_on(counter, wide);
        self.numbers.set(counter, number);
        self.numbers.set(wide, number);
    }

    /// Lifts the arguments of `block` that count the turns of a loop.
    pub(super) fn lift_counters(&mut self, block: Block, flow: &ControlFlow) {
        match block.parent().filter(|_| block.is_entry()) {
            Some(owner) if owner.is("affine.for") => drop(self.lift_affine_counter(owner)),
            Some(owner) if owner.is("scf.while") => {
                for argument in block.arguments().filter(|&x| is_index_like(self.ir, x)) {
                    if owner.body() == Some(block) {
                        self.lift_while_counter(owner, argument);
                    } else if let Some((range, _)) = self.yielded.remove(&argument) {
                        let number = self.atom(Holder::Exact(argument), range);
                        self.numbers.set(argument, number);
                    }
                }
            }
            Some(_) => {}
            None => {
                for argument in block.arguments().filter(|&x| is_index_like(self.ir, x)) {
                    self.lift_branch_counter(block, argument, flow);
                }
            }
        }
    }

    /// Collects the ranges that the second region of an `scf.while` gets.
    pub(super) fn note_forwarded(&mut self, op: Op) -> Option<()> {
        let body = op.parent()?.region(1).entry()?;
        self.facts.enter();
        self.assume(op.operand(0), true);
        for (argument, value) in body.arguments().zip(op.operands().skip(1)) {
            let number =
                (self.roles.of(argument) > Role::Data).then(|| self.exact(value)).flatten();
            self.yielded.extend(number.map(|x| (argument, (x.range, 1))));
        }
        self.facts.leave();
        Some(())
    }

    fn lift_while_counter(&mut self, op: Op, counter: Value) -> Option<()> {
        let (exit, body) = (op.body()?.last()?, op.region(1).entry()?);
        let original = |x: Value| match x.defining_op().is_none() && x.block() == Some(body) {
            true => exit.operand(1 + x.position()),
            false => x,
        };
        let next = original(body.last()?.operand(counter.position()));
        let step = self.step_of(next, |x| original(x) == counter)?;
        self.lift_counter(
            counter,
            [op.operand(counter.position()), next, step],
            (exit.operand(0), true),
        )
    }

    /// What `next` adds to a counter.
    fn step_of(&self, next: Value, is_counter: impl Fn(Value) -> bool) -> Option<Value> {
        match self.ir.inst(next).filter(|inst| inst.opcode == Opcode::Add)?.operands() {
            &[a, step] | &[step, a] if is_counter(a) => Some(step),
            _ => None,
        }
    }

    /// Lifts `counter` if it gets a start from outside the loop of `header`, and `counter + step`
    /// from a branch that is taken only if one of those two is below an end.
    fn lift_branch_counter(
        &mut self,
        header: Block,
        counter: Value,
        flow: &ControlFlow,
    ) -> Option<()> {
        let [first, second] = counter.incoming()?[..] else { return None };
        let is_inside =
            |branch: Op| branch.block().is_some_and(|from| flow.dominates(header, from));
        let (entry, back) = if is_inside(first.0) { (second, first) } else { (first, second) };
        (is_inside(back.0) && !is_inside(entry.0)).then_some(())?;
        let (start, next) = (entry.0.operand(entry.1), back.0.operand(back.1));
        let step = self.step_of(next, |x| x == counter)?;
        let test = if is_conditional(back.0) {
            (back.0.operand(0), back.0.successors().next() == Some(header))
        } else {
            let body = header
                .successors()
                .find(|&body| back.0.block().is_some_and(|to| flow.dominates(body, to)));
            flow.entry_condition(body?)?
        };
        self.lift_counter(counter, [start, next, step], test)
    }

    /// Lifts a `counter` that goes on to `next` only if `condition` has the value `holds`.
    fn lift_counter(
        &mut self,
        counter: Value,
        [start, next, step]: [Value; 3],
        (condition, holds): (Value, bool),
    ) -> Option<()> {
        let test @ Inst { opcode: Opcode::ICmp(predicate), .. } = self.ir.inst(condition)? else {
            return None;
        };
        let predicate = if holds { predicate } else { predicate.inverted() };
        let &[tested, end] = test.operands() else { return None };
        let is_upward = matches!(predicate, IntPredicate::Slt | IntPredicate::Ult);
        (is_upward && [counter, next].contains(&tested)).then_some(())?;
        let Counting { parts, mut range } =
            self.counting(counter, [start, end, step], predicate.is_signed())?;
        self.met_loop = true;
        if tested == next {
            // The first turn runs whatever the start, and steps from there.
            let second = self.algebra.sum_range(parts[0].range, parts[2].range)?;
            let second = self.within(
                Number { range: second, ..parts[0] },
                Interval::I32,
                self.roles.of(counter),
            )?;
            range = self
                .algebra
                .join(range, Range { premise: second.range.premise, ..parts[0].range })?;
        } else {
            let bounds = Interval { min: range.bounds.min, ..Interval::I32 };
            range = self.algebra.range(bounds, [Some(range.low), None], range.premise)?;
        }
        let number = self.atom(Holder::Exact(counter), range);
        self.numbers.set(counter, number);
        Some(())
    }
}
