//! The host's side: the guard, the new arguments, and the choice of kernel at each launch.

use crate::evaluate::Evaluator;
use crate::kernel::{Plan, prologue};
use crate::version::add_fallback;
use crate::{ORIGINAL, SPECIALIZED, signature, tokens};
use gpu_opt_ir::{Builder, Flavor, Function, Ir, Query, Session};
use gpu_opt_mlir::{Attribute, Op, Value};
use gpu_opt_semantics::{I32, Int, Scalar, Typed};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Positions among the operand groups of `gpu.launch_func`.
const GRID: usize = 1;
const BLOCK: usize = 4;
const ARGUMENTS: usize = 11;

fn group(launch: Op, position: usize) -> Range<usize> {
    let sizes = segments(launch);
    let start = sizes[..position].iter().sum::<i32>() as usize;
    start..start + sizes[position] as usize
}

fn segments(launch: Op) -> Vec<i32> {
    let sizes = launch.attribute("operandSegmentSizes").and_then(Attribute::as_integers);
    sizes.expect("a launch has operand groups").into_iter().map(|size| size as i32).collect()
}

/// What `launch` passes to its kernel.
pub fn arguments(launch: Op) -> Vec<Value> {
    group(launch, ARGUMENTS).map(|position| launch.operand(position)).collect()
}

/// Makes `launch` try each of `versions` in turn. `names` are the symbols beside the kernel.
pub fn dispatch(
    versions: &mut [Versions],
    session: &Session,
    ir: &Ir,
    launch: Op,
    names: &mut FxHashSet<String>,
) {
    let skipped = if tokens::forks_again(launch) { 0 } else { versions.len() - 1 };
    for version in &mut versions[skipped..] {
        if !version.dispatch(session, ir, launch, names) {
            return;
        }
    }
}

/// A kernel, and the versions of it that launches have asked for.
pub struct Versions {
    original: Op,
    /// The rewritten copy that they are made from, until it becomes the only one that is needed.
    template: Option<Op>,
    /// Whether a launch gives a token, and so may need both versions in one kernel.
    is_async: bool,
    plan: Plan,
    suffix: &'static str,
    /// With the positions of the original's arguments that it keeps.
    fast: Option<(Op, Vec<usize>)>,
    /// Its last argument says whether the guard failed.
    both: Option<Op>,
}

impl Drop for Versions {
    fn drop(&mut self) {
        self.template.into_iter().for_each(Op::destroy);
    }
}

impl Versions {
    pub fn new(
        original: Op,
        template: Op,
        plan: Plan,
        suffix: &'static str,
        is_async: bool,
    ) -> Self {
        Self { original, template: Some(template), is_async, plan, suffix, fast: None, both: None }
    }

    /// Makes `launch` use this version where it may. Answers whether the original may still run.
    fn dispatch(
        &mut self,
        session: &Session,
        ir: &Ir,
        launch: Op,
        names: &mut FxHashSet<String>,
    ) -> bool {
        let flavor = if ir.function().op.is("llvm.func") { Flavor::Llvm } else { Flavor::Arith };
        let builder = Builder { flavor, ..ir.before(launch) };
        let given = arguments(launch);
        let mut host = Evaluator::new(builder, given.clone());
        for axis in 0..3 {
            for (query, first) in [(Query::GridSize, GRID), (Query::BlockSize, BLOCK)] {
                host.queries
                    .insert((query, axis), launch.operand(group(launch, first + axis).start));
            }
        }
        let Plan { invariants, checks, parameters, .. } = &self.plan;
        let computed = parameters
            .iter()
            .map(|&(parameter, _)| builder.value(host.parameter(invariants, parameter)));
        let computed: Vec<_> = computed.collect();
        let fails = host.fails(invariants, checks.iter().copied());
        if fails.bits() == Some(1) {
            return true;
        }
        let is_simple = fails.bits().is_some() || launch.results().len() == 0;
        let span = if is_simple { Some(vec![launch]) } else { tokens::span(launch) };
        let Some(span) = span else {
            let flag = builder.finish(Int::new(&builder, fails).resize(Scalar::I32, false));
            retarget(launch, self.both(session, names), [given, computed, vec![flag]].concat());
            return false;
        };
        let (fast, kept) = self.fast(names);
        let passed = kept.iter().map(|&position| given[position]).chain(computed).collect();
        let launch = match fails.bits() {
            Some(_) => launch,
            None => tokens::fork(builder, builder.finish(Int::new(&builder, fails) ^ 1), &span),
        };
        retarget(launch, fast, passed);
        fails.bits().is_none()
    }

