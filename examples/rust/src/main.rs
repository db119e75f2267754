//! A small ML compiler: from a linalg op with dynamic shapes to an AMD code object.
//!
//!     tiny-compiler INPUT.mlir CHIP OUTPUT.hsaco
//!
//! It prints the host code, which launches the kernels in the code object. The C API under melior
//! cannot run a back end, so `mlir-translate`, `llc` and `ld.lld` must be on the path.

use anyhow::{Context as _, Result, bail, ensure};
use gpu_opt_melior::melior::ir::{BlockLike, Module, operation::OperationLike};
use gpu_opt_melior::melior::{Context, dialect::DialectRegistry, pass::PassManager, utility};
use gpu_opt_melior::{AmdgcnChip, PassOptions, passes::OptimizeAmdgpu};
use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs, iter};

const TILE_AND_OUTLINE: &str = "builtin.module(
    func.func(convert-linalg-to-parallel-loops,
              scf-parallel-loop-tiling{parallel-loop-tile-sizes=8,32 no-min-max-bounds},
              gpu-map-parallel-loops{mapping-policy=innermost-first},
              convert-parallel-loops-to-gpu,lower-affine,canonicalize),
    gpu-launch-sink-index-computations,gpu-kernel-outlining,canonicalize,cse)";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().collect();
    let [_, input, chip, output] = &arguments[..] else {
        bail!("usage: tiny-compiler INPUT.mlir CHIP OUTPUT.hsaco")
    };
    // A parsed chip is also safe to put in pipeline text.
    let chip: AmdgcnChip = chip.parse()?;

    let (context, registry) = (Context::new(), DialectRegistry::new());
    utility::register_all_passes();
    utility::register_all_dialects(&registry);
    gpu_opt_melior::insert_dialects(&registry);
    context.append_dialect_registry(&registry);

    let source = fs::read_to_string(input).with_context(|| format!("cannot read {input}"))?;
    let mut module = Module::parse(&context, &source).context("cannot parse the input")?;

    let passes = pipeline(&context, TILE_AND_OUTLINE)?;
    // After outlining, while the host code and the kernels are still in one module.
    passes.add_pass(OptimizeAmdgpu { chipset: Some(chip.clone()), ..Default::default() }.create()?);
    passes.run(&mut module)?;

    let lowering = format!(
        "builtin.module(gpu.module(lower-affine,convert-scf-to-cf,\
         convert-gpu-to-rocdl{{chipset={chip}}},reconcile-unrealized-casts))"
    );
    pipeline(&context, &lowering)?.run(&mut module)?;

    let mut kernels = Vec::new();
    for op in iter::successors(module.body().first_operation(), |op| op.next_in_block()) {
        match op.name().as_string_ref().as_str()? {
            "gpu.module" => kernels.push(op.to_string()),
            _ => println!("{op}"),
        }
    }
    let [kernels] = &kernels[..] else { bail!("the input must hold exactly one linalg op") };
    let llvm_ir = filter(&["mlir-translate", "--no-implicit-module", "--mlir-to-llvmir"], kernels)?;
    let llc =
        ["llc", "-O3", "-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={chip}"), "-filetype=obj"];
    filter(&["ld.lld", "--shared", "/dev/stdin", "-o", output], filter(&llc, llvm_ir)?)?;
    Ok(())
}

fn pipeline<'c>(context: &'c Context, text: &str) -> Result<PassManager<'c>> {
    let passes = PassManager::new(context);
    utility::parse_pass_pipeline(passes.as_operation_pass_manager(), text)?;
    Ok(passes)
}

/// What `command` prints when it reads `input`.
fn filter(command: &[&str], input: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {}", command[0]))?;
    child.stdin.take().context("no pipe")?.write_all(input.as_ref())?;
    let done = child.wait_with_output()?;
    ensure!(done.status.success(), "{} failed", command[0]);
    Ok(done.stdout)
}
