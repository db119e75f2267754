//! Registers that no intrinsic reads as such.

use gpu_opt_amdgcn::{APERTURE, Id, Pointers, Segment, intrinsics::PREFIX, space};
use gpu_opt_ir::{Builder, attribute_values};
use gpu_opt_mlir::{Op, Type, Value};
use gpu_opt_semantics::{I32, I64, Scalar};

/// The upper half of the flat address of a segment's first byte, which `llc` reads from the register.
pub fn aperture(builder: &Builder, op: Op) -> Value {
    let segment = Segment::ALL[attribute_values(&APERTURE, op)[0] as usize];
    let pointer = |space| Type::pointer(builder.ir.context(), space);
    let first = builder.build("llvm.mlir.zero", &[], &[], pointer(segment.space()));
    let name = format!("{PREFIX}addrspacecast.nonnull");
    let flat = builder.intrinsic(&name, &[first], Some(pointer(space::FLAT))).result(0);
    builder.finish(Pointers(builder).address::<I64<_>>(flat).high())
}

/// The op for one dimension, with its range: of `gpu` for an `index` that is yet to be lowered.
pub fn id(builder: &Builder, op: Op) -> Value {
    let (ir, result) = (builder.ir, op.result(0));
    let (id, bound) = Id::packed_in(op).expect("the op is verified");
    let is_index = result.ty() != builder.ty(Scalar::I32);
    if is_index && !ir.function().op.is("llvm.func") {
        return id.build_gpu_op(builder, bound);
    }
    let range = ir.parse_attribute(&format!("#llvm.constant_range<i32, 0, {bound}>"));
    let attributes = [("range", range)];
    let word = builder.build(id.rocdl_op(), &[], &attributes, builder.ty(Scalar::I32));
    if !is_index {
        return word;
    }
    // The function was lowered around the op, and reads it through casts to the width of `index`.
    let resized = |scalar| builder.finish(builder.typed::<I32<_>>(word).resize(scalar, false));
    let is_cast = |user: &Op| user.is("builtin.unrealized_conversion_cast");
    let casts = result.users().filter(|user| is_cast(user) && user.operands().len() == 1);
    for cast in casts.filter(|cast| cast.results().len() == 1).collect::<Vec<_>>() {
        let ty = ir.ty(cast.result(0)).filter(|ty| ty.scalar.is_integer() && !ty.is_vector);
        if let Some(ty) = ty {
            cast.result(0).replace_all_uses_with(resized(ty.scalar));
            cast.destroy();
        }
    }
    resized(Scalar::Index)
}
