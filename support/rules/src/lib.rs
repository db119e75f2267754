//! Rewrite rules as data, which [`rules!`] writes and both the optimizer and the prover read.
//!
//! Patterns, guards and results are all [`Expr`]s, and [`Instance::evaluate`] is their one meaning
//! in any [`Domain`](gpu_opt_semantics::Domain). Nothing here knows MLIR.

mod expr;
mod instance;
mod rule;

pub use expr::{Expr, ExprKind, FlagSet, Kept, Ty};
pub use gpu_opt_rules_macro::rules;
pub use gpu_opt_semantics::{Flags, FloatPredicate, IntPredicate, Opcode, Scalar};
pub use instance::Instance;
pub use rule::{Choice, Form, Guard, Hint, Rule, Topic, TypeClass, Variable, VariableKind};
