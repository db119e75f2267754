//! Rules in plain Rust: those that walk trees, lanes, block arguments or other users, which one
//! identity cannot describe.

mod address;
mod constants;
mod demanded;
mod div_rem;
mod merges;
mod numbering;
mod shift_tree;
mod shuffles;

use crate::combiner::{Change, Combiner};
use crate::graph::{Id, Operation};
use gpu_opt_ir::{Builder, Inst};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::Term;

pub use numbering::Numbering;

/// The op in hand, if it has an opcode.
pub struct Root {
    pub inst: Inst,
    pub id: Id,
    pub operation: Operation,
}

pub struct Procedure<T> {
    pub name: &'static str,
    doc: &'static str,
    /// Builds nothing unless it fires.
    pub run: fn(&mut Combiner, &T) -> Option<Change>,
}

/// The reference entry of a rule in plain Rust.
pub struct Description {
    pub name: &'static str,
    pub doc: &'static str,
}

pub const ON_ANY_OP: &[Procedure<Op>] = &[Procedure {
    name: "erase_unused",
    doc: "An op without effects that nothing uses is erased, so that it does not count as a use.",
    run: |combiner, &op| combiner.ir.is_dead(op).then_some(Change::Erased),
}];

pub const BEFORE_DECLARED: &[Procedure<Root>] = &[
    constants::FOLD_CONSTANTS,
    constants::SETTLE_OPERAND,
    constants::CONSTANT_TO_RIGHT,
    constants::ALL_BITS_KNOWN,
];

pub const AFTER_DECLARED: &[Procedure<Root>] = &[
    demanded::DEMANDED_BITS,
    shift_tree::SHIFT_INTO_TREE,
    merges::OP_INTO_MERGE,
    shuffles::SHIFT_BEFORE_SHUFFLE,
    div_rem::REMAINDER_FROM_QUOTIENT,
    numbering::REUSE_EQUAL_OP,
];

pub const ON_OTHER_OPS: &[Procedure<Op>] = &[
    constants::KNOWN_VALUE,
    address::OFFSET_FROM_INDEX,
    address::OFFSET_LAST,
    address::MERGE_OFFSETS,
];

/// The ops without an opcode that a host's driver should offer.
pub const OTHER_ROOTS: [&str; 1] = [gpu_opt_ir::gep::NAME];

/// Every rule in plain Rust.
pub fn procedures() -> impl Iterator<Item = Description> {
    fn describe<T>(procedure: &Procedure<T>) -> Description {
        Description { name: procedure.name, doc: procedure.doc }
    }
    BEFORE_DECLARED
        .iter()
        .chain(AFTER_DECLARED)
        .map(describe)
        .chain(ON_ANY_OP.iter().chain(ON_OTHER_OPS).map(describe))
}

fn replaced_by(builder: &Builder, term: Term) -> Option<Change> {
    Some(Change::Replaced(builder.value(term)))
}
