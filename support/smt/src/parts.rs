//! Splits a claim into one for each result, and leaves out those that repeat another on other inputs,
//! as the lanes of a vector do.

use crate::cases::flatten;
use crate::program::{FALSE, Node, number};
use crate::{Behaviour, Claim, Side};
use gpu_opt_semantics::{Scalar, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Splitting stops after visiting this many terms, as results may share most of theirs.
const MAX_WORK: usize = 1 << 20;

/// A claim's terms and their nodes, numbered from zero.
type Shape = (Vec<Term>, Vec<(Node, Scalar)>);

impl Claim<'_> {
    /// Claims that together imply this one; `None` if it is best taken whole.
    pub(crate) fn parts(&self) -> Option<Vec<Self>> {
        (self.before.results.len() > 1).then_some(())?;
        let program = self.program;
        let giving = |undefined, results| Behaviour { undefined, results };
        let [excuses, faults] = [&self.before, &self.after].map(|side| {
            flatten(program, side.undefined, false).into_iter().filter(|&cause| cause != FALSE)
        });
        let results = self.before.results.iter().zip(&self.after.results);
        let duties = (results.map(|(&old, &new)| (vec![old], giving(FALSE, vec![new]))))
            .chain(faults.map(|fault| (Vec::new(), giving(fault, Vec::new()))));

        let mut work = 0;
        let mut leaves = |roots: &[Term]| {
            let cone = program.cone(roots);
            work += cone.len();
            let is_leaf = |node: &Node| node.operands().is_empty() || is_free(node);
            (work < MAX_WORK).then(|| cone.into_iter().filter(|(_, node)| is_leaf(node)).collect())
        };
        let excuses: Vec<(Term, FxHashMap<_, _>)> =
            excuses.map(|excuse| Some((excuse, leaves(&[excuse])?))).collect::<Option<_>>()?;
        let (mut parts, mut shapes) = (Vec::new(), FxHashSet::default());
        let mut chosen = FxHashSet::default();
        for (old, after) in duties {
            let read = leaves(&[&old[..], &after.results, &[after.undefined]].concat())?;
            // The first side must make one choice for all results.
            read.iter().all(|(&term, node)| !is_free(node) || chosen.insert(term)).then_some(())?;
            let related =
                excuses.iter().filter(|(_, own)| own.keys().all(|x| read.contains_key(x)));
            let undefined = related.fold(FALSE, |any, &(excuse, _)| program.or(any, excuse));
            let part = Self { before: giving(undefined, old), after, ..*self };
            if shapes.insert(part.shape()) {
                parts.push(part);
            }
        }
        Some(parts)
    }

    fn shape(&self) -> Shape {
        let (program, terms) = (self.program, self.terms());
        let cone = program.cone(&terms);
        let slot = |term: Term| {
            let found = cone.binary_search_by_key(&number(term), |&(term, _)| number(term));
            found.map_or(term, |slot| Term::symbol(term.ty, slot))
        };
        let nameless = |&(term, node): &(Term, Node)| match node {
            Node::Input(_) => (Node::Input(program.may_be_poison(node).into()), term.ty),
            Node::Choice { side, .. } => (Node::Choice { side, anchor: FALSE, nth: 0 }, term.ty),
            _ => (node.map(slot), term.ty),
        };
        (terms.into_iter().map(slot).collect(), cone.iter().map(nameless).collect())
    }
}

/// Whether the first side is free to pick the node's value.
fn is_free(node: &Node) -> bool {
    matches!(
        node,
        Node::Choice { side: Side::Before, .. } | Node::Approximate { side: Side::Before, .. }
    )
}
