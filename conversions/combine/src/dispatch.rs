//! Finds the few forms that could match an op, from its opcode and those of its operands.

use crate::TOPICS;
use crate::graph::{Graph, Kind, Node, Operation};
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
    in_arith: bool,
    in_llvm: bool,
}

impl Candidate {
    /// Whether this dialect has every op of the result.
    pub fn is_spelled_in(&self, flavor: Flavor) -> bool {
        if flavor == Flavor::Llvm { self.in_llvm } else { self.in_arith }
    }
}

/// What the table tells apart in an operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head {
    Constant,
    Operation(Opcode),
}

impl Head {
    #[inline]
    fn of_node(node: &Node) -> Option<Self> {
        match node.kind {
            Kind::Operation(operation) => Some(Self::Operation(operation.opcode)),
            Kind::Splat(_) | Kind::Lanes(_) => Some(Self::Constant),
            Kind::Leaf | Kind::Poison => None,
        }
    }

    /// Whether an operand with this head, or with none, could match `pattern`.
    fn could_match(head: Option<Self>, pattern: &Expr) -> bool {
        match (pattern.kind, head) {
            _ if pattern.is_constant => head == Some(Self::Constant),
            (ExprKind::Part(_, inner), _) => Self::could_match(head, inner),
            (ExprKind::Op { opcode, .. }, Some(Self::Operation(found))) => {
                found == opcode || Some(found) == swapped(opcode)
            }
            (ExprKind::Op { .. }, _) => false,
            _ => true,
        }
    }
}

/// The opcode that means the same with the first two operands exchanged.
#[inline]
pub fn swapped(opcode: Opcode) -> Option<Opcode> {
    use gpu_opt_semantics::FloatPredicate::*;
    match opcode {
        Opcode::ICmp(predicate) => Some(Opcode::ICmp(predicate.swapped())),
        Opcode::FCmp(predicate) => {
            let pairs = [(Ogt, Olt), (Oge, Ole), (Ugt, Ult), (Uge, Ule)];
            let pairs = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
            let other = pairs.into_iter().find(|pair| pair.0 == predicate);
            Some(Opcode::FCmp(other.map_or(predicate, |pair| pair.1)))
        }
        Opcode::Fma => Some(opcode),
        _ => opcode.is_commutative().then_some(opcode),
    }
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
            let only_sets_flags = only_sets_flags(form);
            for swaps in 0..1 << count_swaps(form.pattern) {
                let root = swapped(opcode).filter(|_| can_swap(opcode, operands) && swaps & 1 != 0);
                let candidate = Candidate { rule, form, swaps, only_sets_flags, in_arith, in_llvm };
                table.entry(root.unwrap_or(opcode)).or_default().push(candidate);
            }
        }
    }
    table
});

type Key = (Opcode, [Option<Head>; 3]);

/// The candidates for each combination of heads that one thread has met.
#[derive(Default)]
pub struct Dispatch {
    ranges: FxHashMap<Key, std::ops::Range<usize>>,
    candidates: Vec<&'static Candidate>,
}

impl Dispatch {
    /// The positions of the candidates for `root`.
    #[inline]
    pub fn find(&mut self, graph: &Graph, root: &Operation) -> std::ops::Range<usize> {
        let key = (root.opcode, root.operands.map(|operand| Head::of_node(&graph[operand])));
        let list = &mut self.candidates;
        let select = || {
            let start = list.len();
            list.extend(
                CANDIDATES.get(&key.0).into_iter().flatten().filter(|one| fits(one, key.1)),
            );
            start..list.len()
        };
        self.ranges.entry(key).or_insert_with(select).clone()
    }

    #[inline]
    pub fn get(&self, position: usize) -> &'static Candidate {
        self.candidates[position]
    }
}

fn fits(candidate: &Candidate, mut heads: [Option<Head>; 3]) -> bool {
    let ExprKind::Op { opcode, operands, .. } = candidate.form.pattern.kind else { return false };
    if can_swap(opcode, operands) && candidate.swaps & 1 != 0 {
        heads.swap(0, 1);
    }
    heads.into_iter().zip(operands).all(|(head, operand)| Head::could_match(head, operand))
}
