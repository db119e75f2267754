//! Ids, the wave size and the pointers to a kernel's arguments.

use crate::{CALLS, State};
use gpu_opt_amdgcn::{Features, IMPLICIT_ARGS, Id, Level, PACKED_ID, Pointers, Target};
use gpu_opt_amdgcn::{implicit_args_offset, intrinsics, space, wave_size_in};
use gpu_opt_ir::{Builder, Ir, Legalization, is_kernel};
use gpu_opt_mlir::{Op, Type, Value};
use std::cell::RefCell;

const ID_ROOTS: [&str; 10] = {
    let [a, b, c, d, e, f, g, h] = Id::ROOTS;
    [a, b, c, d, e, f, g, h, CALLS[0], CALLS[1]]
};

pub static TABLE: &[Legalization<State>] = &[
    Legalization {
        name: "only_id",
        roots: &ID_ROOTS,
        is_illegal: |_, ir, op| Id::read_by(ir, op).is_some() && upper_bound(ir, op) == 1,
        rewrite: |_, ir, op| replace_by_number(ir, op, 0),
    },
    Legalization {
        name: "packed_id",
        roots: &ID_ROOTS,
        is_illegal: |state, ir, op| {
            Id::read_by(ir, op).is_some_and(|id| is_packed(state.target, ir, op, id))
        },
        rewrite: |state, ir, op| {
            if ir.is_pattern() {
                unpack_id(ir, op)
            } else {
                state.ids.0.borrow_mut().push(op)
            }
            Ok(())
        },
    },
    Legalization {
        name: "wave_size",
        roots: &["gpu.subgroup_size", "rocdl.wavefrontsize", CALLS[0], CALLS[1]],
        is_illegal: |state, ir, op| {
            (op.is("gpu.subgroup_size") || intrinsics::name_of(ir, op) == Some("wavefrontsize"))
                && op.results().any(|size| ir.ty(size).is_some())
                && wave_size(state.target, ir) != Ok(None)
        },
        rewrite: |state, ir, op| {
            let size = wave_size(state.target, ir)?.expect("the op is illegal");
            replace_by_number(ir, op, size)
        },
    },
    Legalization {
        name: "implicit_arguments",
        roots: &CALLS,
        is_illegal: |state, ir, op| {
            intrinsics::input_pointer(ir, op) == Some("implicitarg.ptr")
                && own_offset(state.target, ir).is_some()
        },
        rewrite: |state, ir, op| {
            ir.replace(op, &[implicit_arguments(state.target, &ir.before(op))]);
            Ok(())
        },
    },
];

pub fn in_kernel(ir: &Ir, op: Op) -> bool {
    is_kernel(ir.function().op) || op.ancestors().any(|op| op.is("gpu.launch"))
}

fn replace_by_number(ir: &Ir, op: Op, number: u32) -> Result<(), String> {
    let ty = ir.ty(op.result(0)).expect("the result is a number");
    ir.replace(op, &[ir.before(op).constant(ty.scalar, number.into())]);
    Ok(())
}

fn upper_bound(ir: &Ir, id: Op) -> u128 {
    let largest = ir.index_widths().iter().map(|&width| ir.facts_at(id.result(0), width).umax());
    largest.max().unwrap_or_default() + 1
}

fn is_packed(target: Target, ir: &Ir, op: Op, id: Id) -> bool {
    match id.level {
        Level::Workitem => target.chips.have(Features::PACKED_WORKITEM_IDS) || !in_kernel(ir, op),
        Level::Workgroup => {
            id.mask().is_some() && target.chips.have(Features::PACKED_WORKGROUP_IDS)
        }
    }
}

/// The packed ids of a function. They are replaced last, since the analysis knows more of the upstream
/// ops, such as which are uniform.
#[derive(Default)]
pub struct PendingIds(RefCell<Vec<Op>>);

impl PendingIds {
    pub fn finish(&self, ir: &Ir) {
        self.0.take().into_iter().filter(|&op| !ir.is_erased(op)).for_each(|op| unpack_id(ir, op));
    }
}

fn unpack_id(ir: &Ir, op: Op) {
    let id = Id::read_by(ir, op).expect("the op reads an id");
    let mask = id.mask().expect("the id is packed");
    let bound = upper_bound(ir, op).min(id.field_size() as u128);
    let attributes = [id.level as i64, mask.into(), bound as i64];
    let packed = ir.before(op).target(&PACKED_ID, &[], &attributes, Some(op.result(0).ty()));
    ir.replace(op, &[packed.result(0)]);
}

/// A function's own target features override those of its module.
fn wave_size(target: Target, ir: &Ir) -> Result<Option<u32>, String> {
    let features = ir.function().op.attribute("target_features");
    let own = features.and_then(|features| wave_size_in(&ir.text_of(features)));
    Ok(target.with_wave_size(own)?.wave_size)
}

/// Outside a kernel, the implicit arguments are an input of their own.
fn own_offset(target: Target, ir: &Ir) -> Option<u32> {
    let function = ir.function().op;
    is_kernel(function).then(|| implicit_args_offset(function, target.os?))?
}

/// The pointer to the implicit arguments, in legal form.
pub fn implicit_arguments(target: Target, builder: &Builder) -> Value {
    let Some(offset) = own_offset(target, builder.ir) else {
        return Pointers(builder).input("implicitarg.ptr");
    };
    let ty = Type::pointer(builder.ir.context(), space::CONSTANT);
    builder.target(&IMPLICIT_ARGS, &[], &[offset.into()], Some(ty)).result(0)
}
