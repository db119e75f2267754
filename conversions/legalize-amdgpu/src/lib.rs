//! Makes GPU IR legal for an AMDGPU chip.

pub mod arithmetic;
mod buffers;
mod direct_access;
mod inputs;
mod lds;
mod pointers;
mod references;
mod whole_module;

use gpu_opt_amdgcn::{CHIPSET, Chips, DIALECT, Target, with_targets};
use gpu_opt_ir::{
    Conversion, Function, Ir, Legalization, Listing, OptionDef, OptionKind, PassDef, PassRun,
};
use gpu_opt_mlir::{Context, Op, Outcome, pattern::PatternSet};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub static PASSES: &[&PassDef] = &[&LEGALIZE_AMDGPU];

const WAVE_SIZE: OptionDef = OptionDef {
    name: "wave-size",
    kind: OptionKind::Text,
    description: "32 or 64: the wave size that the code will be compiled for. By default it is known \
                  only if the chip or the target features fix it",
};

pub static LEGALIZE_AMDGPU: PassDef = PassDef {
    argument: "legalize-amdgpu",
    summary: "Rewrite device code into operations that an AMDGPU chip has",
    doc: "Expands divisions, 64-bit conversions and address-space casts, places LDS variables, and \
          gives ids, implicit arguments and buffer accesses their hardware form. An op that cannot \
          be made legal is an error at its location. A second run changes nothing.",
    options: &[CHIPSET, WAVE_SIZE],
    dialects: &[&DIALECT],
    upstream: &["memref", "rocdl"],
    run,
};

/// The options of the pass, for its patterns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Parsed from a name such as `gfx942`. `None` takes the enclosing `#rocdl.target`.
    pub chipset: Option<Chips>,
    pub wave_size: Option<u32>,
}

/// Adds the rewrites of the pass to a host's set, but for those that need the whole module in view,
/// such as placing LDS variables.
pub fn populate_patterns(
    context: Context,
    patterns: PatternSet,
    options: Options,
) -> Result<(), String> {
    options.chipset.map(Target::named).unwrap_or_default().with_wave_size(options.wave_size)?;
    let roots: BTreeSet<_> = table().flat_map(|row| row.roots.iter().copied()).collect();
    // Names are looked up once the patterns run, when the dialects of the input are loaded.
    let conversion = std::sync::OnceLock::new();
    gpu_opt_ir::add_patterns(&LEGALIZE_AMDGPU, context, patterns, roots, move |ir, op| {
        let function = ir.function().op;
        let target = ir.is_device_code(op).then(|| Target::around(ir, options.chipset));
        let Some(target) = target.transpose()?.flatten() else { return Ok(false) };
        let state = State::new(with_wave_size(target, options.wave_size, function)?);
        conversion.get_or_init(|| Conversion::new(context, table())).offer(&state, ir, op)
    });
    Ok(())
}

/// The two ways to call an intrinsic.
const CALLS: [&str; 2] = ["llvm.call_intrinsic", "llvm.call"];

fn table() -> impl Iterator<Item = &'static Legalization<State>> {
    [arithmetic::TABLE, pointers::TABLE, inputs::TABLE, buffers::TABLE, whole_module::TABLE]
        .into_iter()
        .flatten()
}

/// What the rows of the legality table know while they work on one function, or as patterns on one op.
pub struct State {
    pub target: Target,
    pub arithmetic: arithmetic::State,
    ids: inputs::PendingIds,
    offsets: buffers::SharedOffsets,
    /// Whether it is known that nothing in the module refers to the function.
    has_no_callers: bool,
    /// Set by a row that would do more if that were known.
    depends_on_callers: Cell<bool>,
}

impl State {
    fn new(target: Target) -> Self {
        let (arithmetic, ids, offsets, depends_on_callers) = Default::default();
        Self { target, arithmetic, ids, offsets, has_no_callers: false, depends_on_callers }
    }
}

fn with_wave_size(target: Target, size: Option<u32>, at: Op) -> Outcome<Target> {
    target.with_wave_size(size).map_err(|why| at.location().error(why))
}

/// The functions that run on an AMD GPU, at least in part.
fn functions(run: &PassRun, listing: &Listing) -> Outcome<Vec<(Function, Target)>> {
    let parse = |text: &str| {
        let why = format!("a wave has 32 or 64 lanes, not '{text}'");
        text.parse().map_err(|_| run.root.location().error(why))
    };
    let wave_size = run.option(WAVE_SIZE.name).map(parse).transpose()?;
    let with_target = |(function, target): (Function, Option<Target>)| {
        Some(with_wave_size(target?, wave_size, run.root).map(|target| (function, target)))
    };
    with_targets(run, listing)?.into_iter().filter_map(with_target).collect()
}

/// A function to convert, and what its thread finds out.
struct Task {
    function: Function,
    target: Target,
    needs_affine_lowering: AtomicBool,
    depends_on_callers: AtomicBool,
}

fn run(run: &PassRun) -> Outcome {
    let (context, session, listing) = (run.root.context(), run.session, run.listing());
    let functions = functions(run, &listing)?;
    let conversion = Conversion::new(context, table());
    let convert = |task: &Task, ir: &Ir| {
        let state = State::new(task.target);
        let outcome = conversion.apply(&state, ir);
        state.arithmetic.finish(ir);
        state.ids.finish(ir);
        task.depends_on_callers.store(state.depends_on_callers.get(), Relaxed);
        outcome
    };
    let new_task = |&(function, target)| {
        let (needs_affine_lowering, depends_on_callers) = Default::default();
        Task { function, target, needs_affine_lowering, depends_on_callers }
    };
    let tasks: Vec<_> = functions.iter().map(new_task).collect();
    let plain = context.in_parallel(
        &tasks,
        |task| task.function.op.location(),
        |task| {
            let ir = session.open(task.function);
            if arithmetic::needs_lowering(&ir) {
                task.needs_affine_lowering.store(true, Relaxed);
                return Ok(());
            }
            convert(task, &ir)
        },
    );

    // Only the thread of the pass may start a pipeline.
    let affine: Vec<_> = tasks.iter().filter(|t| t.needs_affine_lowering.load(Relaxed)).collect();
    affine
        .iter()
        .try_for_each(|task| run.manager.run_pipeline(task.function.op, "lower-affine"))?;
    let lowered = context.in_parallel(
        &affine,
        |task| task.function.op.location(),
        |task| convert(task, &session.open(task.function)),
    );

    let waiting = tasks.iter().filter(|task| task.depends_on_callers.load(Relaxed));
    let waiting = waiting.map(|task| (task.function, task.target));
    plain.and(lowered).and(whole_module::finish(run, &functions, &listing.others, waiting))
}
