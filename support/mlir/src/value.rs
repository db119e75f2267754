//! Values and their uses.

use crate::{Block, Location, Op, Type, ffi};
use mlir_sys::*;
use std::{ffi::c_void, iter::successors};

handle!(
    /// An op's result or a block's argument.
    Value(MlirValue),
    mlirValuePrint
);
handle!(
    /// One operand of one op.
    Use(MlirOpOperand)
);

impl Value {
    #[inline]
    pub fn ty(self) -> Type {
        Type::wrap(unsafe { mlirValueGetType(self.raw()) })
    }

    pub fn set_type(self, ty: Type) {
        unsafe { mlirValueSetType(self.raw(), ty.raw()) }
    }

    pub fn location(self) -> Location {
        Location::wrap(unsafe { mlirValueGetLocation(self.raw()) })
    }

    /// `None` for a block argument.
    #[inline]
    pub fn defining_op(self) -> Option<Op> {
        unsafe { Op::from_raw(ffi::gpuOptDefiningOp(self.raw())) }
    }

    /// The block that defines the value; `None` for a result of a detached op.
    pub fn block(self) -> Option<Block> {
        match self.defining_op() {
            Some(op) => op.block(),
            None => Some(Block::wrap(unsafe { mlirBlockArgumentGetOwner(self.raw()) })),
        }
    }

    /// Which result or argument this is.
    pub fn position(self) -> usize {
        match self.defining_op() {
            Some(_) => unsafe { mlirOpResultGetResultNumber(self.raw()) as usize },
            None => unsafe { mlirBlockArgumentGetArgNumber(self.raw()) as usize },
        }
    }

    #[inline]
    pub fn uses(self) -> impl Iterator<Item = Use> {
        let first = unsafe { Use::from_raw(mlirValueGetFirstUse(self.raw())) };
        successors(first, |last| unsafe { Use::from_raw(mlirOpOperandGetNextUse(last.raw())) })
    }

    /// The op of each use.
    #[inline]
    pub fn users(self) -> impl Iterator<Item = Op> {
        self.uses().map(Use::user)
    }

    #[inline]
    pub fn is_unused(self) -> bool {
        unsafe { mlirValueGetFirstUse(self.raw()) }.ptr.is_null()
    }

    #[inline]
    pub fn has_one_use(self) -> bool {
        unsafe { ffi::gpuOptHasOneUse(self.raw()) }
    }

    pub fn replace_all_uses_with(self, other: Value) {
        unsafe { mlirValueReplaceAllUsesOfWith(self.raw(), other.raw()) }
    }

    /// For a block argument, each branch to its block with the number of the operand passed to it.
    /// `None` for a result, an entry block's argument, or if some branch does not say.
    pub fn incoming(self) -> Option<Vec<(Op, usize)>> {
        type Edges = Vec<Option<(Op, usize)>>;
        unsafe extern "C" fn push(edges: *mut c_void, branch: MlirOperation, operand: isize) {
            let edge = unsafe { Op::from_raw(branch) }.zip(usize::try_from(operand).ok());
            unsafe { (*edges.cast::<Edges>()).push(edge) }
        }
        if self.defining_op().is_some() || self.block()?.is_entry() {
            return None;
        }
        let mut edges = Edges::new();
        unsafe { ffi::gpuOptVisitIncoming(self.raw(), push, (&raw mut edges).cast()) };
        edges.into_iter().collect()
    }
}

impl Use {
    #[inline]
    pub fn user(self) -> Op {
        Op::wrap(unsafe { mlirOpOperandGetOwner(self.raw()) })
    }

    /// Which operand of the user this is.
    pub fn position(self) -> usize {
        unsafe { mlirOpOperandGetOperandNumber(self.raw()) as usize }
    }
}
