//! Proves the rules of gpu-opt, and checks any rewrite of an MLIR function.

mod compare;
mod lower;
mod rules;
mod status;

use clap::{Args, Parser};
use compare::Method;
use gpu_opt_smt::{Limit, Solver};
use status::Status;
use std::{path::PathBuf, process::ExitCode, time::Duration};

/// Proves the rules of gpu-opt, and checks any rewrite of an MLIR function.
#[derive(Parser)]
#[command(name = "gpu-verify", version, after_help = status::LEGEND)]
enum Command {
    /// Prove the declared rules, the analysis and the formulas of the expansions
    Rules {
        #[command(flatten)]
        options: rules::Options,
        #[command(flatten)]
        solver: CountedSolver,
    },
    /// Drop each guard of each rule and add each flag, and report which changes are still right
    Mutants {
        #[command(flatten)]
        selection: rules::Selection,
        #[command(flatten)]
        solver: CountedSolver,
    },
    /// Prove that each function of AFTER refines its namesake in BEFORE
    Diff {
        #[command(flatten)]
        files: compare::Files,
        /// Give up on a question to the solver after this many seconds
        #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
        timeout: Duration,
        #[command(flatten)]
        solver: SolverPath,
    },
    /// Like diff, but only execute both functions on random and edge inputs
    Sample {
        #[command(flatten)]
        files: compare::Files,
        /// How many inputs to try on each function
        #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
        count: u64,
        /// Picks the inputs
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(Args)]
struct SolverPath {
    /// The z3 executable [default: the one installed with this tool, else the one on the path]
    #[arg(long, value_name = "PATH")]
    solver: Option<PathBuf>,
}

impl SolverPath {
    fn with(self, limit: Limit) -> Solver {
        match self.solver {
            Some(executable) => Solver::new(executable, limit),
            None => Solver::installed(limit),
        }
    }
}

/// A solver whose answers do not depend on the speed or load of the machine.
#[derive(Args)]
struct CountedSolver {
    /// Give up on a question to the solver after this many million of its steps
    #[arg(long, value_name = "MILLIONS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=4000))]
    steps: u64,
    #[command(flatten)]
    path: SolverPath,
}

impl CountedSolver {
    fn build(self) -> Solver {
        self.path.with(Limit::Steps(self.steps * 1_000_000))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number")
}

fn main() -> ExitCode {
    env_logger::init();
    let outcome = match Command::parse() {
        Command::Rules { options, solver } => rules::prove(&options, &solver.build()),
        Command::Mutants { selection, solver } => rules::check_mutants(&selection, &solver.build()),
        Command::Diff { files, timeout, solver } => {
            files.compare(&Method::Prove(solver.with(Limit::Time(timeout))))
        }
        Command::Sample { files, count, seed } => files.compare(&Method::Sample { count, seed }),
    };
    let status = outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Status::Undecided
    });
    status.into()
}
