//! Turns target ops into portable ones that run on a CPU.

mod amdgcn;
mod portable;
mod r600;

use gpu_opt_amdgcn::intrinsics;
use gpu_opt_ir::{Def, Ir, OptionDef, OptionKind, PassDef, PassRun};
use gpu_opt_mlir::{Block, Op, Outcome, Value, Walk};
use gpu_opt_semantics::{Constraint, OpDef, RcpRounding};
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
    let machine = amdgcn::Machine::new(run.root);
    let outcome = run.each_function(|ir| {
        let mut outcome = Ok(());
        let mut ops = Vec::new();
        ir.function().op.walk(|op| {
            ops.push(op);
            Walk::Enter
        });
        for &op in &ops[1..] {
            if !ir.is_erased(op) {
                outcome =
                    outcome.and(emulate(&Portable { builder: ir.before(op), rcp }, &machine, op));
            }
        }
        amdgcn::make_callable(ir.function().op);
        outcome
    });
    outcome.and(machine.define_symbols(run.root))
}

/// The module in which a symbol that `op` names is looked up, which may be inside its function.
fn module_around(op: Op) -> Option<Op> {
    op.ancestors().find(|op| op.is("builtin.module") || op.is("gpu.module"))
}

/// Where a pass on `root` may add globals for `module`.
fn body_for_globals(module: Option<Op>, root: Op) -> Outcome<Block> {
    let body = module.filter(|module| module.ancestors().any(|op| op == root)).and_then(Op::body);
    body.ok_or_else(|| root.error("needs globals to be emulated: run the pass on its module"))
}

fn emulate(portable: &Portable, machine: &amdgcn::Machine, op: Op) -> Outcome {
    let ir = portable.builder.ir;
    if machine.emulate(ir, op)? {
        return Ok(());
    }
    let definition = match ir.decode(op) {
        Def::Target(definition, _) => definition,
        _ => match pure_intrinsic(ir, op) {
            Some(definition) => definition,
            None => return Ok(()),
        },
    };
    portable.replace_by_meaning(definition, op)
}

/// The op whose intrinsic `op` calls, at that op's types.
fn pure_intrinsic(ir: &Ir, op: Op) -> Option<&'static OpDef> {
    let name = intrinsics::name_of(ir, op)?;
    let (definition, _) = intrinsics::DIRECT.iter().find(|(_, listed)| *listed == name)?;
    let wanted = definition.operands.iter().map(|operand| operand.constraint);
    let fits = |(constraint, value): (Constraint, Value)| match (constraint, ir.ty(value)) {
        (Constraint::Scalar(scalar), Some(ty)) => ty.scalar == scalar && !ty.is_vector,
        _ => false,
    };
    let counts_match = op.operands().len() == wanted.len() && op.results().len() == 1;
    let mut pairs = wanted.chain(definition.result).zip(op.operands().chain(op.results()));
    (counts_match && pairs.all(fits)).then_some(definition)
}
