//! Finds the few forms that could match an op, from its opcode and those of its operands.

use crate::TOPICS;
use crate::graph::{Graph, Id, Operation};
use crate::head::{Head, number, operands_overlap, variables_near};
use crate::outline::Outline;
use gpu_opt_ir::{Flavor, spellings};
use gpu_opt_rules::{Expr, ExprKind, Form, Rule};
use gpu_opt_semantics::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{mem::discriminant, sync::LazyLock};

/// A form with one order for the operands of each commutative op.
pub struct Candidate {
    pub rule: &'static Rule,
    pub form: &'static Form,
    /// One bit for each op that [`can_swap`], outermost first.
    pub swaps: u32,
    /// Whether the result is the matched op with other flags.
    pub only_sets_flags: bool,
    outline: Outline,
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
            for swaps in 0..1 << count_swaps(form.pattern) {
                let root = swapped(opcode).filter(|_| can_swap(opcode, operands) && swaps & 1 != 0);
                let candidate =
                    Candidate { rule, form, swaps, only_sets_flags, outline, in_arith, in_llvm };
                table.entry(root.unwrap_or(opcode)).or_default().push(candidate);
            }
        }
    }
    table
});

/// The candidates for each combination of heads that one thread has met.
#[derive(Default)]
pub struct Dispatch {
    ranges: FxHashMap<u128, std::ops::Range<usize>>,
    /// Each with the outline that it requires.
    candidates: Vec<(Outline, &'static Candidate)>,
}

impl Dispatch {
    /// The positions of the candidates for `root`.
    #[inline]
    pub fn find(&mut self, graph: &Graph, root: &Operation) -> std::ops::Range<usize> {
        let ([a, b, c], overlap) = (root.operands, operands_overlap(graph, root));
        let code = |id: Id| u128::from(graph[id].head.code);
        let own = u128::from(number(root.opcode) << 1 | u32::from(overlap));
        let (key, list) =
            (own << 96 | code(a) << 64 | code(b) << 32 | code(c), &mut self.candidates);
        let select = || {
            let (start, heads) = (list.len(), root.operands.map(|id| graph[id].head));
            let all = CANDIDATES.get(&root.opcode).into_iter().flatten();
            let fitting = all.filter(|candidate| fits(candidate, heads, overlap));
            list.extend(fitting.map(|candidate| (candidate.outline, candidate)));
            start..list.len()
        };
        self.ranges.entry(key).or_insert_with(select).clone()
    }

    /// Takes from `positions` the next candidate that could match an op with this outline.
    #[inline]
    pub fn next(
        &self,
        positions: &mut std::ops::Range<usize>,
        outline: &Outline,
    ) -> Option<&'static Candidate> {
        let mut candidates = positions.map(|position| &self.candidates[position]);
        candidates.find(|(required, _)| outline.contains(required)).map(|found| found.1)
    }
}

fn fits(candidate: &Candidate, mut heads: [Head; 3], overlap: bool) -> bool {
    let ExprKind::Op { opcode, operands, .. } = candidate.form.pattern.kind else { return false };
    if can_swap(opcode, operands) && candidate.swaps & 1 != 0 {
        heads.swap(0, 1);
    }
    let needs_overlap =
        || matches!(operands, [a, b, ..] if variables_near(a, 1) & variables_near(b, 1) != 0);
    heads.iter().zip(operands).all(|(head, operand)| head.could_match(operand, candidate.form))
        && (overlap || !needs_overlap())
}
