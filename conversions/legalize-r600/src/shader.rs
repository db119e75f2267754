//! Exports, texture fetches and dot products.

mod swizzle;

use crate::Row;
use crate::assembled::Lane;
use gpu_opt_ir::{Def, Ir, attribute_values};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{DOT4, Selector, ShaderCall};
use gpu_opt_semantics::OpDef;
use swizzle::Swizzled;

pub static TABLE: &[Row] = &[
    Row {
        name: "shader_intrinsic",
        roots: &["llvm.call_intrinsic", "llvm.call"],
        is_illegal: |_, ir, op| ShaderCall::of(ir, op).is_some(),
        rewrite: |_, ir, op| {
            match ShaderCall::of(ir, op).ok_or(crate::NO_MATCH)?? {
                ShaderCall::Dot4(a, b) => dot4(ir, op, [a, b]),
                ShaderCall::Swizzled(definition, attributes) => {
                    swizzle(ir, op, definition, attributes)
                }
            }
            Ok(())
        },
    },
    Row {
        name: "swizzle",
        roots: &["r600.export", "r600.texture"],
        is_illegal: |_, ir, op| {
            let Def::Target(definition, _) = ir.decode(op) else { return false };
            let selectors = Selector::decode(&attribute_values(definition, op));
            Swizzled::best(ir, op.operand(0), selectors).selectors != selectors
        },
        rewrite: |_, ir, op| {
            let Def::Target(definition, _) = ir.decode(op) else {
                return Err(crate::NO_MATCH.into());
            };
            swizzle(ir, op, definition, attribute_values(definition, op));
            Ok(())
        },
    },
];

fn dot4(ir: &Ir, op: Op, vectors: [Value; 2]) {
    let (builder, float) = (ir.before(op), op.result(0).ty());
    let scalar = |at: usize| Lane::of(ir, vectors[at % 2], at / 2).build(&builder, float);
    let operands: [Value; 8] = std::array::from_fn(scalar);
    ir.replace(op, &[builder.target(&DOT4, &operands, &[], Some(float)).result(0)]);
}

/// Replaces `op` by an export or fetch of its first operand, with the best selectors.
fn swizzle(ir: &Ir, op: Op, definition: &'static OpDef, mut attributes: Vec<i64>) {
    let (builder, mut vector) = (ir.before(op), op.operand(0));
    let selectors = Selector::decode(&attributes);
    let best = Swizzled::best(ir, vector, selectors);
    if best.selectors != selectors {
        vector = best.vector(&builder, vector.ty());
        attributes[..4].copy_from_slice(&best.selectors.map(Selector::code));
    }
    let new =
        builder.target(definition, &[vector], &attributes, op.results().next().map(Value::ty));
    ir.replace(op, &new.results().collect::<Vec<_>>());
}
