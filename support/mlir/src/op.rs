//! Operations.

use crate::handle::{string_ref, text};
use crate::{Attribute, Block, Context, Failed, Location, Region, Type, Value, ffi};
use mlir_sys::*;
use std::hash::{Hash, Hasher};
use std::{ffi::c_void, fmt::Display, iter::successors, mem::MaybeUninit, ptr::NonNull};

handle!(
    /// An operation.
    Op(MlirOperation),
    mlirOperationPrint
);

/// An interned op name: equal names are equal pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct OpName(NonNull<c_void>);

// SAFETY: names are immutable and live as long as their context.
unsafe impl Send for OpName {}
unsafe impl Sync for OpName {}

impl OpName {
    /// The text, which lives as long as the context does.
    #[inline]
    pub fn as_str(self) -> &'static str {
        unsafe { text(ffi::gpuOptNameText(self)) }.unwrap_or_default()
    }

    pub fn dialect(self) -> &'static str {
        self.as_str().split('.').next().unwrap_or_default()
    }
}

/// An op's name with the bytes of its properties: a key for all that it says besides operands and
/// types, and a stamp to build more like it. Meaningful only for ops whose properties are at most
/// 32 bytes of attributes and enums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Signature {
    pub(crate) name: OpName,
    pub(crate) properties: [u64; 4],
}

impl Signature {
    #[inline]
    pub fn name(&self) -> OpName {
        self.name
    }

    /// The signature of an op that has `new` for the property that is `old` here.
    #[inline]
    pub fn replacing(self, old: Attribute, new: Attribute) -> Self {
        let [old, new] = [old, new].map(|attribute| attribute.raw().ptr.expose_provenance() as u64);
        Self {
            properties: self.properties.map(|word| if word == old { new } else { word }),
            ..self
        }
    }
}

impl Hash for Signature {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, d] = self.properties;
        let properties = a ^ b.rotate_left(16) ^ c.rotate_left(32) ^ d.rotate_left(48);
        state.write_u64((self.name.0.addr().get() as u64).rotate_left(24) ^ properties);
    }
}

/// What a matcher needs of an op, fetched in one call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Summary {
    pub signature: Signature,
    /// The first three operands.
    pub operands: [Option<Value>; 3],
    /// The first result.
    pub result: Option<Value>,
    pub result_type: Option<Type>,
    pub first_operand_type: Option<Type>,
    pub operand_count: u32,
    pub result_count: u32,
    pub region_count: u32,
    /// Whether any result has a use.
    pub is_used: bool,
}

/// What MLIR's traits and interfaces can say about an op.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Trait {
    Function,
    IsolatedFromAbove,
    Terminator,
    Loop,
    /// Free of effects and declared speculatable. Some divisions declare that wrongly.
    Pure,
    EffectFree,
    /// Unused, and removable without a trace.
    Dead,
}

/// Whether a walk enters the regions of the op that it just visited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    Enter,
    Skip,
}

impl Op {
    #[inline]
    pub fn name(self) -> OpName {
        unsafe { ffi::gpuOptNameOf(self.raw()) }
    }

    #[inline]
    pub fn is(self, name: &str) -> bool {
        let own = unsafe { ffi::gpuOptNameText(self.name()) };
        name.as_bytes() == unsafe { crate::handle::elements(own.data.cast::<u8>(), own.length) }
    }

    #[inline]
    pub fn summary(self) -> Summary {
        let mut summary = MaybeUninit::uninit();
        unsafe {
            ffi::gpuOptSummarize(self.raw(), summary.as_mut_ptr());
            summary.assume_init()
        }
    }

    #[inline]
    pub fn has(self, which: Trait) -> bool {
        unsafe { ffi::gpuOptHasTrait(self.raw(), which) }
    }

    #[inline]
    pub fn context(self) -> Context {
        Context::wrap(unsafe { ffi::gpuOptContextOf(self.raw()) })
    }

    #[inline]
    pub fn location(self) -> Location {
        Location::wrap(unsafe { mlirOperationGetLocation(self.raw()) })
    }

    /// Reports `'name' op message` at the op's location.
    pub fn error(self, message: impl Display) -> Failed {
        self.location().error(format_args!("'{}' op {message}", self.name().as_str()))
    }

    /// The width of `index` here, if a data layout states one of at most 64 bits.
    pub fn stated_index_width(self) -> Option<u32> {
        Some(unsafe { ffi::gpuOptStatedIndexWidth(self.raw()) })
            .filter(|width| (1..=64).contains(width))
    }
}

