//! Makes GPU IR legal for an R600 chip.
//!
//! Three steps run in turn. The combines come first, as they match ops that lowering replaces. Each
//! lowering builds final ops, so one sweep suffices. What is left and has no instruction is refused.

mod arithmetic;
mod assembled;
mod combines;
mod compare;
mod inputs;
mod lane_index;
mod memory;
mod shader;
mod unsupported;

use gpu_opt_ir::{Conversion, Ir, Legalization, OptionDef, OptionKind, PassDef, PassRun};
use gpu_opt_ir::{RocdlTarget, add_patterns};
use gpu_opt_mlir::{Context, Op, Outcome, TypeKind, Value, pattern::PatternSet};
use gpu_opt_r600::{Chip, DIALECT, Parameters};
use std::cell::OnceCell;
use unsupported::Unsupported;

pub static PASSES: &[&PassDef] = &[&LEGALIZE_R600];

pub static LEGALIZE_R600: PassDef = PassDef {
    argument: "legalize-r600",
    summary: "Rewrite device code into operations that an Evergreen or Northern Islands chip has",
    doc: "Lowers selects, 64-bit shifts, run-time lane indices, global stores, private memory, \
          constant buffers, arguments, dispatch values, exports and texture fetches to `r600` ops. \
          What the hardware cannot do is an error at its location.",
    options: &[OptionDef {
        name: "chipset",
        kind: OptionKind::Text,
        description: "The chip, such as redwood, cypress or cayman. By default the chips of the \
                      enclosing #rocdl.target",
    }],
    dialects: &[&DIALECT],
    upstream: &[],
    run,
};

/// The options of [`populate_patterns`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The chip. By default the chips of the enclosing `#rocdl.target`.
    pub chipset: Option<String>,
}

/// What the rows know while they work on one function, or as patterns on one op.
#[derive(Default)]
struct State {
    /// Empty if no chip is named.
    chips: Vec<&'static Chip>,
    parameters: OnceCell<Parameters>,
    cyclic_blocks: OnceCell<memory::CyclicBlocks>,
    /// Why the frame does not fit, so that it is laid out once and not for every object.
    frame_error: OnceCell<String>,
}

type Row = Legalization<State>;

fn combines() -> impl Iterator<Item = &'static Row> {
    combines::TABLE.iter().chain(combines::LANES)
}

fn lowerings() -> impl Iterator<Item = &'static Row> {
    [
        arithmetic::TABLE,
        compare::TABLE,
        lane_index::TABLE,
        memory::TABLE,
        shader::TABLE,
        inputs::TABLE,
    ]
    .into_iter()
    .flatten()
}

impl State {
    /// `None` where another vendor's compiler gets the function too.
    fn of(ir: &Ir, chipset: Option<&'static Chip>) -> Outcome<Option<State>> {
        let function = ir.function().op;
        let Some(targets) = RocdlTarget::all_around(ir) else { return Ok(None) };
        let stated = |target: &RocdlTarget| Chip::named(target.string("chip").unwrap_or("gfx900"));
        let chips = match chipset {
            Some(chip) => Ok(vec![chip]),
            None => targets.iter().map(stated).collect(),
        };
        let chips = chips.map_err(|why| function.location().error(why))?;
        Ok(Some(State { chips, ..State::default() }))
    }

    fn parameters(&self, ir: &Ir) -> &Parameters {
        self.parameters.get_or_init(|| Parameters::of(ir.function().op))
    }
}

fn run(run: &PassRun) -> Outcome {
    let chipset = run.option("chipset").map(Chip::named).transpose();
    let chipset = chipset.map_err(|why| run.root.location().error(why))?;
    let context = run.root.context();
    let combines = Conversion::new(context, combines());
    let lanes = Conversion::new(context, combines::LANES);
    let lowerings = Conversion::new(context, lowerings());
    run.each_function(|ir| {
        let Some(state) = State::of(ir, chipset)? else { return Ok(()) };
        combines.apply(&state, ir)?;
        let (mut outcome, mut unsupported) = (Ok(()), Unsupported::default());
        let mut has_vectors = false;
        for op in ir.ops() {
            if !ir.is_erased(op) && ir.is_device_code(op) {
                let is_vector = |value: Value| value.ty().kind() == TypeKind::Vector;
                has_vectors = has_vectors || op.results().any(is_vector);
                let checked = unsupported.check(&state, ir, op);
                outcome =
                    outcome.and(checked.and_then(|()| lowerings.offer(&state, ir, op)).map(drop));
            }
        }
        if has_vectors {
            outcome = outcome.and(lanes.apply(&state, ir));
        }
        outcome.and(inputs::read_arguments(&state, ir))
    })
}

/// Adds the combines and lowerings to a host's patterns. Arguments stay as they are, and what the
/// hardware lacks is left to the host's own conversion target.
pub fn populate_patterns(
    context: Context,
    patterns: PatternSet,
    options: &Options,
) -> Result<(), String> {
    let chipset = options.chipset.as_deref().map(Chip::named).transpose()?;
    let rows = || combines().chain(lowerings());
    let mut roots: Vec<_> = rows().flat_map(|row| row.roots).copied().collect();
    roots.sort_unstable();
    roots.dedup();
    let conversion = std::sync::OnceLock::new();
    add_patterns(&LEGALIZE_R600, context, patterns, roots, move |ir, op| {
        match State::of(ir, chipset)?.filter(|_| ir.is_device_code(op)) {
            Some(state) => {
                conversion.get_or_init(|| Conversion::new(context, rows())).offer(&state, ir, op)
            }
            None => Ok(false),
        }
    });
    Ok(())
}

/// Whether `ty` is a scalar, or a vector that is worth taking apart lane by lane.
fn has_few_lanes(ty: gpu_opt_ir::Ty) -> bool {
    const MAX_LANES: i64 = 64;
    let fits = |shape: Vec<i64>| matches!(shape[..], [1..=MAX_LANES]);
    !ty.is_vector || !ty.handle.is_scalable() && ty.handle.shape().is_some_and(fits)
}

/// `op` as an instruction that can be rewritten lane by lane.
fn inst_of(ir: &Ir, op: Op) -> Option<gpu_opt_ir::Inst> {
    let gpu_opt_ir::Def::Inst(inst) = ir.decode(op) else { return None };
    has_few_lanes(inst.ty).then_some(inst)
}

/// What a row's rewrite says if the row's own test would not have picked the op.
const NO_MATCH: &str = "it does not have the expected form";
