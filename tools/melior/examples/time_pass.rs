//! `time_pass FILE PASS [CHIP]` prints the seconds that one pass takes through this API, on one
//! thread. `./x bench interfaces` runs it.

use anyhow::{Context as _, Result, bail};
use gpu_opt_melior::{PassOptions, passes::*};
use melior::{Context, ir::Module, pass::Pass, pass::PassManager};
use std::{env, fs, time::Instant};

fn create(pass: &str, chip: Option<&str>) -> Result<Pass> {
    macro_rules! one_of {
        ($($with_chip:ident),*; $($plain:ident),*) => {
            match pass {
                $($with_chip::ARGUMENT => {
                    let mut options = $with_chip::default();
                    options.chipset = chip.map(str::parse).transpose()?;
                    options.create()?
                })*
                $($plain::ARGUMENT => $plain::default().create()?,)*
                _ => bail!("unknown pass '{pass}'"),
            }
        };
    }
    Ok(one_of!(
        LegalizeAmdgpu, LegalizeR600, GpuCombine, HoistConstants, SpecializeIndexMath, OptimizeAmdgpu;
        ConvertAmdgcnToLlvm, ConvertR600ToLlvm, EmulateTargetOps
    ))
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().collect();
    let [_, file, pass, chip @ ..] = &arguments[..] else {
        bail!("usage: time_pass FILE PASS [CHIP]")
    };
    let context = Context::new_with_threading(false);
    gpu_opt_melior::load_dialects(&context);
    let mut module = Module::parse(&context, &fs::read_to_string(file)?).context("bad input")?;

    let passes = PassManager::new(&context);
    passes.enable_verifier(false);
    passes.add_pass(create(pass, chip.first().map(String::as_str))?);
    let start = Instant::now();
    passes.run(&mut module)?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
