//! Erased ops that serve again, which is quicker than freeing them and creating others.

use gpu_opt_mlir::{Op, OpName};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// How many ops of one name are kept.
const MOST_SPARES: usize = 256;

/// Holds only ops that spell an opcode, whose name fixes their numbers of operands and results.
#[derive(Default)]
pub(crate) struct Spares(RefCell<FxHashMap<OpName, Vec<Op>>>);

impl Spares {
    /// Keeps or frees a retired op.
    #[inline]
    pub fn give(&self, op: Op) {
        match self.0.borrow_mut().entry(op.name()).or_default() {
            kept if kept.len() < MOST_SPARES => kept.push(op),
            _ => op.destroy(),
        }
    }

    #[inline]
    pub fn take(&self, name: OpName) -> Option<Op> {
        self.0.borrow_mut().get_mut(&name)?.pop()
    }

    /// Frees them, which must happen while their context lives.
    pub fn release(&self) {
        self.0.borrow_mut().drain().flat_map(|(_, ops)| ops).for_each(Op::destroy);
    }
}
