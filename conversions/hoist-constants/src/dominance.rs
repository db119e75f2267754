//! Dominance over blocks and nested regions alike, and where a base goes.

use gpu_opt_ir::{DominatorTree, Function, is_control_flow};
use gpu_opt_mlir::{Block, Op, Region, Summary};

/// A part of the function that no base may leave, named by the node at its root.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope(u32);

/// An op and its place.
#[derive(Clone, Copy)]
pub struct Site {
    pub op: Op,
    pub scope: Scope,
    pub on_device: bool,
    /// Less than that of each op that this one dominates.
    pub order: u32,
    node: u32,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    scope: Scope,
    on_device: bool,
    depth: u32,
    parent: u32,
    /// A farther ancestor, at skew-binary distances, so that any is a logarithmic number of steps
    /// away. Method: Myers, "An applicative random-access stack" (1983).
    jump: u32,
}

/// One dominator tree for each [`Scope`]. A region's entry hangs under the block of its op.
pub struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    /// Builds the tree while it visits the reachable ops in [`order`](Site::order).
    pub fn walk(function: Function, mut visit: impl FnMut(Site, &Summary)) -> Tree {
        let mut tree = Tree { nodes: Vec::new() };
        let mut pending = Vec::new();
        tree.enter(function.op, None, function.on_device, &mut pending);
        let mut order = 0;
        while let Some((first, node)) = pending.pop() {
            let Node { scope, on_device, .. } = tree.node(node);
            for op in std::iter::successors(Some(first), |op| op.next()) {
                let summary = op.summary();
                visit(Site { op, scope, on_device, order, node }, &summary);
                order += 1;
                if summary.region_count != 0 {
                    pending.extend(op.next().map(|next| (next, node)));
                    let parent = is_control_flow(op).then_some(node);
                    tree.enter(op, parent, on_device || op.is("gpu.launch"), &mut pending);
                    break;
                }
            }
        }
        tree
    }

    /// Whether `a` has always run when `b` does.
    pub fn dominates(&self, a: Site, b: Site) -> bool {
        a.order <= b.order && self.meet(a.node, b.node) == a.node
    }

    /// The latest op that dominates or holds all `sites`, which share a scope.
    pub fn anchor(&self, sites: impl Iterator<Item = Site> + Clone) -> Op {
        let common = sites.clone().map(|site| site.node).reduce(|a, b| self.meet(a, b));
        let first = sites.min_by_key(|site| site.order);
        let (common, first) = common.zip(first).expect("a group has members");
        let block = self.node(common).block;
        let holder = first.op.ancestors().find(|op| op.block() == Some(block));
        holder.or(block.last()).expect("a block that dominates others has a terminator")
    }

    fn node(&self, number: u32) -> Node {
        self.nodes[number as usize]
    }

    fn enter(&mut self, op: Op, parent: Option<u32>, device: bool, pending: &mut Vec<(Op, u32)>) {
        for region in op.regions().rev().filter(|region| !region.may_be_graph()) {
            let first = self.nodes.len();
            self.add_region(region, parent, device);
            let start = |number: usize| Some((self.nodes[number].block.first()?, number as u32));
            pending.extend((first..self.nodes.len()).rev().filter_map(start));
        }
    }

    /// Where a loop has two entries, each block becomes a scope of its own.
    fn add_region(&mut self, region: Region, parent: Option<u32>, on_device: bool) {
        let (tree, first) = (DominatorTree::of(region), self.nodes.len());
        let is_reducible = tree.is_reducible();
        for (number, &block) in tree.blocks().iter().enumerate() {
            let above =
                if number == 0 { parent } else { Some((first + tree.parent(number)) as u32) };
            self.add(block, above.filter(|_| is_reducible), on_device);
        }
    }

    fn add(&mut self, block: Block, parent: Option<u32>, on_device: bool) {
        let own = self.nodes.len() as u32;
        let root = Node { block, scope: Scope(own), on_device, depth: 0, parent: own, jump: own };
        self.nodes.push(parent.map_or(root, |parent| {
            let above = self.node(parent);
            let far = self.node(above.jump);
            let spans_match = above.depth - far.depth == far.depth - self.node(far.jump).depth;
            let jump = if spans_match { far.jump } else { parent };
            Node { scope: above.scope, depth: above.depth + 1, parent, jump, ..root }
        }));
    }

    /// The nearest common ancestor of two nodes in one scope.
    fn meet(&self, mut a: u32, mut b: u32) -> u32 {
        if self.node(a).depth < self.node(b).depth {
            (a, b) = (b, a);
        }
        let depth = self.node(b).depth;
        while self.node(a).depth > depth {
            let Node { parent, jump, .. } = self.node(a);
            a = if self.node(jump).depth >= depth { jump } else { parent };
        }
        while a != b {
            let (x, y) = (self.node(a), self.node(b));
            (a, b) = if x.jump != y.jump { (x.jump, y.jump) } else { (x.parent, y.parent) };
        }
        a
    }
}
