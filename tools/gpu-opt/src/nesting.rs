//! Measures how deeply the input nests before MLIR sees it. MLIR parses, prints and destroys
//! nested things by recursion, and has no limit of its own.

mod bytecode;
mod text;

use anyhow::{Context, Result, bail};
use gpu_opt_mlir::driver::set_worker_stack_size;
use std::{panic::resume_unwind, path::Path, thread};

/// Real programs stay below a hundred.
const LIMIT: usize = 4096;

/// Several times what the hungriest parser or pass takes for one level.
const STACK_PER_LEVEL: usize = 32 << 10;

/// What the main thread and MLIR's workers normally have.
const USUAL_STACK: usize = 8 << 20;

/// The depth of `contents`, which are text or bytecode, or an error if it is past the limit.
pub fn depth(name: &Path, contents: &[u8]) -> Result<usize> {
    let found = match bytecode::depth(contents) {
        Some(depth) if depth <= LIMIT => Ok(depth),
        Some(_) => Err(String::new()),
        None => text::depth(contents).map_err(|offset| line_and_column(&contents[..offset])),
    };
    found.or_else(|place| {
        let name = name.display();
        bail!("{name}{place}: error: nesting is deeper than the limit of {LIMIT} levels")
    })
}

fn line_and_column(before: &[u8]) -> String {
    let mut lines = before.rsplit(|&byte| byte == b'\n');
    let column = lines.next().map_or(0, <[u8]>::len);
    format!(":{}:{}", lines.count() + 1, column + 1)
}

/// Runs `body` where it and MLIR's workers have the stack for `depth` levels. Ordinary input gets
/// no larger stacks, which would count against a cap on the address space.
pub fn with_stack_for<T: Send>(depth: usize, body: impl FnOnce() -> T + Send) -> Result<T> {
    let needed = depth * STACK_PER_LEVEL;
    if needed <= USUAL_STACK / 2 {
        return Ok(body());
    }
    let size = USUAL_STACK + needed;
    thread::scope(|scope| {
        set_worker_stack_size(size)?;
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, body)?;
        anyhow::Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
    .with_context(|| format!("error: no memory for a stack that holds {depth} levels of nesting"))
}
