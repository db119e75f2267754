//! `mlir-lsp-server` with the dialects of gpu-opt.

use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = gpu_opt_mlir::driver::language_server(gpu_opt_registry::insert_dialects);
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
