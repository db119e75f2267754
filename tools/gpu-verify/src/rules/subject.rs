//! Something to prove at several widths, and how far the proof got.

use super::unproved;
use crate::status::{Fallible, Status};
use gpu_opt_semantics::Scalar;
use gpu_opt_smt::{Claim, Program, Solver, Verdict};
use std::collections::BTreeMap;
use std::fmt;

/// The widths of integers that everything is proved at.
pub const WIDTHS: [u8; 5] = [1, 8, 16, 32, 64];
/// Rules fire at other widths too. These are checked by execution.
pub const ODD_WIDTHS: [u8; 6] = [2, 3, 4, 7, 24, 128];

const SAMPLES: u64 = 300;
/// What the solver cannot finish is checked on every input at the widths up to this.
const EXHAUSTED_WIDTH: u32 = 6;
/// That is done by execution if there are no more inputs than this, else by proof.
const EXECUTED_INPUTS: u64 = 1 << 13;

pub struct Section {
    pub title: &'static str,
    pub subjects: Vec<Subject>,
}

pub struct Subject {
    pub name: String,
    /// Markdown.
    pub doc: String,
    /// The declaration, if there is one.
    pub text: &'static str,
    pub statements: Vec<Statement>,
}

/// States the claims at some types.
pub type Claims = Box<dyn for<'p> Fn(&'p Program, &[Scalar]) -> Vec<Claim<'p>> + Sync>;

/// One identity, for any types.
pub struct Statement {
    /// Tells it from the others of its subject.
    pub label: String,
    pub claims: Claims,
    /// The types to prove it at.
    pub proved_at: Vec<Vec<Scalar>>,
    /// More types, to execute it at.
    pub tested_at: Vec<Vec<Scalar>>,
}

pub fn widest(types: &[Scalar]) -> Scalar {
    types.iter().copied().max_by_key(|ty| ty.width()).unwrap_or(Scalar::BOOL)
}

pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

#[derive(Default)]
pub struct Report {
    /// By the widest type involved: whether everything at that width is proved.
    widths: BTreeMap<(bool, u32), (Scalar, bool)>,
    /// The widths up to which every statement was executed on every input.
    exhausted: Option<u32>,
    /// Why the rest is out of reach.
    excuse: Option<&'static str>,
    problems: Vec<(Status, String)>,
}

impl Report {
    pub fn status(&self) -> Status {
        self.problems.iter().map(|&(status, _)| status).max().unwrap_or(Status::Holds)
    }

    fn is_complete(&self) -> bool {
        self.problems.is_empty() && self.widths.values().all(|&(_, proved)| proved)
    }

    fn record(&mut self, ty: Scalar, proved: bool) {
        self.widths.entry((!ty.is_integer(), ty.width())).or_insert((ty, true)).1 &= proved;
    }

    fn complain(&mut self, status: Status, label: &str, types: &[Scalar], what: impl fmt::Display) {
        let kind = if status == Status::Refuted { "counterexample" } else { "undecided" };
        let label = if label.is_empty() { String::new() } else { format!(" in {label}") };
        let at = if types.is_empty() { String::new() } else { format!(" at {}", list(types)) };
        self.problems.push((status, format!("{kind}{label}{at}: {what}")));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.problems.is_empty() {
            let lines: Vec<_> = self.problems.iter().map(|(_, text)| text.as_str()).collect();
            return f.write_str(&lines.join("\n  also "));
        }
        let widths = |wanted| list(self.widths.values().filter(|w| w.1 == wanted).map(|w| w.0));
        let proved = Some(widths(true)).filter(|proved| !proved.is_empty());
        write!(f, "proved at {}", proved.as_deref().unwrap_or("no width"))?;
        if let Some(width) = self.exhausted {
            write!(f, "; checked on every input up to {width} bits")?;
        }
        match self.excuse.filter(|_| !self.is_complete()) {
            Some(why) => write!(f, "; only sampled at {}, as {why}", widths(false)),
            None => Ok(()),
        }
    }
}

impl Subject {
    pub fn check(&self, solver: &Solver, all_widths: bool) -> Fallible<Report> {
        let listed = unproved::entry(&self.name);
        let mut report = Report { excuse: listed.map(|entry| entry.reason), ..Report::default() };
        for statement in &self.statements {
            statement.check(&mut report, solver, listed.map(|entry| entry.from), all_widths)?;
        }
        if report.problems.is_empty() && !report.is_complete() {
            self.exhaust(&mut report, &solver.share(10))?;
        }
        Ok(report)
    }

    fn exhaust(&self, report: &mut Report, solver: &Solver) -> Fallible<()> {
        for width in 2..=EXHAUSTED_WIDTH {
            let mut any = false;
            for Statement { label, claims, tested_at, .. } in &self.statements {
                for types in tested_at.iter().filter(|types| widest(types).width() == width) {
                    for claim in claims(&Program::default(), types) {
                        let verdict = match claim.exhaust(EXECUTED_INPUTS) {
                            Some(outcome) => {
                                outcome.map_or_else(Verdict::Refuted, |_| Verdict::Proved)
                            }
                            None => claim.prove(solver)?,
                        };
                        match verdict {
                            Verdict::Proved => any = true,
                            Verdict::Refuted(found) => {
                                report.complain(Status::Refuted, label, types, found);
                                return Ok(());
                            }
                            Verdict::Undecided(_) => return Ok(()),
                        }
                    }
                }
            }
            match report.exhausted {
                Some(_) if !any => break,
                _ => report.exhausted = any.then_some(width),
            }
        }
        Ok(())
    }
}

impl Statement {
    /// From `excused` bits up, a proof may be missing; it is then tried only if `all_widths`.
    fn check(
        &self,
        report: &mut Report,
        solver: &Solver,
        excused: Option<u32>,
        all_widths: bool,
    ) -> Fallible<()> {
        let label = &self.label;
        for types in &self.tested_at {
            let program = Program::default();
            let mut claims = (self.claims)(&program, types).into_iter();
            if let Some(found) = claims.find_map(|claim| claim.sample(0, SAMPLES).err()) {
                report.complain(Status::Refuted, label, types, found);
                return Ok(());
            }
        }
        let mut can_apply = false;
        for types in &self.proved_at {
            let (program, ty) = (Program::default(), widest(types));
            let started = std::time::Instant::now();
            let is_excused = excused.is_some_and(|from| ty.width() >= from);
            for claim in (self.claims)(&program, types) {
                let verdict = match is_excused && !all_widths {
                    true => claim
                        .sample(0, 10 * SAMPLES)
                        .map_or_else(Verdict::Refuted, |_| Verdict::Undecided("listed")),
                    false => claim.prove(solver)?,
                };
                report.record(ty, matches!(verdict, Verdict::Proved));
                let problem = match verdict {
                    Verdict::Undecided(why) if !is_excused => Some((Status::Undecided, why.into())),
                    Verdict::Refuted(found) => Some((Status::Refuted, found.to_string())),
                    _ => None,
                };
                if let Some((status, what)) = problem {
                    report.complain(status, label, types, what);
                    return Ok(());
                }
                can_apply = can_apply || claim.can_apply(solver)? == Some(true);
            }
            log::trace!("{label} at {} took {:.2?}", list(types), started.elapsed());
        }
        if !can_apply {
            report.complain(Status::Undecided, label, &[], "its guards can never hold");
        }
        Ok(())
    }
}
