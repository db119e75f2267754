//! Defining rewrite patterns for a host's own driver.

use crate::handle::string_ref;
use crate::{Block, Context, Failed, Op, Outcome, Value, panic::contain};
use mlir_sys::*;
use std::{cell::Cell, ffi::c_void, ptr::null_mut, sync::Arc};

handle!(
    /// A host's `RewritePatternSet`.
    PatternSet(MlirRewritePatternSet)
);
handle!(
    /// The rewriter of a host's driver, which must hear of every change.
    Rewriter(MlirRewriterBase)
);

/// Rewrites an op and answers `true`, or changes nothing and answers `false`. MLIR calls it from
/// several threads.
pub type Rewrite = Arc<dyn Fn(Op, Rewriter) -> Outcome<bool> + Send + Sync>;

impl PatternSet {
    /// Adds a pattern that offers each op called `root` to `rewrite`.
    pub fn add(self, context: Context, root: &str, rewrite: Rewrite) {
        let callbacks = MlirRewritePatternCallbacks {
            construct: None,
            destruct: Some(destruct),
            matchAndRewrite: Some(match_and_rewrite),
        };
        let (root, state) = (string_ref(root), Box::into_raw(Box::new(rewrite)).cast());
        unsafe {
            let pattern =
                mlirOpRewritePatternCreate(root, 1, context.raw(), callbacks, state, 0, null_mut());
            mlirRewritePatternSetAdd(self.raw(), pattern);
        }
    }
}

unsafe extern "C" fn destruct(rewrite: *mut c_void) {
    drop(unsafe { Box::from_raw(rewrite.cast::<Rewrite>()) });
}

unsafe extern "C" fn match_and_rewrite(
    _pattern: MlirRewritePattern,
    op: MlirOperation,
    rewriter: MlirPatternRewriter,
    rewrite: *mut c_void,
) -> MlirLogicalResult {
    let (op, rewrite) = (Op::wrap(op), unsafe { &*rewrite.cast::<Rewrite>() });
    let rewriter = Rewriter::wrap(unsafe { mlirPatternRewriterAsBase(rewriter) });
    let outcome = contain(op.location(), || rewrite(op, rewriter));
    if outcome.is_err() {
        OUTCOME.set(Err(Failed));
    }
    MlirLogicalResult { value: (outcome == Ok(true)).into() }
}

thread_local!(static OUTCOME: Cell<Outcome> = const { Cell::new(Ok(())) });
thread_local!(static RUNS: Cell<u64> = const { Cell::new(0) });

/// Fails if a pattern on this thread has reported an error or panicked since the last call. To its
/// driver a pattern can only say that it did not match, so the host's pass must ask.
pub fn take_outcome() -> Outcome {
    RUNS.set(RUNS.get() + 1);
    OUTCOME.replace(Ok(()))
}

/// How many runs of a driver [`take_outcome`] has ended on this thread.
pub fn finished_runs() -> u64 {
    RUNS.get()
}

impl Rewriter {
    /// Inserts a detached op before `anchor`, or at the end of `block`.
    pub fn insert(self, block: Block, anchor: Option<Op>, op: Op) {
        unsafe {
            match anchor {
                Some(anchor) => mlirRewriterBaseSetInsertionPointBefore(self.raw(), anchor.raw()),
                None => mlirRewriterBaseSetInsertionPointToEnd(self.raw(), block.raw()),
            }
            mlirRewriterBaseInsert(self.raw(), op.raw());
        }
    }

    /// Replaces and erases `op`.
    pub fn replace(self, op: Op, results: &[Value]) {
        let (count, results) = (results.len() as isize, results.as_ptr().cast());
        unsafe { mlirRewriterBaseReplaceOpWithValues(self.raw(), op.raw(), count, results) }
    }

    pub fn erase(self, op: Op) {
        unsafe { mlirRewriterBaseEraseOp(self.raw(), op.raw()) }
    }

    /// Runs `change`, which changes `op` in place.
    pub fn modify(self, op: Op, change: impl FnOnce()) {
        unsafe { mlirRewriterBaseStartOpModification(self.raw(), op.raw()) };
        change();
        unsafe { mlirRewriterBaseFinalizeOpModification(self.raw(), op.raw()) };
    }
}