    fn fast(&mut self, names: &mut FxHashSet<String>) -> (Op, Vec<usize>) {
        if self.fast.is_none() {
            let function =
                if self.is_async { self.template.map(Op::deep_copy) } else { self.template.take() };
            let function = function.expect("the template is still there");
            let mut kept = self.shared_arguments(function);
            kept.retain(|argument| !argument.is_unused());
            self.fast = Some((function, kept.iter().map(|argument| argument.position()).collect()));
            self.install(function, kept, None, self.suffix, names);
        }
        self.fast.clone().expect("it was just made")
    }

    fn both(&mut self, session: &Session, names: &mut FxHashSet<String>) -> Op {
        if let Some(function) = self.both {
            return function;
        }
        let function = self.template.expect("the launch gives a token").deep_copy();
        let ir = session.open(Function { op: function, on_device: true });
        let (builder, marker) = prologue(&ir);
        let count = self.original.body().map_or(0, |entry| entry.arguments().len());
        let shared: Vec<_> = builder.block.arguments().take(count).collect();
        let flag = builder.block.add_argument(builder.ty(Scalar::I32), builder.location);
        add_fallback(
            session,
            builder,
            builder.finish(builder.typed::<I32<_>>(flag).ne(0)),
            self.original,
            &shared,
            false,
        );
        ir.erase(marker);
        drop(ir);
        self.install(function, self.shared_arguments(function), Some(flag), "either", names);
        *self.both.insert(function)
    }

    /// The arguments of a copy of the template that the original has too.
    fn shared_arguments(&self, function: Op) -> Vec<Value> {
        let mut arguments = signature::arguments(function);
        arguments.truncate(signature::arguments(self.original).len());
        arguments
    }

    /// Gives a copy of the template its signature and a fresh name, and puts it after the original.
    fn install(
        &self,
        function: Op,
        mut arguments: Vec<Value>,
        flag: Option<Value>,
        suffix: &str,
        names: &mut FxHashSet<String>,
    ) {
        let (entry, context) =
            (function.body().expect("the kernel has a body"), function.context());
        let count = self.original.body().map_or(0, |entry| entry.arguments().len());
        let attributions: Vec<_> =
            entry.arguments().take(count).skip(self.shared_arguments(function).len()).collect();
        arguments.extend(
            self.plan.parameters.iter().map(|&(_, position)| entry.argument(position)).chain(flag),
        );
        signature::set_arguments(function, &arguments, &attributions);
        let stem = format!("{}_{suffix}", self.original.symbol().unwrap_or_default());
        let mut candidates =
            std::iter::once(stem.clone()).chain((1..).map(|n| format!("{stem}_{n}")));
        let name =
            candidates.find(|name| names.insert(name.clone())).expect("names do not run out");
        function.set_attribute("sym_name", Attribute::string(context, &name));
        for version in [self.original, function] {
            version.set_attribute(SPECIALIZED, Attribute::unit(context));
        }
        self.original.set_attribute(ORIGINAL, Attribute::unit(context));
        self.original
            .block()
            .expect("the kernel is in a module")
            .insert(self.original.next(), function);
    }
}

fn retarget(launch: Op, kernel: Op, arguments: Vec<Value>) {
    let (context, mut sizes) = (launch.context(), segments(launch));
    let mut operands: Vec<_> = launch.operands().collect();
    sizes[ARGUMENTS] = arguments.len() as i32;
    operands.splice(group(launch, ARGUMENTS), arguments);
    launch.set_operands(&operands);
    launch.set_attribute("operandSegmentSizes", Attribute::i32_array(context, &sizes));
    let [module, name] =
        [kernel.parent(), Some(kernel)].map(|op| op.and_then(Op::symbol).unwrap_or_default());
    launch.set_attribute("kernel", Attribute::symbol_reference(context, module, &[name]));
}
