//! Keeps panics out of C++.

use crate::{Location, Outcome};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `body`, turning a panic into an error at `location`.
pub(crate) fn contain<T>(location: Location, body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("panic");
        Err(location.error(format_args!("internal error in gpu-opt: {text}")))
    })
}
