//! Dominance and loops, through regions and branches alike.

use gpu_opt_ir::{DominatorTree, is_boundary};
use gpu_opt_mlir::{Block, Op, Region, Trait, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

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
        let (mut best, mut inner, home) = (user, user, value.block());
        while let Some((block, region)) = inner.block().and_then(|b| Some((b, b.region()?))) {
            if Some(block) == home {
                break;
            }
            let home = home.filter(|home| home.region() == Some(region));
            if region.entry() != Some(block) {
                let preheader = self.in_graph(region, |graph| graph.preheader(block, home));
                let end = preheader.and_then(Block::last);
                best = end.filter(|&end| value.defining_op() != Some(end)).unwrap_or(best);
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
