//! What operations mean, independent of MLIR.
//!
//! Code written against [`Domain`] runs three ways: over numbers it computes ([`Machine`]), over IR
//! values it builds ops, and over solver terms it states a theorem.

mod domain;
mod eval;
pub mod facts;
mod op_def;
mod opcode;
mod scalar;
mod typed;

pub use domain::{Domain, Term, TermKind};
pub use eval::{Machine, RcpRounding, Undefined, evaluate};
pub use gpu_opt_macros::op;
pub use op_def::{AttributeDef, AttributeKind, Constraint, Effects, Meaning, OpDef, OperandDef};
pub use opcode::{Flags, FloatPredicate, IntPredicate, Opcode};
pub use scalar::{Scalar, mask, sign_extend};
pub use typed::{Bool, F16, F32, F64, I32, I64, Int, Integer, Operand, Real, Typed};
