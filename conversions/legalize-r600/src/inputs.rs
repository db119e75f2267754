//! Dispatch values and arguments.

use crate::{NO_MATCH, Row, State};
use gpu_opt_ir::{Ir, axis_of, is_kernel, layout::argument_attributes};
use gpu_opt_mlir::{Op, Outcome, Type, TypeKind, Value};
use gpu_opt_r600::{Dispatch, IMPLICIT_ARGUMENTS, IMPLICIT_ARGUMENTS_INTRINSIC};
use gpu_opt_r600::{PARAMETER, SHADER_INPUT, is_shader, space};
use gpu_opt_semantics::{I32, OpDef, Scalar, Typed};

#[rustfmt::skip]
pub static TABLE: &[Row] = &[
    Row {
        name: "dispatch_value",
        roots: &[
            "gpu.thread_id", "gpu.block_id", "gpu.block_dim", "gpu.grid_dim", "gpu.global_id",
            "llvm.call_intrinsic", "llvm.call",
        ],
        is_illegal: |_, ir, op| op.name().dialect() == "gpu" || Dispatch::of_call(ir, op).is_some(),
        rewrite: |_, ir, op| dispatch_value(ir, op).ok_or_else(|| NO_MATCH.into()),
    },
    Row {
        name: "implicit_arguments",
        roots: &["llvm.call_intrinsic", "llvm.call"],
        is_illegal: |state, ir, op| implicit_address(state, ir, op).is_some(),
        rewrite: |state, ir, op| {
            let address = implicit_address(state, ir, op).ok_or(NO_MATCH)?;
            let ty = Some(op.result(0).ty());
            ir.replace(op, &[ir.before(op).target(&IMPLICIT_ARGUMENTS, &[], &[address], ty).result(0)]);
            Ok(())
        },
    },
];

fn dispatch_value(ir: &Ir, op: Op) -> Option<()> {
    let builder = ir.before(op);
    let read = |value: Dispatch, axis| -> I32<_> {
        let (definition, attribute) = value.op(axis);
        builder.typed(
            builder.target(definition, &[], &[attribute], Some(builder.ty(Scalar::I32))).result(0),
        )
    };
    if let Some((value, axis)) = Dispatch::of_call(ir, op) {
        ir.replace(op, &[builder.finish(read(value, axis))]);
        return Some(());
    }
    let axis = axis_of(ir, op)?;
    let index = |value| read(value, axis).resize(Scalar::Index, false);
    let result = match op.name().as_str() {
        "gpu.thread_id" => index(Dispatch::ThreadId),
        "gpu.block_id" => index(Dispatch::GroupId),
        "gpu.block_dim" => index(Dispatch::LocalSize),
        "gpu.grid_dim" => index(Dispatch::GroupCount),
        _ => index(Dispatch::GroupId) * index(Dispatch::LocalSize) + index(Dispatch::ThreadId),
    };
    ir.replace(op, &[builder.value(result.term())]);
    Some(())
}

/// Where the pointer that `op` asks for points, if the kernel's signature settles that.
fn implicit_address(state: &State, ir: &Ir, op: Op) -> Option<i64> {
    let gives_pointer =
        || op.results().map(|result| result.ty().kind()).eq([TypeKind::Pointer(space::PARAMETERS)]);
    (ir.intrinsic(op) == Some(IMPLICIT_ARGUMENTS_INTRINSIC)
        && gives_pointer()
        && is_kernel(ir.function().op))
    .then(|| u32::try_from(state.parameters(ir).implicit?).ok().map(i64::from))?
}

/// Makes a kernel read its arguments from the parameter buffer, and a shader from its registers.
/// The signature stays, as it defines the layout.
pub fn read_arguments(state: &State, ir: &Ir) -> Outcome {
    let function = ir.function().op;
    let Some(first) = function.body().and_then(|body| body.first()) else { return Ok(()) };
    let read = |definition: &'static OpDef, place: i64, argument: Value| {
        if !argument.is_unused() {
            ir.record("argument", function);
            let builder = gpu_opt_ir::Builder { location: argument.location(), ..ir.before(first) };
            let op = builder.target(definition, &[], &[place], Some(argument.ty()));
            argument.replace_all_uses_with(op.result(0));
        }
    };
    if !ir.function().on_device {
        return Ok(());
    }
    if is_shader(function) {
        for (register, argument) in shader_arguments(function)?.into_iter().enumerate() {
            read(&SHADER_INPUT, register as i64, argument);
        }
    } else if is_kernel(function) {
        let parameters = state.parameters(ir);
        for &(address, argument) in &parameters.arguments {
            if address <= u32::MAX.into() && parameters.at(address) == Some(argument) {
                read(&PARAMETER, address as i64, argument);
            }
        }
    }
    Ok(())
}

fn shader_arguments(shader: Op) -> Outcome<Vec<Value>> {
    /// `llc` knows no more input registers.
    const MAX_INPUTS: usize = 33;
    let register = Type::vector(&[4], Type::of_kind(shader.context(), TypeKind::F32));
    let arguments: Vec<_> = shader.body().into_iter().flat_map(|body| body.arguments()).collect();
    for (position, (argument, attributes)) in
        arguments.iter().zip(argument_attributes(shader)).enumerate()
    {
        let why = if position == MAX_INPUTS {
            format!("a shader has at most {MAX_INPUTS} arguments")
        } else if argument.ty() != register
            || attributes.and_then(|own| own.entry("llvm.inreg")).is_none()
        {
            format!("argument {position} of a shader must be a {register} marked 'llvm.inreg'")
        } else {
            continue;
        };
        return Err(shader.error(format_args!("cannot be legalized: {why}")));
    }
    Ok(arguments)
}
