//! Lists of numbers that an op keeps partly in an attribute and partly as operands.

use gpu_opt_mlir::{Attribute, Value};

/// An index, size or stride.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mixed {
    Constant(i64),
    Varying(Value),
}

impl Mixed {
    /// In the attribute it stands for an operand.
    pub const DYNAMIC: i64 = i64::MIN;

    /// Reads a list such as `static_sizes`, and takes its varying entries from `operands`.
    pub fn list(list: Attribute, operands: impl Iterator<Item = Value>) -> Option<Vec<Self>> {
        Self::list_marked(list, Self::DYNAMIC, operands)
    }

    /// The same, where `mark` stands for an operand.
    pub(crate) fn list_marked(
        list: Attribute,
        mark: i64,
        mut operands: impl Iterator<Item = Value>,
    ) -> Option<Vec<Self>> {
        let entry = |number| match number == mark {
            true => operands.next().map(Self::Varying),
            false => Some(Self::Constant(number)),
        };
        list.as_integers()?.into_iter().map(entry).collect()
    }
}
