//! Folds an op into the values that meet in a block argument or a result of `scf.if`.

use super::{Procedure, Root, shift_tree::Shift};
use crate::combiner::{Change, Combiner};
use crate::graph::Kind;
use gpu_opt_ir::{Builder, Ir};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_semantics::{Domain, Flags, Term};

pub const OP_INTO_MERGE: Procedure<Root> = Procedure {
    name: "op_into_merge",
    doc: "An integer op on a constant and on a block argument or `scf.if` result with one use moves to \
          the incoming values, if each is a constant or absorbs a shift.",
    run: op_into_merge,
};

/// Each terminator that supplies `value`, with the number of its operand.
fn incoming(value: Value) -> Option<Vec<(Op, usize)>> {
    let Some(op) = value.defining_op() else { return value.incoming() };
    op.is("scf.if").then_some(())?;
    op.regions().map(|region| Some((region.entry()?.last()?, value.position()))).collect()
}

/// Whether `value` merges constants only.
pub fn is_of_constants(ir: &Ir, value: Value) -> bool {
    let is_constant =
        |&(branch, operand): &(Op, usize)| ir.constant(branch.operand(operand)).is_some();
    incoming(value).is_some_and(|edges| edges.iter().all(is_constant))
}

fn op_into_merge(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    let (ir, graph, ty) = (combiner.ir, &combiner.state.graph, root.inst.ty);
    let &[left, right] = root.operation.operands() else { return None };
    let (merged, bits, is_left) = match (&graph[left].kind, &graph[right].kind) {
        (Kind::Leaf, &Kind::Splat(bits)) => (&graph[left], bits, true),
        (&Kind::Splat(bits), Kind::Leaf) => (&graph[right], bits, false),
        _ => return None,
    };
    let (value, constant) = (merged.value, Term::known(ty.scalar, bits));
    let can_merge = value
        .defining_op()
        .map_or_else(|| value.block().is_some_and(|block| !block.is_entry()), |op| op.is("scf.if"));
    (can_merge && merged.ty == ty && ty.scalar.is_integer() && combiner.is_used_once(value))
        .then_some(())?;

    let (opcode, edges) = (root.inst.opcode, incoming(value)?);
    let operands = |term| if is_left { [term, constant] } else { [constant, term] };
    for &(branch, operand) in &edges {
        let source = branch.operand(operand);
        if let Some(bits) = ir.constant(source) {
            ir.fold(opcode, Flags::NONE, ty.scalar, &operands(Term::known(ty.scalar, bits)))?;
            continue;
        }
        // A value that the sweep has yet to reach comes round a loop, and may depend on the root.
        let id = combiner
            .state
            .graph
            .find(source)
            .filter(|&id| id < root.id && source != root.inst.result)?;
        combiner.state.graph[id].operation()?;
        Shift::of(combiner, root)?.is_absorbed_by(combiner, id, 0).then_some(())?;
    }
    for (branch, operand) in edges {
        let builder: Builder = combiner.builder(&root.inst).before(branch);
        let source = builder.term(branch.operand(operand));
        let folded =
            builder.value(builder.apply(opcode, Flags::NONE, ty.scalar, &operands(source)));
        let old = branch.operand(operand).defining_op();
        ir.set_operand(branch, operand, folded);
        // The sweep has passed this place.
        combiner.postponed.extend(ir.inst(folded).map(|inst| inst.op));
        old.into_iter()
            .filter(|&op| !ir.is_pattern() && ir.is_dead(op))
            .for_each(|op| ir.erase(op));
    }
    combiner.state.graph.forget(value);
    // The analysis starts afresh with all that the changed branches lead to.
    if value.defining_op().is_none() && !combiner.loop_headers.is_empty() {
        combiner.state.graph.stop_keeping_facts();
    }
    Some(Change::Replaced(value))
}
