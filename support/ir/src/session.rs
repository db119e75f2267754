//! The state of a pass or pattern set, and of its work on one function.

use crate::{Function, analysis::Analysis, branch::Split, constants::Constants, tables::Tables};
use crate::{function::Siblings, spares::Spares};
use gpu_opt_mlir::pattern::Rewriter;
use gpu_opt_mlir::{Context, Op, Value, pass::command_line_has};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::mem::take;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the threads of one pass or pattern set share. It serves a single context.
pub struct Session {
    name: &'static str,
    idle: Mutex<Vec<Storage>>,
    pub(crate) siblings: Siblings,
    /// Kept here because release builds of LLVM compile `llvm::Statistic` away.
    statistics: Option<Mutex<BTreeMap<&'static str, u64>>>,
}

/// What the work on one function leaves for the next. Only the tables and spares hold anything.
#[derive(Default)]
struct Storage {
    tables: Tables,
    analysis: Analysis,
    constants: Constants,
    spares: Spares,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// `name` heads the statistics and is the target of log records.
    pub fn new(name: &'static str) -> Self {
        let statistics = command_line_has("mlir-pass-statistics").then(Mutex::default);
        Self { name, idle: Mutex::default(), siblings: Siblings::default(), statistics }
    }

    /// Starts work on `function`. Until the result is dropped, change the function only through it.
    pub fn open(&self, function: Function) -> Ir<'_> {
        self.open_for(function, None)
    }

    /// Frees the ops kept for reuse. A pass calls this after each run, as it may outlive its context.
    pub(crate) fn release_spares(&self) {
        lock(&self.idle).iter().for_each(|storage| storage.spares.release());
    }

    pub(crate) fn open_for(&self, function: Function, rewriter: Option<Rewriter>) -> Ir<'_> {
        let Storage { tables, analysis, constants, spares } =
            lock(&self.idle).pop().unwrap_or_default();
        Ir {
            session: self,
            context: function.op.context(),
            function,
            index_widths: match function.op.stated_index_width() {
                Some(width) => [width; 2],
                None => [64, 32],
            },
            rewriter,
            tables,
            analysis,
            constants,
            spares,
            symbols: RefCell::default(),
            splits: RefCell::default(),
            erased: RefCell::default(),
            fired: RefCell::default(),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.release_spares();
        let Some(counts) = &self.statistics else { return };
        let line = |(pattern, count): (&&str, &u64)| format!("  (S) {count} {pattern}\n");
        let lines: String = lock(counts).iter().map(line).collect();
        if !lines.is_empty() {
            // A closed standard error is no reason to fail.
            let _ = write!(std::io::stderr(), "{}\n{lines}", self.name);
        }
    }
}

/// One function as a pass sees it: its view, analysis, builder and editor.
pub struct Ir<'s> {
    session: &'s Session,
    context: Context,
    function: Function,
    index_widths: [u32; 2],
    pub(crate) rewriter: Option<Rewriter>,
    pub(crate) tables: Tables,
    pub(crate) analysis: Analysis,
    pub(crate) constants: Constants,
    pub(crate) spares: Spares,
    /// The value behind each symbolic term of any builder.
    pub(crate) symbols: RefCell<Vec<Value>>,
    pub(crate) splits: RefCell<Vec<Split>>,
    pub(crate) erased: RefCell<Vec<Op>>,
    fired: RefCell<FxHashMap<&'static str, u64>>,
}

impl Ir<'_> {
    #[inline]
    pub fn context(&self) -> Context {
        self.context
    }

    #[inline]
    pub fn function(&self) -> Function {
        self.function
    }

    /// The widths that `index` may be lowered to, widest first. A rewrite must hold at each.
    #[inline]
    pub fn index_widths(&self) -> &[u32] {
        &self.index_widths[..if self.index_widths[0] == self.index_widths[1] { 1 } else { 2 }]
    }

    /// Whether a host's pattern driver is in charge. It must then hear of every change, it removes
    /// dead ops itself, and nothing is remembered from one op to the next.
    #[inline]
    pub fn is_pattern(&self) -> bool {
        self.rewriter.is_some()
    }

    /// Logs and counts that `pattern` is about to rewrite `op`.
    #[inline]
    pub fn record(&self, pattern: &'static str, op: Op) {
        log::debug!(target: self.session.name, "{pattern} at {}", op.location());
        if self.session.statistics.is_some() {
            *self.fired.borrow_mut().entry(pattern).or_default() += 1;
        }
    }
}

impl Drop for Ir<'_> {
    fn drop(&mut self) {
        // After a panic the IR may be half changed; leaking is the safe way out.
        if std::thread::panicking() {
            return;
        }
        self.finish_branches();
        self.release_erased();
        self.constants.destroy_unused();
        if let Some(counts) = &self.session.statistics {
            let mut counts = lock(counts);
            for (pattern, count) in self.fired.take() {
                *counts.entry(pattern).or_default() += count;
            }
        }
        self.analysis.clear();
        let (analysis, constants) = (take(&mut self.analysis), take(&mut self.constants));
        let (tables, spares) = (take(&mut self.tables), take(&mut self.spares));
        lock(&self.session.idle).push(Storage { tables, analysis, constants, spares });
    }
}
