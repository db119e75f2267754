//! A straight-line program in which equal computations are equal terms.

use gpu_opt_semantics::{
    Domain, Flags, IntPredicate, Opcode, RcpRounding, Scalar, Term, TermKind, evaluate,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

pub(crate) const FALSE: Term = Term::known(Scalar::BOOL, 0);
pub(crate) const TRUE: Term = Term::known(Scalar::BOOL, 1);

/// Which of a claim's two computations something belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// The input with this number.
    Input(usize),
    /// Any value but poison. It is the `nth` that its side picks on account of `anchor`, which pairs
    /// it with its counterpart on the other side.
    Choice {
        side: Side,
        anchor: Term,
        nth: u32,
    },
    /// `value`, or whatever else these fast-math permissions let a compiler make of it.
    Approximate {
        side: Side,
        permissions: Flags,
        value: Term,
    },
    /// Slots past `count` repeat the first operand. Undefined behaviour gives poison.
    Apply {
        opcode: Opcode,
        flags: Flags,
        operands: [Term; 3],
        count: u8,
    },
    /// Rounded away from zero if `up`, else toward it.
    Reciprocal {
        up: bool,
        of: Term,
    },
    IsPoison(Term),
}

impl Node {
    /// The terms that the node's value is computed from.
    pub fn operands(&self) -> &[Term] {
        match self {
            Self::Input(_) | Self::Choice { .. } => &[],
            Self::Apply { operands, count, .. } => &operands[..usize::from(*count)],
            Self::Approximate { value: term, .. }
            | Self::Reciprocal { of: term, .. }
            | Self::IsPoison(term) => std::slice::from_ref(term),
        }
    }

    /// The same node on other terms.
    pub fn map(mut self, replace: impl Fn(Term) -> Term) -> Self {
        match &mut self {
            Self::Input(_) => {}
            Self::Apply { operands, .. } => *operands = operands.map(replace),
            Self::Choice { anchor: term, .. }
            | Self::Approximate { value: term, .. }
            | Self::Reciprocal { of: term, .. }
            | Self::IsPoison(term) => *term = replace(*term),
        }
        self
    }
}

pub(crate) fn rounding(up: bool) -> RcpRounding {
    if up { RcpRounding::Up } else { RcpRounding::Down }
}

#[derive(Clone)]
pub(crate) struct Input {
    pub name: String,
    pub term: Term,
    pub may_be_poison: bool,
    pub is_amount: bool,
    pub suggested: Vec<u128>,
}

/// The domain of deterministic terms. It knows poison; undefined behaviour and freedom of choice are
/// a [`Run`](crate::Run)'s to add. `index` must be resolved to a width first.
#[derive(Default)]
pub struct Program {
    nodes: RefCell<Vec<Node>>,
    terms: RefCell<FxHashMap<(Node, Scalar), Term>>,
    inputs: RefCell<Vec<Input>>,
    named: RefCell<FxHashMap<(String, Scalar), Term>>,
}

/// The number of the node behind a symbolic term.
pub(crate) fn number(term: Term) -> Option<usize> {
    if let TermKind::Symbol(number) = term.kind { Some(number as usize) } else { None }
}

impl Program {
    /// The input called `name`, which may be poison.
    pub fn input(&self, name: &str, ty: Scalar) -> Term {
        self.named_input(name, ty, true)
    }

    /// The input called `name`, which is never poison.
    pub fn defined_input(&self, name: &str, ty: Scalar) -> Term {
        self.named_input(name, ty, false)
    }

    fn named_input(&self, name: &str, ty: Scalar, may_be_poison: bool) -> Term {
        *self.named.borrow_mut().entry((name.to_owned(), ty)).or_insert_with(|| {
            let inputs = &mut *self.inputs.borrow_mut();
            let term = self.intern(Node::Input(inputs.len()), ty);
            inputs.push(Input {
                name: name.to_owned(),
                term,
                may_be_poison,
                is_amount: false,
                suggested: Vec::new(),
            });
            term
        })
    }

