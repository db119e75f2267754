//! Building the code that computes invariants and the guard, on the host or atop a kernel.
//!
//! The guard works in 64 bits whatever the width of `index`, and tracks a bound on each value's
//! magnitude. Before an operation that could overflow, it adds a check that bounds the operands. So
//! the first check to fail is computed exactly, and nothing after it can make the guard pass. No
//! operation has undefined behaviour or gives poison, whatever the inputs.

use crate::symbolic::{Check, Factor, FactorId, Input, Interval, Invariant, Invariants};
use gpu_opt_expansions::InvariantDivisor;
use gpu_opt_ir::{Builder, Query};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Domain, Flags, I32, I64, Int, Opcode, Scalar, Term, Typed};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// An invariant in the shape that a kernel uses it in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Parameter {
    /// The low 32 bits.
    Low(Invariant),
    /// The multiplier of an [`InvariantDivisor`].
    Multiplier(Invariant),
    /// Its shift less 31, for a doubled dividend's upper half.
    Shift(Invariant),
    /// The largest number of this type, divided by the invariant.
    Reciprocal(Invariant, Scalar),
}

impl Parameter {
    pub fn ty(self) -> Scalar {
        if let Self::Reciprocal(_, ty) = self { ty } else { Scalar::I32 }
    }
}

/// An `i64` that is at most `magnitude` from zero if the checks so far pass, and then not negative
/// if `is_natural`.
#[derive(Clone, Copy)]
struct Bounded {
    term: Term,
    magnitude: u128,
    is_natural: bool,
}

/// Any two numbers this small have a sum, and any two of its root a product.
const ROOM: u128 = 1 << 61;
const ROOT_OF_ROOM: u128 = Interval::U31.max as u128;

pub struct Evaluator<'a> {
    pub builder: Builder<'a>,
    arguments: Vec<Value>,
    /// Whether the code runs on an AMD GPU.
    pub is_for_amdgpu: bool,
    /// The value of each [`Input::Query`].
    pub queries: FxHashMap<(Query, usize), Value>,
    inputs: FxHashMap<Input, Term>,
    descriptors: FxHashMap<usize, Op>,
    exact_factors: FxHashMap<FactorId, Bounded>,
    divisors: FxHashMap<Invariant, [Term; 2]>,
    /// Each operation built so far, so that none is built twice.
    built: RefCell<FxHashMap<(Opcode, [Term; 2]), Term>>,
    /// The numbers that are in `slack`.
    checked: FxHashSet<Term>,
    /// The bitwise union of the numbers that must be in `0..2^31`.
    small: Term,
    /// The same for words, by the number of bits that they may take.
    below: BTreeMap<u32, Term>,
    /// The bitwise union of the numbers that must not be negative.
    slack: Term,
}

impl<'a> Evaluator<'a> {
    /// `arguments` are the kernel's, or the operands of a launch for them.
    pub fn new(builder: Builder<'a>, arguments: Vec<Value>) -> Self {
        let zero = Term::known(Scalar::I64, 0);
        Self {
            builder: builder.with_lanes(None),
            arguments,
            is_for_amdgpu: false,
            queries: FxHashMap::default(),
            inputs: FxHashMap::default(),
            descriptors: FxHashMap::default(),
            exact_factors: FxHashMap::default(),
            divisors: FxHashMap::default(),
            built: RefCell::default(),
            checked: FxHashSet::default(),
            small: zero,
            below: BTreeMap::new(),
            slack: zero,
        }
    }

    pub fn parameter(&mut self, table: &Invariants, parameter: Parameter) -> Term {
        let builder = self.builder;
        match parameter {
            Parameter::Low(x) => self.wrapped(table, x, Scalar::I32),
            Parameter::Multiplier(d) => self.divisor(table, d)[0],

            Parameter::Shift(d) => (I32::new(&builder, self.divisor(table, d)[1]) - 31).term(),
            Parameter::Reciprocal(d, ty) => {
                let d = I32::new(&builder, self.wrapped(table, d, Scalar::I32));
                let d = d.umax(1).resize(ty, false);
                d.literal(-1).udiv(d).term()
            }
        }
    }

