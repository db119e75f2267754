//! Claims that one computation refines another, checked by execution and by a solver.
//!
//! Code written against [`Domain`](gpu_opt_semantics::Domain) runs twice, in the two [`Run`]s of a
//! [`Program`]. The [`Claim`] that relates them is itself a term of that program, so executing it and
//! handing it to the solver ask the same question. Nothing here knows MLIR.

#[cfg(test)]
mod agreement;
mod cases;
mod claim;
mod encode;
mod execute;
mod fusion;
mod instance;
mod normal;
mod parts;
mod polynomial;
mod process;
mod program;
mod prove;
mod run;
mod search;
mod solver;
mod strategy;
mod twins;
mod word;

pub use claim::{Behaviour, Claim, Counterexample, Fault, Shown};
pub use program::{Program, Side};
pub use prove::{APPROXIMATE, Verdict};
pub use run::Run;
pub use search::{Tested, interesting_bits};
pub use solver::{Limit, Solver, SolverError};
pub use word::SymbolicWord;