    /// An input that is never poison, with the condition that it is from 1 up to one below its width.
    pub fn amount_input(&self, name: &str, ty: Scalar) -> (Term, Term) {
        let amount = self.defined_input(name, ty);
        (1..ty.width()).for_each(|bits| self.suggest(amount, bits.into()));
        if let Some(Node::Input(number)) = self.node(amount) {
            self.inputs.borrow_mut()[number].is_amount = true;
        }
        let [zero, top] = [0, ty.width() - 1].map(|bits| Term::known(ty, bits.into()));
        let is_positive = self.compare(IntPredicate::Ne, amount, zero);
        (amount, self.and(is_positive, self.compare(IntPredicate::Ule, amount, top)))
    }

    /// A term that no claim may depend on.
    pub fn placeholder(&self, ty: Scalar) -> Term {
        self.intern(Node::Choice { side: Side::After, anchor: Term::poison(ty), nth: u32::MAX }, ty)
    }

    /// Tells sampling that a claim says little unless `input` is `bits`, or one of several such.
    pub fn suggest(&self, input: Term, bits: u128) {
        if let Some(Node::Input(number)) = self.node(input) {
            self.inputs.borrow_mut()[number].suggested.push(bits);
        }
    }

    pub(crate) fn inputs(&self) -> Vec<Input> {
        self.inputs.borrow().clone()
    }

    pub(crate) fn may_be_poison(&self, node: Node) -> bool {
        matches!(node, Node::Input(input) if self.inputs.borrow()[input].may_be_poison)
    }

    pub(crate) fn intern(&self, node: Node, ty: Scalar) -> Term {
        *self.terms.borrow_mut().entry((node, ty)).or_insert_with(|| {
            let nodes = &mut *self.nodes.borrow_mut();
            nodes.push(node);
            Term::symbol(ty, nodes.len() - 1)
        })
    }

    pub(crate) fn find(&self, node: Node, ty: Scalar) -> Option<Term> {
        self.terms.borrow().get(&(node, ty)).copied()
    }

    pub(crate) fn node(&self, term: Term) -> Option<Node> {
        Some(self.nodes.borrow()[number(term)?])
    }

