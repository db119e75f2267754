//! Conversion semantics: a table says which ops are illegal, and each of those is either rewritten
//! or reported.

use crate::Ir;
use gpu_opt_mlir::{Context, Op, OpName, Outcome};
use rustc_hash::FxHashMap;

/// One row of a legality table. `State` is what the pass knows, such as the chip.
pub struct Legalization<State> {
    /// Names it in logs and statistics.
    pub name: &'static str,
    /// The op names that it looks at.
    pub roots: &'static [&'static str],
    pub is_illegal: fn(&State, &Ir, Op) -> bool,
    /// Replaces an illegal op by legal ones. Or else changes nothing and says why, completing
    /// "'name' op cannot be legalized: ...".
    pub rewrite: fn(&State, &Ir, Op) -> Result<(), String>,
}

/// A legality table, indexed for one context.
pub struct Conversion<State: 'static> {
    rows: FxHashMap<OpName, Vec<&'static Legalization<State>>>,
}

impl<State> Conversion<State> {
    /// Of two rows that find an op illegal, the earlier one rewrites it.
    pub fn new(
        context: Context,
        table: impl IntoIterator<Item = &'static Legalization<State>>,
    ) -> Self {
        let mut rows = FxHashMap::<_, Vec<_>>::default();
        for row in table {
            for name in row.roots.iter().filter_map(|root| context.op_name(root)) {
                rows.entry(name).or_default().push(row);
            }
        }
        Self { rows }
    }

    /// Legalizes `op`, answering whether it was illegal.
    #[inline]
    pub fn offer(&self, state: &State, ir: &Ir, op: Op) -> Outcome<bool> {
        let mut rows = self.rows.get(&op.name()).into_iter().flatten();
        let Some(row) = rows.find(|row| (row.is_illegal)(state, ir, op)) else { return Ok(false) };
        ir.record(row.name, op);
        match (row.rewrite)(state, ir, op) {
            Ok(()) => Ok(true),
            Err(why) => Err(op.error(format_args!("cannot be legalized: {why}"))),
        }
    }

    /// Legalizes the device code of a function, reporting every op that cannot be.
    pub fn apply(&self, state: &State, ir: &Ir) -> Outcome {
        let mut outcome = Ok(());
        for op in ir.ops() {
            if !ir.is_erased(op) && self.rows.contains_key(&op.name()) && ir.is_device_code(op) {
                outcome = outcome.and(self.offer(state, ir, op).map(drop));
            }
        }
        outcome
    }
}
