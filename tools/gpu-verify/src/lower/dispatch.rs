//! A thread's ids and the sizes of its launch, as inputs that both functions share.
//!
//! The optimizer's analysis is under test here, so none of this leans on it.

use super::{Lanes, Lowered, Lowering, Number, Unsupported, unsupported};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::{Scalar, Term, Typed};

/// A position and the size that it is below, by their names in `gpu` and in `rocdl`.
struct Level {
    id: [&'static str; 2],
    size: [&'static str; 2],
    largest: i128,
    /// The attributes by which a function states the size along each axis.
    stated_by: &'static [&'static str],
}

const WAVE_SIZE: [&str; 2] = ["subgroup_size", "wavefrontsize"];

const LEVELS: [Level; 3] = [
    Level {
        id: ["thread_id", "workitem.id"],
        size: ["block_dim", "workgroup.dim"],
        largest: 1024,
        stated_by: &[
            "known_block_size",
            "gpu.known_block_size",
            "reqd_work_group_size",
            "rocdl.reqd_work_group_size",
        ],
    },
    Level {
        id: ["block_id", "workgroup.id"],
        size: ["grid_dim", "grid.dim"],
        largest: u32::MAX as i128,
        stated_by: &["known_grid_size", "gpu.known_grid_size"],
    },
    Level { id: ["lane_id", ""], size: WAVE_SIZE, largest: 64, stated_by: &[] },
];

const AXES: [&str; 3] = [".x", ".y", ".z"];

impl<'a> Lowering<'a> {
    fn launch_input(&self, name: &str, axis: &str) -> Number<'a> {
        self.number(self.program.defined_input(&format!("{name}{axis}"), Scalar::I32))
    }

    fn size(&mut self, level: &Level, axis: &str) -> Number<'a> {
        let size = self.launch_input(level.size[0], axis);
        self.guarantee((size - 1).ult(level.largest).term());
        size
    }

    fn guarantee(&mut self, condition: Term) {
        self.launch_is_possible = self.program.and(self.launch_is_possible, condition);
    }

    /// A launch with other sizes than the function states has undefined behaviour.
    pub(super) fn require_known_sizes(&mut self, function: Op) {
        for level in &LEVELS {
            let stated = level.stated_by.iter().filter_map(|name| function.attribute(name));
            for sizes in stated.filter_map(|sizes| sizes.as_integers()) {
                for (axis, size) in AXES.iter().zip(sizes).filter(|&(_, size)| size > 0) {
                    let input = self.size(level, axis);
                    self.run.require(input.eq(i128::from(size)).term());
                    self.program.suggest(input.term(), size as u128);
                }
            }
        }
    }

    /// The id or size that `op` reads, if it reads one.
    pub(super) fn dispatch_query(&mut self, op: Op) -> Lowered<Option<Lanes>> {
        let (name, dialect) = match op.name().as_str().strip_prefix("gpu.") {
            Some(name) => (Some(name), 0),
            None => (gpu_opt_amdgcn::intrinsics::name_of(self.ir, op), 1),
        };
        let Some(name) = name.filter(|_| op.operands().len() == 0 && op.results().len() == 1)
        else {
            return Ok(None);
        };
        let dimension = op.attribute("dimension").map(|d| d.to_string()).unwrap_or_default();
        let is_along =
            |axis: &&str| name.ends_with(axis) || dimension.ends_with(&format!("{}>", &axis[1..]));
        let axis = AXES.into_iter().find(is_along).unwrap_or_default();
        let name = name.strip_suffix(axis).unwrap_or(name);
        let asked = |level: &&Level| level.id[dialect] == name || level.size[dialect] == name;
        let Some(level) = LEVELS.iter().find(asked) else { return Ok(None) };
        let (ty, lanes) = self.shape(op.result(0).ty())?;
        if !ty.is_integer() || lanes != 1 {
            return Err(unsupported(op));
        }

        // A pass that knows the chip may put in its wave size, which nothing here could confirm.
        if level.size == WAVE_SIZE && level.size[dialect] == name {
            return Err(Unsupported("the wave size depends on the chip".into()));
        }
        let size = self.size(level, axis);
        let mut value = size;
        if level.id[dialect] == name {
            value = self.launch_input(level.id[0], axis);
            self.guarantee(value.ult(size).term());
        }
        if let Some(bound) = op.attribute("upper_bound").and_then(|bound| bound.as_integer()) {
            self.run.require(size.resize(Scalar::I64, false).ule(i128::from(bound)).term());
        }
        let mut value = value.resize(ty, false).term();
        let on_call = || op.attribute("res_attrs")?.as_array()?.next()?.entry("llvm.range");
        if let Some(range) = op.attribute("range").or_else(on_call) {
            value = self.within(range, value)?;
        }
        Ok(Some(vec![value]))
    }
}
