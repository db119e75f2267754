//! Proves a claim from the inside out. A rewrite usually changes a small part of a function, and once
//! that part is proved and shared, the multipliers around it are the same terms on both sides.

use crate::encode::is_product;
use crate::execute::Executor;
use crate::program::{FALSE, Node};
use crate::{Behaviour, Claim, Solver, SolverError, Verdict};
use gpu_opt_semantics::{Opcode, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Larger claims are left as they are, since each term is compared with each.
const MAX_TERMS: usize = 2000;
const SAMPLES: u64 = 200;
/// Pairs that agreed on the samples and are not proved, before the search stops.
const MAX_FAILURES: u32 = 3;

/// The values of a term on each sample.
type Trace = [Term];

impl Claim<'_> {
    /// A claim that implies this one, in which inner terms that are proved equal are one term. `None` if
    /// there are none, or no product that gains by it.
    pub(crate) fn with_twins_merged(&self, solver: &Solver) -> Result<Option<Self>, SolverError> {
        let program = self.program;
        let cone = program.cone(&[&self.before.results[..], &self.after.results].concat());
        let is_large =
            |node: &Node| matches!(node, Node::Apply { opcode, .. } if is_product(*opcode));
        let chooses = |(_, node): &(Term, Node)| {
            matches!(node, Node::Choice { .. } | Node::Approximate { .. })
        };
        if cone.len() > MAX_TERMS
            || !cone.iter().any(|(_, node)| is_large(node))
            || program.cone(&[self.applies()]).iter().any(chooses)
        {
            return Ok(None);
        }
        let traces = Executor::new(self).traces(SAMPLES);
        let first_side = [self.precondition, self.before.undefined];
        let first_side = program.cone(&[&first_side[..], &self.before.results].concat());
        let first_side: FxHashSet<_> = first_side.into_iter().map(|(term, _)| term).collect();
        let inner: FxHashSet<_> = cone.iter().flat_map(|(_, node)| node.operands()).collect();

        let (mut merged, mut failures) = (FxHashMap::default(), 0);
        let rebuilt = |terms: &[Term], merged: &FxHashMap<Term, Term>| {
            program.substitute(terms, |term, _| merged.get(&term).copied())
        };
        // The terms so far that depend on no choice.
        let mut earlier = Vec::new();
        for (term, node) in &cone {
            let is_settled =
                matches!(node, Node::Input(_) | Node::Apply { .. } | Node::IsPoison(_))
                    && node
                        .operands()
                        .iter()
                        .all(|x| program.node(*x).is_none() || earlier.contains(x));
            if !is_settled || failures == MAX_FAILURES {
                continue;
            }
            // A float that is made of bits keeps the payload of a NaN, which a claim ignores.
            let may_merge =
                matches!(node, Node::Apply { opcode, .. } if *opcode != Opcode::Bitcast);
            let is_twin = |other: &&Term| {
                let (old, new) = (&traces[*other], &traces[term]);
                refines(old, new) && (!first_side.contains(term) || refines(new, old))
            };
            let twin = (may_merge && inner.contains(term)).then(|| earlier.iter().find(is_twin));
            let twin = twin.flatten().copied();
            earlier.push(*term);
            let Some(twin) = twin else { continue };
            let is_exact = refines(&traces[term], &traces[&twin]);
            let [old, new] = rebuilt(&[twin, *term], &merged)[..] else { continue };
            if old == new {
                continue;
            }
            if !self.implies(old, new, solver)? || is_exact && !self.implies(new, old, solver)? {
                failures += 1;
            } else if is_exact {
                merged.insert(*term, old);
            } else {
                merged.insert(*term, program.select(program.is_poison(old), new, old));
            }
        }
        Ok((!merged.is_empty()).then(|| self.with_terms(&rebuilt(&self.terms(), &merged))))
    }

    /// Whether `new` refines `old` wherever this claim applies.
    fn implies(&self, old: Term, new: Term, solver: &Solver) -> Result<bool, SolverError> {
        let before = Behaviour { undefined: self.before.undefined, results: vec![old] };
        let after = Behaviour { undefined: FALSE, results: vec![new] };
        Ok(matches!(Self { before, after, ..*self }.prove(solver)?, Verdict::Proved))
    }
}

/// Whether `new` is `old` wherever that is not poison, and that is more than one value.
fn refines(old: &Trace, new: &Trace) -> bool {
    let defined = || old.iter().zip(new).filter(|(old, _)| old.bits().is_some());
    defined().all(|(old, new)| old == new)
        && defined().zip(defined().skip(1)).any(|(a, b)| a.0 != b.0)
}
