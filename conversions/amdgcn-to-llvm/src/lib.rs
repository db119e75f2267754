//! Lowers amdgcn ops to what llc accepts.

mod buffer;
mod inputs;
mod pure;

use gpu_opt_amdgcn::{APERTURE, BufferAccess, CHIPSET, Chips, DIALECT, IMPLICIT_ARGS, PACKED_ID};
use gpu_opt_amdgcn::{Pointers, TO_FLAT, each_function_with_target};
use gpu_opt_ir::{Builder, Flavor, Ir, PassDef};
use gpu_opt_mlir::{Op, Value, Walk};
use gpu_opt_semantics::OpDef;

pub static PASSES: &[&PassDef] = &[&CONVERT_AMDGCN_TO_LLVM];

pub static CONVERT_AMDGCN_TO_LLVM: PassDef = PassDef {
    argument: "convert-amdgcn-to-llvm",
    summary: "Lower amdgcn ops to llvm and rocdl ops that llc selects them from",
    doc: "Other ops stay as they are, so the pass may run before or after `convert-gpu-to-rocdl`. \
          The chip matters only to `amdgcn.mad`.",
    options: &[CHIPSET],
    dialects: &[],
    upstream: &["gpu", "rocdl"],
    run: |run| {
        each_function_with_target(run, |ir, target| {
            convert_function(ir, target.unwrap_or_default().chips);
            Ok(())
        })
    },
};

fn convert_function(ir: &Ir, chips: Chips) {
    // Unlike `Ir::ops`, a walk reaches unreachable blocks, where no target op may stay either.
    let mut found = Vec::new();
    ir.function().op.walk(|op| {
        let own = ir.definition_of(op).filter(|_| op.name().dialect() == DIALECT.name);
        found.extend(own.map(|definition| (definition, op)));
        Walk::Enter
    });
    for (definition, op) in found {
        if !ir.is_erased(op) {
            convert(ir, chips, definition, op);
        }
    }
}

fn convert(ir: &Ir, chips: Chips, definition: &'static OpDef, op: Op) {
    ir.record(definition.name, op);
    let builder = Builder { flavor: Flavor::Llvm, ..ir.before(op).with_lanes(None) };
    if let Some(access) = BufferAccess::of_target_op(definition, op) {
        return buffer::convert(&builder, access);
    }
    let value = match definition {
        _ if *definition == APERTURE => inputs::aperture(&builder, op),
        _ if *definition == PACKED_ID => inputs::id(&builder, op),
        _ if *definition == IMPLICIT_ARGS => Pointers(&builder).input("implicitarg.ptr"),
        _ if *definition == TO_FLAT => {
            builder.build("llvm.addrspacecast", &[op.operand(0)], &[], op.result(0).ty())
        }
        _ => pure::convert(builder, chips, definition, op),
    };
    replace(ir, op, Some(value));
}

/// Replaces `op`, and erases the replacement too if its users went another way.
fn replace(ir: &Ir, op: Op, value: Option<Value>) {
    match value {
        Some(value) => ir.replace(op, &[value]),
        None => ir.erase(op),
    }
    if let Some(unused) = value.and_then(Value::defining_op).filter(|&new| ir.is_dead(new)) {
        ir.erase(unused);
    }
}
