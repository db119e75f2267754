//! Building the 32 low bits of a number, and putting them in the place of wide values.

use super::roles::{Role, is_index_like};
use super::{Mode, Rewriter};
use crate::evaluate::Parameter;
use crate::symbolic::{Form, Invariant, Number};
use gpu_opt_ir::Def;
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Domain, Flags, Int, Opcode, Scalar, Term, Typed};
use smallvec::{SmallVec, smallvec};

/// How many of the latest emitted values a new one may be built from.
const REUSE_WINDOW: usize = 10;

/// A value at hand, with its coefficient.
type Part = (Term, Invariant);
type Parts = SmallVec<[Part; 4]>;

impl Rewriter<'_> {
    pub(super) fn parameter(&mut self, parameter: Parameter) -> Term {
        if let Some(&known) = self.parameters.get(&parameter) {
            return known;
        }
        let prologue = self.prologue.builder;
        let term = match self.mode {
            Mode::Host => {
                let ty = prologue.ty(parameter.ty());
                prologue.term(prologue.block.add_argument(ty, self.builder.location))
            }
            _ => self.prologue.parameter(&self.algebra.invariants, parameter),
        };
        *self.parameters.entry(parameter).or_insert(term)
    }

    /// The low 32 bits of `x`. The guard adopts its premise.
    pub(super) fn emit(&mut self, x: Number) -> Term {
        self.emit_sum(x, &[])
    }

    /// Like [`emit`](Self::emit), for a number that may be cheapest as a sum with these `products`.
    pub(super) fn emit_sum(&mut self, x: Number, products: &[(Number, Number)]) -> Term {
        self.algebra.rely_on(x);
        self.emitted.get(x.form).unwrap_or_else(|| {
            let term = self.build(x.form, products);
            if self.algebra.forms.sum(x.form).terms.len() > 1 {
                self.emitted.set(x.form, term);
            }
            term
        })
    }

    /// `x`, which must fit 32 bits, as a value of type `ty`.
    pub(super) fn emit_as(&mut self, x: Number, ty: Scalar) -> Value {
        let term = self.emit(x);
        self.extended(term, ty, !x.is_non_negative())
    }

    pub(super) fn extended(&self, term: Term, ty: Scalar, signed: bool) -> Value {
        self.builder.finish(Int::new(&self.builder, term).resize(ty, signed))
    }

    /// Gives the users of `old` the number `x`, which must fit 32 bits.
    pub(super) fn substitute(&mut self, old: Value, x: Number) {
        self.algebra.rely_on(x);
        // Most users lift the number and drop this value, so later ones must not build on it.
        let term = self.emitted.get(x.form).unwrap_or_else(|| self.build(x.form, &[]));
        let new = self.extended(term, self.scalar(old), !x.is_non_negative());
        self.numbers.set(old, x);
        self.numbers.set(new, x);
        self.redirect(old, new);
    }

    pub(super) fn redirect(&mut self, old: Value, new: Value) {
        self.roles.pass_on(old, new);
        let uses: Vec<_> = old.uses().map(|at| (at.user(), at.position())).collect();
        for (user, position) in uses.into_iter().filter(|&(user, _)| self.may_change(user)) {
            user.set_operand(position, new);
        }
    }

    fn may_change(&self, user: Op) -> bool {
        !(self.has_affine_structure && user.name().dialect() == "affine")
    }

    /// Lets an op that stays as it is take its wide indices from 32-bit arithmetic.
    pub(super) fn narrow_operands(&mut self, op: Op) {
        for (position, operand) in op.operands().enumerate() {
            let is_candidate = self.numbers.get(operand).is_some()
                && is_index_like(self.ir, operand)
                && self.scalar(operand) != Scalar::I32
                && self.roles.of(operand) >= Role::Index
                && self.may_change(op);
            if is_candidate
                && !self.is_extension(operand)
                && let Some(x) = self.narrow(operand)
            {
                let new = self.emit_as(x, self.scalar(operand));
                self.numbers.set(new, x);
                self.roles.pass_on(operand, new);
                op.set_operand(position, new);
            }
        }
    }

    /// Whether `value` is a 32-bit value extended with zeros, which cannot be bettered.
    fn is_extension(&self, value: Value) -> bool {
        matches!(self.ir.def(value), Def::Inst(inst)
            if matches!(inst.opcode, Opcode::ZExt | Opcode::IndexCastU)
                && self.scalar(inst.operands()[0]) == Scalar::I32)
    }

    pub(super) fn apply(&self, opcode: Opcode, a: Term, b: Term) -> Term {
        self.builder.apply(opcode, Flags::NONE, a.ty, &[a, b])
    }

    fn build(&mut self, form: Form, products: &[(Number, Number)]) -> Term {
        let (mut suggested, mut known) = (form, Parts::new());
        for &(index, stride) in products {
            if let Some((term, scale)) =
                self.emitted.get(index.form).zip(self.algebra.as_invariant(stride))
                && let Some(rest) = self.without(suggested, scale, index.form)
            {
                suggested = rest;
                known.push((term, scale));
            }
        }
        let mut best = self.reuse(form, Parts::new());
        if !known.is_empty() {
            let other = self.reuse(suggested, known);
            best = std::cmp::min_by_key(best, other, |(rest, parts)| {
                self.cost(*rest) + parts.iter().map(|&part| self.cost_of_part(part)).sum::<usize>()
            });
        }
        let (rest, mut parts) = best;
        let sum = self.algebra.forms.sum(rest).clone();
        let atoms = sum.terms.iter().map(|&(atom, coefficient)| {
            let value = self.atoms[atom.0 as usize].value();
            let low = self.builder.typed::<Int<_>>(value).resize(Scalar::I32, true);
            (low.term(), coefficient)
        });
        parts.extend(atoms);
        // Terms that share a symbolic factor are added up before it is applied.
        let mut groups = SmallVec::<[(Invariant, SmallVec<[(Part, i128); 2]>); 4]>::new();
        for part in parts {
            let (factor, scale) = self.algebra.invariants.split_scale(part.1);
            match groups.iter_mut().find(|group| group.0 == factor) {
                Some(group) => group.1.push((part, scale)),
                None => groups.push((factor, smallvec![(part, scale)])),
            }
        }
        let (symbolic, constant) = self.algebra.invariants.split_constant(sum.constant);
        let mut total = self.low_bits(symbolic);
        for (factor, members) in groups {
            let (term, factor) = match members[..] {
                [(part, _)] if factor != Invariant::ONE => part,
                _ if factor == Invariant::ONE => {
                    total = self.add_multiples(total, &members);
                    continue;
                }
                _ => (self.add_multiples(Term::known(Scalar::I32, 0), &members), factor),
            };
            let product = self.product(term, factor);
            total = self.apply(Opcode::Add, total, product);
        }
        self.apply(Opcode::Add, total, Term::known(Scalar::I32, constant as u128))
    }

    fn add_multiples(&self, start: Term, members: &[(Part, i128)]) -> Term {
        members.iter().fold(start, |total, &((term, _), scale)| {
            let multiple =
                self.apply(Opcode::Mul, term, Term::known(term.ty, scale.unsigned_abs()));
            self.apply(if scale < 0 { Opcode::Sub } else { Opcode::Add }, total, multiple)
        })
    }

    pub(super) fn low_bits(&mut self, x: Invariant) -> Term {
        match self.algebra.invariants.as_constant(x) {
            Some(constant) => Term::known(Scalar::I32, constant as u128),
            None => self.parameter(Parameter::Low(x)),
        }
    }

    /// Splits `form` into multiples of recently emitted values and a rest, where that is cheaper.
    fn reuse(&mut self, mut form: Form, mut parts: Parts) -> (Form, Parts) {
        let latest: SmallVec<[_; REUSE_WINDOW]> =
            self.emitted.latest().take(REUSE_WINDOW).collect();
        loop {
            let options = latest.iter().filter_map(|&(known, term)| {
                let (rest, scale) = self.take_multiple(form, known)?;
                Some((self.cost(rest) + self.cost_of_part((term, scale)), rest, (term, scale)))
            });
            match options.min_by_key(|option| option.0) {
                Some((cost, rest, part)) if cost < self.cost(form) => {
                    parts.push(part);
                    form = rest;
                }
                _ => return (form, parts),
            }
        }
    }

    /// `form` as `rest + scale * known`, where the rest lacks an atom that `known` has once.
    fn take_multiple(&mut self, form: Form, known: Form) -> Option<(Form, Invariant)> {
        let (forms, table) = (&self.algebra.forms, &mut self.algebra.invariants);
        // The rest must not gain an atom, which could be poison.
        let has = |atom| forms.sum(form).terms.iter().any(|term| term.0 == atom);
        forms.sum(known).terms.iter().all(|term| has(term.0)).then_some(())?;
        let is_unit = |coefficient| [Invariant::ONE, Invariant::MINUS_ONE].contains(&coefficient);
        let &(pivot, sign) = forms.sum(known).terms.iter().rfind(|term| is_unit(term.1))?;
        let &(_, coefficient) = forms.sum(form).terms.iter().find(|term| term.0 == pivot)?;
        let scale = table.mul(coefficient, sign)?;
        Some((self.without(form, scale, known)?, scale))
    }

    /// `form - scale * part`.
    fn without(&mut self, form: Form, scale: Invariant, part: Form) -> Option<Form> {
        let negated = self.algebra.invariants.neg(scale)?;
        self.algebra.forms.add_scaled(&mut self.algebra.invariants, form, negated, part)
    }

    fn cost(&self, form: Form) -> usize {
        let sum = self.algebra.forms.sum(form);
        let parts = sum.terms.iter().map(|&(atom, coefficient)| {
            self.cost_of_value(self.atoms[atom.0 as usize].value(), coefficient)
        });
        parts.sum::<usize>() + usize::from(sum.constant != Invariant::ZERO)
    }

    fn cost_of_part(&self, (term, coefficient): Part) -> usize {
        self.cost_of_value(self.builder.value(term), coefficient)
    }

    fn cost_of_value(&self, x: Value, coefficient: Invariant) -> usize {
        match self.algebra.invariants.as_constant(coefficient).map(i128::unsigned_abs) {
            Some(1) => 2,
            Some(constant) if constant.is_power_of_two() => 3,
            None if self.short_digit(x, coefficient).is_some() => 3,
            _ => 6,
        }
    }
}
