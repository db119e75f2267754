//! Dispatch values become their intrinsics, and reads of arguments the arguments again.

use crate::{Site, definition_of};
use gpu_opt_ir::{Ir, address_operands, gep};
use gpu_opt_mlir::{Op, Outcome, TypeKind, Value};
use gpu_opt_r600::{
    Dispatch, IMPLICIT_ARGUMENTS, IMPLICIT_ARGUMENTS_INTRINSIC, PARAMETER, Parameters, SHADER_INPUT,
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

/// If `op` reads a kernel's argument, reports each use of that on which `llc` aborts.
pub fn check_argument(ir: &Ir, op: Op) -> Outcome {
    if definition_of(ir, op) != Some(&PARAMETER) {
        return Ok(());
    }
    let (mut parts, mut outcome) = (vec![op], Ok(()));
    while let Some(part) = parts.pop() {
        let (value, ty) = (part.result(0), part.result(0).ty());
        if ir.view_type(ty).is_some_and(|ty| matches!(ty.scalar, Scalar::F16 | Scalar::BF16)) {
            let why = format_args!("reads {ty}, on which llc aborts; pass the bits as integers");
            outcome = Err(part.error(why));
        }
        for (user, position) in value.uses().map(|used| (used.user(), used.position())) {
            if position == 0 && (user.is(gep::NAME) || user.is("llvm.extractvalue")) {
                parts.push(user);
            } else if ty.kind() == TypeKind::Pointer(0)
                && address_operands(user).contains(&position)
            {
                let why = "R600 chips have no flat pointers; make the argument !llvm.ptr<1>";
                outcome = Err(user.error(format_args!("cannot be converted: {why}")));
            }
        }
    }
    outcome
}
