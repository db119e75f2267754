//! `mlir-opt` with the dialects and passes of gpu-opt, which also keeps its output file safe and
//! refuses input that would overflow the stack.

mod nesting;
mod output;

use anyhow::{Context, Result};
use gpu_opt_mlir::driver::{self, Command, Input};
use gpu_opt_mlir::{Failed, Outcome};
use output::Output;
use std::io::{self, IsTerminal, Write};
use std::{env, ffi::OsStr, fmt::Display, path::Path, process::ExitCode};

const TITLE: &str = "MLIR optimizer for AMD GPUs\n";
const VERSION: &str = concat!("gpu-opt version ", env!("CARGO_PKG_VERSION"));
const NO_PLUGINS: &str = "error: this gpu-opt holds its own copy of MLIR, which a plugin cannot \
    share. Build it with GPU_OPT_LINK=shared, or load both plugins into mlir-opt";

fn main() -> ExitCode {
    env_logger::init();
    if option_env!("GPU_OPT_HOLDS_MLIR").is_some()
        && env::args_os().any(|argument| loads_plugin(&argument))
    {
        report(NO_PLUGINS);
        return ExitCode::FAILURE;
    }
    let register = |registry| {
        gpu_opt_registry::insert_dialects(registry);
        gpu_opt_registry::register_passes();
    };
    let outcome = driver::with_command(TITLE, VERSION, register, |command| {
        run(command).unwrap_or_else(|problem| {
            report(problem);
            Err(Failed)
        })
    });
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The inner failure is one that MLIR has already reported.
fn run(command: &Command) -> Result<Outcome> {
    let from_stdin = is_standard_stream(command.input);
    if from_stdin && io::stdin().is_terminal() {
        report("(reading standard input; end it with ctrl-d)");
    }
    let Ok(input) = command.open_input() else { return Ok(Err(Failed)) };
    let name = if from_stdin { Path::new("<stdin>") } else { command.input };
    let depth = nesting::depth(name, input.bytes())?;
    nesting::with_stack_for(depth, || process(command, input))?
}

fn process(command: &Command, input: Input) -> Result<Outcome> {
    if is_standard_stream(command.output) {
        return Ok(command.process(input, None));
    }
    let name = command.output.display();
    let mut output = Output::open(command.output)
        .with_context(|| format!("cannot open output file '{name}'"))?;
    let mut written = Ok(());
    let mut sink = |bytes: &[u8]| {
        if written.is_ok() {
            written = output.write_all(bytes);
        }
    };
    let outcome = command.process(input, Some(&mut sink));
    if outcome.is_ok() {
        let kept = written.and_then(|()| output.keep());
        kept.with_context(|| format!("cannot write output file '{name}'"))?;
    }
    Ok(outcome)
}

fn report(message: impl Display) {
    // A closed standard error is no reason to panic.
    let _ = writeln!(io::stderr(), "{message:#}");
}

fn loads_plugin(argument: &OsStr) -> bool {
    let argument = argument.to_string_lossy();
    let flag = argument.strip_prefix('-').unwrap_or_default().trim_start_matches('-');
    matches!(flag.split('=').next(), Some("load-pass-plugin" | "load-dialect-plugin"))
}

fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
