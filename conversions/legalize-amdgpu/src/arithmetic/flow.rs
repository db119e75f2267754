//! Dominance and loops, through regions and branches alike.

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
                return self.in_graph(region, |graph| graph.blocks_dominate(source, block));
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

/// Whether values must not be passed into the regions of `op`.
fn is_boundary(op: Op) -> bool {
    op.has(Trait::IsolatedFromAbove) || op.is("gpu.launch")
}

/// The reachable blocks of a region, numbered in reverse post-order.
struct Graph {
    blocks: Vec<Block>,
    numbers: FxHashMap<Block, usize>,
    /// The immediate dominator of each block. The entry is its own.
    dominator: Vec<usize>,
    /// Nested intervals: that of a block holds those of the blocks that it dominates.
    spans: Vec<(usize, usize)>,
    /// The header of the innermost loop around each block; for a header, of the next one out.
    enclosing: Vec<Option<usize>>,
    is_header: Vec<bool>,
}

impl Graph {
    fn of(region: Region) -> Self {
        let blocks = region.reachable_blocks();
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, block) in blocks.iter().enumerate() {
            block.successors().for_each(|to| predecessors[numbers[&to]].push(from));
        }
        let dominator = dominators(&predecessors);
        let (enclosing, is_header) = (vec![None; blocks.len()], vec![false; blocks.len()]);
        let spans = spans(&dominator);
        let mut graph = Self { blocks, numbers, dominator, spans, enclosing, is_header };
        graph.find_loops(&predecessors);
        graph
    }

    /// Inner headers come later, so going backwards finds inner loops first. Each then counts as its
    /// header alone.
    fn find_loops(&mut self, predecessors: &[Vec<usize>]) {
        let mut outermost: Vec<_> = (0..self.blocks.len()).collect();
        for header in (0..self.blocks.len()).rev() {
            let latches = predecessors[header].iter().filter(|&&from| self.dominates(header, from));
            let mut pending: Vec<_> = latches.copied().collect();
            self.is_header[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if block != header {
                    (outermost[block], self.enclosing[block]) = (header, Some(header));
                    pending.extend(&predecessors[block]);
                }
            }
        }
    }

    fn dominates(&self, a: usize, b: usize) -> bool {
        (self.spans[a].0..self.spans[a].1).contains(&self.spans[b].0)
    }

    fn blocks_dominate(&self, a: Block, b: Block) -> bool {
        self.numbers.get(&a).zip(self.numbers.get(&b)).is_some_and(|(&a, &b)| self.dominates(a, b))
    }

    fn loop_of(&self, block: usize) -> Option<usize> {
        if self.is_header[block] { Some(block) } else { self.enclosing[block] }
    }

    /// The block before the outermost loop that holds `block` but not its dominator `home`.
    fn preheader(&self, block: Block, home: Option<Block>) -> Option<Block> {
        let home = home.map_or(Some(&0), |home| self.numbers.get(&home))?;
        let (mut found, mut header) = (None, self.loop_of(*self.numbers.get(&block)?));
        while let Some(current) = header.filter(|&header| !self.dominates(header, *home)) {
            let before = self.dominator[current];
            header = self.enclosing[current];
            // One loop may leave straight into the next, whose dominator is then no better a place.
            if self.loop_of(before) == header {
                found = Some(self.blocks[before]);
            }
        }
        found
    }
}

/// Method: Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
fn dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut dominator = vec![UNKNOWN; predecessors.len()];
    dominator[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, sources) in predecessors.iter().enumerate().skip(1) {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (a.min(b), dominator[a.max(b)]);
                }
                a
            };
            // Latest first, the answer climbs a chain of early exits once and not once for each.
            let known = sources.iter().rev().copied().filter(|&from| dominator[from] != UNKNOWN);
            let found = known.reduce(common).expect("a predecessor comes earlier");
            changed |= std::mem::replace(&mut dominator[block], found) != found;
        }
    }
    dominator
}

fn spans(dominator: &[usize]) -> Vec<(usize, usize)> {
    let mut sizes = vec![1; dominator.len()];
    for block in (1..dominator.len()).rev() {
        sizes[dominator[block]] += sizes[block];
    }
    let (mut spans, mut next_free) = (vec![(0, sizes[0])], vec![1]);
    for (block, &parent) in dominator.iter().enumerate().skip(1) {
        let start = next_free[parent];
        next_free[parent] += sizes[block];
        spans.push((start, start + sizes[block]));
        next_free.push(start + 1);
    }
    spans
}
