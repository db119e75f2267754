//! Asks the `llvm-config` that `mlir-sys` asks, from a build script.

use std::{env, io, path::Path, process::Command};

const PREFIX: &str = "MLIR_SYS_220_PREFIX";

/// The answer to `query`, whose flags are separated by spaces.
pub fn llvm_config(query: &str) -> io::Result<String> {
    println!("cargo::rerun-if-env-changed={PREFIX}");
    let bin = env::var_os(PREFIX).map(|prefix| Path::new(&prefix).join("bin")).unwrap_or_default();
    let program = bin.join("llvm-config");
    let problem = match Command::new(&program).args(query.split(' ')).output() {
        Ok(done) if done.status.success() => {
            return Ok(String::from_utf8_lossy(&done.stdout).trim().to_owned());
        }
        Ok(done) => String::from_utf8_lossy(&done.stderr).into_owned(),
        Err(problem) => problem.to_string(),
    };
    Err(io::Error::other(format!("`{} {query}` failed: {problem}", program.display())))
}
