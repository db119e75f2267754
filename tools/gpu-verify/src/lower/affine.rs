//! Affine maps and index linearization, which mean what `--lower-affine` makes of them.

use super::{Lanes, Lowered, Lowering, Number, unsupported};
use gpu_opt_mlir::{AffineExpr, AffineKind, AffineMap, Op};
use gpu_opt_semantics::{Flags, Opcode, Term, Typed};

const MAX_DEPTH: u32 = 200;

impl<'a> Lowering<'a> {
    pub(super) fn affine(&mut self, op: Op) -> Lowered<Vec<Lanes>> {
        let combine = match op.name().as_str() {
            "affine.apply" | "affine.min" => Opcode::SMin,
            "affine.max" => Opcode::SMax,
            _ => return Err(unsupported(op)),
        };
        let ty = self.shape(op.result(0).ty())?.0;
        let (operands, zero) = (self.operands(op)?.concat(), self.number(Term::known(ty, 0)));
        let result = op.attribute("map").and_then(|map| map.as_affine_map()).and_then(|map| {
            let results = map.results().map(|expr| self.expression(map, expr, &operands, zero, 0));
            results.reduce(|a, b| Some(a?.binary(combine, Flags::NONE, b?)))?
        });
        Ok(vec![vec![result.ok_or_else(|| unsupported(op))?.term()]])
    }

    fn expression(
        &self,
        map: AffineMap,
        expr: AffineExpr,
        operands: &[Term],
        zero: Number<'a>,
        depth: u32,
    ) -> Option<Number<'a>> {
        let (opcode, left, right) = match map.kind(expr) {
            AffineKind::Constant(number) => return Some(zero.literal(number.into())),
            AffineKind::Operand(position) => return Some(self.number(operands[position])),
            _ if depth == MAX_DEPTH => return None,
            AffineKind::Add(left, right) => (Opcode::Add, left, right),
            AffineKind::Mul(left, right) => (Opcode::Mul, left, right),
            AffineKind::Mod(left, right) => (Opcode::SRem, left, right),
            AffineKind::FloorDiv(left, right) => (Opcode::FloorSDiv, left, right),
            AffineKind::CeilDiv(left, right) => (Opcode::CeilSDiv, left, right),
        };
        let side = |expr| self.expression(map, expr, operands, zero, depth + 1);
        let (left, right) = (side(left)?, side(right)?);
        if opcode.is_division() {
            self.run.require(right.sgt(0).term());
        }
        let flags = if opcode == Opcode::Mul { Flags::NSW } else { Flags::NONE };
        let result = left.binary(opcode, flags, right);
        Some(if opcode == Opcode::SRem {
            result.slt(0).select(result + right, result)
        } else {
            result
        })
    }
}
