//! The pure ops. Most become their meaning.

use crate::{Site, definition_of};
use gpu_opt_ir::{Builder, Ir, attribute_values};
use gpu_opt_mlir::Value;
use gpu_opt_r600::{CND, CND_INT, Condition, MUL_U24, SET, SET_DX10, SET_INT};
use gpu_opt_semantics::{Bool, Domain, F32, Flags, I32, Opcode, Scalar, Term, Typed};

/// A builder in which the meaning of an op is upstream ops only.
struct Upstream<'a>(Builder<'a>);

impl Domain for Upstream<'_> {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        self.0.apply(opcode, flags, ty, operands)
    }
}

pub fn lower(Site { op, definition, attributes, builder }: &Site) -> Value {
    let operands: Vec<_> = op.operands().collect();
    if **definition == MUL_U24 {
        return mul_u24(builder, &operands);
    }
    let terms: Vec<_> = operands.iter().map(|&operand| builder.term(operand)).collect();
    // `llc` adds the `set` before a `cnd` itself, and finds minima and maxima only without it.
    if [&CND, &CND_INT].contains(definition)
        && attributes[0] == Condition::Eq as i64
        && is_comparison(builder.ir, operands[0], 1)
    {
        let operands = [comparison(builder, operands[0]).term(), terms[2], terms[1]];
        return builder.value(builder.apply(Opcode::Select, Flags::NONE, terms[1].ty, &operands));
    }
    let meaning = definition.meaning.expect("the op is pure");
    builder.value(meaning(&Upstream(*builder), &terms, attributes))
}

/// `llc` keeps a masked `mul` a full multiply, but selects amdgcn's intrinsic here too.
pub fn mul_u24(builder: &Builder, factors: &[Value]) -> Value {
    builder.intrinsic("llvm.amdgcn.mul.u24", factors, Some(builder.ty(Scalar::I32))).result(0)
}

/// Whether `value` comes from a `set`, or from an `and` or `or` of such masks `depth` deep.
fn is_comparison(ir: &Ir, value: Value, depth: u32) -> bool {
    match ir.inst(value) {
        Some(inst) if depth > 0 && matches!(inst.opcode, Opcode::And | Opcode::Or) => {
            inst.operands().iter().all(|&mask| is_comparison(ir, mask, depth - 1))
        }
        _ => value
            .defining_op()
            .and_then(|op| definition_of(ir, op))
            .is_some_and(|definition| [&SET, &SET_DX10, &SET_INT].contains(&definition)),
    }
}

/// Whether a value for which [`is_comparison`] holds is not zero.
fn comparison<'d, 'a>(builder: &'d Builder<'a>, value: Value) -> Bool<'d, Builder<'a>> {
    let op = value.defining_op().expect("a comparison is an op");
    let (a, b) = (op.operand(0), op.operand(1));
    let Some(definition) = definition_of(builder.ir, op) else {
        let opcode = builder.ir.inst(value).expect("it joins two masks").opcode;
        return comparison(builder, a).binary(opcode, Flags::NONE, comparison(builder, b));
    };
    let condition = attribute_values(definition, op)[0] as usize;
    match *definition == SET_INT {
        true => builder
            .typed::<I32<_>>(a)
            .compare(Condition::INT[condition], builder.typed::<I32<_>>(b)),
        false => builder
            .typed::<F32<_>>(a)
            .compare(Condition::FLOAT[condition], builder.typed::<F32<_>>(b)),
    }
}
