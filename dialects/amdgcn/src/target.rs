//! Finding out which chips a function is compiled for.

use crate::{Chip, Chips, Features};
use gpu_opt_ir::{Function, Ir, Listing, OptionDef, OptionKind, PassRun, RocdlTarget};
use gpu_opt_mlir::{Op, Outcome};
use rustc_hash::FxHashMap;

/// The option of every pass that depends on the chip.
pub const CHIPSET: OptionDef = OptionDef {
    name: "chipset",
    kind: OptionKind::Text,
    description: "The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of \
                  the enclosing #rocdl.target, or else gfx900 and later",
};

/// What is known of the machine that a function runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub chips: Chips,
    /// Whether an option or a `#rocdl.target` named the chips.
    pub is_named: bool,
    /// Set only if it is the same on all candidates, however they are compiled.
    pub wave_size: Option<u32>,
    /// The code object version, times 100; `None` if the candidates differ. Exact only for chips
    /// that keep their apertures in memory.
    pub abi: Option<u32>,
    /// `None` if the candidates differ.
    pub os: Option<Os>,
}

impl Default for Target {
    fn default() -> Self {
        let (abi, os) = (Some(600), Some(Os::Hsa));
        Self { chips: Chips::default(), is_named: false, wave_size: None, abi, os }
    }
}

/// The operating system of a target triple, which decides where a kernel's arguments are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Hsa,
    /// `mesa3d` or `amdpal`.
    Graphics,
    Unspecified,
}

impl Os {
    fn of_triple(triple: &str) -> Self {
        match triple.split('-').nth(2) {
            Some("amdhsa") => Self::Hsa,
            Some("mesa3d" | "amdpal") => Self::Graphics,
            _ => Self::Unspecified,
        }
    }

    /// Where a kernel's explicit arguments start in its argument segment.
    pub fn explicit_args_offset(self) -> u32 {
        if self == Self::Unspecified { 36 } else { 0 }
    }
}

impl Target {
    /// The target of a function, given the `chipset` option. `None` in a `gpu.module` that is
    /// also compiled for another vendor, where nothing specific to AMD is right.
    pub fn around(ir: &Ir, chipset: Option<Chips>) -> Outcome<Option<Target>> {
        let Some(stated) = RocdlTarget::all_around(ir) else { return Ok(None) };
        let op = ir.function().op;
        let module = op.ancestors().find(|op| op.is("gpu.module"));
        let mut target = Self::from_stated(&stated, chipset)
            .map_err(|why| module.unwrap_or(op).location().error(why))?;
        let triple = op.ancestors().find_map(|op| op.attribute("llvm.target_triple")?.as_str());
        if let Some(triple) = triple.filter(|name| stated.is_empty() && name.starts_with("amdgcn"))
        {
            target.os = Some(Os::of_triple(triple));
        }
        // Finding the flag takes a pass over the module, and only these chips care.
        if !target.chips.have(Features::APERTURE_REGISTERS) {
            target.abi = code_object_flag(op).or(target.abi);
        }
        Ok(Some(target))
    }

    fn from_stated(stated: &[RocdlTarget], chipset: Option<Chips>) -> Result<Self, String> {
        let mut candidates = Vec::new();
        for target in stated {
            match (target.string("chip").unwrap_or("gfx900").parse(), chipset) {
                (Ok(chips), _) if chipset.is_none_or(|chosen| chosen == chips) => {
                    let abi = target.string("abi").map_or(Some(600), |abi| abi.parse().ok());
                    let os = Some(target.string("triple").map_or(Os::Hsa, Os::of_triple));
                    let named = Self { abi, os, ..Self::named(chips) };
                    // The flags `wave64` and `no_wave64` configure only the device libraries.
                    let wave_size = target.string("features").and_then(wave_size_in);
                    candidates.push(named.with_wave_size(wave_size)?);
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
            os: a.os.filter(|_| a.os == b.os),
        });
        Ok(both.or(chipset.map(Self::named)).unwrap_or_default())
    }

    pub fn named(chips: Chips) -> Self {
        let wave_size = chips.all(|chip| !chip.has(Features::WAVE32)).then_some(64);
        Self { chips, is_named: true, wave_size, ..Self::default() }
    }

    /// A chip that fails `holds`, if that makes the code wrong: any of the named ones, for each must
    /// run it, or else one if no candidate passes.
    pub fn chip_without(&self, holds: impl Fn(&Chip) -> bool) -> Option<&'static Chip> {
        let failing = self.chips.iter().filter(|chip| !holds(chip)).last();
        failing.filter(|_| self.is_named || !self.chips.any(holds))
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

/// The value of the module flag `amdhsa_code_object_version` beside the function around `op`.
fn code_object_flag(op: Op) -> Option<u32> {
    let module = op.ancestors().find(|op| op.is("gpu.module") || op.is("builtin.module"))?;
    module.body()?.ops().filter(|op| op.is("llvm.module_flags")).find_map(|flags| {
        let text = flags.attribute("flags")?.to_string();
        let (_, value) = text.split_once("\"amdhsa_code_object_version\", ")?;
        value.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}

/// The wave size that a list of LLVM target features selects.
pub fn wave_size_in(features: &str) -> Option<u32> {
    match (features.contains("+wavefrontsize32"), features.contains("+wavefrontsize64")) {
        (true, false) => Some(32),
        (false, true) => Some(64),
        _ => None,
    }
}

/// The chips that the [`CHIPSET`] option of a pass names.
pub fn chipset(run: &PassRun) -> Outcome<Option<Chips>> {
    let chips = run.option(CHIPSET.name).map(str::parse::<Chips>).transpose();
    chips.map_err(|why| run.root.location().error(why))
}

/// The functions of a pass's root, each with its [`Target::around`].
pub fn functions_with_targets(run: &PassRun) -> Outcome<Vec<(Function, Option<Target>)>> {
    with_targets(run, &run.listing())
}

/// The same as [`functions_with_targets`], for a pass that needs the listing anyway.
pub fn with_targets(run: &PassRun, listing: &Listing) -> Outcome<Vec<(Function, Option<Target>)>> {
    let chipset = chipset(run)?;
    let mut by_parent = FxHashMap::default();
    let with_target = |(&function, parent): (&Function, _)| {
        let find = || Target::around(&run.session.open(function), chipset);
        Ok((function, (*by_parent.entry(parent).or_insert_with(find))?))
    };
    listing.functions.iter().zip(&listing.parents).map(with_target).collect()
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
