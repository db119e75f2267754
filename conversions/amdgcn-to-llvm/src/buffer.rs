//! Buffer ops as intrinsics, at the type that the program has for the data.

use crate::replace;
use gpu_opt_amdgcn::{Action, BufferAccess};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Op, TypeKind, Value};
use gpu_opt_semantics::{Flags, I32, Int, Opcode, Scalar, Typed};

pub fn convert(builder: &Builder, mut access: BufferAccess) {
    let (ir, op) = (builder.ir, access.op);
    // With `nuw`, `llc` finds the same immediate again.
    let voffset: I32<_> = builder.typed(access.voffset);
    let imm = i128::from(std::mem::take(&mut access.imm));
    access.voffset = builder.finish(voffset.binary(Opcode::Add, Flags::NUW, imm));

    let Some(bytes) = access.narrow_bytes() else {
        return replace(ir, op, access.build_intrinsic(builder));
    };
    let narrow = Scalar::Int(8 * bytes as u8);
    if access.action == Action::Store {
        let word = access.data[0];
        let extended = ir.inst(word).filter(|inst| inst.opcode == Opcode::ZExt);
        let bits = extended.map(|inst| inst.operands()[0]).filter(|bits| bits.ty() == access.ty);
        let bits = bits
            .unwrap_or_else(|| builder.finish(builder.typed::<I32<_>>(word).resize(narrow, false)));
        let cast = bits.defining_op().filter(|&cast| is_float_cast(cast));
        access.data[0] = cast.map_or(bits, |cast| cast.operand(0));
        return replace(ir, op, access.build_intrinsic(builder));
    }
    let is_trunc = |&user: &Op| user.is("llvm.trunc") && user.result(0).ty() == access.ty;
    if let Some(trunc) = only_user(op.result(0)).filter(is_trunc) {
        let last = only_user(trunc.result(0)).filter(|&cast| is_float_cast(cast)).unwrap_or(trunc);
        access.ty = last.result(0).ty();
        replace(ir, last, access.build_intrinsic(builder));
        // A volatile load does not die with its users.
        if !ir.is_erased(op) {
            ir.erase(op);
        }
        return;
    }
    let loaded = access.build_intrinsic(builder).expect("a load has a result");
    replace(ir, op, Some(builder.finish(builder.typed::<Int<_>>(loaded).as_unsigned::<32>())));
}

fn only_user(value: Value) -> Option<Op> {
    value.users().next().filter(|_| value.has_one_use())
}

/// Whether `op` turns a 16-bit float into its bits, or back.
fn is_float_cast(op: Op) -> bool {
    let is_half = |value: Value| matches!(value.ty().kind(), TypeKind::F16 | TypeKind::BF16);
    op.is("llvm.bitcast") && op.operands().chain(op.results()).any(is_half)
}
