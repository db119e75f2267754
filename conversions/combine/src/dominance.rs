//! The dominator tree of a region.

use gpu_opt_ir::DominatorTree;
use gpu_opt_mlir::{Block, Region};

/// The reachable blocks of a region in an order that walks its dominator tree, parents first.
pub struct DominatorOrder {
    /// Each block with its depth in the tree.
    pub blocks: Vec<(Block, usize)>,
    pub has_loop: bool,
}

impl DominatorOrder {
    pub fn of(region: Region) -> Self {
        let tree = DominatorTree::of(region);
        Self { blocks: tree.pre_order(), has_loop: tree.has_cycle() }
    }
}
