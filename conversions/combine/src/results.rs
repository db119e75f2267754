//! Builds the result of a form.

use crate::combiner::Combiner;
use crate::graph::{Id, Kind, Operation};
use gpu_opt_ir::{Builder, Flavor, Inst};
use gpu_opt_mlir::Attribute;
use gpu_opt_rules::{Expr, ExprKind};
use gpu_opt_semantics::{Domain, Opcode, Scalar, Term, sign_extend};
use smallvec::SmallVec;

impl<'a> Combiner<'a> {
    /// A builder for the replacement of `root`.
    #[inline]
    pub fn builder(&self, root: &Inst) -> Builder<'a> {
        let (op, flavor) = (root.op, root.flavor);
        let block = op.block().expect("the root is in a block");
        Builder {
            ir: self.ir,
            block,
            anchor: Some(op),
            location: op.location(),
            flavor,
            lanes: root.ty.lanes(),
        }
    }

    /// A node as an operand for `builder`.
    #[inline]
    pub fn term(&self, builder: &Builder, id: Id) -> Term {
        let node = &self.state.graph[id];
        match node.kind {
            Kind::Splat(bits) => Term::known(node.ty.scalar, bits),
            _ => builder.symbol(node.ty.scalar, node.value),
        }
    }

    /// The operands of an op, for `builder`.
    pub fn terms(&self, builder: &Builder, operation: &Operation) -> SmallVec<[Term; 3]> {
        operation.operands().iter().map(|&id| self.term(builder, id)).collect()
    }

    /// Whether one constant serves at each width of `index`, for each constant in `expr`.
    pub fn constants_agree(&self, expr: &Expr) -> bool {
        let (widest, others) = self.cases().split_at(self.state.bindings.lanes);
        if others.is_empty() || matches!(expr.kind, ExprKind::Part(..)) {
            return true;
        }
        if !expr.is_constant {
            return expr.children().iter().all(|child| self.constants_agree(child));
        }
        others.iter().all(|case| {
            let narrow = case.term(expr);
            let wide = widest[case.lane].bits(expr);
            narrow.bits().is_none() || wide.map(|bits| Term::known(narrow.ty, bits)) == Some(narrow)
        })
    }

    pub fn build(&self, builder: &Builder, expr: &Expr) -> Term {
        let bindings = &self.state.bindings;
        let ty = expr.ty.resolve(&bindings.types);
        if expr.is_constant {
            return match &self.cases()[..bindings.lanes] {
                [case] if ty != Scalar::Index => case.term(expr),
                cases => constant(builder, ty, cases.iter().map(|case| case.term(expr))),
            };
        }
        match expr.kind {
            ExprKind::Op { opcode, flags, operands } => {
                let mut terms = [Term::poison(ty); 3];
                terms
                    .iter_mut()
                    .zip(operands)
                    .for_each(|(term, operand)| *term = self.build(builder, operand));
                builder.apply(opcode, flags.resolve(&bindings.flags), ty, &terms[..operands.len()])
            }
            ExprKind::Resize { signed, flags, operand } => {
                let (term, flags) = (self.build(builder, operand), flags.resolve(&bindings.flags));
                Opcode::resizing(term.ty, ty, signed)
                    .map_or(term, |cast| builder.apply(cast, flags, ty, &[term]))
            }
            _ => self.term(builder, bindings.node(expr).expect("only a constant has no node")),
        }
    }
}

/// The constant with these lanes, or with this one in all. A poison lane takes another's value.
#[inline]
pub fn constant(builder: &Builder, ty: Scalar, lanes: impl Iterator<Item = Term>) -> Term {
    // MLIR stores a narrower `index` constant sign-extended.
    let stored =
        |lane: Term| Some(Term::known(ty, sign_extend(lane.bits()?, lane.ty.width()) as u128));
    let lanes: SmallVec<[Option<Term>; 1]> = lanes.map(stored).collect();
    let Some(&first) = lanes.iter().flatten().next() else { return Term::poison(ty) };
    if lanes.iter().flatten().all(|&lane| lane == first) {
        return first;
    }
    let bits: Vec<_> = lanes.iter().filter_map(|lane| lane.unwrap_or(first).bits()).collect();
    let (vector, in_llvm) = (builder.ty(ty), builder.flavor == Flavor::Llvm && ty != Scalar::Index);
    let name = if in_llvm { "llvm.mlir.constant" } else { "arith.constant" };
    builder.symbol(
        ty,
        builder.build(name, &[], &[("value", Attribute::numbers(vector, &bits))], vector),
    )
}
