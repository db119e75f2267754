//! Moves constant offsets to the last step of an address, from where they reach the offset field of
//! the access.

use super::Procedure;
use crate::combiner::{Change, Combiner};
use gpu_opt_amdgcn::Access;
use gpu_opt_ir::gep::{self, Step};
use gpu_opt_ir::{Builder, Ir, Mixed, layout::Abi};
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::{Domain, Flags, Opcode, Scalar, Term, sign_extend};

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

/// The step that `op` takes, with an operand that is constant read as such.
fn step_of(ir: &Ir, op: Op) -> Option<Step> {
    let mut step = Step::of(ir, op)?;
    if let Mixed::Varying(value) = step.index {
        let width = ir.ty(value)?.scalar.width();
        if let Some(bits) = ir.constant(value) {
            step.index = Mixed::Constant(small(sign_extend(bits, width))?);
        }
    }
    Some(step)
}

fn take(step: Step, builder: &Builder) -> Value {
    if step.index == Mixed::Constant(0) { step.base } else { step.build(builder) }
}

fn goes_forward(step: Step, ir: &Ir) -> bool {
    match step.index {
        Mixed::Constant(offset) => offset >= 0,
        Mixed::Varying(value) => ir.facts(value).is_non_negative(),
    }
}

/// Offsets that an attribute cannot hold fit no field anyway.
fn small(offset: i128) -> Option<i64> {
    i64::try_from(offset).ok().filter(|offset| gep::CONSTANT_INDICES.contains(offset))
}

/// Builds `varying`, and `constant` from its result. Between two addresses that are in bounds, steps
/// that all go forward stay in bounds.
fn in_two_steps(builder: &Builder, varying: Step, constant: Step) -> Option<Change> {
    let in_bounds =
        [varying, constant].iter().all(|&step| step.in_bounds && goes_forward(step, builder.ir));
    let base = take(Step { in_bounds, ..varying }, builder);
    Some(Change::Replaced(take(Step { base, in_bounds, ..constant }, builder)))
}

fn offset_from_index(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    // Reading a step is slow, so the cheap reasons to give up come first.
    let (ir, index) = (combiner.ir, op.operands().nth(1).filter(|_| op.is(gep::NAME))?);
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
            || user.is(gep::NAME)
    };
    let step = step_of(ir, op)?;
    (promised.contains(needed) && op.result(0).users().any(is_access)).then_some(())?;
    (combiner.is_used_once(index) && combiner.is_used_once(sum.result)).then_some(())?;

    let builder = ir.before(op);
    let rest: Term = builder.term(sum.operands()[0]);
    let rest = cast.map_or(rest, |cast| builder.apply(cast, Flags::NONE, outer.ty.scalar, &[rest]));
    let varying = Step { index: Mixed::Varying(builder.value(rest)), ..step };
    in_two_steps(&builder, varying, Step { index: Mixed::Constant(offset), ..step })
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
    let base = op.is(gep::NAME).then(|| op.operand(0).defining_op())??;
    let first = step_of(ir, base)?;
    let Mixed::Constant(offset) = first.index else { return None };
    Some((first, offset, step_of(ir, op)?))
}

fn offset_last(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let (first, _, second) = after_constant_step(combiner.ir, op)?;
    let is_near = second.base.block() == op.block();
    (matches!(second.index, Mixed::Varying(_)) && is_near && combiner.is_used_once(second.base))
        .then_some(())?;
    in_two_steps(&combiner.ir.before(op), Step { base: first.base, ..second }, first)
}

fn merge_offsets(combiner: &mut Combiner, &op: &Op) -> Option<Change> {
    let (first, c, second) = after_constant_step(combiner.ir, op)?;
    let Mixed::Constant(d) = second.index else { return None };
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
    let merged = Step { base: first.base, index: Mixed::Constant(sum), element, in_bounds };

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
    Some(Change::Replaced(take(merged, &combiner.ir.before(op))))
}
