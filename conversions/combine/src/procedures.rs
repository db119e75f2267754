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
use crate::head::Head;
use gpu_opt_ir::{Builder, Inst};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::{Opcode, Opcode::*, Term};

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

/// Whether a procedure can fire on an op with this opcode and operands. The answer is cached.
type Screen = fn(Opcode, &[Head; 3]) -> bool;

/// For ops with an opcode. The declared rules have their turn after the first [`BEFORE_DECLARED`].
pub const ON_OPCODES: &[(Procedure<Root>, Screen)] = &[
    (constants::FOLD_CONSTANTS, |_, all| {
        all.iter().all(Head::is_constant) || all.iter().any(|head| head.is_unsettled)
    }),
    (constants::SETTLE_OPERAND, |_, all| all.iter().any(|head| head.is_unsettled)),
    (constants::CONSTANT_TO_RIGHT, |_, [a, b, _]| a.is_constant() && !b.is_constant()),
    (constants::ALL_BITS_KNOWN, |_, _| true),
    (demanded::DEMANDED_BITS, |opcode, all| {
        matches!(opcode, And | Or | Shl | LShr | AShr | Trunc | Mul)
            && all.iter().any(|head| head.opcode().is_some())
    }),
    (shift_tree::SHIFT_INTO_TREE, |opcode, [tree, ..]| {
        matches!(opcode, Shl | LShr) && matches!(tree.opcode(), Some(And | Or | Xor | Select | Add))
    }),
    (merges::OP_INTO_MERGE, |_, [a, b, _]| {
        a.is_leaf() && b.is_constant() || a.is_constant() && b.is_leaf()
    }),
    (shuffles::SHIFT_BEFORE_SHUFFLE, |opcode, all| {
        matches!(opcode, Shl | LShr | AShr) && all.iter().any(Head::is_leaf)
    }),
    (div_rem::REMAINDER_FROM_QUOTIENT, |opcode, _| matches!(opcode, URem | SRem)),
    (numbering::REUSE_EQUAL_OP, |_, _| true),
];

pub const BEFORE_DECLARED: u32 = 4;

/// For ops with one result and no opcode.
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
    let others = ON_ANY_OP.iter().chain(ON_OTHER_OPS).map(describe);
    ON_OPCODES.iter().map(|(procedure, _)| describe(procedure)).chain(others)
}

fn replaced_by(builder: &Builder, term: Term) -> Option<Change> {
    Some(Change::Replaced(builder.value(term)))
}
