//! Moves constant offsets to the last step of an address, from where they reach the offset field of
//! the access.

use super::Procedure;
use crate::combiner::{Change, Combiner};
use gpu_opt_amdgcn::Access;
use gpu_opt_ir::{Builder, Ir, layout::Abi};
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar, Term, sign_extend};

pub const GEP: &str = "llvm.getelementptr";

pub const OFFSET_FROM_INDEX: Procedure<Op> = Procedure {
    name: "offset_from_index",
    doc: "For an access, `b + (i + C)` becomes `(b + i) + C`. To leave a sign extension the sum must \
          be `nsw`, and to leave a zero extension `nuw`. `inbounds` stays only if no part is negative.",
    run: offset_from_index,
};

pub const OFFSET_LAST: Procedure<Op> = Procedure {
    name: "offset_last",
    doc: "`(b + C) + i` becomes `(b + i) + C`. `inbounds` stays only if no part is negative.",
    run: offset_last,
};

pub const MERGE_OFFSETS: Procedure<Op> = Procedure {
    name: "merge_offsets",
    doc: "`(b + C) + D` becomes `b + (C + D)`, unless `b + C` is shared and only `D` fits the offset \
          field of the chip.",
    run: merge_offsets,
};

/// Marks an index that is an operand.
const DYNAMIC: i32 = i32::MIN;
/// An index in the attribute has 29 bits. Offsets beyond that fit no field anyway.
const MAX_OFFSET: i64 = (1 << 28) - 1;
/// `inbounds` in the op's flags, with the `nusw` that it implies.
const IN_BOUNDS: i64 = 3;

#[derive(Clone, Copy)]
enum Index {
    Constant(i64),
    Varying(Value),
}

/// A scalar `getelementptr` with one index.
#[derive(Clone, Copy)]
struct Step {
    base: Value,
    index: Index,
    element: Type,
    in_bounds: bool,
}

impl Step {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (op.is(GEP) && matches!(op.result(0).ty().kind(), TypeKind::Pointer(_))).then_some(())?;
        let index = match op.attribute("rawConstantIndices")?.as_integers()?[..] {
            [raw] if raw != DYNAMIC.into() => Index::Constant(raw),
            [_] => {
                let (value, ty) = (op.operand(1), ir.ty(op.operand(1))?.scalar);
                ir.constant(value).map_or(Some(Index::Varying(value)), |bits| {
                    small(sign_extend(bits, ty.width())).map(Index::Constant)
                })?
            }
            _ => return None,
        };
        let flags = op.properties()?.entry("noWrapFlags").and_then(Attribute::as_integer);
        let in_bounds = flags.is_some_and(|flags| flags & IN_BOUNDS == IN_BOUNDS);
        Some(Self {
            base: op.operand(0),
            index,
            element: op.attribute("elem_type")?.as_type()?,
            in_bounds,
        })
    }

    fn build(self, builder: &Builder) -> Value {
        let context = builder.ir.context();
        let (raw, operand) = match self.index {
            Index::Constant(0) => return self.base,
            Index::Constant(offset) => (offset as i32, None),
            Index::Varying(value) => (DYNAMIC, Some(value)),
        };
        let operands: Vec<_> = [self.base].into_iter().chain(operand).collect();
        let flags = if self.in_bounds { IN_BOUNDS } else { 0 };
        let properties = [
            ("elem_type", Attribute::of_type(self.element)),
            ("noWrapFlags", Attribute::integer(context, 32, flags)),
            ("rawConstantIndices", Attribute::i32_array(context, &[raw])),
        ];
        let op =
            builder.op(GEP).operands(&operands).results(&[self.base.ty()]).create(builder.location);
        op.set_properties(Attribute::dictionary(context, &properties));
        builder.insert(op).result(0)
    }

    fn goes_forward(self, ir: &Ir) -> bool {
        match self.index {
            Index::Constant(offset) => offset >= 0,
            Index::Varying(value) => ir.facts(value).is_non_negative(),
        }
    }
}

fn small(offset: i128) -> Option<i64> {
    i64::try_from(offset).ok().filter(|offset| (-MAX_OFFSET..=MAX_OFFSET).contains(offset))
}

/// Builds `varying`, and `constant` from its result. Between two addresses that are in bounds, steps
/// that all go forward stay in bounds.
fn in_two_steps(builder: &Builder, varying: Step, constant: Step) -> Option<Change> {
    let in_bounds =
        [varying, constant].iter().all(|step| step.in_bounds && step.goes_forward(builder.ir));
    let base = Step { in_bounds, ..varying }.build(builder);
    Some(Change::Replaced(Step { base, in_bounds, ..constant }.build(builder)))
}

