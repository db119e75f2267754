//! Decides a claim, trying the cheap ways first.

use crate::encode::is_product;
use crate::execute::{Executor, Finding};
use crate::program::{FALSE, Node, TRUE};
use crate::solver::{Answer, Model};
use crate::{Claim, Counterexample, Side, Solver, SolverError};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Term};

/// Most wrong claims fail on one of this many inputs, which is quicker than asking the solver.
const QUICK_SAMPLES: u64 = 50;
/// A function gets this many, unless that would execute over `SAMPLED_TERMS`.
const PATIENT_SAMPLES: u64 = 2000;
const SAMPLED_TERMS: u64 = 100_000;

const GAVE_UP: &str = "the solver reached its limit";
/// The reason for a claim that fails unless the first side is allowed some approximation.
pub const APPROXIMATE: &str = "the result depends on what reassoc, arcp or afn is taken to allow";
const UNCONFIRMED: &str = "execution does not confirm the solver's counterexample";

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    Refuted(Counterexample),
    /// With the reason.
    Undecided(&'static str),
}

/// What a claim is about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A few ops, all of which matter.
    Identity,
    /// Code that is mostly the same on both sides, and may well be wrong.
    Function,
}

impl Claim<'_> {
    pub fn prove(&self, solver: &Solver) -> Result<Verdict, SolverError> {
        self.prove_as(Kind::Identity, solver)
    }

    fn prove_as(&self, kind: Kind, solver: &Solver) -> Result<Verdict, SolverError> {
        let mirrored = self.violation_by_condition();
        if mirrored == FALSE {
            return Ok(Verdict::Proved);
        }
        let mut executor = Executor::new(self);
        let most = if kind == Kind::Function { PATIENT_SAMPLES } else { QUICK_SAMPLES };
        let samples = (SAMPLED_TERMS / executor.len().max(1) as u64).clamp(QUICK_SAMPLES, most);
        if let Err(found) = executor.sample(0, samples) {
            return Ok(Verdict::Refuted(executor.small_counterexample(found)));
        }
        if let Some(parts) = self.parts() {
            if Self::all_hold(&parts, kind, solver)? {
                return Ok(Verdict::Proved);
            }
        } else if kind == Kind::Function
            && let Some(merged) = self.with_twins_merged(&solver.share(4))?
            && Self::all_hold(&[merged], Kind::Identity, &solver.share(2))?
        {
            return Ok(Verdict::Proved);
        }
        let cone = self.program.cone(&self.terms());
        let approximates = cone.iter().any(|(_, node)| matches!(node, Node::Approximate { .. }));
        let chooses =
            cone.iter().any(|(_, n)| matches!(n, Node::Choice { side: Side::Before, .. }));
        // Each question is nearer to the claim than the last, and harder. The third is the claim.
        // No stage can tell what an approximation allows.
        for stage in 0..if chooses { 3 - u32::from(approximates) } else { 1 } {
            let violation = match stage {
                0 => mirrored,
                1 => self.violation_of_instances(false),
                _ => self.violation(),
            };
            let is_instance = stage < 2 && (chooses || approximates);
            let sampled = is_instance.then(|| self.sampled_model(violation)).flatten();
            let answer = sampled.map_or_else(|| self.program.solve(violation, solver), Ok)?;
            let assignment = match answer {
                Answer::Never => return Ok(Verdict::Proved),
                Answer::GaveUp => return Ok(Verdict::Undecided(GAVE_UP)),
                Answer::When(model) => assignment(&executor, &model),
            };
            let finding = executor.check(&assignment);
            if finding == Finding::Violated || finding == Finding::Doubtful && stage == 2 {
                return Ok(Verdict::Refuted(executor.small_counterexample(assignment)));
            }
        }
        Ok(Verdict::Undecided(if approximates { APPROXIMATE } else { UNCONFIRMED }))
    }

    /// Inputs on which `condition` holds, if they are easy to hit.
    fn sampled_model(&self, condition: Term) -> Option<Answer> {
        let never = Claim::that(self.program, self.program.not(condition));
        let mut executor = Executor::new(&never);
        let found = executor.sample(0, 4 * QUICK_SAMPLES).err()?;
        Some(Answer::When(executor.leaves.iter().map(|leaf| leaf.term).zip(found).collect()))
    }

    fn all_hold(claims: &[Self], kind: Kind, solver: &Solver) -> Result<bool, SolverError> {
        for claim in claims {
            if !matches!(claim.prove_as(kind, solver)?, Verdict::Proved) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Like [`prove`](Self::prove), but tries harder to show a failure: by many more samples if the
    /// solver gives up, and with small inputs that are not poison if there are any.
    pub fn prove_or_explain(&self, solver: &Solver) -> Result<Verdict, SolverError> {
        let verdict = self.prove_as(Kind::Function, solver)?;
        let found = match &verdict {
            Verdict::Proved => return Ok(verdict),
            Verdict::Refuted(found) => found,
            Verdict::Undecided(_) => {
                let count =
                    solver.limit.work() / 10 / self.program.cone(&self.terms()).len().max(100);
                return Ok(self.sample(1, count as u64).err().map_or(verdict, Verdict::Refuted));
            }
        };
        let mut executor = Executor::new(self);
        for bits in [4, 8, 128] {
            let small = |value: Term| self.is_small(value, bits);
            if found.inputs.iter().all(|&(_, value)| small(value) == TRUE) {
                break;
            }
            let inputs = self.program.inputs().into_iter().map(|input| small(input.term));
            let wanted =
                inputs.fold(self.violation_of_instances(true), |a, b| self.program.and(b, a));
            if let Answer::When(model) = self.program.solve(wanted, &solver.share(100))? {
                let assignment = assignment(&executor, &model);
                if executor.check(&assignment) == Finding::Violated {
                    return Ok(Verdict::Refuted(executor.small_counterexample(assignment)));
                }
            }
        }
        Ok(verdict)
    }

    /// The violation of the mirrored instances. If it has large ops and one input that is a condition,
    /// that is fixed in turn, which often leaves the two sides equal.
    fn violation_by_condition(&self) -> Term {
        let (program, whole) = (self.program, self.violation_of_instances(true));
        let cone = program.cone(&[whole]);
        let is_condition =
            |(term, node): &&(Term, Node)| term.ty == TRUE.ty && program.may_be_poison(*node);
        let is_large = |(_, node): &(Term, Node)| matches!(node, Node::Apply { opcode, .. } if is_product(*opcode));
        let conditions: Vec<_> = cone.iter().filter(is_condition).collect();
        let (&[&(condition, _)], true) = (&conditions[..], cone.iter().any(is_large)) else {
            return whole;
        };
        let is_settled = |value| {
            let terms =
                program.substitute(&self.terms(), |term, _| (term == condition).then_some(value));
            self.with_terms(&terms).violation_of_instances(true) == FALSE
        };
        if [TRUE, FALSE, Term::poison(condition.ty)].into_iter().all(is_settled) {
            FALSE
        } else {
            whole
        }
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
}

fn assignment(executor: &Executor, model: &Model) -> Vec<Term> {
    let value = |term: Term| model.get(&term).copied().unwrap_or(Term::known(term.ty, 0));
    executor.leaves.iter().map(|leaf| value(leaf.term)).collect()
}
