//! The work on one device function: which versions it gets, and who guards them.

use crate::SPECIALIZED;
use crate::calls::Helpers;
use crate::kernel::{self, Fast};
use crate::launch::Versions;
use crate::prospect::Prospect;
use crate::remarks::Obstacle;
use crate::rewrite::{Mode, Setting};
use gpu_opt_amdgcn::Target;
use gpu_opt_ir::{Function, Session, is_kernel};
use gpu_opt_mlir::{Attribute, Op};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Job {
    pub function: Op,
    target: Option<Target>,
    pub is_launched: bool,
    pub is_async: bool,
    /// The versions in the order in which a launch tries them.
    made: Mutex<Vec<(Fast, &'static str)>>,
}

fn is_candidate(function: Op) -> bool {
    matches!(function.name().as_str(), "gpu.func" | "func.func" | "llvm.func")
        && function.attribute(SPECIALIZED).is_none()
        && function.stated_index_width().is_none_or(|width| width == 32 || width == 64)
}

impl Job {
    pub fn new(function: Op, target: Option<Target>) -> Self {
        Self { function, target, is_launched: false, is_async: false, made: Mutex::default() }
    }

    /// Makes the versions that pay. It changes no function, so jobs may read each other's.
    pub fn prepare(&self, session: &Session, helpers: &Helpers, wants_remarks: bool) {
        if is_candidate(self.function) {
            *self.made() = self.specialize(session, helpers, wants_remarks);
        }
    }

    pub fn has_versions(&self) -> bool {
        !self.made().is_empty()
    }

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
    pub fn install_guarded(&self) {
        if let Some((Fast { function, .. }, _)) = self.made().pop_if(|made| made.0.plan.is_none()) {
            self.function.region(0).take_body(function.region(0));
            self.function.set_attribute(SPECIALIZED, Attribute::unit(function.context()));
            function.destroy();
        }
    }

    /// The module and what its launches need, if the host guards some version.
    pub fn into_versions(self) -> Option<(Op, Vec<Versions>)> {
        let with_plan = |(Fast { function, plan }, suffix)| {
            Some(Versions::new(self.function, function, plan?, suffix, self.is_async))
        };
        let versions: Vec<_> = self.made().drain(..).filter_map(with_plan).collect();
        (!versions.is_empty()).then(|| Some((self.function.parent()?, versions)))?
    }
}