    /// The `i1` that says whether one of `checks` fails, or one that the values built so far rest on.
    pub fn fails(&mut self, table: &Invariants, checks: impl Iterator<Item = Check>) -> Term {
        const SMALL: i128 = Interval::U31.max;
        for Check { value, limit } in checks {
            if self.check_by_shift(table, value, limit).is_some() {
                continue;
            }
            let (bounds, x) = (table.bounds(value), self.exact(table, value));
            if bounds.max <= limit {
                continue;
            }
            // A multiple of a power of two cannot lie between this limit and the next such multiple.
            let zeros = table.monomials(value).iter().map(|term| term.1.trailing_zeros()).min();
            let limit = limit | ((1 << zeros.unwrap_or(0)) - 1);
            if bounds.min >= 0 && (0..=SMALL).contains(&limit) {
                let room = self.number(SMALL - limit).term;
                self.check_small(self.combine(Opcode::Add, x.term, room));
            } else {
                let x = self.shrunk(x, ROOM);
                self.check_at_most(x.term, limit);
            }
        }
        // The scalar unit has no ordered comparison of 64 bits, so this works on words.
        let [small, slack] = [self.small, self.slack].map(|term| I64::new(&self.builder, term));
        let (mut signs, mut upper) = (small.low() | slack.high(), small.high());
        for (&bits, &union) in &self.below {
            match (bits, I32::new(&self.builder, union)) {
                (31, words) => signs = signs | words,
                (_, words) => upper = upper | words.lshr(i128::from(bits)),
            }
        }
        // `x | -x` is negative unless `x` is 0. A test for 0 would also swap the arms of the branch.
        (signs | upper | -upper).slt(0).term()
    }

    /// Checks a natural input against a large limit by its upper bits, which rounds the limit down.
    fn check_by_shift(&mut self, table: &Invariants, value: Invariant, limit: i128) -> Option<()> {
        let (input, is_large) =
            (table.as_input(value)?, (1 << 16..Interval::U31.max).contains(&limit));
        (self.is_for_amdgpu && table.bounds(value).min >= 0 && is_large).then_some(())?;
        let word = self.word(input).unwrap_or_else(|| {
            let exact = self.exact(table, value);
            self.resized(exact.term, Scalar::I32)
        });
        self.check_below(word, (limit + 1).ilog2());
        Some(())
    }

    fn check_below(&mut self, word: Term, bits: u32) {
        let union = self.below.get(&bits).map_or(word, |&all| self.combine(Opcode::Or, all, word));
        self.below.insert(bits, union);
    }

    /// An input as an `i32`, if it has no other bits. An AMD GPU's ids and sizes have none.
    fn word(&mut self, input: &Input) -> Option<Term> {
        let term = self.input(input);
        let is_word =
            term.ty == Scalar::I32 || self.is_for_amdgpu && matches!(input, Input::Query(..));
        is_word.then(|| self.resized(term, Scalar::I32))
    }

    /// Checks that an `i32` or `i64` is in `0..2^31`.
    fn check_small(&mut self, x: Term) {
        if x.ty == Scalar::I32 {
            self.check_below(x, 31);
        } else {
            self.small = self.combine(Opcode::Or, self.small, x);
        }
    }

    /// About how many scalar instructions the operations built so far take.
    pub fn cost(&self) -> usize {
        let cost = |&(opcode, [a, _]): &(Opcode, [Term; 2])| match opcode {
            Opcode::SExt | Opcode::ZExt => 0,
            Opcode::Or => 1,
            _ if a.ty == Scalar::I32 => 1,
            Opcode::SMin | Opcode::SMax => 4,
            Opcode::SDiv => 8,
            _ => 2,
        };
        let built = self.built.borrow();
        let is_new = |&(&(_, operands), result): &(&(Opcode, [Term; 2]), &Term)| {
            result.bits().is_none() && !operands.contains(result)
        };
        built.iter().filter(is_new).map(|(key, _)| cost(key)).sum()
    }

