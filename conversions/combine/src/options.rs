//! Which rules run.

use crate::{TOPICS, procedures};
use gpu_opt_amdgcn::Chips;
use rustc_hash::FxHashSet;

/// The options of the patterns, which the pass has too.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Overrides the chips of the enclosing `#rocdl.target`.
    pub chipset: Option<Chips>,
    /// The names of rules that must not fire.
    pub disable: Vec<String>,
}

/// The name of every rule, declared or not.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    let declared = TOPICS.iter().flat_map(|topic| topic.rules).map(|rule| rule.name);
    declared.chain(procedures().map(|procedure| procedure.name))
}

/// The rules that are switched on.
pub struct Selection {
    disabled: FxHashSet<&'static str>,
}

impl Selection {
    pub fn without<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let find = |name| {
            rule_names().find(|&known| known == name).ok_or_else(|| {
                format!("unknown rule '{name}'; docs/reference/rules.md lists the known ones")
            })
        };
        Ok(Self { disabled: names.into_iter().map(find).collect::<Result<_, _>>()? })
    }

    #[inline]
    pub fn allows(&self, name: &str) -> bool {
        self.disabled.is_empty() || !self.disabled.contains(name)
    }
}
