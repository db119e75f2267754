//! Pushes a shift through a tree of ops, if all its leaves absorb it.

use super::{Procedure, Root, replaced_by};
use crate::combiner::{Change, Combiner};
use crate::graph::Id;
use gpu_opt_ir::Builder;
use gpu_opt_semantics::{Domain, Flags, Opcode, Opcode::*, Scalar, Term, mask};

pub const SHIFT_INTO_TREE: Procedure<Root> = Procedure {
    name: "shift_into_tree",
    doc: "A logical shift by a constant moves to the leaves of a tree of bitwise ops, selects and sums, \
          if each op has one use and each leaf is a constant or merges with the shift at no cost. Under \
          a right shift a sum must be `nuw` and its terms must lose no set bit.",
    run: shift_into_tree,
};

const MAX_DEPTH: u32 = 8;

/// A logical shift by an amount below the width.
#[derive(Clone, Copy)]
pub struct Shift {
    opcode: Opcode,
    amount: u32,
    ty: Scalar,
}

impl Shift {
    pub fn of(combiner: &Combiner, root: &Root) -> Option<Self> {
        let (opcode, ty) = (root.inst.opcode, root.inst.ty.scalar);
        (matches!(opcode, Shl | LShr) && ty != Scalar::Index).then_some(())?;
        let amount = combiner.state.graph[root.operation.operands[1]].splat()?;
        (1..ty.width().into()).contains(&amount).then_some(Self {
            opcode,
            amount: amount as u32,
            ty,
        })
    }

    /// Whether shifting `id` takes no more ops than computing it.
    pub fn is_absorbed_by(self, combiner: &mut Combiner, id: Id, depth: u32) -> bool {
        let node = &combiner.state.graph[id];
        if node.is_constant() {
            return true;
        }
        let absorbs = match self.branches(combiner, id) {
            Some(ids) => {
                depth < MAX_DEPTH
                    && combiner.has_one_use(id)
                    && ids.iter().all(|&id| self.is_absorbed_by(combiner, id, depth + 1))
            }
            None => self.merges_with(combiner, id),
        };
        absorbs && combiner.has_one_use(id)
    }

    /// The operands that the shift moves to, if it moves through this op.
    fn branches(self, combiner: &Combiner, id: Id) -> Option<[Id; 2]> {
        let operation = combiner.state.graph[id].operation()?;
        let [a, b, c] = operation.operands;
        let loses_nothing = |id| combiner.facts(id).trailing_zeros() >= self.amount;
        match operation.opcode {
            And | Or | Xor => Some([a, b]),
            Select => Some([b, c]),
            Add if self.opcode == Shl => Some([a, b]),
            Add if operation.flags.contains(Flags::NUW) && loses_nothing(a) && loses_nothing(b) => {
                Some([a, b])
            }
            _ => None,
        }
    }

    /// Whether a rule makes one op of this leaf and the shift.
    fn merges_with(self, combiner: &mut Combiner, id: Id) -> bool {
        let graph = &combiner.state.graph;
        let Some(operation) = graph[id].operation() else {
            return super::merges::is_of_constants(combiner.ir, graph[id].value);
        };
        let Some(constant) = graph[operation.operands[1]].splat() else { return false };
        let (width, amount) = (self.ty.width(), self.amount);
        match operation.opcode {
            Mul => self.opcode == Shl || constant == mask(width) & !mask(amount),
            Shl | LShr if operation.opcode == self.opcode || constant == amount.into() => true,
            Shl | LShr if (amount.into()..width.into()).contains(&constant) => {
                let inner = constant as u32;
                let cleared = mask(amount)
                    << if self.opcode == LShr { width - inner } else { inner - amount };
                cleared & !combiner.facts(operation.operands[0]).zeros() == 0
            }
            _ => false,
        }
    }

    fn push_into(self, combiner: &Combiner, builder: &Builder, id: Id) -> Term {
        let (Some(branches), Some(operation)) =
            (self.branches(combiner, id), combiner.state.graph[id].operation())
        else {
            let operands = [combiner.term(builder, id), Term::known(self.ty, self.amount.into())];
            return builder.apply(self.opcode, Flags::NONE, self.ty, &operands);
        };
        let [left, right] = branches.map(|id| self.push_into(combiner, builder, id));
        let operands = [combiner.term(builder, operation.operands[0]), left, right];
        builder.apply(
            operation.opcode,
            Flags::NONE,
            self.ty,
            &operands[usize::from(operation.opcode != Select)..],
        )
    }
}

fn shift_into_tree(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    let (shift, tree) = (Shift::of(combiner, root)?, root.operation.operands[0]);
    shift.branches(combiner, tree)?;
    shift.is_absorbed_by(combiner, tree, 0).then_some(())?;
    let builder = combiner.builder(&root.inst);
    replaced_by(&builder, shift.push_into(combiner, &builder, tree))
}
