//! Finding out which chips a function is compiled for.

use crate::{Chips, Features};
use gpu_opt_ir::{Function, Ir, OptionDef, OptionKind, PassRun, functions_in};
use gpu_opt_mlir::{Attribute, Op, Outcome};
use rustc_hash::FxHashMap;

/// The option of every pass that depends on the chip.
pub const CHIPSET: OptionDef = OptionDef {
    name: "chipset",
    kind: OptionKind::Text,
    description: "The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of \
                  the enclosing #rocdl.target, or else gfx900 and later",
};

/// What is known of the machine that a function runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub chips: Chips,
    /// Whether an option or a `#rocdl.target` named the chips.
    pub is_named: bool,
    /// Set only if it is the same on all candidates, however they are compiled.
    pub wave_size: Option<u32>,
    /// The code object version, times 100, if all `#rocdl.target`s have the same.
    pub abi: Option<u32>,
}

impl Target {
    /// The target of the code in `op`, given the `chipset` option. `None` in a `gpu.module` that is
    /// also compiled for another vendor, where nothing specific to AMD is right.
    pub fn around(op: Op, chipset: Option<Chips>) -> Outcome<Option<Target>> {
        let module = op.ancestors().find(|op| op.is("gpu.module"));
        let list = module.and_then(|module| module.attribute("targets")?.as_array());
        let mut stated = Vec::new();
        for attribute in list.into_iter().flatten() {
            let Some(target) = RocdlTarget::new(attribute) else { return Ok(None) };
            stated.push(target);
        }
        Self::from_stated(&stated, chipset)
            .map(Some)
            .map_err(|why| module.unwrap_or(op).location().error(why))
    }

    fn from_stated(stated: &[RocdlTarget], chipset: Option<Chips>) -> Result<Self, String> {
        let mut candidates = Vec::new();
        for target in stated {
            match (target.string("chip").unwrap_or("gfx900").parse(), chipset) {
                (Ok(chips), _) if chipset.is_none_or(|chosen| chosen == chips) => {
                    let abi = target.string("abi").map_or(Some(600), |abi| abi.parse().ok());
                    let named = Self { abi, ..Self::named(chips) };
                    candidates.push(named.with_wave_size(target.wave_size())?);
                }
                (Err(why), None) => return Err(why),
                // The option overrides this target.
                _ => {}
            }
        }
        let both = candidates.into_iter().reduce(|a, b| Self {
            chips: a.chips.union(b.chips),
            is_named: true,
            wave_size: a.wave_size.filter(|_| a.wave_size == b.wave_size),
            abi: a.abi.filter(|_| a.abi == b.abi),
        });
        Ok(both.or(chipset.map(Self::named)).unwrap_or_default())
    }

    pub fn named(chips: Chips) -> Self {
        let wave_size = chips.all(|chip| !chip.has(Features::WAVE32)).then_some(64);
        Self { chips, is_named: true, wave_size, abi: None }
    }

    /// This target, compiled for waves of `size` lanes if that is given.
    pub fn with_wave_size(self, size: Option<u32>) -> Result<Self, String> {
        match (size, self.chips.iter().find(|chip| !chip.has(Features::WAVE32))) {
            (None, _) => Ok(self),
            (Some(32), Some(chip)) if self.is_named => {
                Err(format!("{} has no waves of 32 lanes", chip.name))
            }
            (Some(32 | 64), _) => Ok(Self { wave_size: size, ..self }),
            (Some(size), _) => Err(format!("a wave has 32 or 64 lanes, not {size}")),
        }
    }
}

/// The wave size that a list of LLVM target features selects.
pub fn wave_size_in(features: &str) -> Option<u32> {
    match (features.contains("+wavefrontsize32"), features.contains("+wavefrontsize64")) {
        (true, false) => Some(32),
        (false, true) => Some(64),
        _ => None,
    }
}

/// A `#rocdl.target`, as text, since MLIR's C API has no accessors for it.
struct RocdlTarget(String);

impl RocdlTarget {
    fn new(attribute: Attribute) -> Option<Self> {
        Some(Self(attribute.to_string())).filter(|text| text.0.starts_with("#rocdl.target"))
    }

    /// MLIR prints a quote in a string as `\22`, and these parameters before `flags`.
    fn string(&self, name: &str) -> Option<&str> {
        let (before, after) = self.0.split_once(&format!("{name} = \""))?;
        (!before.contains("flags = {")).then(|| after.split('"').next())?
    }

    /// The flags `wave64` and `no_wave64` configure only the device libraries, so the features decide.
    fn wave_size(&self) -> Option<u32> {
        wave_size_in(self.string("features")?)
    }
}

/// The chips that the [`CHIPSET`] option of a pass names.
pub fn chipset(run: &PassRun) -> Outcome<Option<Chips>> {
    let chips = run.option(CHIPSET.name).map(str::parse::<Chips>).transpose();
    chips.map_err(|why| run.root.location().error(why))
}

/// The functions of a pass's root, each with its [`Target::around`].
pub fn functions_with_targets(run: &PassRun) -> Outcome<Vec<(Function, Option<Target>)>> {
    let chipset = chipset(run)?;
    let mut by_parent = FxHashMap::default();
    let with_target = |function: Function| {
        let entry = by_parent.entry(function.op.parent());
        Ok((function, (*entry.or_insert_with(|| Target::around(function.op, chipset)))?))
    };
    functions_in(run.root).into_iter().map(with_target).collect()
}

/// Runs `body` on every function and its [`Target::around`], in parallel.
pub fn each_function_with_target(
    run: &PassRun,
    body: impl Fn(&Ir, Option<Target>) -> Outcome + Sync,
) -> Outcome {
    let session = run.session;
    run.root.context().in_parallel(
        &functions_with_targets(run)?,
        |(function, _)| function.op.location(),
        |&(function, target)| body(&session.open(function), target),
    )
}
