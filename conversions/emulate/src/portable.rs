//! The domain in which the meaning of a target op builds upstream ops only.

use gpu_opt_amdgcn::flushed;
use gpu_opt_ir::{Builder, attribute_values};
use gpu_opt_mlir::{Op, Outcome};
use gpu_opt_semantics::{
    Domain, F32, F64, Flags, I32, OpDef, Opcode, RcpRounding, Scalar, Term, Typed,
};

pub struct Portable<'a> {
    pub builder: Builder<'a>,
    pub rcp: RcpRounding,
}

impl Portable<'_> {
    /// Replaces `op`, which has the operands and attributes of `definition`, by what that means.
    pub fn replace_by_meaning(&self, definition: &'static OpDef, op: Op) -> Outcome {
        let Self { builder, .. } = self;
        let meaning = definition.meaning.ok_or_else(|| op.error("cannot be emulated"))?;
        let operands: Vec<_> = op.operands().map(|operand| builder.term(operand)).collect();
        let result = meaning(self, &operands, &attribute_values(definition, op));
        builder.ir.record(definition.name, op);
        builder.ir.replace(op, &[builder.value(result)]);
        Ok(())
    }
}

impl Domain for Portable<'_> {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        match opcode {
            Opcode::Rcp => reciprocal(F32::new(&self.builder, operands[0]), self.rcp).term(),
            _ => self.builder.apply(opcode, flags, ty, operands),
        }
    }
}

fn reciprocal<'d, D: Domain>(x: F32<'d, D>, rounding: RcpRounding) -> F32<'d, D> {
    let x = flushed(x);
    let nearest = x.literal(1.0) / x;
    // This product is exact, so it tells on which side of the true reciprocal `nearest` fell.
    let product = || nearest.convert::<F64<D>>(Opcode::FpExt) * x.convert::<F64<D>>(Opcode::FpExt);
    let step = |by: i128| (nearest.bitcast::<I32<D>>() + by).bitcast::<F32<D>>();
    flushed(match rounding {
        RcpRounding::Nearest => nearest,
        RcpRounding::Down => product().ogt(1.0).select(step(-1), nearest),
        RcpRounding::Up => product().olt(1.0).select(step(1), nearest),
    })
}
