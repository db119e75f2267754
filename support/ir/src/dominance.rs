//! The dominator tree of a region.

use gpu_opt_mlir::{Block, Region};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

type Edges = SmallVec<[usize; 2]>;
/// Most regions have one block, and then their tree allocates nothing.
type PerBlock<T> = SmallVec<[T; 1]>;

/// The blocks that a region's entry reaches, and which of them every path to another passes.
///
/// Blocks are numbered in reverse post-order: the entry is 0, and each follows its dominators.
pub struct DominatorTree {
    blocks: PerBlock<Block>,
    /// Of all blocks but the entry.
    numbers: FxHashMap<Block, usize>,
    predecessors: PerBlock<Edges>,
    parents: PerBlock<usize>,
    /// The positions of each block's subtree in a pre-order of the tree.
    spans: PerBlock<Range<usize>>,
}

impl DominatorTree {
    pub fn of(region: Region) -> Self {
        let blocks = region.reachable_blocks();
        let mut predecessors: PerBlock<_> = smallvec![Edges::new(); blocks.len()];
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0..).skip(1).collect();
        let mut parents = smallvec![0; blocks.len()];
        if blocks.len() > 1 {
            // MLIR lets no branch go to an entry.
            let targets = |block: &Block| block.successors().map(|to| numbers[&to]).collect();
            let successors: Vec<Edges> = blocks.iter().map(targets).collect();
            for (from, targets) in successors.iter().enumerate() {
                targets.iter().for_each(|&to| predecessors[to].push(from));
            }
            find_parents(&successors, &predecessors, &mut parents);
        }
        Self { blocks, numbers, predecessors, spans: spans(&parents), parents }
    }

    /// By number.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// `None` for a block that the entry does not reach.
    pub fn number(&self, block: Block) -> Option<usize> {
        if self.blocks.first() == Some(&block) {
            Some(0)
        } else {
            self.numbers.get(&block).copied()
        }
    }

    pub fn predecessors(&self, block: usize) -> &[usize] {
        &self.predecessors[block]
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: usize) -> usize {
        self.parents[block]
    }

    /// A block dominates itself.
    pub fn dominates(&self, upper: usize, lower: usize) -> bool {
        self.spans[upper].contains(&self.spans[lower].start)
    }

    /// `false` unless the entry reaches both.
    pub fn block_dominates(&self, upper: Block, lower: Block) -> bool {
        self.number(upper).zip(self.number(lower)).is_some_and(|(a, b)| self.dominates(a, b))
    }

    /// Each block with its depth, followed at once by those that it dominates.
    pub fn pre_order(&self) -> PerBlock<(Block, usize)> {
        let mut order: PerBlock<_> = self.blocks.iter().map(|&block| (block, 0)).collect();
        for (number, &block) in self.blocks.iter().enumerate().skip(1) {
            let (_, above) = order[self.spans[self.parents[number]].start];
            order[self.spans[number].start] = (block, above + 1);
        }
        order
    }

    /// The target of each backward branch. Every cycle has one.
    pub fn headers(&self) -> impl Iterator<Item = Block> {
        self.backward_edges().map(|(_, to)| self.blocks[to])
    }

    /// Whether each cycle is entered at one block only.
    pub fn is_reducible(&self) -> bool {
        self.backward_edges().all(|(from, to)| self.dominates(to, from))
    }

    fn backward_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let edges = self.predecessors.iter().enumerate();
        let edges = edges.flat_map(|(to, sources)| sources.iter().map(move |&from| (from, to)));
        edges.filter(|(from, to)| from >= to)
    }
}

/// Method: Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), with
/// path compression alone. Simpler methods take quadratic time on a ladder of blocks.
fn find_parents(successors: &[Edges], predecessors: &[Edges], parents: &mut [usize]) {
    // From here on a block goes by its rank in a depth-first search.
    let mut ranks = vec![usize::MAX; parents.len()];
    let (mut ranked, mut links, mut pending) = (Vec::new(), Vec::new(), vec![(0, 0)]);
    while let Some((block, from)) = pending.pop() {
        if ranks[block] == usize::MAX {
            ranks[block] = ranked.len();
            pending.extend(successors[block].iter().map(|&to| (to, ranked.len())));
            ranked.push(block);
            links.push(from);
        }
    }

    let own_ranks: Vec<_> = (0..ranked.len()).collect();
    let mut forest = Forest { links, least: own_ranks.clone(), semi: own_ranks, path: Vec::new() };
    let mut semidominated = vec![Edges::new(); ranked.len()];
    // The immediate dominator, or else an earlier block that has the same one.
    let mut candidates = vec![0; ranked.len()];
    for rank in (0..ranked.len()).rev() {
        for &below in &semidominated[rank] {
            let least = forest.least_on_path(below, rank);
            candidates[below] = if forest.semi[least] < rank { least } else { rank };
        }
        for &from in &predecessors[ranked[rank]] {
            let least = forest.least_on_path(ranks[from], rank);
            forest.semi[rank] = forest.semi[rank].min(forest.semi[least]);
        }
        semidominated[forest.semi[rank]].push(rank);
    }
    for (rank, &candidate) in candidates.iter().enumerate().skip(1) {
        let (is_final, candidate) = (candidate == forest.semi[rank], ranked[candidate]);
        parents[ranked[rank]] = if is_final { candidate } else { parents[candidate] };
    }
}

/// The search tree, whose paths get shorter as they are read.
struct Forest {
    /// An ancestor of each block.
    links: Vec<usize>,
    /// Of the blocks from each up to its link, exclusive, the one with the earliest semidominator.
    least: Vec<usize>,
    /// The semidominators found so far.
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `block` and its ancestors after `limit`, the one with the earliest semidominator.
    fn least_on_path(&mut self, block: usize, limit: usize) -> usize {
        let mut above = block;
        while self.links[above] > limit {
            self.path.push(above);
            above = self.links[above];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.least[above]] < self.semi[self.least[below]] {
                self.least[below] = self.least[above];
            }
            (self.links[below], above) = (self.links[above], below);
        }
        self.least[block]
    }
}

fn spans(parents: &[usize]) -> PerBlock<Range<usize>> {
    // Until it is placed, a span ends at its size.
    let mut spans: PerBlock<_> = smallvec![0..1; parents.len()];
    for (block, &parent) in parents.iter().enumerate().skip(1).rev() {
        spans[parent].end += spans[block].end;
    }
    let mut next_free: PerBlock<_> = smallvec![1; parents.len()];
    for (block, &parent) in parents.iter().enumerate().skip(1) {
        let (start, size) = (next_free[parent], spans[block].end);
        spans[block] = start..start + size;
        (next_free[parent], next_free[block]) = (start + size, start + 1);
    }
    spans
}
