//! Giving each element of a short, narrow private array a register of its own.
//!
//! `llc` picks among up to four registers with a few selects. That is half as long as packing the
//! elements into a word and shifting by a run-time index.

use super::{element_type, is_in, is_volatile, pointer_of};
use crate::{NO_MATCH, Row};
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
use gpu_opt_r600::{Pointers, space, word_array};
use gpu_opt_semantics::{I32, Int, Scalar};

pub const ROW: Row = Row {
    name: "spread_short_array",
    roots: &["llvm.alloca"],
    is_illegal: |_, ir, op| ShortArray::of(ir, op).is_some(),
    rewrite: |_, ir, op| {
        ShortArray::of(ir, op).ok_or(NO_MATCH)?.spread(ir, op);
        Ok(())
    },
};

/// An array that is indexed at run time and only ever reached as whole elements.
struct ShortArray {
    ty: Type,
    length: u64,
    element: Type,
    /// The `getelementptr`s from it to an element.
    steps: Vec<Op>,
    accesses: Vec<Op>,
}

impl ShortArray {
    fn of(ir: &Ir, alloca: Op) -> Option<Self> {
        let start = alloca.result(0);
        (is_in(start, space::PRIVATE) && ir.constant(alloca.operand(0)) == Some(1)).then_some(())?;
        let ty = element_type(alloca)?;
        let (length, element) = ty.as_array()?;
        (length <= 4 && matches!(element.kind(), TypeKind::Integer(8 | 16))).then_some(())?;
        let mut array = Self { ty, length, element, steps: Vec::new(), accesses: Vec::new() };
        for user in start.users().filter(|op| !op.name().as_str().starts_with("llvm.intr.lifetime"))
        {
            if user.is("llvm.getelementptr") && [ty, element].contains(&element_type(user)?) {
                array.steps.push(user);
                user.result(0).users().try_for_each(|access| array.add(access, user.result(0)))?;
            } else {
                array.add(user, start)?;
            }
        }
        let is_indexed =
            |step: &Op| step.operands().skip(1).any(|index| ir.constant(index).is_none());
        array.steps.iter().any(is_indexed).then_some(array)
    }

    fn add(&mut self, access: Op, pointer: Value) -> Option<()> {
        let moved = match access.name().as_str() {
            "llvm.load" => access.result(0),
            "llvm.store" => access.operand(0),
            _ => return None,
        };
        (moved.ty() == self.element && pointer_of(access) == pointer)
            .then(|| self.accesses.push(access))
    }

    fn spread(self, ir: &Ir, alloca: Op) {
        let word = Type::integer(ir.context(), 32);
        let words = word_array(ir.context(), self.length);
        for op in self.steps.into_iter().chain([alloca]) {
            let wider = if element_type(op) == Some(self.ty) { words } else { word };
            ir.modify(op, || op.set_attribute("elem_type", Attribute::of_type(wider)));
        }
        for access in self.accesses {
            // An unused load may have taken the load of its index with it.
            if !ir.is_pattern() && ir.is_erased(access) {
                continue;
            }
            let (builder, pointer) = (ir.before(access), pointer_of(access));
            let is_volatile = is_volatile(access);
            if let Some(narrow) = access.results().next().and_then(|result| ir.ty(result)) {
                let loaded = builder.typed::<I32<_>>(builder.load(pointer, word, is_volatile));
                ir.replace(access, &[builder.finish(loaded.resize(narrow.scalar, false))]);
            } else {
                let stored = builder.typed::<Int<_>>(access.operand(0)).resize(Scalar::I32, false);
                builder.store(pointer, builder.finish(stored), is_volatile);
                ir.erase(access);
            }
        }
    }
}
