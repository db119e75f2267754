//! Branches. Every path is computed, and its results are selected by the condition of taking it.

use super::{Lanes, Lowered, Lowering, Unsupported, unsupported};
use gpu_opt_mlir::{Block, Op, Region, Type};
use gpu_opt_semantics::{Domain, Flags, IntPredicate, Opcode, Scalar, Term};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_NESTING: usize = 200;

/// One way of getting somewhere, with the values that it brings.
#[derive(Clone)]
struct Edge {
    path: Term,
    values: Vec<Lanes>,
}

/// What a region gives to the op around it.
pub struct Exit {
    pub values: Vec<Lanes>,
    pub types: Vec<Type>,
}

fn a_loop(op: Op) -> Unsupported {
    Unsupported(format!("a loop ('{}' at {})", op.name().as_str(), op.location()))
}

impl Lowering<'_> {
    /// Joins edges of which at most one is taken.
    fn merge(&self, edges: Vec<Edge>) -> Option<Edge> {
        edges.into_iter().rev().reduce(|rest, edge| {
            let pick = |(&a, &b): (&Term, &Term)| match a == b {
                true => a,
                false => self.run.apply(Opcode::Select, Flags::NONE, a.ty, &[edge.path, a, b]),
            };
            let lanes = |(a, b): (&Lanes, &Lanes)| a.iter().zip(b).map(pick).collect();
            let values = edge.values.iter().zip(&rest.values).map(lanes).collect();
            Edge { path: self.program.or(edge.path, rest.path), values }
        })
    }

    /// Runs a region whose entry arguments are bound, and leaves the path as it was.
    pub(super) fn region(&mut self, region: Region) -> Lowered<Exit> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Unsupported(format!("regions nest more than {MAX_NESTING} deep")));
        }
        let start = self.run.path();
        let mut incoming = FxHashMap::<Block, Vec<Edge>>::default();
        let (mut visited, mut exits, mut types) = (FxHashSet::default(), Vec::new(), Vec::new());
        for block in region.reachable_blocks() {
            visited.insert(block);
            if let Some(edge) = incoming.remove(&block).and_then(|edges| self.merge(edges)) {
                self.run.set_path(edge.path);
                self.values.extend(block.arguments().zip(edge.values));
            }
            let last = block.last().ok_or_else(|| Unsupported("an empty block".into()))?;
            block.ops().take_while(|&op| op != last).try_for_each(|op| self.lower(op))?;
            match last.name().as_str() {
                "func.return" | "llvm.return" | "gpu.return" | "scf.yield" => {
                    types = last.operands().map(|operand| operand.ty()).collect();
                    exits.push(Edge { path: self.run.path(), values: self.operands(last)? });
                }
                "llvm.unreachable" | "ub.unreachable" => {
                    self.run.require(Term::known(Scalar::BOOL, 0))
                }
                _ if last.successors().any(|next| visited.contains(&next)) => {
                    return Err(a_loop(last));
                }
                _ => {
                    for (next, edge) in last.successors().zip(self.branch(last)?) {
                        incoming.entry(next).or_default().push(edge);
                    }
                }
            }
        }
        self.run.set_path(start);
        self.depth -= 1;
        let exit = self.merge(exits).ok_or_else(|| Unsupported("a region never returns".into()))?;
        Ok(Exit { values: exit.values, types })
    }

    /// The paths on which `selector` equals none of `cases`, and then each of them.
    fn cases(&self, selector: Term, cases: impl Iterator<Item = u128>) -> Vec<Term> {
        let program = self.program;
        self.run.require_defined(selector);
        let mut paths = vec![self.run.path()];
        for case in cases {
            let equal = program.compare(IntPredicate::Eq, selector, Term::known(selector.ty, case));
            let equal = program.holds(equal);
            paths.push(program.and(paths[0], equal));
            paths[0] = program.and(paths[0], program.not(equal));
        }
        paths
    }

    /// The paths on which `condition` is true, and false.
    fn arms(&self, condition: Term) -> Vec<Term> {
        self.cases(condition, [0].into_iter())
    }

    /// The edge to each successor.
    fn branch(&self, op: Op) -> Lowered<Vec<Edge>> {
        let selector = || Ok(self.lanes(op.operand(0))?[0]);
        let (paths, own_operands) = match op.name().as_str() {
            "cf.br" | "llvm.br" => (vec![self.run.path()], 0),
            "cf.cond_br" | "llvm.cond_br" => (self.arms(selector()?), 1),
            "cf.switch" | "llvm.switch" => {
                let case = |case| Some(op.attribute("case_values")?.element_bits(case)?.0);
                let cases: Option<Vec<_>> = (0..op.successors().len() - 1).map(case).collect();
                (self.cases(selector()?, cases.ok_or_else(|| unsupported(op))?.into_iter()), 1)
            }
            _ => return Err(unsupported(op)),
        };
        let mut passed = self.operands(op)?.into_iter().skip(own_operands);
        let edge = |(path, next): (Term, Block)| Edge {
            path,
            values: passed.by_ref().take(next.arguments().len()).collect(),
        };
        Ok(paths.into_iter().zip(op.successors()).map(edge).collect())
    }

    /// An op with regions, of which it runs one.
    pub(super) fn structured(&mut self, op: Op) -> Lowered<Vec<Lanes>> {
        let start = self.run.path();
        let paths = match op.name().as_str() {
            "scf.execute_region" => vec![start],
            "scf.if" => self.arms(self.lanes(op.operand(0))?[0]),
            "scf.index_switch" => {
                let cases = op.attribute("cases").and_then(|cases| cases.as_integers());
                let cases = cases.into_iter().flatten().map(|case| case as u128);
                self.cases(self.lanes(op.operand(0))?[0], cases)
            }
            _ if op.has(gpu_opt_mlir::Trait::Loop) => return Err(a_loop(op)),
            _ => return Err(unsupported(op)),
        };
        let mut edges = Vec::new();
        for (region, path) in op.regions().zip(paths).filter(|(region, _)| region.entry().is_some())
        {
            self.run.set_path(path);
            edges.push(Edge { path, values: self.region(region)?.values });
        }
        self.run.set_path(start);
        Ok(self.merge(edges).map(|edge| edge.values).unwrap_or_default())
    }
}
