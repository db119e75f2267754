// Written by tests/generated.rs.

//! The passes, each as a struct of its options. The default sets none.

use crate::{PassOptions, Patterns, options::values_of};

/// `--legalize-amdgpu`: Rewrite device code into operations that an AMDGPU chip has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LegalizeAmdgpu {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
    /// 32 or 64: the wave size that the code will be compiled for. By default it is known only if
    /// the chip or the target features fix it.
    pub wave_size: Option<crate::WaveSize>,
}

impl PassOptions for LegalizeAmdgpu {
    const ARGUMENT: &'static str = "legalize-amdgpu";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[("chipset", &self.chipset), ("wave-size", &self.wave_size)])
    }
}

impl Patterns for LegalizeAmdgpu {}

/// `--convert-amdgcn-to-llvm`: Lower amdgcn ops to llvm and rocdl ops that llc selects them
/// from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConvertAmdgcnToLlvm {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
}

impl PassOptions for ConvertAmdgcnToLlvm {
    const ARGUMENT: &'static str = "convert-amdgcn-to-llvm";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[("chipset", &self.chipset)])
    }
}

/// `--legalize-r600`: Rewrite device code into operations that an Evergreen or Northern
/// Islands chip has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LegalizeR600 {
    /// The chip, such as redwood, cypress or cayman. By default the chips of the enclosing
    /// #rocdl.target.
    pub chipset: Option<crate::R600Chip>,
}

impl PassOptions for LegalizeR600 {
    const ARGUMENT: &'static str = "legalize-r600";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[("chipset", &self.chipset)])
    }
}

impl Patterns for LegalizeR600 {}

/// `--convert-r600-to-llvm`: Lower r600 ops to the LLVM code that selects their instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConvertR600ToLlvm {}

impl PassOptions for ConvertR600ToLlvm {
    const ARGUMENT: &'static str = "convert-r600-to-llvm";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[])
    }
}

/// `--emulate-target-ops`: Turn target ops into portable ops that run on a CPU.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EmulateTargetOps {
    /// How reciprocals round: nearest (the default), down or up.
    pub rcp: Option<crate::RcpRounding>,
}

impl PassOptions for EmulateTargetOps {
    const ARGUMENT: &'static str = "emulate-target-ops";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[("rcp", &self.rcp)])
    }
}

/// `--gpu-combine`: Fold shifts and combine arithmetic in the arith, llvm and index dialects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GpuCombine {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
    /// Rules that must not fire.
    pub disable: Vec<String>,
    /// Stop after this many rewrites, counted over the functions in order.
    pub max_rewrites: Option<u64>,
}

impl PassOptions for GpuCombine {
    const ARGUMENT: &'static str = "gpu-combine";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[
            ("chipset", &self.chipset),
            ("disable", &self.disable),
            ("max-rewrites", &self.max_rewrites),
        ])
    }
}

impl Patterns for GpuCombine {}

/// `--hoist-constants`: Rebase address offsets that miss the instruction's offset field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HoistConstants {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
    /// Also share integer literals, for fewer bytes but more instructions.
    pub size: bool,
}

impl PassOptions for HoistConstants {
    const ARGUMENT: &'static str = "hoist-constants";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[("chipset", &self.chipset), ("size", &self.size)])
    }
}

/// `--specialize-index-math`: Index in 32 bits and divide by multiplying, where a guard finds
/// that safe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpecializeIndexMath {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
    /// Add no kernel and change no launch: each kernel checks its own guard.
    pub keep_signatures: bool,
    /// Say at each division what was done, or why not.
    pub remarks: bool,
}

impl PassOptions for SpecializeIndexMath {
    const ARGUMENT: &'static str = "specialize-index-math";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[
            ("chipset", &self.chipset),
            ("keep-signatures", &self.keep_signatures),
            ("remarks", &self.remarks),
        ])
    }
}

/// `--optimize-amdgpu`: Run every step that makes AMD GPU kernels faster.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OptimizeAmdgpu {
    /// The chip or target id, such as gfx942 or gfx90a:xnack+. By default the chips of the
    /// enclosing #rocdl.target, or else gfx900 and later.
    pub chipset: Option<crate::AmdgcnChip>,
    /// Add no kernel and change no launch: each kernel checks its own guard.
    pub keep_signatures: bool,
    /// Say at each division what was done, or why not.
    pub remarks: bool,
}

impl PassOptions for OptimizeAmdgpu {
    const ARGUMENT: &'static str = "optimize-amdgpu";

    fn values(&self) -> Vec<(&'static str, String)> {
        values_of(&[
            ("chipset", &self.chipset),
            ("keep-signatures", &self.keep_signatures),
            ("remarks", &self.remarks),
        ])
    }
}
