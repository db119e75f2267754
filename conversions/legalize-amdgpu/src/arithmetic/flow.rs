//! Dominance and loops, through regions and branches alike.

use gpu_opt_ir::{Def, DominatorTree, Ir, is_boundary};
use gpu_opt_mlir::{Block, Op, Region, Trait, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::cmp::Ordering;

/// The control flow of one function, read on demand.
#[derive(Default)]
pub struct Flow {
    graphs: RefCell<FxHashMap<Region, Graph>>,
}

impl Flow {
    fn in_graph<T>(&self, region: Region, read: impl FnOnce(&Graph) -> T) -> T {
        read(self.graphs.borrow_mut().entry(region).or_insert_with(|| Graph::of(region)))
    }

    /// Whether code in `block` may use a value that was built earlier in `source`.
    pub fn sees(&self, mut block: Block, source: Block) -> bool {
        while block != source {
            if let Some(region) = block.region().filter(|&own| source.region() == Some(own)) {
                return self.in_graph(region, |graph| graph.tree.block_dominates(source, block));
            }
            match block.parent().filter(|&parent| !is_boundary(parent)).and_then(Op::block) {
                Some(outer) => block = outer,
                None => return false,
            }
        }
        true
    }

    /// The op before which work that needs only `value` is outside as many of the loops around
    /// `user` as it can be. That is `user` if it can leave none.
    pub fn outside_loops(&self, user: Op, value: Value) -> Op {
        self.leave_loops(user, value.block(), value.defining_op())
    }

    /// The same for work that needs all of `values`.
    fn outside_loops_of(&self, user: Op, values: impl Iterator<Item = Value>) -> Op {
        let places = values.map(|value| self.outside_loops(user, value));
        places
            .max_by(|&a, &b| self.order(a, b))
            .unwrap_or_else(|| self.leave_loops(user, None, None))
    }

    /// Moves `op` out of the loops that change none of its operands.
    pub fn lift(&self, op: Op) {
        let place = self.outside_loops_of(op, op.operands());
        if let Some(block) = place.block().filter(|_| place != op) {
            op.detach();
            block.insert(Some(place), op);
        }
    }

    /// Orders the places that [`outside_loops`](Self::outside_loops) gives for one op, earliest first.
    pub fn order(&self, a: Op, b: Op) -> Ordering {
        let follows = |a: Op, b: Op| a.block().zip(b.block()).is_some_and(|(a, b)| self.sees(a, b));
        follows(a, b).cmp(&follows(b, a))
    }

    /// The header or the body of the innermost loop around `op`.
    pub fn loop_around(&self, op: Op) -> Option<Block> {
        op.ancestors().take_while(|&op| !is_boundary(op)).find_map(|op| {
            let (block, region) = op.block().and_then(|block| Some((block, block.region()?)))?;
            let header = |graph: &Graph| {
                Some(graph.tree.blocks()[graph.loop_of(graph.tree.number(block)?)?])
            };
            match block.parent().filter(|parent| parent.has(Trait::Loop)) {
                Some(parent) => parent.body(),
                None if block.is_entry() => None,
                None => self.in_graph(region, header),
            }
        })
    }

    /// Stays within the block `home`, and after the op `source`.
    fn leave_loops(&self, user: Op, home: Option<Block>, source: Option<Op>) -> Op {
        let (mut best, mut inner) = (user, user);
        while let Some((block, region)) = inner.block().and_then(|b| Some((b, b.region()?))) {
            if Some(block) == home {
                break;
            }
            let home = home.filter(|home| home.region() == Some(region));
            if region.entry() != Some(block) {
                let preheader = self.in_graph(region, |graph| graph.preheader(block, home));
                let end = preheader.and_then(Block::last);
                best = end.filter(|&end| source != Some(end)).unwrap_or(best);
            }
            let Some(parent) = block.parent().filter(|_| home.is_none()) else { break };
            if is_boundary(parent) || !matches!(parent.name().dialect(), "scf" | "affine") {
                break;
            }
            if parent.has(Trait::Loop) {
                best = parent;
            }
            inner = parent;
        }
        best
    }
}

/// Whether `op` is a step towards an index that may also run where it did not.
pub fn is_arithmetic(ir: &Ir, op: Op) -> bool {
    let is_known = match ir.decode(op) {
        Def::Inst(inst) => !inst.opcode.is_division(),
        Def::Constant(_) => true,
        _ => op.is("memref.dim") || op.is("affine.apply") && !super::affine::divides(op),
    };
    is_known && op.has(Trait::Pure)
}

/// The loops of a region. Blocks go by their numbers in `tree`.
struct Graph {
    tree: DominatorTree,
    /// The header of the innermost loop around each block; for a header, of the next one out.
    enclosing: Vec<Option<usize>>,
    is_header: Vec<bool>,
}

impl Graph {
    fn of(region: Region) -> Self {
        let tree = DominatorTree::of(region);
        let count = tree.blocks().len();
        let mut graph = Self { tree, enclosing: vec![None; count], is_header: vec![false; count] };
        graph.find_loops();
        graph
    }

    /// Inner headers come later, so going backwards finds inner loops first. Each then counts as its
    /// header alone.
    fn find_loops(&mut self) {
        let tree = &self.tree;
        let mut outermost: Vec<_> = (0..tree.blocks().len()).collect();
        for header in (0..tree.blocks().len()).rev() {
            let latches =
                tree.predecessors(header).iter().filter(|&&from| tree.dominates(header, from));
            let mut pending: Vec<_> = latches.copied().collect();
            self.is_header[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if block != header {
                    (outermost[block], self.enclosing[block]) = (header, Some(header));
                    pending.extend(tree.predecessors(block));
                }
            }
        }
    }

    fn loop_of(&self, block: usize) -> Option<usize> {
        if self.is_header[block] { Some(block) } else { self.enclosing[block] }
    }

    /// The block before the outermost loop that holds `block` but not its dominator `home`.
    fn preheader(&self, block: Block, home: Option<Block>) -> Option<Block> {
        let home = home.map_or(Some(0), |home| self.tree.number(home))?;
        let (mut found, mut header) = (None, self.loop_of(self.tree.number(block)?));
        while let Some(current) = header.filter(|&header| !self.tree.dominates(header, home)) {
            let before = self.tree.parent(current);
            header = self.enclosing[current];
            // One loop may leave straight into the next, whose dominator is then no better a place.
            if self.loop_of(before) == header {
                found = Some(self.tree.blocks()[before]);
            }
        }
        found
    }
}
