//! Affine maps and index linearization, which mean what `--lower-affine` makes of them.

use super::{Lanes, Lowered, Lowering, Number, unsupported};
use gpu_opt_ir::affine::{self, MOD, Node};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::{Flags, Opcode, Term, Typed};

impl<'a> Lowering<'a> {
    pub(super) fn affine(&mut self, op: Op) -> Lowered<Vec<Lanes>> {
        let combine = match op.name().as_str() {
            "affine.apply" | "affine.min" => Opcode::SMin,
            "affine.max" => Opcode::SMax,
            _ => return Err(unsupported(op)),
        };
        let ty = self.shape(op.result(0).ty())?.0;
        let (operands, zero) = (self.operands(op)?.concat(), self.number(Term::known(ty, 0)));
        let number = |node| {
            Some(match node {
                Node::Constant(number) => zero.literal(number.into()),
                Node::Operand(position) => self.number(operands[position]),
                Node::Binary(opcode, left, right) => self.affine_node(opcode, left, right),
            })
        };
        let result = op.attribute("map").and_then(|map| map.as_affine_map()).and_then(|map| {
            let results = map.results().map(|expr| affine::evaluate(map, expr, number));
            results.reduce(|a, b| Some(a?.binary(combine, Flags::NONE, b?)))?
        });
        Ok(vec![vec![result.ok_or_else(|| unsupported(op))?.term()]])
    }

    fn affine_node(&self, opcode: Opcode, left: Number<'a>, right: Number<'a>) -> Number<'a> {
        if opcode.is_division() {
            self.run.require(right.sgt(0).term());
        }
        if opcode == MOD {
            let remainder = left.binary(Opcode::SRem, Flags::NONE, right);
            return remainder.slt(0).select(remainder + right, remainder);
        }
        left.binary(opcode, if opcode == Opcode::Mul { Flags::NSW } else { Flags::NONE }, right)
    }
}
