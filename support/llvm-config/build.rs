//! Says what to install if MLIR 22 is missing. This crate has no dependencies so that the check runs
//! before `mlir-sys` is built, which would only name the command that failed.

#[path = "src/lib.rs"]
mod query;

use query::llvm_config;
use std::{error::Error, path::Path};

const ADVICE: [&str; 4] = [
    "gpu-opt needs LLVM and MLIR 22.",
    "Debian: apt-get install libmlir-22-dev llvm-22-dev libpolly-22-dev clang-22 libclang-22-dev \
     libzstd-dev zlib1g-dev libxml2-dev libz3-dev",
    "conda-forge: mlir=22 llvmdev=22 libclang=22 clang-22 zlib zstd libxml2-devel",
    "Then set MLIR_SYS_220_PREFIX to their prefix, such as /usr/lib/llvm-22.",
];

fn check() -> Result<(), Box<dyn Error>> {
    let version = llvm_config("--version")?;
    if !version.starts_with("22.") {
        return Err(format!("llvm-config belongs to LLVM {version}").into());
    }
    let headers = llvm_config("--includedir")?;
    if !Path::new(&headers).join("mlir-c").exists() {
        return Err(format!("{headers} has no headers of MLIR").into());
    }
    Ok(())
}

fn main() {
    if let Err(problem) = check() {
        for line in problem.to_string().lines().chain(ADVICE) {
            println!("cargo::error={line}");
        }
    }
}
