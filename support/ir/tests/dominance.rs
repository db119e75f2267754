//! The dominator tree must agree with the definition of dominance, on any graph.

use gpu_opt_ir::DominatorTree;
use gpu_opt_mlir::OwnedContext;

/// A function whose block `n` branches to the two blocks `targets[n]`.
fn function(targets: &[[usize; 2]]) -> String {
    let block = |(n, [a, b]): (usize, &[usize; 2])| {
        format!("^b{n}: llvm.cond_br %c, ^b{a}, ^b{b}\n").replace("^b0: ", "")
    };
    let blocks: String = targets.iter().enumerate().map(block).collect();
    format!("llvm.func @f(%c: i1) {{\n{blocks}}}")
}

/// The blocks that the entry reaches without passing `avoided`.
fn reached(targets: &[[usize; 2]], avoided: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; targets.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(targets[block]);
        }
    }
    seen
}

#[test]
fn a_block_dominates_those_that_no_path_reaches_without_it() {
    let (owner, mut random) = (OwnedContext::new(|_| {}), fastrand::Rng::with_seed(1));
    for _ in 0..500 {
        // Short jumps make deep trees, and long ones make tangled cycles.
        let (count, reach) = (random.usize(2..24), random.usize(1..12));
        let mut near = |n: usize| random.usize(n.saturating_sub(reach)..=n + reach + 1);
        let targets: Vec<_> =
            (0..count).map(|n| [near(n), near(n)].map(|to| to.clamp(1, count - 1))).collect();
        let text = function(&targets);
        let module = owner.parse("test", text.as_bytes()).unwrap();
        let region = module.body().unwrap().first().unwrap().regions().next().unwrap();
        let (tree, blocks) = (DominatorTree::of(region), Vec::from_iter(region.blocks()));

        let reachable = reached(&targets, None);
        let mut depths = vec![0; count];
        for upper in 0..count {
            for (lower, is_reached) in reached(&targets, Some(upper)).into_iter().enumerate() {
                let expected = reachable[lower] && !is_reached;
                let found = tree.block_dominates(blocks[upper], blocks[lower]);
                assert_eq!(found, expected, "{upper} over {lower} in {text}");
                depths[lower] += usize::from(expected && upper != lower);
            }
        }
        let mut open = Vec::new();
        for (block, depth) in tree.pre_order() {
            assert_eq!(depth, depths[blocks.iter().position(|&b| b == block).unwrap()], "{text}");
            open.truncate(depth);
            assert!(open.iter().all(|&upper| tree.block_dominates(upper, block)), "{text}");
            open.push(block);
        }
    }
}
