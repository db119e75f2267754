//! The pure ops. Most become their meaning.

use crate::{Site, definition_of};
use gpu_opt_ir::{Builder, Ir, attribute_values};
use gpu_opt_mlir::Value;
use gpu_opt_r600::{CND, CND_INT, Condition, MUL_U24, SET, SET_DX10, SET_INT};
use gpu_opt_semantics::{Domain, Flags, FloatPredicate, Opcode, Scalar, Term};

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
        && let Some((predicate, compared)) = comparison(builder.ir, operands[0])
    {
        let compared = compared.map(|value| builder.term(value));
        let holds = builder.apply(predicate, Flags::NONE, Scalar::BOOL, &compared);
        let operands = [holds, terms[2], terms[1]];
        return builder.value(builder.apply(Opcode::Select, Flags::NONE, terms[1].ty, &operands));
    }
    let meaning = definition.meaning.expect("the op is pure");
    builder.value(meaning(&Upstream(*builder), &terms, attributes))
}

/// `llc` keeps a masked `mul` a full multiply, but selects amdgcn's intrinsic here too.
pub fn mul_u24(builder: &Builder, factors: &[Value]) -> Value {
    builder.intrinsic("llvm.amdgcn.mul.u24", factors, Some(builder.ty(Scalar::I32))).result(0)
}

/// The comparison that holds where `value` is not zero, with its operands.
fn comparison(ir: &Ir, value: Value) -> Option<(Opcode, [Value; 2])> {
    use {FloatPredicate::*, Opcode::FCmp};
    let Some(joined) = ir.inst(value) else { return set(ir, value) };
    let &[first, second] = joined.operands() else { return None };
    let ((predicate, [a, b]), (other, [c, d])) = (set(ir, first)?, set(ir, second)?);
    match (joined.opcode, Some(predicate).filter(|&predicate| predicate == other)?) {
        (Opcode::Or, FCmp(Ogt)) if (a, b) == (d, c) => Some((FCmp(One), [a, b])),
        (Opcode::And, FCmp(Oeq)) if (a, c) == (b, d) => Some((FCmp(Ord), [a, c])),
        (Opcode::Or, FCmp(Une)) if (a, c) == (b, d) => Some((FCmp(Uno), [a, c])),
        _ => None,
    }
}

fn set(ir: &Ir, value: Value) -> Option<(Opcode, [Value; 2])> {
    let op = value.defining_op()?;
    let definition = definition_of(ir, op).filter(|op| [&SET, &SET_DX10, &SET_INT].contains(op))?;
    let condition = attribute_values(definition, op)[0] as usize;
    let predicate = match *definition == SET_INT {
        true => Opcode::ICmp(Condition::INT[condition]),
        false => Opcode::FCmp(Condition::FLOAT[condition]),
    };
    Some((predicate, [op.operand(0), op.operand(1)]))
}
