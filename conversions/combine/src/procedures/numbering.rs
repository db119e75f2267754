//! Value numbering: an op that repeats one that dominates it is not needed.

use super::{Procedure, Root};
use crate::combiner::{Change, Combiner};
use crate::graph::{Graph, Id, Operation};
use gpu_opt_mlir::{Block, Op, Type};
use gpu_opt_semantics::Opcode;
use rustc_hash::FxHashMap;

pub const REUSE_EQUAL_OP: Procedure<Root> = Procedure {
    name: "reuse_equal_op",
    doc: "An op that repeats one that dominates it is replaced by that one, which keeps only the flags \
          that both have. No value is brought into a `gpu.launch`.",
    run: reuse_equal_op,
};

/// A block that dominates the op in hand.
struct Scope {
    block: Block,
    /// The function or launch that it is in.
    home: Op,
}

/// What makes two ops equal, but for their flags.
type Key = (Opcode, Type, [Id; 3]);

/// An op, with the position and block of its scope.
type Entry = (Id, usize, Block);

/// Holds the latest op of each kind.
#[derive(Default)]
pub struct Numbering {
    /// For each node, the first kind of op that has it as its latest operand. Most kinds are here,
    /// and are never hashed.
    firsts: Vec<Option<Entry>>,
    others: FxHashMap<Key, Entry>,
    scopes: Vec<Scope>,
}

fn key(graph: &Graph, id: Id) -> Option<Key> {
    let Operation { opcode, operands: operands @ [a, b, _], .. } = graph[id].operation()?;
    let operands = if opcode.is_commutative() { [a.min(b), a.max(b), a.min(b)] } else { operands };
    Some((opcode, graph[id].ty.handle, operands))
}

impl Numbering {
    pub fn clear(&mut self) {
        self.firsts.clear();
        self.others.clear();
        self.scopes.clear();
    }

    /// How many blocks dominate the op in hand.
    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn home(&self) -> Option<Op> {
        Some(self.scopes.last()?.home)
    }

    /// Starts a block that the first `depth` open ones dominate.
    pub fn enter(&mut self, block: Block, depth: usize, home: Op) {
        self.scopes.truncate(depth);
        self.scopes.push(Scope { block, home });
    }

    /// Goes on in an open block, after the regions of one of its ops.
    pub fn resume(&mut self, block: Block) {
        while self.scopes.pop_if(|scope| scope.block != block).is_some() {}
    }

    /// Records an op of the current block, unless an equal one is available, which it gives.
    #[inline]
    pub fn add(&mut self, graph: &Graph, id: Id) -> Option<Id> {
        let (current, [a, b, c]) = (self.scopes.last()?, graph[id].operation()?.operands);
        let own = (id, self.scopes.len() - 1, current.block);
        if self.firsts.len() < id.position() {
            self.firsts.resize(id.position().next_multiple_of(64), None);
        }
        let slot = &mut self.firsts[a.max(b).max(c).position()];
        let Some(first) = slot else {
            *slot = Some(own);
            return None;
        };
        let kind = key(graph, id)?;
        let entry = match key(graph, first.0) == Some(kind) {
            true => first,
            false => self.others.entry(kind).or_insert(own),
        };
        let (earlier, depth, block) = *entry;
        // An op that has lost its users is erased.
        let is_available = graph[earlier].value != graph[id].value
            && !graph[earlier].value.is_unused()
            && self
                .scopes
                .get(depth)
                .is_some_and(|scope| scope.block == block && scope.home == current.home);
        if !is_available {
            *entry = own;
        }
        is_available.then_some(earlier)
    }
}

fn reuse_equal_op(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    let state = &mut *combiner.state;
    let earlier = state.graph[state.numbering.add(&state.graph, root.id)?].value;
    let inst = combiner.ir.inst(earlier)?;
    combiner.weaken(&inst, root.inst.flags);
    Some(Change::Replaced(earlier))
}
