//! Lifting the ops of the `affine` dialect.

use super::divide::{Division, Operand, Rounding};
use super::roles::{Role, divides};
use super::{Holder, Rewriter};
use crate::symbolic::{Interval, Number};
use gpu_opt_ir::affine::{self, MOD, Node, map_divides};
use gpu_opt_mlir::{AffineExpr, AffineMap, Op, Value};
use gpu_opt_semantics::{Opcode, Scalar};

/// Whether `op` takes only affine dimensions and symbols.
pub fn is_structure(op: Op) -> bool {
    op.name().as_str().strip_prefix("affine.").is_some_and(|name| {
        !matches!(name, "apply" | "min" | "max" | "delinearize_index" | "linearize_index")
    })
}

const fn affine_division(rounding: Rounding) -> Division {
    Division { rounding, is_signed: true, has_positive_divisor: true, ty: Scalar::Index }
}

impl Rewriter<'_> {
    pub(super) fn lift_affine(&mut self, op: Op) -> Option<()> {
        let name = op.name().as_str().strip_prefix("affine.").filter(|_| !is_structure(op))?;
        let divides = divides(self.ir, op);
        (divides || self.roles.of(op.result(0)) > Role::Data).then_some(())?;
        let result = match name {
            "delinearize_index" => return self.lift_delinearize(op),
            "linearize_index" => {
                let count = op.attribute("operandSegmentSizes")?.as_integers()?[0] as usize;
                let (mut total, sizes) =
                    (self.number(op.operand(0))?, self.basis(op, count, count - 1)?);
                for (digit, size) in op.operands().skip(1).zip(sizes) {
                    let (shifted, digit) =
                        (self.multiply(total, size.number)?, self.number(digit)?);
                    total = self.algebra.add(shifted, digit)?;
                }
                total.into()
            }
            "apply" => self.map_results(op, "map", 0)?[0],
            _ => {
                let results = self.map_results(op, "map", 0)?;
                self.affine_extremum(
                    if name == "min" { Opcode::SMin } else { Opcode::SMax },
                    &results,
                )?
                .into()
            }
        };
        if !divides && name != "min" && name != "max" {
            return self.lift(op.result(0), result.number);
        }
        let result = match self.within(result.number, Interval::I32, Role::Divided) {
            Some(narrow) => narrow.into(),
            None => result.value.map(|_| result)?,
        };
        self.replace_by(op.result(0), result);
        Some(())
    }

    fn affine_extremum(&mut self, opcode: Opcode, results: &[Operand]) -> Option<Number> {
        let narrow = |result: &Operand| self.within(result.number, Interval::I32, Role::Index);
        let narrow: Vec<_> = results.iter().map(narrow).collect::<Option<_>>()?;
        narrow[1..].iter().try_fold(*narrow.first()?, |best, &x| self.extremum(opcode, best, x))
    }

    /// The results of the map in attribute `name`, whose operands start at `first`.
    pub(super) fn map_results(&mut self, op: Op, name: &str, first: usize) -> Option<Vec<Operand>> {
        let map = op.attribute(name)?.as_affine_map()?;
        let operands: Vec<_> = op.operands().skip(first).take(map.operand_count()).collect();
        map.results().map(|expr| self.expression(map, expr, &operands)).collect()
    }

    fn expression(
        &mut self,
        map: AffineMap,
        expr: AffineExpr,
        operands: &[Value],
    ) -> Option<Operand> {
        affine::evaluate(map, expr, |node| self.node(operands, node))
    }

    fn node(&mut self, operands: &[Value], node: Node<Operand>) -> Option<Operand> {
        match node {
            Node::Constant(value) => Some(self.algebra.constant(value).into()),
            Node::Operand(position) => self.operand(operands[position]),
            Node::Binary(opcode, a, b) => self.affine_node(opcode, a, b),
        }
    }

    fn affine_node(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Option<Operand> {
        let number = match opcode {
            Opcode::Add => self.algebra.add(a.number, b.number)?,
            Opcode::Mul => self.multiply(a.number, b.number)?,
            Opcode::CeilSDiv => return Some(self.divide(affine_division(Rounding::Up), a, b)?[0]),
            _ => {
                let results = self.divide(affine_division(Rounding::Down), a, b)?;
                return Some(results[usize::from(opcode == MOD)]);
            }
        };
        Some(self.refined(number).into())
    }

    /// The last `count` sizes of a basis whose dynamic ones start at operand `first`.
    fn basis(&mut self, op: Op, first: usize, count: usize) -> Option<Vec<Operand>> {
        let mut sizes =
            self.mixed(op.attribute("static_basis")?, &mut op.operands().skip(first))?;
        Some(sizes.split_off(sizes.len().checked_sub(count)?))
    }

    fn lift_delinearize(&mut self, op: Op) -> Option<()> {
        let operands: Vec<_> = op.operands().collect();
        let digits = affine::delinearize(op, |node| self.node(&operands, node))?;
        for (result, digit) in op.results().zip(digits) {
            self.replace_by(result, digit);
        }
        Some(())
    }

    pub(super) fn lift_affine_counter(&mut self, op: Op) -> Option<()> {
        self.builder = self.ir.before(op).with_lanes(None);
        let lower_count = op.attribute("operandSegmentSizes")?.as_integers()?[0] as usize;
        // The counter is within each bound of several, so the first will do.
        let [start, end] =
            [("lowerBoundMap", 0), ("upperBoundMap", lower_count)].map(|(name, first)| {
                let map = op.attribute(name)?.as_affine_map()?;
                (!map_divides(map)).then_some(())?;
                let operands: Vec<_> = op.operands().skip(first).collect();
                let bound = self.expression(map, map.results().next()?, &operands)?;
                self.within(bound.number, Interval::I32, Role::Index)
            });
        let (start, end, counter) = (start?, end?, op.body()?.argument(0));
        let step = self.algebra.constant(op.attribute("step")?.as_integer()?);
        let range = self.counter_range([start, end, step], self.roles.of(counter))?;
        let number = self.atom(Holder::Exact(counter), range);
        self.numbers.set(counter, number);
        Some(())
    }
}
