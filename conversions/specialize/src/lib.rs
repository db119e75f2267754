//! Narrows index arithmetic to 32 bits and moves launch-invariant division to the host.
//!
//! A copy of each kernel is rewritten under premises about its launch ([`rewrite`], reasoning with
//! [`symbolic`]). A guard ([`evaluate`]) checks exactly those, on the host ([`launch`]) or atop the
//! kernel ([`version`]), and runs the original where they fail.

mod calls;
mod evaluate;
mod fallback;
mod job;
mod kernel;
mod launch;
mod prospect;
mod remarks;
mod rewrite;
mod sequences;
mod signature;
mod symbolic;
mod tokens;
mod version;

use calls::Helpers;
use gpu_opt_amdgcn::{CHIPSET, functions_with_targets};
use gpu_opt_ir::{Function, OptionDef, OptionKind, PassDef, PassRun};
use gpu_opt_mlir::{Op, Outcome, Value};
use job::Job;
use remarks::Obstacle;
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASSES: &[&PassDef] = &[&SPECIALIZE_INDEX_MATH];

pub const KEEP_SIGNATURES: OptionDef = OptionDef {
    name: "keep-signatures",
    kind: OptionKind::Flag,
    description: "Add no kernel and change no launch: each kernel checks its own guard",
};

pub const REMARKS: OptionDef = OptionDef {
    name: "remarks",
    kind: OptionKind::Flag,
    description: "Say at each division what was done, or why not",
};

pub static SPECIALIZE_INDEX_MATH: PassDef = PassDef {
    argument: "specialize-index-math",
    summary: "Index in 32 bits and divide by multiplying, where a guard finds that safe",
    doc: "Where a `gpu.launch_func` is in view, the host checks that the indices fit 32 bits, \
          computes magic numbers and other invariants, and launches a faster version of the kernel; \
          if the check fails it launches the original. Any other kernel checks a guard of its own.",
    options: &[CHIPSET, KEEP_SIGNATURES, REMARKS],
    dialects: &[&gpu_opt_amdgcn::DIALECT],
    upstream: &["memref"],
    run,
};

/// Marks the functions that a second run must leave alone.
pub const SPECIALIZED: &str = "gpu_opt.specialized";
/// Marks a kernel that its launches in view now use only where their guards fail.
pub const ORIGINAL: &str = "gpu_opt.original";

fn run(run: &PassRun) -> Outcome {
    let (devices, hosts): (Vec<_>, Vec<_>) =
        functions_with_targets(run)?.into_iter().partition(|(f, _)| f.on_device);
    let helpers = Helpers::among(devices.iter().map(|device| device.0.op).collect());
    let mut jobs: Vec<_> = devices.into_iter().map(|(f, target)| Job::new(f.op, target)).collect();
    let launches = find_launches(run, &hosts.iter().map(|host| host.0).collect::<Vec<_>>(), &jobs);
    for &(launch, job) in launches.iter().flat_map(|host| &host.1) {
        jobs[job].is_launched = true;
        jobs[job].is_async |= launch.results().len() != 0;
    }
    let session = run.session;
    let wants_remarks = run.flag(REMARKS.name);
    let each_job = |jobs: &[&Job], work: &(dyn Fn(&Job) + Sync)| {
        let work = |job: &&Job| {
            work(job);
            Ok(())
        };
        run.root.context().in_parallel(jobs, |job| job.function.location(), work)
    };
    let mut busy: Vec<_> = jobs.iter().collect();
    each_job(&busy, &|job| job.prepare(session, &helpers, wants_remarks))?;
    // Not sooner, as a function may be another's helper.
    busy.retain(|job| job.has_versions());
    each_job(&busy, &Job::install_guarded)?;
    let mut versions: Vec<_> = jobs.into_iter().map(Job::into_versions).collect();
    let mut names = FxHashMap::<Op, FxHashSet<String>>::default();
    for (host, launches) in launches {
        let ir = session.open(host);
        // A later launch is done before an earlier one copies it.
        for (launch, job) in launches.into_iter().rev() {
            if let Some((module, versions)) = &mut versions[job] {
                let symbols =
                    || module.body().into_iter().flat_map(|body| body.ops()).filter_map(Op::symbol);
                let names =
                    names.entry(*module).or_insert_with(|| symbols().map(str::to_owned).collect());
                launch::dispatch(versions, session, &ir, launch, names);
            }
        }
    }
    Ok(())
}

/// For each host function, its launches of the jobs' kernels, with the job's number.
fn find_launches(
    run: &PassRun,
    hosts: &[Function],
    jobs: &[Job],
) -> Vec<(Function, Vec<(Op, usize)>)> {
    if hosts.is_empty() {
        return Vec::new();
    }
    let path = |kernel: Op| {
        let module = kernel.parent().filter(|module| module.is("gpu.module"))?;
        Some((module.parent()?, vec![module.symbol()?, kernel.symbol()?]))
    };
    let kernels: FxHashMap<_, _> =
        jobs.iter().enumerate().filter_map(|(at, job)| Some((path(job.function)?, at))).collect();
    let job_of = |launch: Op| {
        let container = launch.ancestors().find(|op| op.is("builtin.module"))?;
        let job = *kernels.get(&(container, launch.attribute("kernel")?.as_symbol_path()?))?;
        // A kernel that is already lowered takes a memref as several arguments.
        let [given, taken] = [launch::arguments(launch), signature::arguments(jobs[job].function)];
        given
            .into_iter()
            .map(Value::ty)
            .eq(taken.into_iter().map(Value::ty))
            .then_some((launch, job))
    };
    let launches_in = |&host: &Function| {
        let ir = run.session.open(host);
        let ops = ir.ops();
        if run.flag(REMARKS.name) {
            let stranded =
                ops.iter().filter(|&&op| rewrite::divides(&ir, op) && ir.is_device_code(op));
            stranded.for_each(|op| Obstacle::NotOutlined.report(op.location()));
        }
        let launches = ops
            .into_iter()
            .filter(|op| op.is("gpu.launch_func") && !run.flag(KEEP_SIGNATURES.name));
        (host, launches.filter_map(job_of).collect())
    };
    hosts.iter().map(launches_in).collect()
}