/// Operands, results, regions and successors. Indexing past the end panics.
impl Op {
    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..unsafe { mlirOperationGetNumOperands(self.raw()) })
            .map(move |i| Value::wrap(unsafe { mlirOperationGetOperand(self.raw(), i) }))
    }

    #[inline]
    pub fn operand(self, index: usize) -> Value {
        assert!(index < self.operands().len(), "no such operand");
        Value::wrap(unsafe { mlirOperationGetOperand(self.raw(), index as isize) })
    }

    pub fn set_operand(self, index: usize, value: Value) {
        assert!(index < self.operands().len(), "no such operand");
        unsafe { mlirOperationSetOperand(self.raw(), index as isize, value.raw()) }
    }

    pub fn set_operands(self, values: &[Value]) {
        unsafe {
            mlirOperationSetOperands(self.raw(), values.len() as isize, values.as_ptr().cast())
        }
    }

    #[inline]
    pub fn results(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..unsafe { mlirOperationGetNumResults(self.raw()) })
            .map(move |i| Value::wrap(unsafe { mlirOperationGetResult(self.raw(), i) }))
    }

    #[inline]
    pub fn result(self, index: usize) -> Value {
        assert!(index < self.results().len(), "no such result");
        Value::wrap(unsafe { mlirOperationGetResult(self.raw(), index as isize) })
    }

    #[inline]
    pub fn regions(self) -> impl DoubleEndedIterator<Item = Region> + ExactSizeIterator {
        (0..unsafe { mlirOperationGetNumRegions(self.raw()) })
            .map(move |i| Region::wrap(unsafe { mlirOperationGetRegion(self.raw(), i) }))
    }

    pub fn region(self, index: usize) -> Region {
        self.regions().nth(index).expect("no such region")
    }

    /// The entry block of the first region.
    pub fn body(self) -> Option<Block> {
        self.regions().next()?.entry()
    }

    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator {
        (0..unsafe { mlirOperationGetNumSuccessors(self.raw()) })
            .map(move |i| Block::wrap(unsafe { mlirOperationGetSuccessor(self.raw(), i) }))
    }

    /// The block argument that a branch passes an operand to: the inverse of [`Value::incoming`].
    pub fn receiver_of(self, operand: usize) -> Option<Value> {
        unsafe { Value::from_raw(ffi::gpuOptReceiver(self.raw(), operand as u32)) }
    }
}

/// Attributes, inherent or not.
impl Op {
    pub fn attribute(self, name: &str) -> Option<Attribute> {
        unsafe {
            Attribute::from_raw(mlirOperationGetAttributeByName(self.raw(), string_ref(name)))
        }
    }

    pub fn set_attribute(self, name: &str, value: Attribute) {
        unsafe { ffi::gpuOptSetAttribute(self.raw(), string_ref(name), value.raw()) }
    }

    pub fn remove_attribute(self, name: &str) {
        unsafe { mlirOperationRemoveAttributeByName(self.raw(), string_ref(name)) };
    }

    /// The `<{...}>` of the generic syntax, as a dictionary.
    pub fn properties(self) -> Option<Attribute> {
        unsafe { Attribute::from_raw(ffi::gpuOptProperties(self.raw())) }
    }

    /// Sets the properties that `dictionary` names, ignoring those that the op does not have.
    pub fn set_properties(self, dictionary: Attribute) {
        let accepted = unsafe { ffi::gpuOptSetProperties(self.raw(), dictionary.raw()) };
        assert!(accepted, "`{}` refused the properties {dictionary}", self.name().as_str());
    }

    /// Gives the op the properties of the one that `signature` came from, which has the same name.
    #[inline]
    pub fn restamp(self, signature: &Signature) {
        assert!(self.name() == signature.name, "the signature is another op's");
        unsafe { ffi::gpuOptCopyProperties(self.raw(), &signature.properties) }
    }

    /// The `sym_name`.
    pub fn symbol(self) -> Option<&'static str> {
        self.attribute("sym_name")?.as_str()
    }
}

/// The op's place in the IR.
impl Op {
    /// `None` for a detached op.
    #[inline]
    pub fn block(self) -> Option<Block> {
        unsafe { Block::from_raw(mlirOperationGetBlock(self.raw())) }
    }

    #[inline]
    pub fn parent(self) -> Option<Op> {
        unsafe { Op::from_raw(mlirOperationGetParentOperation(self.raw())) }
    }

    /// This op, then each op around it.
    pub fn ancestors(self) -> impl Iterator<Item = Op> {
        successors(Some(self), |op| op.parent())
    }

    /// The next op in the block of this op, which must be attached.
    #[inline]
    pub fn next(self) -> Option<Op> {
        unsafe { Op::from_raw(ffi::gpuOptNextOp(self.raw())) }
    }

    /// The previous op in the block of this op, which must be attached.
    #[inline]
    pub fn previous(self) -> Option<Op> {
        unsafe { Op::from_raw(ffi::gpuOptPreviousOp(self.raw())) }
    }

    /// Whether this op comes before `other` in their common block. The first query after a run of
    /// insertions renumbers the block.
    pub fn precedes(self, other: Op) -> bool {
        assert!(self.block() == other.block(), "the ops are in different blocks");
        unsafe { mlirOperationIsBeforeInBlock(self.raw(), other.raw()) }
    }

    /// Visits this op and all ops in it, parents first, without recursion. `visit` must not remove
    /// ops.
    pub fn walk(self, mut visit: impl FnMut(Op) -> Walk) {
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(op) = next.or_else(|| pending.pop()) {
            let walk = visit(op);
            next = if op == self { None } else { op.next() };
            if walk == Walk::Enter && op.regions().len() != 0 {
                pending.extend(next.take());
                let start = pending.len();
                pending.extend(op.regions().flat_map(Region::blocks).filter_map(Block::first));
                pending[start..].reverse();
            }
        }
    }

    /// A detached deep copy.
    pub fn deep_copy(self) -> Op {
        Op::wrap(unsafe { mlirOperationClone(self.raw()) })
    }

    pub fn detach(self) {
        unsafe { mlirOperationRemoveFromParent(self.raw()) }
    }

    /// Detaches the op, and stops it and all ops in it from using any value or block. Its operands
    /// must not be read afterwards.
    #[inline]
    pub fn retire(self) {
        unsafe { ffi::gpuOptRetire(self.raw()) }
    }

    /// Frees an op whose results are unused.
    #[inline]
    pub fn destroy(self) {
        assert!(unsafe { ffi::gpuOptDestroyUnused(self.raw()) }, "a destroyed op still has users");
    }
}
