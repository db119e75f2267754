//! Finds the few forms that could match an op, from its opcode and those of its operands.

use crate::TOPICS;
use crate::graph::{Graph, Id, Operation};
use crate::head::{Filter, Head, Overlap, number};
use crate::outline::Outline;
use crate::procedures::ON_OPCODES;
use gpu_opt_ir::{Flavor, Quick, spellings};
use gpu_opt_rules::{Choice, Expr, ExprKind, Form, Guard, Hint, Rule};
use gpu_opt_semantics::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::{mem::discriminant, ops::Range, sync::LazyLock};

/// A form with one order for the operands of each commutative op.
pub struct Candidate {
    pub rule: &'static Rule,
    pub form: &'static Form,
    /// One bit for each op that [`can_swap`], outermost first.
    pub swaps: u32,
    /// Whether the result is the matched op with other flags.
    pub only_sets_flags: bool,
    /// For the operands of the op, in its order.
    filters: [Filter; 3],
    outline: Outline,
    least_overlap: Overlap,
    /// A choice that must pay at the op's own type, which is known before any matching.
    pub choice: Option<Choice>,
    in_arith: bool,
    in_llvm: bool,
}

impl Candidate {
    /// Whether this dialect has every op of the result.
    pub fn is_spelled_in(&self, flavor: Flavor) -> bool {
        if flavor == Flavor::Llvm { self.in_llvm } else { self.in_arith }
    }
}

/// The opcode that means the same with the first two operands exchanged.
#[inline(always)]
pub fn swapped(opcode: Opcode) -> Option<Opcode> {
    use {Opcode::*, gpu_opt_semantics::FloatPredicate::*};
    Some(match opcode {
        Add | Mul | And | Or | Xor | Fma => opcode,
        Sub | Shl | LShr | AShr | ZExt | SExt | Trunc => return None,
        ICmp(predicate) => ICmp(predicate.swapped()),
        FCmp(predicate) => FCmp(match predicate {
            Ogt => Olt,
            Olt => Ogt,
            Oge => Ole,
            Ole => Oge,
            Ugt => Ult,
            Ult => Ugt,
            Uge => Ule,
            Ule => Uge,
            symmetric => symmetric,
        }),
        _ => return opcode.is_commutative().then_some(opcode),
    })
}

/// Whether an op of a pattern must be tried in both orders. Constants are kept on the right, so one
/// with a constant need not be.
#[inline]
pub fn can_swap(opcode: Opcode, operands: &[Expr]) -> bool {
    swapped(opcode).is_some() && !operands[1].is_constant
}

fn count_swaps(pattern: &Expr) -> u32 {
    let own =
        matches!(pattern.kind, ExprKind::Op { opcode, operands, .. } if can_swap(opcode, operands));
    let inner = pattern.children().iter().map(count_swaps).sum::<u32>();
    if pattern.is_constant { 0 } else { u32::from(own) + inner }
}

fn only_sets_flags(form: &Form) -> bool {
    let same_variable = |(a, b): (&Expr, &Expr)| matches!((a.kind, b.kind), (ExprKind::Variable(a), ExprKind::Variable(b)) if a == b);
    match (form.pattern.kind, form.result.kind) {
        (
            ExprKind::Op { opcode, operands, .. },
            ExprKind::Op { opcode: new, operands: same, .. },
        ) => opcode == new && operands.iter().zip(same).all(same_variable),
        _ => false,
    }
}

/// Every candidate by the opcode of its root, in the order of declaration.
static CANDIDATES: LazyLock<FxHashMap<Opcode, Vec<Candidate>>> = LazyLock::new(|| {
    let spelled: FxHashSet<_> =
        spellings().map(|(_, opcode, flavor)| (discriminant(&opcode), flavor)).collect();
    let mut table = FxHashMap::<_, Vec<_>>::default();
    for rule in TOPICS.iter().flat_map(|topic| topic.rules) {
        for form in rule.forms {
            let ExprKind::Op { opcode, operands, .. } = form.pattern.kind else {
                panic!("the root of `{}` is no op", rule.name)
            };
            let [in_arith, in_llvm] = [Flavor::Arith, Flavor::Llvm].map(|flavor| {
                !form.result.any(&mut |expr| match expr.kind {
                    ExprKind::Op { opcode, .. } if !expr.is_constant => {
                        !spelled.contains(&(discriminant(&opcode), flavor))
                    }
                    _ => false,
                })
            });
            let (only_sets_flags, outline) =
                (only_sets_flags(form), Outline::required_by(form.pattern));
            let choice = form.guards.iter().find_map(|guard| match *guard {
                Guard::Hint(Hint::Pays(choice, ty)) if ty == form.pattern.ty => Some(choice),
                _ => None,
            });
            let filter = |at| operands.get(at).map_or(Filter::ANY, |own| Filter::of(own, form));
            let [a, b, c] = [0, 1, 2].map(filter);
            for swaps in 0..1 << count_swaps(form.pattern) {
                let root = swapped(opcode).filter(|_| can_swap(opcode, operands) && swaps & 1 != 0);
                let filters = if root.is_some() { [b, a, c] } else { [a, b, c] };
                let candidate = Candidate {
                    rule,
                    form,
                    swaps,
                    only_sets_flags,
                    filters,
                    outline,
                    least_overlap: Overlap::required_by(operands),
                    choice,
                    in_arith,
                    in_llvm,
                };
                table.entry(root.unwrap_or(opcode)).or_default().push(candidate);
            }
        }
    }
    table
});

