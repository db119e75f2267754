//! Branching around a launch that gives an async token.
//!
//! Upstream's host lowering tells a stream from an event by the op that defines the token, so a token
//! that left a branch would be taken for an event. The branch therefore also takes in every op up to
//! the last one that waits for the launch.

use crate::version::move_to_end;
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Op, Trait, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most ops that are copied for one launch.
const MAX_SPAN: usize = 256;

/// The ops from `launch` to the last user of its token, and of the tokens that those users give.
/// `None` if those are too many or in another block, or if one has regions: MLIR would merge the
/// blocks that its two copies lower to, and pass the token as their argument.
pub fn span(launch: Op) -> Option<Vec<Op>> {
    let token_type = launch.results().next().map(Value::ty);
    let (mut span, mut waiting) = (Vec::new(), FxHashSet::from_iter([launch]));
    for op in std::iter::successors(Some(launch), |op| op.next()).take(MAX_SPAN) {
        let waits = waiting.remove(&op);
        let feeds_affine = |x: Value| x.users().any(crate::rewrite::is_affine_structure);
        let is_plain = op.regions().len() == 0 && !op.has(Trait::Terminator);
        (is_plain && !op.results().any(feeds_affine)).then_some(())?;
        span.push(op);
        for token in op.results().filter(|result| waits && Some(result.ty()) == token_type) {
            // A caller gets the same kind of handle with or without a branch.
            waiting.extend(token.users().filter(|user| !user.is("func.return")));
        }
        if waiting.is_empty() {
            return Some(span);
        }
    }
    None
}

/// Whether `launch` has a span, and would have one again in the arm of a [`fork`].
pub fn forks_again(launch: Op) -> bool {
    let token_type = launch.results().next().map(Value::ty);
    let is_returned =
        |x: Value| Some(x.ty()) == token_type && x.users().any(|user| user.is("func.return"));
    span(launch).is_some_and(|span| !span.iter().flat_map(|op| op.results()).any(is_returned))
}

/// Runs a copy of `span` if `condition` holds, and the ops themselves if not. Answers the copy of
/// the first.
pub fn fork(builder: Builder, condition: Value, span: &[Op]) -> Op {
    let inside: FxHashSet<_> = span.iter().copied().collect();
    let outside_uses = |value: Value| {
        let uses = value.uses().filter(|at| !inside.contains(&at.user()));
        uses.map(|at| (at.user(), at.position())).collect::<Vec<_>>()
    };
    let results = span.iter().flat_map(|op| op.results()).map(|x| (x, outside_uses(x)));
    let (escaping, uses): (Vec<_>, Vec<_>) = results.filter(|(_, uses)| !uses.is_empty()).unzip();
    let types: Vec<_> = escaping.iter().map(|value| value.ty()).collect();
    let copies: Vec<_> = span.iter().map(|op| op.deep_copy()).collect();
    let pairs = span.iter().zip(&copies).flat_map(|(op, copy)| op.results().zip(copy.results()));
    let copied: FxHashMap<_, _> = pairs.collect();
    for copy in &copies {
        for (position, operand) in copy.operands().enumerate() {
            copy.set_operand(position, copied.get(&operand).copied().unwrap_or(operand));
        }
    }
    let merged = builder.if_else(condition, &types, |arm, holds| {
        if holds {
            copies.iter().for_each(|&copy| arm.block.insert(None, copy));
            return escaping.iter().map(|value| copied[value]).collect();
        }
        span.iter().for_each(|&op| move_to_end(op, arm.block));
        escaping.clone()
    });
    for (value, uses) in merged.into_iter().zip(uses) {
        uses.into_iter().for_each(|(user, position)| user.set_operand(position, value));
    }
    copies[0]
}
