//! Turns target ops into portable ones that run on a CPU.

mod amdgcn;
mod portable;
mod r600;
mod symbols;

use gpu_opt_amdgcn::intrinsics;
use gpu_opt_ir::{OptionDef, OptionKind, PassDef, PassRun};
use gpu_opt_mlir::{Op, Outcome, Walk};
use gpu_opt_semantics::RcpRounding;
use portable::Portable;

pub static PASSES: &[&PassDef] = &[&EMULATE_TARGET_OPS];

pub static EMULATE_TARGET_OPS: PassDef = PassDef {
    argument: "emulate-target-ops",
    summary: "Turn target ops into portable ops that run on a CPU",
    doc: "Each pure op becomes its meaning. Memory and dispatch ops work on a model of one thread's \
          machine, kept in globals that the pass adds.",
    options: &[OptionDef {
        name: "rcp",
        kind: OptionKind::Text,
        description: "How reciprocals round: nearest (the default), down or up",
    }],
    dialects: &[],
    upstream: &["gpu"],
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
    r600::emulate(run)?;
    let machine = amdgcn::Machine::new(run)?;
    let outcome = run.each_function(|ir| {
        let mut outcome = Ok(());
        let mut ops = Vec::new();
        ir.function().op.walk(|op| {
            ops.push(op);
            Walk::Enter
        });
        for &op in &ops[1..] {
            if !ir.is_erased(op) && !ir.spells_opcode(op) {
                outcome =
                    outcome.and(emulate(&Portable { builder: ir.before(op), rcp }, &machine, op));
            }
        }
        amdgcn::make_callable(ir.function().op);
        outcome
    });
    outcome.and(machine.symbols.define(run.root))
}

fn emulate(portable: &Portable, machine: &amdgcn::Machine, op: Op) -> Outcome {
    let ir = portable.builder.ir;
    if machine.emulate(ir, op)? {
        return Ok(());
    }
    // It only directs the order of instructions.
    if intrinsics::name_of(ir, op) == Some("sched.barrier") && op.results().len() == 0 {
        ir.erase(op);
        return Ok(());
    }
    let definition = ir.definition_of(op).or_else(|| intrinsics::op_of(ir, op));
    definition.map_or(Ok(()), |definition| portable.replace_by_meaning(definition, op))
}
