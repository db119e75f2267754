//! Integers that depend on a launch: their formulas, their bounds, and what those rest on.
//!
//! Everything here is about true integers, which never wrap.

mod form;
mod interval;
mod invariant;
mod number;
mod premise;

pub use form::{Atom, Form, Sum};
pub use interval::Interval;
pub use invariant::{Factor, FactorId, Input, Invariant, Invariants};
pub use number::{Algebra, Number, Range};
pub use premise::{Check, Guard, Premise};
