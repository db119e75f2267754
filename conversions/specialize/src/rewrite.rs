//! Turns a copy of a kernel into its fast version, in one walk down the dominator tree.
//!
//! Each index value is *lifted* to a [`Number`], which changes nothing. Where a division, comparison,
//! loop or address observes one that fits 32 bits, its 32-bit form is *emitted* and the guard adopts
//! the premise. The 64-bit arithmetic then dies.

mod access;
mod affine;
mod arithmetic;
mod condition;
mod divide;
mod emit;
mod inputs;
mod loops;
mod magic;
mod memory;
mod roles;
mod scoped;
mod tight;
mod unbounded;
mod walk;

pub use access::{flat_view, is_global, memref_position};
pub use affine::is_structure as is_affine_structure;
pub use inputs::expand_global_ids;
pub use roles::divides;
pub use tight::Hints;

use crate::evaluate::{Evaluator, Parameter};
use crate::prospect::Headroom;
use crate::remarks::{Obstacle, Remarks};
use crate::symbolic::{Algebra, Atom, Form, Input, Interval, Invariant, Number, Range};
use divide::{Operand, Rounding};
use gpu_opt_amdgcn::Target;
use gpu_opt_ir::{Builder, Def, Ir, gep};
use gpu_opt_legalize_amdgpu::arithmetic::frugal;
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Int, Scalar, Term, sign_extend};
use indexmap::{IndexMap, IndexSet};
use roles::{Role, Roles, is_index_like};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use scoped::Scoped;
use tight::Speculation;

/// Who checks the premises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The host, which also computes the invariants.
    Host,
    /// Each block, as it starts.
    Kernel,
    /// Nobody: only what is proved counts.
    Unguarded,
}

impl Mode {
    /// The name of its statistic.
    pub fn name(self) -> &'static str {
        match self {
            Self::Host => "guarded_by_host",
            Self::Kernel => "guarded_in_kernel",
            Self::Unguarded => "narrowed_unguarded",
        }
    }
}

/// Which version to make.
#[derive(Clone)]
pub struct Setting {
    pub mode: Mode,
    pub target: Option<Target>,
    pub headroom: Headroom,
    /// Asks for a tight one.
    pub hints: Option<Hints>,
}

/// The IR value behind an [`Atom`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    /// The atom is its signed value.
    Exact(Value),
    /// It has the low 32 bits of the atom.
    Wrapped(Value),
}

impl Holder {
    fn value(self) -> Value {
        let (Self::Exact(value) | Self::Wrapped(value)) = self;
        value
    }
}

pub struct Rewriter<'a> {
    ir: &'a Ir<'a>,
    mode: Mode,
    target: Option<Target>,
    headroom: Headroom,
    roles: Roles,
    /// Whether some op demands that its operands stay affine dimensions and symbols.
    has_affine_structure: bool,
    /// Builds where new ops for the op being visited go.
    builder: Builder<'a>,
    /// Builds ahead of all the kernel's own ops.
    pub prologue: Evaluator<'a>,
    pub algebra: Algebra,
    /// With [`Mode::Host`] these are new arguments of the entry block.
    pub parameters: IndexMap<Parameter, Term, FxBuildHasher>,
    pub remarks: Remarks,
    pub speculation: Speculation,
    /// A rough count of the issue slots saved.
    pub savings: usize,
    /// The size of the function before the rewrite.
    pub op_count: usize,
    /// The operands of the divisions that `savings` includes.
    counted: FxHashSet<[Form; 2]>,
    /// How often [`pace`](Self::pace) was called.
    costly_steps: usize,
    /// Whether the walk has met a loop made of blocks.
    met_loop: bool,
    /// The counters that start alike in all threads, of loops that LLVM will not unroll.
    shared_counters: FxHashSet<Value>,
    /// Ops with effects whose work others now do.
    superseded: Vec<Op>,
    atoms: IndexSet<Holder, FxBuildHasher>,
    inputs: FxHashMap<Value, Input>,
    memory: memory::Views,
    comparisons: FxHashMap<Value, condition::Comparison>,
    /// The range of each value that regions yield, over those seen so far, and how many they are.
    yielded: FxHashMap<Value, (Range, usize)>,
    /// The dividend and divisor of a quotient.
    quotients: FxHashMap<Form, [Number; 2]>,
    /// The dividend and divisor behind a quotient and its remainder.
    dividends: FxHashMap<[Form; 2], [Number; 2]>,
    /// The invariant that a minimum was taken with.
    caps: FxHashMap<Form, Invariant>,
    numbers: Scoped<Value, Number>,
    /// A better number for a form, from a dominating condition or division.
    facts: Scoped<Form, Number>,
    emitted: Scoped<Form, Term>,
    divisions: Scoped<[Form; 2], [Number; 2]>,
    /// By dividend, divisor, rounding and signedness.
    unbounded_divisions: Scoped<(Value, Invariant, Rounding, bool), [Operand; 2]>,
}

