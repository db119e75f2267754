//! Narrows index arithmetic to 32 bits and moves launch-invariant division to the host.
//!
//! A copy of each kernel is rewritten under premises about its launch ([`rewrite`], reasoning with
//! [`symbolic`]). A guard ([`evaluate`]) checks exactly those, on the host ([`launch`]) or atop the
//! kernel ([`version`]), and runs the original where they fail.

mod calls;
mod evaluate;
mod fallback;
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
use gpu_opt_amdgcn::{CHIPSET, Target, functions_with_targets};
use gpu_opt_ir::{Function, OptionDef, OptionKind, PassDef, PassRun, Session, is_kernel};
use gpu_opt_mlir::{Attribute, Op, Outcome, Value};
use kernel::Fast;
use launch::Versions;
use prospect::Prospect;
use remarks::Obstacle;
use rewrite::{Mode, Setting};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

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

/// A device function to work on.
struct Job {
    function: Op,
    target: Option<Target>,
    is_launched: bool,
    is_async: bool,
    /// The versions in the order in which a launch tries them.
    made: Mutex<Vec<(Fast, &'static str)>>,
}

fn run(run: &PassRun) -> Outcome {
    let (devices, hosts): (Vec<_>, Vec<_>) =
        functions_with_targets(run)?.into_iter().partition(|(f, _)| f.on_device);
    let helpers = Helpers::among(devices.iter().map(|device| device.0.op).collect());
    let mut jobs: Vec<_> = devices
        .into_iter()
        .map(|(function, target)| Job {
            function: function.op,
            target,
            is_launched: false,
            is_async: false,
            made: Mutex::default(),
        })
        .collect();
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
    each_job(&busy, &|job| {
        if is_candidate(job.function) {
            *job.made() = job.specialize(session, &helpers, wants_remarks);
        }
    })?;
    // Not sooner, as a function may be another's helper.
    busy.retain(|job| !job.made().is_empty());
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

fn is_candidate(function: Op) -> bool {
    matches!(function.name().as_str(), "gpu.func" | "func.func" | "llvm.func")
        && function.attribute(SPECIALIZED).is_none()
        && function.stated_index_width().is_none_or(|width| width == 32 || width == 64)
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

impl Job {
    fn specialize(
        &self,
        session: &Session,
        helpers: &Helpers,
        wants_remarks: bool,
    ) -> Vec<(Fast, &'static str)> {
        let is_kernel = is_kernel(self.function);
        let inlined = is_kernel.then(|| helpers.inlined(self.function)).flatten();
        let source = inlined.unwrap_or(self.function);
        let prospect = Prospect::of(&session.open(Function { op: source, on_device: true }));
        let modes = prospect.modes(self.is_launched, is_kernel);
        if modes.is_empty() && wants_remarks {
            prospect.divisions.iter().for_each(|op| Obstacle::Registers.report(op.location()));
        }
        let make = |mode, hints| {
            kernel::specialize(
                session,
                [self.function, source],
                Setting { mode, target: self.target, headroom: prospect.headroom(), hints },
            )
        };
        // If no mode pays, the first says why, since the others know less.
        let mut attempts = modes.iter().map(|&mode| (make(mode, None), mode));
        let pays = |attempt: &((Option<Fast>, _), _)| attempt.0.0.is_some();
        let chosen = match attempts.next() {
            Some(first) if !pays(&first) => attempts.find(pays).or(Some(first)),
            first => first,
        };
        let fast = chosen.and_then(|((fast, remarks), mode)| {
            if wants_remarks {
                remarks.report(mode);
            }
            fast
        });
        let hints = fast.as_ref().and_then(|fast| Some(fast.plan.as_ref()?.hints.clone()));
        let tight =
            hints.filter(|_| prospect.is_small).and_then(|hints| make(Mode::Host, Some(hints)).0);
        inlined.into_iter().for_each(Op::destroy);
        [tight.zip(Some("tight")), fast.zip(Some("fast"))].into_iter().flatten().collect()
    }

    fn made(&self) -> MutexGuard<'_, Vec<(Fast, &'static str)>> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts a version that needs nothing of the host in the place of the original.
    fn install_guarded(&self) {
        if let Some((Fast { function, .. }, _)) = self.made().pop_if(|made| made.0.plan.is_none()) {
            self.function.region(0).take_body(function.region(0));
            self.function.set_attribute(SPECIALIZED, Attribute::unit(function.context()));
            function.destroy();
        }
    }

    /// The module and what its launches need, if the host guards some version.
    fn into_versions(self) -> Option<(Op, Vec<Versions>)> {
        let with_plan = |(Fast { function, plan }, suffix)| {
            Some(Versions::new(self.function, function, plan?, suffix, self.is_async))
        };
        let versions: Vec<_> = self.made().drain(..).filter_map(with_plan).collect();
        (!versions.is_empty()).then(|| Some((self.function.parent()?, versions)))?
    }
}
