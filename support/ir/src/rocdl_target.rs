//! Reading the targets of a `gpu.module`.

use crate::Ir;
use std::sync::Arc;

/// A `#rocdl.target`, as text, since MLIR's C API has no accessors for it.
pub struct RocdlTarget(Arc<str>);

impl RocdlTarget {
    /// The targets of the `gpu.module` around a function, if there is one. `None` if one of them is
    /// another vendor's.
    pub fn all_around(ir: &Ir) -> Option<Vec<Self>> {
        let module = ir.function().op.ancestors().find(|op| op.is("gpu.module"));
        let list = module.and_then(|module| module.attribute("targets")?.as_array());
        list.into_iter().flatten().map(|target| Self::new(ir.text_of(target))).collect()
    }

    fn new(text: Arc<str>) -> Option<Self> {
        text.starts_with("#rocdl.target").then_some(Self(text))
    }

    /// A parameter that is a string, unless it has its default value.
    pub fn string(&self, name: &str) -> Option<&str> {
        // MLIR prints a quote in a string as `\22`, and these parameters before `flags`.
        let (before, after) = self.0.split_once(&format!("{name} = \""))?;
        (!before.contains("flags = {")).then(|| after.split('"').next())?
    }
}
