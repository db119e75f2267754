//! Blocks and regions.

use crate::{Location, Op, Signature, Type, Value, ffi};
use mlir_sys::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use std::{iter::successors, ptr::null, ptr::null_mut};

handle!(
    /// A list of ops with arguments.
    Block(MlirBlock)
);
handle!(
    /// A list of blocks inside an op.
    Region(MlirRegion)
);

impl Block {
    /// An empty block that belongs to no region yet.
    pub fn detached() -> Block {
        Block::wrap(unsafe { mlirBlockCreate(0, null(), null()) })
    }

    #[inline]
    pub fn first(self) -> Option<Op> {
        unsafe { Op::from_raw(mlirBlockGetFirstOperation(self.raw())) }
    }

    pub fn last(self) -> Option<Op> {
        unsafe { Op::from_raw(ffi::gpuOptLastOp(self.raw())) }
    }

    /// The ops in order. The current one may be moved or removed, but not the next.
    pub fn ops(self) -> impl Iterator<Item = Op> {
        successors(self.first(), |op| op.next())
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..unsafe { mlirBlockGetNumArguments(self.raw()) })
            .map(move |i| Value::wrap(unsafe { mlirBlockGetArgument(self.raw(), i) }))
    }

    pub fn argument(self, index: usize) -> Value {
        assert!(index < self.arguments().len(), "no such argument");
        Value::wrap(unsafe { mlirBlockGetArgument(self.raw(), index as isize) })
    }

    pub fn add_argument(self, ty: Type, location: Location) -> Value {
        Value::wrap(unsafe { mlirBlockAddArgument(self.raw(), ty.raw(), location.raw()) })
    }

    pub fn erase_argument(self, index: usize) {
        assert!(self.argument(index).is_unused(), "an erased argument still has users");
        unsafe { mlirBlockEraseArgument(self.raw(), index as u32) }
    }

    #[inline]
    pub fn parent(self) -> Option<Op> {
        unsafe { Op::from_raw(mlirBlockGetParentOperation(self.raw())) }
    }

    pub fn region(self) -> Option<Region> {
        unsafe { Region::from_raw(mlirBlockGetParentRegion(self.raw())) }
    }

    /// Takes the block out of its region.
    pub fn detach(self) {
        unsafe { mlirBlockDetach(self.raw()) }
    }

    pub fn is_entry(self) -> bool {
        self.region().and_then(Region::entry) == Some(self)
    }

    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> {
        self.last().into_iter().flat_map(Op::successors)
    }

    /// Inserts a detached op before `anchor`, or at the end.
    #[inline]
    pub fn insert(self, anchor: Option<Op>, op: Op) {
        unsafe { mlirBlockInsertOwnedOperationBefore(self.raw(), or_null(anchor), op.raw()) }
    }

    /// Creates an op like the one that `stamp` came from and [inserts](Self::insert) it, in one call.
    /// Gives its one result. A [retired](Op::retire) `spare` of that name, with as many operands and
    /// one result, is used in place of a new op.
    #[inline]
    pub fn insert_like(
        self,
        anchor: Option<Op>,
        stamp: &Signature,
        operands: &[Value],
        result: Type,
        at: Location,
        spare: Option<Op>,
    ) -> Value {
        let fits = |op: Op| op.name() == stamp.name() && op.operands().len() == operands.len();
        assert!(spare.is_none_or(fits), "the spare op has another shape");
        let (first, count, anchor) = (operands.as_ptr().cast(), operands.len(), or_null(anchor));
        Value::wrap(unsafe {
            ffi::gpuOptStamp(
                stamp,
                at.raw(),
                first,
                count,
                result.raw(),
                self.raw(),
                anchor,
                or_null(spare),
            )
        })
    }
}

#[inline]
fn or_null(op: Option<Op>) -> MlirOperation {
    op.map_or(MlirOperation { ptr: null_mut() }, Op::raw)
}

impl Region {
    pub fn entry(self) -> Option<Block> {
        unsafe { Block::from_raw(mlirRegionGetFirstBlock(self.raw())) }
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        successors(self.entry(), |block| unsafe {
            Block::from_raw(mlirBlockGetNextInRegion(block.raw()))
        })
    }

    /// The blocks that the entry reaches, in reverse post-order: each after those that dominate it.
    pub fn reachable_blocks(self) -> SmallVec<[Block; 1]> {
        let Some(entry) = self.entry() else { return SmallVec::new() };
        if entry.successors().next().is_none() {
            return SmallVec::from_buf([entry]);
        }
        let mut seen = FxHashSet::with_capacity_and_hasher(self.blocks().count(), FxBuildHasher);
        seen.insert(entry);
        let mut path = vec![(entry, entry.successors())];
        let mut order = SmallVec::new();
        while let Some((block, rest)) = path.last_mut() {
            match rest.next_back() {
                Some(next) if seen.insert(next) => path.push((next, next.successors())),
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Whether a value here may be used before it is defined.
    pub fn may_be_graph(self) -> bool {
        unsafe { ffi::gpuOptMayBeGraph(self.raw()) }
    }

    /// Adds a detached block at the end.
    pub fn append(self, block: Block) {
        unsafe { mlirRegionAppendOwnedBlock(self.raw(), block.raw()) }
    }

    /// Adds a detached block after `anchor`.
    pub fn insert_after(self, anchor: Block, block: Block) {
        unsafe { mlirRegionInsertOwnedBlockAfter(self.raw(), anchor.raw(), block.raw()) }
    }

    /// Replaces this region's blocks by those of `other`, which is left empty.
    pub fn take_body(self, other: Region) {
        unsafe { mlirRegionTakeBody(self.raw(), other.raw()) }
    }
}
