//! Divisions and conversions.

use gpu_opt_ir::Legalization;

/// What these rows remember within one function.
#[derive(Default)]
pub struct State {}

pub static TABLE: &[Legalization<crate::State>] = &[];
