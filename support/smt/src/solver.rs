//! The z3 process.

use crate::encode::{Query, poison_name, value_name};
use gpu_opt_semantics::Term;
use rustc_hash::FxHashMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MEMORY_MEGABYTES: u32 = 4096;
/// One of these is in each error that only says that a limit was reached.
const LIMIT_WORDS: [&str; 3] = ["resource limit", "canceled", "memory"];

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
    pub executable: PathBuf,
    pub limit: Limit,
}

impl Solver {
    /// The z3 that is installed with the running program, or else the one on the path.
    pub fn installed(limit: Limit) -> Self {
        let beside = || Some(std::env::current_exe().ok()?.parent()?.join("../libexec/gpu-opt/z3"));
        Self { executable: beside().filter(|path| path.is_file()).unwrap_or("z3".into()), limit }
    }

    /// The same solver with a share of the limit.
    #[must_use]
    pub fn share(&self, parts: u32) -> Self {
        Self { executable: self.executable.clone(), limit: self.limit.divided_by(parts) }
    }

    /// Whether none of these sets of assertions can be met. Each gets at least an eighth of the
    /// limit, and all together no more than eight times a time limit.
    pub(crate) fn rules_out(&self, cases: &[String]) -> Result<bool, SolverError> {
        let each = self.share(cases.len().clamp(1, 8) as u32);
        // One hard case usually means many, so a few go first.
        let started = Instant::now();
        let (few, rest) = cases.split_at(cases.len().min(2));
        for batch in [few].into_iter().chain(rest.chunks(16)) {
            let script: String =
                batch.iter().map(|case| format!("{case}(check-sat)\n(reset)\n")).collect();
            let is_late = matches!(self.limit, Limit::Time(time) if started.elapsed() / 8 > time);
            if is_late || !each.run(&script)?.lines().eq(batch.iter().map(|_| "unsat")) {
                return Ok(false);
            }
        }
        Ok(true)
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
        match first {
            "unsat" => Ok(Answer::Never),
            "sat" => read_model(query, rest).map(Answer::When).ok_or_else(unexpected),
            "unknown" | "timeout" => Ok(Answer::GaveUp),
            _ if first.starts_with("(error")
                && LIMIT_WORDS.iter().any(|why| first.contains(why)) =>
            {
                Ok(Answer::GaveUp)
            }
            _ => Err(unexpected()),
        }
    }

    fn run(&self, script: &str) -> Result<String, SolverError> {
        let mut command = Command::new(&self.executable);
        command.arg("-in").arg(format!("-memory:{MEMORY_MEGABYTES}"));
        match self.limit {
            // To z3, a limit of zero means none.
            Limit::Steps(steps) => {
                command.arg(format!("rlimit={}", steps.clamp(1, u32::MAX.into())))
            }
            Limit::Time(time) => command
                .arg(format!("-t:{}", time.as_millis().clamp(1, i32::MAX as u128)))
                .arg(format!("-T:{}", time.as_secs().min(2_000_000) + 2)),
        };
        let failed =
            |error| SolverError(format!("cannot run {}: {error}", self.executable.display()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(failed)?;
        let mut input = child.stdin.take().expect("the input is piped");
        let output = std::thread::scope(|scope| {
            // A solver that stops reading has given up or failed, and its output says which.
            scope.spawn(move || input.write_all(script.as_bytes()));
            child.wait_with_output().map_err(failed)
        })?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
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
        let (base, digits) = values.get(&*value_name(term))?.split_at_checked(2)?;
        let bits = u128::from_str_radix(digits, if base == "#x" { 16 } else { 2 }).ok()?;
        Some((term, Term::known(term.ty, bits)))
    };
    query.unknowns.iter().map(read).collect()
}