    /// The symbolic terms that `roots` are computed from, themselves included, operands first.
    pub(crate) fn cone(&self, roots: &[Term]) -> Vec<(Term, Node)> {
        let mut found = FxHashMap::default();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if let Some(node) = self.node(term)
                && found.insert(term, node).is_none()
            {
                pending.extend(node.operands());
            }
        }
        let mut cone: Vec<_> = found.into_iter().collect();
        cone.sort_unstable_by_key(|&(term, _)| number(term));
        cone
    }

    /// Whether any of `terms` is computed from any of `parts`.
    pub fn depends_on(&self, terms: &[Term], parts: &[Term]) -> bool {
        let parts: FxHashSet<_> = parts.iter().collect();
        !parts.is_empty() && self.cone(terms).iter().any(|(term, _)| parts.contains(term))
    }

    pub fn is_poison(&self, term: Term) -> Term {
        match term.kind {
            TermKind::Known(_) => FALSE,
            TermKind::Poison => TRUE,
            TermKind::Symbol(_) => self.intern(Node::IsPoison(term), Scalar::BOOL),
        }
    }

    /// Whether `condition` is true and not poison.
    pub fn holds(&self, condition: Term) -> Term {
        self.and(self.not(self.is_poison(condition)), condition)
    }

    pub fn select(&self, condition: Term, if_true: Term, if_false: Term) -> Term {
        self.apply(Opcode::Select, Flags::NONE, if_true.ty, &[condition, if_true, if_false])
    }

    /// `value` where `condition` holds, else poison.
    pub fn poison_unless(&self, condition: Term, value: Term) -> Term {
        self.select(condition, value, Term::poison(value.ty))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Term, right: Term) -> Term {
        self.apply(Opcode::ICmp(predicate), Flags::NONE, Scalar::BOOL, &[left, right])
    }

    pub fn not(&self, condition: Term) -> Term {
        self.apply(Opcode::Xor, Flags::NONE, Scalar::BOOL, &[condition, TRUE])
    }

    /// `first` must not be poison; `second` may be where `first` is false.
    pub fn and(&self, first: Term, second: Term) -> Term {
        match second {
            TRUE => first,
            FALSE => FALSE,
            _ => self.select(first, second, FALSE),
        }
    }

    /// `first` must not be poison; `second` may be where `first` is true.
    pub fn or(&self, first: Term, second: Term) -> Term {
        match second {
            FALSE => first,
            TRUE => TRUE,
            _ => self.select(first, TRUE, second),
        }
    }

    pub(crate) fn unary(&self, opcode: Opcode, ty: Scalar, operand: Term) -> Term {
        self.apply(opcode, Flags::NONE, ty, &[operand])
    }

    /// `x` if `term` is `-x`.
    pub(crate) fn negation_of(&self, term: Term) -> Option<Term> {
        match (term.bits(), self.node(term)) {
            (Some(bits), _) if bits >> (term.ty.width() - 1) == 1 => {
                Some(Term::known(term.ty, bits ^ 1 << (term.ty.width() - 1)))
            }
            (_, Some(Node::Apply { opcode: Opcode::FNeg, flags: Flags::NONE, operands, .. })) => {
                Some(operands[0])
            }
            _ => None,
        }
    }

    /// Gives products that differ only in order or in where the sign stands one spelling. A solver
    /// cannot tell in any useful time that two multipliers agree.
    fn canonicalize(&self, opcode: Opcode, operands: &mut [Term]) {
        let mut negative = false;
        if matches!(opcode, Opcode::FMul | Opcode::Fma) {
            for factor in &mut operands[..2] {
                if let Some(positive) = self.negation_of(*factor) {
                    (*factor, negative) = (positive, !negative);
                }
            }
        }
        if opcode.is_commutative() || opcode == Opcode::Fma {
            operands[..2].sort_by_key(|&term| (term.bits(), number(term)));
        }
        if negative {
            operands[0] = self.unary(Opcode::FNeg, operands[0].ty, operands[0]);
        }
    }
}

impl Domain for Program {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        use Opcode::*;
        assert!(!matches!(opcode, Freeze | Rcp), "{opcode:?} has several results: use a run");
        // Permissions change nothing here, but a product that may be fused must be a term of its own.
        let kept =
            Flags::NNAN | Flags::NINF | if opcode == FMul { Flags::CONTRACT } else { Flags::NONE };
        let flags = flags - (Flags::FAST_MATH - kept);
        if operands.iter().all(|&operand| number(operand).is_none()) {
            let folded = evaluate(opcode, flags, ty, operands, RcpRounding::Nearest);
            return folded.unwrap_or(Term::poison(ty));
        }
        let first = operands[0];
        let decisive = if opcode == Select { &operands[..1] } else { operands };
        if decisive.iter().any(|operand| operand.kind == TermKind::Poison) {
            return Term::poison(ty);
        }
        match (opcode, flags, first.bits()) {
            (Select, Flags::NONE, Some(bit)) => return operands[if bit == 1 { 1 } else { 2 }],
            (FNeg | FpExt, Flags::NONE, _) => match self.negation_of(first) {
                Some(x) if opcode == FNeg => return x,
                Some(x) => return self.unary(FNeg, ty, self.unary(FpExt, ty, x)),
                None => {}
            },
            _ => {}
        }
        let mut slots = [first; 3];
        slots[..operands.len()].copy_from_slice(operands);
        self.canonicalize(opcode, &mut slots[..operands.len()]);
        let first = slots[0];
        slots[operands.len()..].fill(first);
        self.intern(Node::Apply { opcode, flags, operands: slots, count: operands.len() as u8 }, ty)
    }
}
