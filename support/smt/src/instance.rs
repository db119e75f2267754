//! Settles the first side's choices, so that a claim needs no quantifier.
//!
//! Refinement asks that *some* choice of the first side match. Any particular choices are therefore
//! a sound stand-in for a proof, though a failure under them refutes nothing.

use crate::program::{FALSE, Node};
use crate::{Claim, Program, Side};
use gpu_opt_semantics::{Domain, Flags, Scalar, Term};
use rustc_hash::FxHashMap;

/// How many two-way choices are tried both ways.
const ENUMERATED_BITS: usize = 6;

impl Program {
    /// `roots`, rebuilt with each term for which `replace` answers exchanged for that answer. It sees
    /// nodes whose operands are already rebuilt.
    pub(crate) fn substitute(
        &self,
        roots: &[Term],
        mut replace: impl FnMut(Term, Node) -> Option<Term>,
    ) -> Vec<Term> {
        let mut new = FxHashMap::default();
        for (term, old) in self.cone(roots) {
            let node = old.map(|operand| new.get(&operand).copied().unwrap_or(operand));
            let rebuilt = replace(term, node).unwrap_or_else(|| match node {
                Node::Apply { opcode, flags, .. } if node != old => {
                    self.apply(opcode, flags, term.ty, node.operands())
                }
                Node::IsPoison(operand) => self.is_poison(operand),
                Node::Choice { .. } => term,
                _ => self.intern(node, term.ty),
            });
            new.insert(term, rebuilt);
        }
        roots.iter().map(|root| new.get(root).copied().unwrap_or(*root)).collect()
    }

    /// The second side's approximation of `value` under no more than `permissions`.
    fn approximation(&self, permissions: Flags, value: Term) -> Option<Term> {
        let subsets = (1..=permissions.bits()).rev().filter_map(Flags::from_bits);
        subsets.filter(|&subset| permissions.contains(subset)).find_map(|permissions| {
            self.find(Node::Approximate { side: Side::After, permissions, value }, value.ty)
        })
    }
}

impl Claim<'_> {
    /// The violation that remains when the first side chooses as the second does wherever it can, if
    /// `mirror`, and both ways in its first few other two-way choices.
    pub(crate) fn violation_of_instances(&self, mirror: bool) -> Term {
        let program = self.program;
        let mut violation = None;
        let mut pending = vec![Vec::new()];
        while let Some(mut bits) = pending.pop() {
            let mut used = 0;
            let mut next_bit = || {
                if used == bits.len() && used < ENUMERATED_BITS {
                    pending.push([&bits[..], &[1]].concat());
                    bits.push(0);
                }
                used += 1;
                bits.get(used - 1).copied().unwrap_or(0)
            };
            let terms = program.substitute(&self.terms(), |term, node| match node {
                Node::Choice { side: Side::Before, anchor, nth } => {
                    let twin = |nth| Node::Choice { side: Side::After, anchor, nth };
                    let twin =
                        [nth, 0].into_iter().find_map(|nth| program.find(twin(nth), term.ty));
                    Some(twin.filter(|_| mirror).unwrap_or_else(|| {
                        Term::known(term.ty, if term.ty == Scalar::BOOL { next_bit() } else { 0 })
                    }))
                }
                Node::Approximate { side: Side::Before, permissions, value } => {
                    Some(program.approximation(permissions, value).unwrap_or(value))
                }
                _ => None,
            });
            match self.with_terms(&program.normalized(&terms)).violation() {
                FALSE => return FALSE,
                this => violation = Some(violation.map_or(this, |all| program.and(all, this))),
            }
        }
        violation.expect("there is always one instance")
    }
}