impl<'a> Rewriter<'a> {
    /// Rewrites the function of `ir`. `builder` is for its prologue.
    pub fn run(ir: &'a Ir<'a>, builder: Builder<'a>, setting: Setting) -> Self {
        let Setting { mode, target, headroom, hints } = setting;
        expand_global_ids(ir);
        let ops = ir.ops();
        let arguments = crate::signature::arguments(ir.function().op);
        let mut rewriter = Self {
            ir,
            mode,
            target,
            headroom,
            roles: Roles::new(ir, &ops),
            has_affine_structure: ops.iter().any(|&op| affine::is_structure(op)),
            builder,
            prologue: Evaluator::new(builder, arguments.clone()),
            algebra: Algebra { is_frugal: mode != Mode::Host, ..Algebra::default() },
            parameters: IndexMap::default(),
            remarks: Remarks::default(),
            speculation: Speculation::new(hints),
            savings: 0,
            op_count: ops.len(),
            counted: FxHashSet::default(),
            costly_steps: 0,
            met_loop: false,
            shared_counters: FxHashSet::default(),
            superseded: Vec::new(),
            atoms: IndexSet::default(),
            inputs: FxHashMap::default(),
            memory: memory::Views::default(),
            comparisons: FxHashMap::default(),
            yielded: FxHashMap::default(),
            quotients: FxHashMap::default(),
            dividends: FxHashMap::default(),
            caps: FxHashMap::default(),
            numbers: Scoped::default(),
            facts: Scoped::default(),
            emitted: Scoped::default(),
            divisions: Scoped::default(),
            unbounded_divisions: Scoped::default(),
        };
        rewriter.prologue.is_for_amdgpu = target.is_some();
        if mode != Mode::Unguarded {
            rewriter.lift_arguments(&arguments);
        }
        rewriter.walk();
        rewriter
    }

    /// Erases what the rewrite left dead. Nothing can be built afterwards.
    pub fn sweep(&mut self) {
        self.ir.finish_branches();
        self.superseded.drain(..).for_each(|op| self.ir.erase(op));
        self.ir.reset_analysis();
        for op in self.ir.ops().into_iter().rev().filter(|&op| !self.ir.is_erased(op)) {
            if self.ir.is_dead(op) {
                self.ir.erase(op);
            } else if op.is("arith.index_castui") {
                self.protect_extension(op);
            }
        }
    }

    /// The rewrite may have made the operand of an `index_castui` a negative constant.
    fn protect_extension(&self, cast: Op) -> Option<()> {
        let ty = self.ir.ty(cast.result(0)).filter(|ty| !ty.is_vector)?;
        let (builder, value) = self.ir.before(cast).for_widening(cast.operand(0), false);
        (value != cast.operand(0)).then_some(())?;
        let wide = builder.finish(builder.typed::<Int<_>>(value).resize(ty.scalar, false));
        self.ir.replace(cast, &[wide]);
        Some(())
    }

    fn visit(&mut self, op: Op) {
        self.builder = self.ir.before(op).with_lanes(None);
        let divides = divides(self.ir, op);
        let first_remark = self.remarks.len();
        let handled = match self.ir.decode(op) {
            Def::Inst(inst) => self.lift_computed_input(&inst).or_else(|| self.lift_inst(&inst)),
            Def::Opaque => match op.name().as_str() {
                "llvm.intr.assume" => {
                    self.assume(op.operand(0), true);
                    Some(())
                }
                "scf.for" => self.narrow_loop(op),
                "scf.yield" => self.note_yield(op),
                "scf.condition" => self.note_forwarded(op),
                gep::NAME => self.narrow_step(op),
                _ => (self.lift_query(op))
                    .or_else(|| self.lift_affine(op))
                    .or_else(|| self.lift_memory(op))
                    .or_else(|| self.flatten(op)),
            },
            _ => None,
        };
        if handled.is_none() {
            self.narrow_operands(op);
            if divides {
                self.remarks.leave(first_remark, op.location(), Obstacle::Unsupported);
            }
        }
    }

