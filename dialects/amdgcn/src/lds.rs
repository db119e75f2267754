//! Variables in the local data share, and their places in it.

use crate::space;
use gpu_opt_ir::layout::{Abi, Layout, Record};
use gpu_opt_mlir::{Attribute, Op};

/// An `llvm.mlir.global` in LDS.
#[derive(Clone, Copy)]
pub struct LdsVariable {
    pub op: Op,
    /// `None` if its type has no size.
    pub layout: Option<Layout>,
}

impl LdsVariable {
    pub fn of(op: Op) -> Option<Self> {
        op.is("llvm.mlir.global").then_some(())?;
        (op.attribute("addr_space")?.as_integer()? == i64::from(space::LOCAL)).then_some(())?;
        let stated = op.attribute("alignment").and_then(Attribute::as_integer);
        let layout = Abi::Amdgcn.layout(op.attribute("global_type")?.as_type()?);
        let aligned = |layout: Layout| Layout {
            align: stated.filter(|&align| align > 0).map_or(layout.align, |align| align as u64),
            ..layout
        };
        Some(Self { op, layout: layout.map(aligned) })
    }

    /// Whether it starts with a value, which no hardware would give it.
    pub fn is_initialized(self) -> bool {
        let yielded = self.op.body().and_then(|body| body.last()?.operands().next()?.defining_op());
        let is_value = |op: Op| !op.is("llvm.mlir.undef") && !op.is("llvm.mlir.poison");
        self.op.attribute("value").is_some() || yielded.is_some_and(is_value)
    }

    /// Whether it stands for the memory that a launch adds.
    pub fn is_dynamic(self) -> bool {
        let is_external = |linkage: Attribute| linkage.to_string().contains("<external>");
        self.layout.is_some_and(|layout| layout.size == 0)
            && self.op.attribute("linkage").is_none_or(is_external)
    }
}

/// The offset of each of `variables`, and the bytes before the dynamic ones, which all start there.
/// `None` if a size is unknown or overflows.
pub fn lay_out_lds(variables: &[LdsVariable]) -> Option<(Vec<u64>, u64)> {
    let layouts: Vec<_> =
        variables.iter().map(|variable| variable.layout).collect::<Option<_>>()?;
    let (dynamic, mut fixed): (Vec<_>, Vec<_>) =
        (0..variables.len()).partition(|&at| variables[at].is_dynamic());
    // Falling alignment pads least, the more so if those that end out of step come last.
    fixed.sort_by_key(|&at| {
        let Layout { size, align } = layouts[at];
        (std::cmp::Reverse(align), size.wrapping_neg() % align)
    });
    let record = Record::of(fixed.iter().map(|&at| Some(layouts[at])))?;
    let dynamic_align = dynamic.iter().map(|&at| layouts[at].align).max().unwrap_or(1);
    let end = record.end.checked_next_multiple_of(dynamic_align)?;
    let mut offsets = vec![end; variables.len()];
    for (at, offset) in fixed.into_iter().zip(record.offsets) {
        offsets[at] = offset;
    }
    Some((offsets, end))
}
