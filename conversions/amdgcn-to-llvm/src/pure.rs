//! Ops with a meaning: an intrinsic where there is one, else the meaning itself.

use gpu_opt_amdgcn::intrinsics::{DIRECT, PREFIX};
use gpu_opt_amdgcn::{CVT_I32, CVT_U32, Chips, Features, MAD};
use gpu_opt_ir::{Builder, attribute_values};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Constraint, Domain, Flags, OpDef, Opcode, Scalar, Term};

pub fn convert(builder: Builder, chips: Chips, definition: &'static OpDef, op: Op) -> Value {
    let operands: Vec<_> = op.operands().map(|operand| builder.term(operand)).collect();
    let (domain, attributes) = (Intrinsics(builder, chips), attribute_values(definition, op));
    let meaning = definition.meaning.expect("the op is pure arithmetic");
    let call = domain.target_op(definition, &operands, &attributes);
    builder.value(call.unwrap_or_else(|| meaning(&domain, &operands, &attributes)))
}

/// The domain in which a target op that has an intrinsic builds a call to it.
struct Intrinsics<'a>(Builder<'a>, Chips);

impl Domain for Intrinsics<'_> {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        self.0.apply(opcode, flags, ty, operands)
    }

    fn target_op(&self, op: &'static OpDef, operands: &[Term], _: &[i64]) -> Option<Term> {
        let name = match op {
            _ if *op == CVT_U32 => "llvm.fptoui.sat".into(),
            _ if *op == CVT_I32 => "llvm.fptosi.sat".into(),
            // `llc` aborts on the intrinsic where there is no such instruction.
            _ if *op == MAD && !self.1.have(Features::MAD_F32) => return None,
            _ => format!("{PREFIX}{}", DIRECT.iter().find(|(listed, _)| *listed == op)?.1),
        };
        let Some(Constraint::Scalar(scalar)) = op.result else { return None };
        let values: Vec<_> = operands.iter().map(|&term| self.0.value(term)).collect();
        let call = self.0.intrinsic(&name, &values, Some(self.0.ty(scalar)));
        Some(self.0.symbol(scalar, call.result(0)))
    }
}
