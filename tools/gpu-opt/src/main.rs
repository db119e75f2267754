//! `mlir-opt` with the dialects and passes of gpu-opt.

use std::process::ExitCode;

fn main() -> ExitCode {
    env_logger::init();
    let outcome = gpu_opt_mlir::driver::opt_main("MLIR optimizer for AMD GPUs\n", |registry| {
        gpu_opt_registry::insert_dialects(registry);
        gpu_opt_registry::register_passes();
    });
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