    /// `x` modulo the width of `ty`.
    pub fn wrapped(&mut self, table: &Invariants, x: Invariant, ty: Scalar) -> Term {
        let mut sum = Term::known(ty, 0);
        for (factors, coefficient) in table.monomials(x) {
            let mut product = Term::known(ty, *coefficient as u128);
            for &id in factors {
                let factor = match table.factor(id) {
                    Factor::Input { input, .. } => self.input(input),
                    _ => self.exact_factor(table, id).term,
                };
                product = self.combine(Opcode::Mul, product, self.resized(factor, ty));
            }
            sum = self.combine(Opcode::Add, sum, product);
        }
        sum
    }

    fn divisor(&mut self, table: &Invariants, d: Invariant) -> [Term; 2] {
        self.divisors.get(&d).copied().unwrap_or_else(|| {
            let builder = self.builder;
            let value = I32::new(&builder, self.wrapped(table, d, Scalar::I32));
            let InvariantDivisor { multiplier, shift } = InvariantDivisor::new(value);
            *self.divisors.entry(d).or_insert([multiplier.term(), shift.term()])
        })
    }

    fn exact(&mut self, table: &Invariants, x: Invariant) -> Bounded {
        let mut sum = self.number(0);
        for (factors, coefficient) in table.monomials(x) {
            let mut parts: Vec<_> =
                factors.iter().map(|&id| self.exact_factor(table, id)).collect();
            parts.push(self.number(*coefficient));
            let mut product = self.number(1);
            for mut factor in parts {
                if product.magnitude * factor.magnitude > i64::MAX as u128 {
                    [product, factor] = [product, factor].map(|x| self.shrunk(x, ROOT_OF_ROOM));
                }
                let term = self.combine(Opcode::Mul, product.term, factor.term);
                product = Bounded {
                    term,
                    magnitude: product.magnitude * factor.magnitude,
                    is_natural: product.is_natural && factor.is_natural,
                };
            }
            if sum.magnitude + product.magnitude > i64::MAX as u128 {
                [sum, product] = [sum, product].map(|x| self.shrunk(x, ROOM));
            }
            let term = self.combine(Opcode::Add, sum.term, product.term);
            sum = Bounded {
                term,
                magnitude: sum.magnitude + product.magnitude,
                is_natural: sum.is_natural && product.is_natural,
            };
        }
        sum
    }

    fn exact_factor(&mut self, table: &Invariants, id: FactorId) -> Bounded {
        if let Some(&known) = self.exact_factors.get(&id) {
            return known;
        }
        let is_natural = table.factor_bounds(id).min >= 0;
        let value = match *table.factor(id) {
            Factor::Input { ref input, bounds, is_proved } => {
                let given = self.input(input);
                let wide = self.resized(given, Scalar::I64);
                match (is_proved, is_natural) {
                    (true, _) => {}
                    (_, true) => {
                        let term = self.word(input).unwrap_or(wide);
                        self.check_small(term)
                    }
                    _ => self.check_within(wide, Interval::I32),
                }
                let is_small = bounds.is_within(Interval::U31);
                let term = if is_small { self.low_word(given) } else { wide };
                Bounded { term, magnitude: bounds.magnitude(), is_natural }
            }
            Factor::Quotient(n, d) => {
                let [n, d] = [n, d].map(|x| self.exact(table, x));
                let d = self.combine(Opcode::SMax, d.term, Term::known(Scalar::I64, 1));
                Bounded { term: self.combine(Opcode::SDiv, n.term, d), is_natural, ..n }
            }
            Factor::Lesser(a, b) => {
                let [a, b] = [a, b].map(|x| self.exact(table, x));
                let magnitude = a.magnitude.max(b.magnitude);
                Bounded { term: self.combine(Opcode::SMin, a.term, b.term), magnitude, is_natural }
            }
        };
        *self.exact_factors.entry(id).or_insert(value)
    }

    /// A constant. One that has no room fails the guard.
    fn number(&mut self, value: i128) -> Bounded {
        if value.unsigned_abs() > ROOM {
            self.slack = Term::known(Scalar::I64, u128::MAX);
            return self.number(0);
        }
        let term = Term::known(Scalar::I64, value as u128);
        Bounded { term, magnitude: value.unsigned_abs(), is_natural: value >= 0 }
    }