    /// Comes before each division and wide address that a kernel works out itself. It keeps LLVM from
    /// running many side by side, each in registers of its own. In a loop it would hold back loads.
    fn pace(&mut self) {
        const MOST_UNPACED: usize = 3;
        self.costly_steps += 1;
        let applies = self.mode == Mode::Kernel && self.target.is_some() && !self.is_in_loop();
        if applies && self.costly_steps > MOST_UNPACED {
            frugal::pause(&self.builder);
        }
    }

    fn scalar(&self, value: Value) -> Scalar {
        self.ir.ty(value).expect("the value is a number").scalar
    }

    /// The values that the type of `value` holds, at any width of `index`.
    fn capacity(&self, value: Value) -> Interval {
        Interval::signed(self.scalar(value).at(32).width())
    }

    /// What the shared analysis knows of `value`.
    fn known_bounds(&self, value: Value) -> Interval {
        let facts = self.ir.index_widths().iter().map(|&width| self.ir.facts_at(value, width));
        let bounds = facts.map(|facts| Interval::new(facts.smin(), facts.smax()));
        bounds.reduce(Interval::join).unwrap_or(Interval::ALL)
    }

    /// The number for an `i32`, `i64` or `index`.
    fn number(&mut self, value: Value) -> Option<Number> {
        is_index_like(self.ir, value).then_some(())?;
        match (self.numbers.get(value), self.ir.constant(value)) {
            (Some(lifted), _) => Some(self.refined(lifted)),
            (_, Some(bits)) => {
                Some(self.algebra.constant(sign_extend(bits, self.scalar(value).width()) as i64))
            }
            _ => self.opaque(value),
        }
    }

    /// The signed value of `value`, with no formula.
    fn opaque(&mut self, value: Value) -> Option<Number> {
        let range = self.algebra.fixed_range(self.known_bounds(value))?;
        let number = self.atom(Holder::Exact(value), range);
        Some(self.refined(number))
    }

    fn atom(&mut self, holder: Holder, range: Range) -> Number {
        let atom = Atom(self.atoms.insert_full(holder).0 as u32);
        Number { form: self.algebra.forms.of_atom(atom), range }
    }

    /// An atom for an `i32` that was just built, and whose signed value is in `range`.
    fn built(&mut self, term: Term, range: Range) -> Number {
        self.atom(Holder::Exact(self.builder.value(term)), range)
    }

    fn refined(&mut self, x: Number) -> Number {
        let better = self.facts.get(x.form).and_then(|fact| {
            let range = self.algebra.meet(fact.range, x.range)?;
            self.algebra.number(fact.form, range)
        });
        better.unwrap_or(x)
    }

    /// `x` within `wanted`, by a check if `role` is worth one.
    fn within(&mut self, x: Number, wanted: Interval, role: Role) -> Option<Number> {
        let may_check = match self.mode {
            Mode::Host => role > Role::Data,
            Mode::Kernel => role == Role::Divided,
            Mode::Unguarded => false,
        };
        (may_check || x.bounds().is_within(wanted)).then(|| self.algebra.require(x, wanted))?
    }

    /// The number that equals `value`, if that fits 32 bits.
    fn narrow(&mut self, value: Value) -> Option<Number> {
        Some(self.exact(value)?).filter(|x| x.bounds().is_within(Interval::I32))
    }

    /// A number that equals the signed value of `value`, and fits 32 bits if that can be had.
    fn exact(&mut self, value: Value) -> Option<Number> {
        let x = self.number(value)?;
        let narrow = self.within(x, Interval::I32, self.roles.of(value));
        let is_exact = x.bounds().is_within(self.capacity(value));
        narrow.or(is_exact.then_some(x)).or_else(|| self.opaque(value))
    }
}
