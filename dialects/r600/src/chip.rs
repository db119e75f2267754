//! The chips, under the names that `llc -mcpu` gives them.

/// What sets one Evergreen or Northern Islands chip apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chip {
    pub name: &'static str,
    /// Whether it has a fused multiply-add.
    pub has_fma: bool,
}

const fn chip(name: &'static str, has_fma: bool) -> Chip {
    Chip { name, has_fma }
}

pub static CHIPS: [Chip; 9] = [
    chip("cedar", false),
    chip("redwood", false),
    chip("sumo", false),
    chip("juniper", false),
    chip("cypress", true),
    chip("caicos", false),
    chip("turks", false),
    chip("barts", false),
    chip("cayman", true),
];

const BEFORE_EVERGREEN: [&str; 7] = ["r600", "r630", "rs880", "rv670", "rv710", "rv730", "rv770"];

/// The chips of GCN that LLVM knows by a name; all later ones are `gfx` and a number.
#[rustfmt::skip]
const NAMED_AMDGPU: [&str; 18] = [
    "tahiti", "pitcairn", "verde", "oland", "hainan", "kaveri", "hawaii", "kabini", "mullins",
    "bonaire", "carrizo", "iceland", "tonga", "tongapro", "fiji", "polaris10", "polaris11", "stoney",
];

impl Chip {
    /// The error says what is wrong with `name` and lists the known chips.
    pub fn named(name: &str) -> Result<&'static Chip, String> {
        CHIPS.iter().find(|chip| chip.name == name).ok_or_else(|| {
            let cause = if BEFORE_EVERGREEN.contains(&name) {
                format!("chip '{name}' is older than Evergreen and cannot store to global memory")
            } else if name.starts_with("gfx") || NAMED_AMDGPU.contains(&name) {
                format!("'{name}' is an AMDGPU chip, which --legalize-amdgpu serves")
            } else {
                format!("unknown chip '{name}'")
            };
            format!("{cause}; the known R600 chips are {}", CHIPS.map(|chip| chip.name).join(", "))
        })
    }
}
