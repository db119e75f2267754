//! Questions to z3, and its answers.

use crate::encode::{Query, poison_name, value_name};
use crate::process::Process;
use gpu_opt_semantics::Term;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// z3 does not always notice that its time is up. It is stopped this much later.
const GRACE: Duration = Duration::from_secs(1);
/// One of these is in each error that only says that a limit was reached.
const LIMIT_WORDS: [&str; 4] = ["resource limit", "canceled", "memory", "timeout"];

/// When the solver gives up on a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// After this many of its internal steps, however busy or slow the machine is.
    Steps(u64),
    Time(Duration),
}

impl Limit {
    /// About as much work in this process, counted in terms visited.
    pub(crate) fn work(self) -> usize {
        const PER_MILLISECOND: u128 = 20_000;
        let work = match self {
            Self::Steps(steps) => 8 * u128::from(steps),
            Self::Time(time) => time.as_millis() * PER_MILLISECOND,
        };
        work.min(u32::MAX.into()) as usize
    }
    #[must_use]
    pub fn divided_by(self, parts: u32) -> Self {
        match self {
            Self::Steps(steps) => Self::Steps(steps / u64::from(parts)),
            Self::Time(time) => Self::Time(time / parts),
        }
    }
}

/// The solver could not be run, or said something that is no answer.
#[derive(Clone, Debug)]
pub struct SolverError(String);

impl std::fmt::Display for SolverError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SolverError {}

pub(crate) type Model = FxHashMap<Term, Term>;

pub(crate) enum Answer {
    Never,
    When(Model),
    GaveUp,
}

#[derive(Clone, Debug)]
pub struct Solver {
    executable: PathBuf,
    pub(crate) limit: Limit,
    idle: Arc<Mutex<Vec<Process>>>,
}

impl Solver {
    pub fn new(executable: PathBuf, limit: Limit) -> Self {
        Self { executable, limit, idle: Arc::default() }
    }

    /// The z3 that is installed with the running program, or else the one on the path.
    pub fn installed(limit: Limit) -> Self {
        let beside = || Some(std::env::current_exe().ok()?.parent()?.join("../libexec/gpu-opt/z3"));
        Self::new(beside().filter(|path| path.is_file()).unwrap_or("z3".into()), limit)
    }

    /// The same solver with a share of the limit.
    #[must_use]
    pub fn share(&self, parts: u32) -> Self {
        Self { limit: self.limit.divided_by(parts), ..self.clone() }
    }

    /// The first answer other than "never" to any of these. Each gets at least an eighth of the limit,
    /// and all together no more than eight times a time limit.
    pub(crate) fn ask_each(
        &self,
        cases: impl ExactSizeIterator<Item = Option<Query>>,
    ) -> Result<Answer, SolverError> {
        let (each, started) = (self.share(cases.len().clamp(1, 8) as u32), Instant::now());
        let is_late = || matches!(self.limit, Limit::Time(time) if started.elapsed() / 8 > time);
        for case in cases {
            match case.filter(|_| !is_late()).map_or(Ok(Answer::GaveUp), |case| each.ask(&case))? {
                Answer::Never => {}
                other => return Ok(other),
            }
        }
        Ok(Answer::Never)
    }

    pub(crate) fn ask(&self, query: &Query) -> Result<Answer, SolverError> {
        let names = query.unknowns.iter().flat_map(|&(term, may_be_poison)| {
            [Some(value_name(term)), may_be_poison.then(|| poison_name(term))]
        });
        let names = names.flatten().collect::<Vec<_>>().join(" ");
        let output =
            self.run(&format!("{}(check-sat)\n(get-value (true {names}))\n", query.text))?;
        let unexpected = || SolverError(format!("the solver answered {:?}", output.trim()));
        let (first, rest) = output.split_once('\n').ok_or_else(unexpected)?;
        let hit_limit = |text: &str| LIMIT_WORDS.iter().any(|why| text.contains(why));
        match first {
            "unsat" => Ok(Answer::Never),
            "sat" => match read_model(query, rest) {
                Some(model) => Ok(Answer::When(model)),
                None if hit_limit(rest) => Ok(Answer::GaveUp),
                None => Err(unexpected()),
            },
            "unknown" | "timeout" => Ok(Answer::GaveUp),
            _ if first.starts_with("(error") && hit_limit(first) => Ok(Answer::GaveUp),
            _ => Err(unexpected()),
        }
    }

    fn run(&self, script: &str) -> Result<String, SolverError> {
        // To z3, a limit of zero means none.
        let (option, patience) = match self.limit {
            Limit::Steps(steps) => {
                (format!("rlimit {}", steps.clamp(1, u32::MAX.into())), Duration::MAX)
            }
            Limit::Time(time) => (
                format!("timeout {}", time.as_millis().clamp(1, i32::MAX as u128)),
                time.saturating_add(GRACE),
            ),
        };
        let idle = || self.idle.lock().expect("no holder of the lock panics");
        let waiting = idle().pop();
        let process =
            waiting.map_or_else(|| Process::start(&self.executable), Ok).map_err(|error| {
                SolverError(format!("cannot run {}: {error}", self.executable.display()))
            })?;
        let (answer, process) =
            process.answer(&format!("(set-option :{option})\n{script}"), patience);
        idle().extend(process);
        Ok(answer)
    }
}

/// Reads `((name value) ...)`.
fn read_model(query: &Query, text: &str) -> Option<Model> {
    let words: Vec<_> = text.split(['(', ')', ' ', '\n']).filter(|word| !word.is_empty()).collect();
    let values: FxHashMap<_, _> = words.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    let read = |&(term, _): &(Term, bool)| {
        if values.get(&*poison_name(term)) == Some(&"true") {
            return Some((term, Term::poison(term.ty)));
        }
        let text = values.get(&*value_name(term))?;
        let bits = match text.split_at_checked(2) {
            Some(("#x", digits)) => u128::from_str_radix(digits, 16),
            Some(("#b", digits)) => u128::from_str_radix(digits, 2),
            _ => text.parse(),
        };
        Some((term, Term::known(term.ty, bits.ok()?)))
    };
    query.unknowns.iter().map(read).collect()
}