    fn shrunk(&mut self, x: Bounded, magnitude: u128) -> Bounded {
        if x.magnitude > magnitude && x.is_natural && magnitude == ROOT_OF_ROOM {
            self.check_small(x.term);
            return Bounded { term: self.low_word(x.term), magnitude, ..x };
        }
        if x.magnitude > magnitude {
            self.check_within(x.term, Interval::new(-(magnitude as i128), magnitude as i128));
        }
        Bounded { magnitude: x.magnitude.min(magnitude), ..x }
    }

    /// Right for any `x`: the two distances add up to the span, so they cannot both wrap upward.
    fn check_within(&mut self, x: Term, bounds: Interval) {
        let min = self.number(bounds.min).term;
        self.check_order(min, x);
        self.check_at_most(x, bounds.max);
    }

    fn check_at_most(&mut self, x: Term, limit: i128) {
        let limit = self.number(limit).term;
        self.check_order(x, limit);
    }

    fn check_order(&mut self, lesser: Term, greater: Term) {
        let distance = self.combine(Opcode::Sub, greater, lesser);
        if self.checked.insert(distance) {
            self.slack = self.combine(Opcode::Or, self.slack, distance);
        }
    }

    fn combine(&self, opcode: Opcode, a: Term, b: Term) -> Term {
        let build = || self.builder.apply(opcode, Flags::NONE, a.ty, &[a, b]);
        *self.built.borrow_mut().entry((opcode, [a, b])).or_insert_with(build)
    }

    /// The low 32 bits as an `i64`. Two of those multiply in two scalar instructions.
    fn low_word(&self, term: Term) -> Term {
        let word = self.resized(term, Scalar::I32);
        let build = || I32::new(&self.builder, word).as_unsigned::<64>().term();
        let key = (Opcode::ZExt, [word, Term::poison(Scalar::I64)]);
        *self.built.borrow_mut().entry(key).or_insert_with(build)
    }

    fn resized(&self, term: Term, ty: Scalar) -> Term {
        let build = || Int::new(&self.builder, term).resize(ty, true).term();
        let key = (Opcode::SExt, [term, Term::poison(ty)]);
        *self.built.borrow_mut().entry(key).or_insert_with(build)
    }

    fn input(&mut self, input: &Input) -> Term {
        if let Some(&known) = self.inputs.get(input) {
            return known;
        }
        let builder = self.builder;
        let term = match *input {
            Input::Argument(position) => builder.term(self.arguments[position]),
            Input::Size(memref, dimension) => {
                let which = builder.constant(Scalar::Index, dimension as u128);
                let operands = [self.arguments[memref], which];
                builder.term(builder.build("memref.dim", &operands, &[], which.ty()))
            }
            Input::Offset(memref) => builder.term(self.descriptor(memref).result(1)),
            Input::Stride(memref, dimension) => {
                let fields = self.descriptor(memref);
                builder.term(fields.result(1 + fields.results().len() / 2 + dimension))
            }
            Input::Query(query, axis) => builder.term(self.queries[&(query, axis)]),
            Input::Constant(term) => term,
            Input::Computed(opcode, ty, ref operands) => {
                let operands: Vec<_> = operands.iter().map(|operand| self.input(operand)).collect();
                builder.apply(opcode, Flags::NONE, ty, &operands)
            }
        };
        *self.inputs.entry(input.clone()).or_insert(term)
    }

    fn descriptor(&mut self, position: usize) -> Op {
        let (builder, memref) = (self.builder, self.arguments[position]);
        *self.descriptors.entry(position).or_insert_with(|| descriptor_of(builder, memref))
    }
}

/// Builds the op whose results are the base, offset, sizes and strides of `memref`.
pub fn descriptor_of(builder: Builder, memref: Value) -> Op {
    let rank = memref.ty().shape().map_or(0, |shape| shape.len());
    let mut types = vec![builder.ty(Scalar::Index); 2 + 2 * rank];
    types[0] = memref.ty().contiguous_memref(0);
    let op = builder.op("memref.extract_strided_metadata");
    builder.create(op.operands(&[memref]).results(&types))
}
