//! Dispatch values become their intrinsics, and reads of arguments the arguments again.

use crate::Site;
use gpu_opt_mlir::Value;
use gpu_opt_r600::{
    Dispatch, IMPLICIT_ARGUMENTS, IMPLICIT_ARGUMENTS_INTRINSIC, Parameters, SHADER_INPUT,
};
use gpu_opt_semantics::Scalar;

pub fn lower<'p>(
    Site { op, definition, attributes, builder }: &Site,
    parameters: impl Fn() -> &'p Parameters,
) -> Result<Value, String> {
    let (place, ty) = (attributes[0], op.result(0).ty());
    let call = |name: &str| builder.intrinsic(name, &[], Some(ty)).result(0);
    if let Some((value, axis)) = Dispatch::of_op(definition, place) {
        return Ok(call(&value.intrinsic(axis)));
    }
    if **definition == IMPLICIT_ARGUMENTS {
        return match parameters().implicit == Some(place as u64) {
            true => Ok(call(IMPLICIT_ARGUMENTS_INTRINSIC)),
            false => Err(format!("says {place}, but the function's arguments do not end there")),
        };
    }
    if builder.ir.view_type(ty).is_some_and(|ty| matches!(ty.scalar, Scalar::F16 | Scalar::BF16)) {
        return Err(format!("reads {ty}, on which llc aborts; pass the bits as integers"));
    }
    let (argument, place) = match **definition == SHADER_INPUT {
        true => {
            let body = builder.ir.function().op.body();
            (
                body.and_then(|body| body.arguments().nth(place as usize)),
                format!("in register {place}"),
            )
        }
        false => (parameters().at(place as u64), format!("at byte {place}")),
    };
    argument
        .filter(|argument| argument.ty() == ty)
        .ok_or_else(|| format!("reads {ty} {place}, where the function has no such argument"))
}
