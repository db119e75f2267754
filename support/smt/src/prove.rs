//! Decides a claim, trying the cheap ways first.

use crate::encode::{Query, is_product};
use crate::execute::{Executor, Finding};
use crate::program::{FALSE, Node, TRUE};
use crate::solver::{Answer, Model};
use crate::{Claim, Counterexample, Side, Solver, SolverError};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Term};

/// Most wrong claims fail on one of this many inputs, which is quicker than starting the solver.
const QUICK_SAMPLES: u64 = 200;

const GAVE_UP: &str = "the solver reached its limit";
const APPROXIMATE: &str = "the result depends on what reassoc, arcp or afn is taken to allow";
const UNCONFIRMED: &str = "execution does not confirm the solver's counterexample";

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    Refuted(Counterexample),
    /// With the reason.
    Undecided(&'static str),
}

impl Claim<'_> {
    pub fn prove(&self, solver: &Solver) -> Result<Verdict, SolverError> {
        let mirrored = self.violation_of_instances(true);
        if mirrored == FALSE {
            return Ok(Verdict::Proved);
        }
        let mut executor = Executor::new(self);
        if let Err(found) = executor.sample(0, QUICK_SAMPLES) {
            return Ok(Verdict::Refuted(executor.small_counterexample(found)));
        }
        let cone = self.program.cone(&self.terms());
        let approximates = cone.iter().any(|(_, node)| matches!(node, Node::Approximate { .. }));
        let chooses =
            cone.iter().any(|(_, n)| matches!(n, Node::Choice { side: Side::Before, .. }));
        // Each question is nearer to the claim than the last, and harder. The third is the claim.
        for stage in 0..if chooses { 3 } else { 1 } {
            let violation = match stage {
                0 => mirrored,
                1 => self.violation_of_instances(false),
                _ => self.violation(),
            };
            let assignment = match self.solve(violation, solver)? {
                Answer::Never => return Ok(Verdict::Proved),
                Answer::GaveUp => return Ok(Verdict::Undecided(GAVE_UP)),
                Answer::When(model) => assignment(&executor, &model),
            };
            let finding = executor.check(&assignment);
            if finding == Finding::Violated
                || finding == Finding::Doubtful && stage == 2 && !approximates
            {
                return Ok(Verdict::Refuted(executor.small_counterexample(assignment)));
            }
        }
        Ok(Verdict::Undecided(if approximates { APPROXIMATE } else { UNCONFIRMED }))
    }

    /// Like [`prove`](Self::prove), but also asks the solver for a counterexample with small inputs
    /// that are not poison, which is easier to read.
    pub fn prove_or_explain(&self, solver: &Solver) -> Result<Verdict, SolverError> {
        let verdict = self.prove(solver)?;
        let Verdict::Refuted(found) = &verdict else { return Ok(verdict) };
        let mut executor = Executor::new(self);
        for bits in [4, 8, 128] {
            let small = |value: Term| self.is_small(value, bits);
            if found.inputs.iter().all(|&(_, value)| small(value) == TRUE) {
                break;
            }
            let inputs = self.program.inputs().into_iter().map(|input| small(input.term));
            let wanted =
                inputs.fold(self.violation_of_instances(true), |a, b| self.program.and(b, a));
            if let Answer::When(model) = self.solve(wanted, &solver.share(30))? {
                let assignment = assignment(&executor, &model);
                if executor.check(&assignment) == Finding::Violated {
                    return Ok(Verdict::Refuted(executor.small_counterexample(assignment)));
                }
            }
        }
        Ok(verdict)
    }

    /// Whether `value` is a float, or an integer that fits `bits` bits with its sign.
    fn is_small(&self, value: Term, bits: u32) -> Term {
        let (program, ty) = (self.program, value.ty);
        if !ty.is_integer() || ty.width() <= bits {
            return program.not(program.is_poison(value));
        }
        let shifted = [value, Term::known(ty, 1 << (bits - 1))];
        let shifted = program.apply(Opcode::Add, Flags::NONE, ty, &shifted);
        program.holds(program.compare(IntPredicate::Ult, shifted, Term::known(ty, 1 << bits)))
    }

    /// Whether some input meets the precondition without making the first side undefined. `None` if
    /// the solver cannot tell.
    pub fn can_apply(&self, solver: &Solver) -> Result<Option<bool>, SolverError> {
        let never = Claim::that(self.program, self.program.not(self.applies()));
        let never = never.with_terms(&self.program.substitute(&never.terms(), |term, node| {
            matches!(node, Node::Choice { .. }).then_some(Term::known(term.ty, 0))
        }));
        Ok(match never.prove(solver)? {
            Verdict::Proved => Some(false),
            Verdict::Refuted(_) => Some(true),
            Verdict::Undecided(_) => None,
        })
    }

    /// Can `condition` hold?
    fn solve(&self, condition: Term, solver: &Solver) -> Result<Answer, SolverError> {
        let condition = self.program.undecided_part(condition);
        if condition == FALSE {
            return Ok(Answer::Never);
        }
        let exact = Query::new(self.program, condition, false);
        let is_product = |(_, node): &(Term, Node)| match node {
            Node::Apply { opcode, .. } => is_product(*opcode),
            _ => matches!(node, Node::Reciprocal { .. }),
        };
        if !exact.has_quantifier && self.program.cone(&[condition]).iter().any(is_product) {
            let query = Query::new(self.program, condition, true);
            if let Answer::Never = solver.share(8).ask(&query, "(check-sat)")? {
                return Ok(Answer::Never);
            }
        }
        solver.ask(&exact, "(check-sat)")
    }
}

fn assignment(executor: &Executor, model: &Model) -> Vec<Term> {
    let value = |term: Term| model.get(&term).copied().unwrap_or(Term::known(term.ty, 0));
    executor.leaves.iter().map(|leaf| value(leaf.term)).collect()
}
