//! Turns target ops into portable ones that run on a CPU.

mod portable;

use gpu_opt_ir::{Def, OptionDef, OptionKind, PassDef, PassRun, attribute_values};
use gpu_opt_mlir::Outcome;
use gpu_opt_semantics::RcpRounding;
use portable::Portable;

pub static PASSES: &[&PassDef] = &[&EMULATE_TARGET_OPS];

pub static EMULATE_TARGET_OPS: PassDef = PassDef {
    argument: "emulate-target-ops",
    summary: "Turn target ops into portable ops that run on a CPU",
    doc: "Each pure op becomes its meaning.",
    options: &[OptionDef {
        name: "rcp",
        kind: OptionKind::Text,
        description: "How reciprocals round: nearest (the default), down or up",
    }],
    dialects: &[],
    upstream: &[],
    run,
};

fn run(run: &PassRun) -> Outcome {
    let rcp = match run.option("rcp") {
        None | Some("nearest") => RcpRounding::Nearest,
        Some("down") => RcpRounding::Down,
        Some("up") => RcpRounding::Up,
        Some(other) => {
            return Err(run
                .root
                .location()
                .error(format_args!("rcp must be nearest, down or up, not '{other}'")));
        }
    };
    run.each_function(|ir| {
        for op in ir.ops() {
            let Def::Target(definition, _) = ir.decode(op) else { continue };
            let meaning = definition.meaning.ok_or_else(|| op.error("cannot be emulated"))?;
            let builder = ir.before(op);
            let operands: Vec<_> = op.operands().map(|operand| builder.term(operand)).collect();
            let result =
                meaning(&Portable { builder, rcp }, &operands, &attribute_values(definition, op));
            ir.record(definition.name, op);
            ir.replace(op, &[builder.value(result)]);
        }
        Ok(())
    })
}