/// What to try on an op.
#[derive(Clone, Copy)]
pub struct Plan {
    /// A bit for each of [`ON_OPCODES`].
    pub procedures: u16,
    first_candidate: u32,
    candidate_count: u16,
}

impl Plan {
    /// Positions for [`Dispatch::next`].
    pub fn candidates(self) -> Range<u32> {
        self.first_candidate..self.first_candidate + u32::from(self.candidate_count)
    }
}

/// A candidate with the outline that it requires.
type Listed = (Outline, &'static Candidate);

/// The plan for each combination of heads that one thread has met.
#[derive(Default)]
pub struct Dispatch {
    plans: Quick<u64, Plan>,
    lists: Lists,
}

/// What plans are made of.
#[derive(Default)]
struct Lists {
    candidates: Vec<Listed>,
    /// A bit for each candidate of an opcode that admits a head at an operand's position. There are
    /// far fewer of these than of plans.
    admitting: FxHashMap<(Opcode, usize, u32), Box<[u64]>>,
}

impl Dispatch {
    #[inline]
    pub fn find(&mut self, graph: &Graph, root: &Operation) -> Plan {
        let overlap = Overlap::of(graph, root);
        let own = u64::from(number(root.opcode) << Overlap::BITS | overlap as u32);
        let append = |key: u64, &id: &Id| key << Head::CODE_BITS | u64::from(graph[id].head.code);
        let key = root.operands.iter().fold(own, append);
        let heads = || root.operands.map(|id| graph[id].head);
        self.plans.get(&key, || self.lists.plan(root.opcode, heads(), overlap))
    }

    /// Takes from `positions` the next candidate that could match an op with this outline.
    #[inline]
    pub fn next(
        &self,
        positions: &mut Range<u32>,
        outline: &Outline,
    ) -> Option<&'static Candidate> {
        let mut candidates = positions.map(|position| &self.lists.candidates[position as usize]);
        candidates.find(|(required, _)| outline.contains(required)).map(|found| found.1)
    }
}

impl Lists {
    fn plan(&mut self, opcode: Opcode, heads: [Head; 3], overlap: Overlap) -> Plan {
        let (all, start) =
            (CANDIDATES.get(&opcode).map_or(&[][..], |all| all), self.candidates.len());
        let mut admitted: SmallVec<[u64; 8]> = smallvec![u64::MAX; all.len().div_ceil(WORD)];
        for (position, head) in heads.iter().enumerate() {
            let admits = |candidate: &Candidate| candidate.filters[position].admits(head);
            let words = || all.chunks(WORD).map(|chunk| bits(chunk.iter().map(admits))).collect();
            let words = self.admitting.entry((opcode, position, head.code)).or_insert_with(words);
            admitted.iter_mut().zip(words).for_each(|(kept, word)| *kept &= *word);
        }
        for (chunk, mut word) in all.chunks(WORD).zip(admitted) {
            while let Some(candidate) = chunk.get(word.trailing_zeros() as usize) {
                if overlap >= candidate.least_overlap {
                    self.candidates.push((candidate.outline, candidate));
                }
                word &= word - 1;
            }
        }
        const { assert!(ON_OPCODES.len() <= u16::BITS as usize) };
        Plan {
            procedures: bits(ON_OPCODES.iter().map(|(_, screen)| screen(opcode, &heads))) as u16,
            first_candidate: start as u32,
            candidate_count: (self.candidates.len() - start) as u16,
        }
    }
}

const WORD: usize = u64::BITS as usize;

/// The first truth is the lowest bit.
fn bits(truths: impl DoubleEndedIterator<Item = bool>) -> u64 {
    truths.rev().fold(0, |later, own| later << 1 | u64::from(own))
}
