//! Finds out whether a condition can hold, by whichever method suits its ops.
//!
//! Every method but the last looks at a condition that holds in more places than the real one, so only
//! its "never" is taken on trust.

use crate::cases::{flatten, shift_amount};
use crate::encode::{Query, arithmetic, is_product};
use crate::program::{FALSE, Node, TRUE};
use crate::solver::{Answer, Model};
use crate::{Limit, Program, Solver, SolverError};
use gpu_opt_semantics::{Domain, Flags, Int, IntPredicate, Opcode, Term, Typed};

/// Up to this width, multipliers are small enough for the solver to take bit by bit.
const NARROW: u32 = 8;
/// A condition with more terms than this is not copied for each value of a factor or an amount.
const MAX_SPLIT_TERMS: usize = 1000;

pub(crate) fn multiplies(node: &Node) -> bool {
    matches!(node, Node::Apply { opcode, .. } if *opcode == Opcode::Mul || opcode.is_division())
}

impl Program {
    pub(crate) fn solve(&self, condition: Term, solver: &Solver) -> Result<Answer, SolverError> {
        let condition = self.undecided_part(condition, &mut solver.limit.work());
        if condition == FALSE {
            return Ok(Answer::Never);
        }
        let (cone, exact) = (self.cone(&[condition]), Query::new(self, condition, false));
        if exact.has_quantifier {
            return solver.ask(&exact);
        }
        let is_wide = |term: &Term| term.ty.width() > NARROW;
        let is_large = |(term, node): &(Term, Node)| match node {
            Node::Apply { opcode, .. } => is_product(*opcode) && is_wide(term),
            _ => matches!(node, Node::Reciprocal { .. }),
        };
        let mut by_functions = cone.iter().any(is_large);
        let mut by_arithmetic = cone.iter().any(|(term, node)| multiplies(node) && is_wide(term))
            && cone.iter().all(|(term, _)| term.ty.is_integer());
        // Someone waits for an answer under a time limit, and the method that suits is usually quick.
        let shares: &[u32] = if matches!(solver.limit, Limit::Time(_)) { &[100, 8] } else { &[8] };
        for solver in shares.iter().map(|&parts| solver.share(parts)) {
            if by_functions {
                match solver.ask(&Query::new(self, condition, true))? {
                    Answer::Never => return Ok(Answer::Never),
                    answer => by_functions = matches!(answer, Answer::GaveUp),
                }
            }
            if by_arithmetic {
                match self.solve_by_arithmetic(condition, &solver)? {
                    Answer::GaveUp => {}
                    Answer::When(model) if !self.holds_in(&model, condition) => {
                        by_arithmetic = false
                    }
                    answer => return Ok(answer),
                }
            }
        }
        solver.ask(&exact)
    }

    fn holds_in(&self, model: &Model, condition: Term) -> bool {
        self.substitute(&[condition], |term, _| model.get(&term).copied()) == [TRUE]
    }

    /// Reasons about numbers and not about bits, first fixing what keeps that from being linear.
    fn solve_by_arithmetic(&self, condition: Term, solver: &Solver) -> Result<Answer, SolverError> {
        let budget = &mut (16 * solver.limit.work());
        let mut cases = vec![condition];
        if self.cone(&cases).len() <= MAX_SPLIT_TERMS {
            cases = self.by_factor(condition, budget).unwrap_or(cases);
            cases = cases
                .into_iter()
                .flat_map(|case| self.by_amount(case).unwrap_or(vec![case]))
                .collect();
        }
        if cases.len() > 1 {
            cases = cases.into_iter().map(|case| self.undecided_part(case, budget)).collect();
            cases.retain(|&case| case != FALSE);
        }
        solver.ask_each(cases.into_iter().map(|case| arithmetic::query(self, case)))
    }

    fn with_input(&self, condition: Term, input: Term, value: Term) -> Term {
        self.substitute(&[condition], |term, _| (term == input).then_some(value))[0]
    }

    fn is_input(&self, term: Term) -> bool {
        matches!(self.node(term), Some(Node::Input(_)))
    }

    /// The cases of `condition`, if it confines some factor or divisor to be near a power of two.
    fn by_factor(&self, condition: Term, budget: &mut usize) -> Option<Vec<Term>> {
        let mut simple = flatten(self, condition, true);
        simple.retain(|&part| !self.cone(&[part]).iter().any(|(_, node)| multiplies(node)));
        let simple =
            simple.into_iter().fold(self.not(FALSE), |all, part| self.and(all, self.holds(part)));
        let cone = self.cone(&[condition]);
        let factors =
            cone.iter().filter(|(_, node)| multiplies(node)).flat_map(|(_, node)| node.operands());
        let mut factors =
            factors.copied().filter(|&x| self.is_input(x) && self.depends_on(&[simple], &[x]));
        factors.find_map(|factor| {
            let powers = (0..factor.ty.width()).map(|bit| 1_u128 << bit);
            let shapes: [fn(u128) -> u128; 3] = [|p| p, |p| p + 1, u128::wrapping_neg];
            shapes.into_iter().find_map(|shape| {
                let values = powers.clone().map(|power| Term::known(factor.ty, shape(power)));
                let other =
                    |rest, value| self.and(rest, self.compare(IntPredicate::Ne, factor, value));
                let is_defined = self.not(self.is_poison(factor));
                let elsewhere = values.clone().fold(self.and(simple, is_defined), other);
                let values = values.chain(
                    self.may_be_poison(self.node(factor)?).then_some(Term::poison(factor.ty)),
                );
                (self.undecided_part(elsewhere, budget) == FALSE).then(|| {
                    values.map(|value| self.with_input(condition, factor, value)).collect()
                })
            })
        })
    }

    /// The cases of `condition`, by the value of the first input that is a shift amount.
    fn by_amount(&self, condition: Term) -> Option<Vec<Term>> {
        let cone = self.cone(&[condition]);
        let amount =
            cone.iter().filter_map(|(_, node)| shift_amount(node)).find(|&x| self.is_input(x))?;
        let width = amount.ty.width();
        let valid = (0..width)
            .map(|bits| self.with_input(condition, amount, Term::known(amount.ty, bits.into())));
        let is_valid = self.holds(Int::new(self, amount).ule(i128::from(width - 1)).term());
        let without_shifts = self.substitute(&[condition], |term, node| {
            (shift_amount(&node) == Some(amount)).then_some(Term::poison(term.ty))
        });
        let invalid = self.apply(
            Opcode::And,
            Flags::NONE,
            is_valid.ty,
            &[self.not(is_valid), without_shifts[0]],
        );
        Some(valid.chain([invalid]).filter(|&case| case != FALSE).collect())
    }
}
