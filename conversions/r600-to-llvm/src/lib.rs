//! Lowers r600 ops to what `llc` accepts.
//!
//! Few of them have an intrinsic. Each of the others becomes the LLVM code from which `llc` selects
//! its instruction again, and the arithmetic that `llc` adds by itself is taken out.

mod alu;
mod inputs;
mod memory;
mod negative_zero;
mod shader;

use gpu_opt_ir::{Builder, Flavor, Ir, PassDef, PassRun, attribute_values};
use gpu_opt_mlir::{Op, Outcome, Value, Walk};
use gpu_opt_r600::{DIALECT, Parameters};
use gpu_opt_semantics::OpDef;
use std::cell::OnceCell;

pub static PASSES: &[&PassDef] = &[&CONVERT_R600_TO_LLVM];

pub static CONVERT_R600_TO_LLVM: PassDef = PassDef {
    argument: "convert-r600-to-llvm",
    summary: "Lower r600 ops to the LLVM code that selects their instructions",
    doc: "The result is input for `llc -mtriple=r600`. Constants that `llc` would take for +0.0 are \
          hidden from it, and a call of a fetch that it aborts on is an error.",
    options: &[],
    dialects: &[&DIALECT],
    upstream: &[],
    run,
};

fn run(run: &PassRun) -> Outcome {
    run.each_function(|ir| {
        // Users first: each then sees the r600 ops that feed it, and can leave them out.
        let lowering = Lowering::new(ir);
        let mut outcome = Ok(());
        for op in all_ops(ir).into_iter().rev() {
            if !ir.is_erased(op) {
                let checked = shader::check_call(ir, op).and(inputs::check_argument(ir, op));
                outcome = outcome.and(checked.and_then(|()| lowering.lower(op)));
            }
        }
        negative_zero::protect(ir);
        outcome
    })
}

/// The ops of a function in source order, the unreachable ones too.
pub fn all_ops(ir: &Ir) -> Vec<Op> {
    let mut ops = Vec::new();
    ir.function().op.walk(|op| {
        ops.push(op);
        Walk::Enter
    });
    ops.split_off(1)
}

/// Lowers the r600 ops of one function, in any order.
pub struct Lowering<'a> {
    ir: &'a Ir<'a>,
    parameters: OnceCell<Parameters>,
}

/// One op that is being lowered.
struct Site<'a> {
    op: Op,
    definition: &'static OpDef,
    attributes: Vec<i64>,
    builder: Builder<'a>,
}

impl<'a> Lowering<'a> {
    pub fn new(ir: &'a Ir<'a>) -> Self {
        Self { ir, parameters: OnceCell::new() }
    }

    /// Replaces `op`, if it is an r600 op, by upstream ops and calls of intrinsics.
    pub fn lower(&self, op: Op) -> Outcome {
        let ir = self.ir;
        let Some(definition) = definition_of(ir, op) else { return Ok(()) };
        let builder = Builder { flavor: Flavor::Llvm, ..ir.before(op).with_lanes(None) };
        let site = Site { op, definition, attributes: attribute_values(definition, op), builder };
        let parameters = || self.parameters.get_or_init(|| Parameters::of(ir.function().op));
        let result = match definition.name.trim_start_matches("r600.") {
            "vertical" | "horizontal" => Some(op.operand(0)),
            "dot4" => Some(shader::dot4(&site)),
            "export" | "texture" => shader::swizzled_call(&site),
            "word_address" => Some(memory::word_address(&site)),
            "store_words" | "mskor" => memory::global_store(&site),
            "frame_object" => Some(memory::frame_object(&site)),
            "register_load" | "register_store" => memory::register_access(&site),
            "constant" => Some(memory::constant(&site)),
            "fetch_row" => Some(memory::fetch_row(&site)),
            _ if definition.meaning.is_some() => Some(alu::lower(&site)),
            _ => Some(inputs::lower(&site, parameters).map_err(|why| op.error(why))?),
        };
        ir.record(definition.name, op);
        ir.replace(op, result.as_slice());
        Ok(())
    }
}

/// The definition of `op`, if it is an r600 op.
pub fn definition_of(ir: &Ir, op: Op) -> Option<&'static OpDef> {
    ir.definition_of(op).filter(|definition| definition.name.starts_with("r600."))
}

/// The op that gives `value`, if it is a `definition`.
fn producer(ir: &Ir, value: Value, definition: &OpDef) -> Option<Op> {
    value.defining_op().filter(|&op| definition_of(ir, op) == Some(definition))
}
