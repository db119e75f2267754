//! How a run of the tool ends.

use std::process::ExitCode;

pub const LEGEND: &str =
    "Exit status: 0 if everything holds, 1 for a counterexample, 2 if something is undecided.";

/// A failure that ends the run, such as an unreadable file or a missing solver.
pub type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// From best to worst: the status of a run is the greatest of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Holds,
    Undecided,
    Refuted,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Holds => 0,
            Status::Refuted => 1,
            Status::Undecided => 2,
        })
    }
}
