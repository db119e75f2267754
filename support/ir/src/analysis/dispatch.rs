//! What the launch of a kernel says about its ids and sizes.

use super::{Inputs, derive::both};
use crate::{Ir, axes::axis, axis_of};
use gpu_opt_mlir::{Attribute, Op};
use gpu_opt_semantics::{IntPredicate, facts::Facts};

/// No GPU that MLIR targets has larger blocks.
const MAX_BLOCK_SIZE: u128 = 1024;
/// The limit that upstream's range analysis takes too.
const MAX_GRID_SIZE: u128 = u32::MAX as u128;
const MAX_WAVE_SIZE: u128 = 64;

/// A value that the hardware gives each thread. The first four are in the order of the arguments
/// of `gpu.launch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    BlockId,
    ThreadId,
    GridSize,
    BlockSize,
    LaneId,
    WaveSize,
}

impl Query {
    pub const OF_LAUNCH: [Query; 4] =
        [Self::BlockId, Self::ThreadId, Self::GridSize, Self::BlockSize];

    /// The query that `op` makes, and along which axis.
    pub fn of(ir: &Ir, op: Op) -> Option<(Query, usize)> {
        if let Some(found) = Self::of_library_call(ir, op) {
            return Some(found);
        }
        let name = ir.intrinsic(op).unwrap_or(op.name().as_str());
        if let Some(name) = name.strip_prefix("gpu.") {
            let query = match name {
                "block_id" => Self::BlockId,
                "thread_id" => Self::ThreadId,
                "grid_dim" => Self::GridSize,
                "block_dim" => Self::BlockSize,
                "lane_id" => return Some((Self::LaneId, 0)),
                "subgroup_size" => return Some((Self::WaveSize, 0)),
                _ => return None,
            };
            return Some((query, axis_of(ir, op)?));
        }
        let name = name.strip_prefix("rocdl.").or(name.strip_prefix("llvm.amdgcn."))?;
        match name.rsplit_once('.') {
            Some(("workgroup.id", letter)) => Some((Self::BlockId, axis(letter)?)),
            Some(("workitem.id", letter)) => Some((Self::ThreadId, axis(letter)?)),
            Some(("grid.dim", letter)) => Some((Self::GridSize, axis(letter)?)),
            Some(("workgroup.dim", letter)) => Some((Self::BlockSize, axis(letter)?)),
            _ => (name == "wavefrontsize").then_some((Self::WaveSize, 0)),
        }
    }

    /// The lowering to `rocdl` asks the device library for sizes.
    fn of_library_call(ir: &Ir, op: Op) -> Option<(Query, usize)> {
        let callee = op.is("llvm.call").then(|| op.attribute("callee")?.as_symbol_path())??;
        let query = match callee[..] {
            ["__ockl_get_num_groups"] => Self::GridSize,
            ["__ockl_get_local_size"] => Self::BlockSize,
            _ => return None,
        };
        let axis = ir.constant(op.operands().next()?).filter(|&axis| axis < 3)?;
        Some((query, axis as usize))
    }

    fn is_id(self) -> bool {
        matches!(self, Self::BlockId | Self::ThreadId | Self::LaneId)
    }

    fn counts_blocks(self) -> bool {
        matches!(self, Self::BlockId | Self::GridSize)
    }

    /// The facts of this query, given that the size along its axis is in `min..=max`.
    fn within(self, width: u32, min: u128, max: u128) -> Option<Facts> {
        let (min, max) = if self.is_id() { (0, max.checked_sub(1)?) } else { (min, max) };
        Some(Facts::unsigned_range(width, min, max))
    }

    fn anywhere(self, width: u32) -> Option<Facts> {
        match self {
            Self::BlockId | Self::GridSize => self.within(width, 1, MAX_GRID_SIZE),
            Self::ThreadId | Self::BlockSize => self.within(width, 1, MAX_BLOCK_SIZE),
            Self::LaneId | Self::WaveSize => self.within(width, 1, MAX_WAVE_SIZE),
        }
    }
}

pub(super) fn of_query(inputs: &mut Inputs, op: Op, width: u32) -> Option<Facts> {
    let (query, axis) = Query::of(inputs.ir, op)?;
    let bound = op.attribute("upper_bound").and_then(Attribute::as_integer);
    let facts =
        both(query.anywhere(width), bound.and_then(|bound| query.within(width, 1, bound as u128)));
    if !Query::OF_LAUNCH.contains(&query) {
        return facts;
    }
    if let Some(launch) = op.ancestors().find(|op| op.is("gpu.launch")) {
        return both(facts, in_launch(inputs, launch, query, axis, width));
    }
    let names: &[_] = match query.counts_blocks() {
        true => &["known_grid_size", "gpu.known_grid_size"],
        false => &[
            "known_block_size",
            "gpu.known_block_size",
            "rocdl.reqd_work_group_size",
            "reqd_work_group_size",
        ],
    };
    let function = inputs.ir.function().op;
    let size =
        names.iter().find_map(|name| function.attribute(name)?.as_integers()?.get(axis).copied());
    both(
        facts,
        size.filter(|&size| size > 0)
            .and_then(|size| query.within(width, size as u128, size as u128)),
    )
}

pub(super) fn of_launch_argument(
    inputs: &mut Inputs,
    launch: Op,
    position: usize,
    width: u32,
) -> Option<Facts> {
    let query = *Query::OF_LAUNCH.get(position / 3)?;
    both(query.anywhere(width), in_launch(inputs, launch, query, position % 3, width))
}

fn in_launch(
    inputs: &mut Inputs,
    launch: Op,
    query: Query,
    axis: usize,
    width: u32,
) -> Option<Facts> {
    let tokens = launch.attribute("operandSegmentSizes")?.as_integers()?[0] as usize;
    let size =
        inputs.facts(launch.operand(tokens + axis + if query.counts_blocks() { 0 } else { 3 }));
    (size.width() == width)
        .then(|| if query.is_id() { Facts::implied_by(IntPredicate::Ult, size) } else { size })
}