fn offset_from_index(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let (ir, step) = (combiner.ir, Step::of(combiner.ir, op)?);
    let Index::Varying(index) = step.index else { return None };
    let outer = ir.inst(index)?;
    let (cast, sum) = match outer.opcode {
        Opcode::SExt | Opcode::ZExt => (Some(outer.opcode), ir.inst(outer.operands()[0])?),
        _ => (None, outer),
    };
    let promised = match sum.opcode {
        Opcode::Add => sum.flags,
        Opcode::Or if sum.flags.contains(Flags::DISJOINT) => Flags::NO_WRAP,
        _ => return None,
    };
    // An index is sign-extended or cut to the width of an offset, which is at most 64 bits.
    let needed = match cast {
        Some(Opcode::ZExt) => Flags::NUW,
        None if sum.ty.scalar.width() >= offset_width(combiner, op) => Flags::NONE,
        _ => Flags::NSW,
    };
    let (bits, width) = (ir.constant(sum.operands()[1])?, sum.ty.scalar.width());
    let offset =
        small(if needed == Flags::NUW { bits.try_into().ok()? } else { sign_extend(bits, width) })?;
    let is_access = |user: Op| {
        user.is("llvm.load")
            || user.is("llvm.store")
            || user.is("llvm.atomicrmw")
            || user.is("llvm.cmpxchg")
            || user.is(GEP)
    };
    (promised.contains(needed) && op.result(0).users().any(is_access)).then_some(())?;
    (combiner.is_used_once(index) && combiner.is_used_once(sum.result)).then_some(())?;

    let builder = ir.before(op);
    let rest: Term = builder.term(sum.operands()[0]);
    let rest = cast.map_or(rest, |cast| builder.apply(cast, Flags::NONE, outer.ty.scalar, &[rest]));
    let varying = Step { index: Index::Varying(builder.value(rest)), ..step };
    in_two_steps(&builder, varying, Step { index: Index::Constant(offset), ..step })
}

/// An upper bound on the width in which the offsets of `op` are added.
fn offset_width(combiner: &Combiner, op: Op) -> u32 {
    match (op.result(0).ty().kind(), combiner.device(op)) {
        (TypeKind::Pointer(space), Some(gpu)) if gpu.is_named => {
            Abi::Amdgcn.pointer_bits(space).min(64)
        }
        _ => Scalar::I64.width(),
    }
}

/// The step that `op` takes, and the constant one that gives its base.
fn after_constant_step(ir: &Ir, op: Op) -> Option<(Step, i64, Step)> {
    let base = op.is(GEP).then(|| op.operand(0).defining_op())??;
    let first = Step::of(ir, base)?;
    let Index::Constant(offset) = first.index else { return None };
    Some((first, offset, Step::of(ir, op)?))
}

fn offset_last(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let (first, _, second) = after_constant_step(combiner.ir, op)?;
    let is_near = second.base.block() == op.block();
    (matches!(second.index, Index::Varying(_)) && is_near && combiner.is_used_once(second.base))
        .then_some(())?;
    in_two_steps(&combiner.ir.before(op), Step { base: first.base, ..second }, first)
}

fn merge_offsets(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let (first, c, second) = after_constant_step(combiner.ir, op)?;
    let Index::Constant(d) = second.index else { return None };
    let bytes = |step: Step, count: i64| {
        small(i128::from(Abi::Amdgcn.layout(step.element)?.size) * i128::from(count))
    };
    let (element, sum) = if first.element == second.element {
        (first.element, small((c + d).into())?)
    } else {
        // The size of anything but a common number depends on the data layout.
        let is_plain = |step: Step| {
            combiner
                .ir
                .view_type(step.element)
                .is_some_and(|ty| !ty.is_vector && matches!(ty.scalar.width(), 8 | 16 | 32 | 64))
        };
        (is_plain(first) && is_plain(second)).then_some(())?;
        (Type::integer(op.context(), 8), small((bytes(first, c)? + bytes(second, d)?).into())?)
    };
    let in_bounds = first.in_bounds && second.in_bounds;
    let merged = Step { base: first.base, index: Index::Constant(sum), element, in_bounds };

    let access = match op.result(0).ty().kind() {
        TypeKind::Pointer(0) => Access::Flat,
        TypeKind::Pointer(3) => Access::Lds,
        TypeKind::Pointer(5) => Access::Scratch,
        TypeKind::Pointer(7..=9) => Access::Buffer,
        _ => Access::Global,
    };
    let field = combiner.target.unwrap_or_default().chips.offset_field(access);
    let fits = |step, count| bytes(step, count).is_some_and(|bytes| field.contains(&bytes));
    (!fits(second, d) || fits(merged, sum) || combiner.is_used_once(second.base)).then_some(())?;
    Some(Change::Replaced(merged.build(&combiner.ir.before(op))))
}
