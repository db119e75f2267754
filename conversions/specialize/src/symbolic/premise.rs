//! What the guard must check for a conclusion to hold.
//!
//! Reasoning costs nothing: a check joins the guard only when a rewrite relies on it.

use super::{Invariant, Invariants};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// That an invariant is at most a number, and that each input in it is within its bounds.
#[derive(Clone, Copy)]
pub struct Check {
    pub value: Invariant,
    pub limit: i128,
}

/// A set of checks. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Premise(Option<u32>);

#[derive(Clone, Copy)]
enum Node {
    Check(Check),
    Both(Premise, Premise),
    Adopted,
}

#[derive(Default)]
pub struct Guard {
    nodes: Vec<Node>,
    /// The tightest limit on each invariant.
    limits: IndexMap<Invariant, i128, FxBuildHasher>,
}

impl Guard {
    pub fn premise(&mut self, check: Check) -> Premise {
        self.push(Node::Check(check))
    }

    pub fn both(&mut self, a: Premise, b: Premise) -> Premise {
        match (self.is_adopted(a), self.is_adopted(b)) {
            (true, _) => b,
            (false, false) if a != b => self.push(Node::Both(a, b)),
            _ => a,
        }
    }

    /// Adds the checks of `premise` to the guard.
    pub fn adopt(&mut self, premise: Premise, invariants: &mut Invariants) {
        let mut pending = vec![premise];
        while let Some(Premise(node)) = pending.pop() {
            match node.map(|at| std::mem::replace(&mut self.nodes[at as usize], Node::Adopted)) {
                Some(Node::Both(a, b)) => pending.extend([b, a]),
                Some(Node::Check(Check { value, limit })) => {
                    let (value, constant) = invariants.split_constant(value);
                    let (value, scale) = match invariants.monomials(value) {
                        [(factors, 2..)] if factors.len() == 1 => invariants.split_scale(value),
                        _ => (value, 1),
                    };
                    let tightest = self.limits.entry(value).or_insert(i128::MAX);
                    *tightest = (limit - constant).div_euclid(scale).min(*tightest);
                }
                Some(Node::Adopted) | None => {}
            }
        }
    }

    pub fn checks(&self) -> impl ExactSizeIterator<Item = Check> {
        self.limits.iter().map(|(&value, &limit)| Check { value, limit })
    }

    fn is_adopted(&self, premise: Premise) -> bool {
        premise.0.is_none_or(|at| matches!(self.nodes[at as usize], Node::Adopted))
    }

    fn push(&mut self, node: Node) -> Premise {
        self.nodes.push(node);
        Premise(Some(self.nodes.len() as u32 - 1))
    }
}
