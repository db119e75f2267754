//! Reading the targets of a `gpu.module`.

use gpu_opt_mlir::{Attribute, Op};

/// A `#rocdl.target`, as text, since MLIR's C API has no accessors for it.
pub struct RocdlTarget(String);

impl RocdlTarget {
    /// The targets of the `gpu.module` around `op`, if there is one. `None` if one of them is
    /// another vendor's.
    pub fn all_around(op: Op) -> Option<Vec<Self>> {
        let module = op.ancestors().find(|op| op.is("gpu.module"));
        let list = module.and_then(|module| module.attribute("targets")?.as_array());
        list.into_iter().flatten().map(Self::new).collect()
    }

    fn new(attribute: Attribute) -> Option<Self> {
        Some(Self(attribute.to_string())).filter(|text| text.0.starts_with("#rocdl.target"))
    }

    /// A parameter that is a string, unless it has its default value.
    pub fn string(&self, name: &str) -> Option<&str> {
        // MLIR prints a quote in a string as `\22`, and these parameters before `flags`.
        let (before, after) = self.0.split_once(&format!("{name} = \""))?;
        (!before.contains("flags = {")).then(|| after.split('"').next())?
    }
}
