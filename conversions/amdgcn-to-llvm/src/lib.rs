//! Lowers amdgcn ops to what llc accepts.

mod pure;

use gpu_opt_amdgcn::DIALECT;
use gpu_opt_ir::{Builder, Def, Flavor, Ir, PassDef};
use gpu_opt_mlir::{Op, Walk};

pub static PASSES: &[&PassDef] = &[&CONVERT_AMDGCN_TO_LLVM];

pub static CONVERT_AMDGCN_TO_LLVM: PassDef = PassDef {
    argument: "convert-amdgcn-to-llvm",
    summary: "Lower amdgcn ops to llvm and rocdl ops that llc selects them from",
    doc: "Other ops stay as they are, so the pass may run before or after `convert-gpu-to-rocdl`.",
    options: &[],
    dialects: &[],
    upstream: &["rocdl"],
    run: |run| {
        run.each_function(|ir| {
            convert_function(ir);
            Ok(())
        })
    },
};

fn convert_function(ir: &Ir) {
    // Unlike `Ir::ops`, a walk reaches unreachable blocks, where no target op may stay either.
    let mut found = Vec::new();
    ir.function().op.walk(|op| {
        found.extend((op.name().dialect() == DIALECT.name).then_some(op));
        Walk::Enter
    });
    for op in found {
        if !ir.is_erased(op) {
            convert(ir, op);
        }
    }
}

fn convert(ir: &Ir, op: Op) {
    let Def::Target(definition, _) = ir.decode(op) else { return };
    ir.record(definition.name, op);
    let builder = Builder { flavor: Flavor::Llvm, ..ir.before(op) };
    ir.replace(op, &[pure::convert(builder, definition, op)]);
}
