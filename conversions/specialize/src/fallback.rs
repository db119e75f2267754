//! Making the original, inside a kernel that holds both versions, take fewer registers than it did
//! alone. The kernel pays for its larger version, and LLVM's allocation varies by a few.
//!
//! The peaks are in 64-bit divisions and addresses. Both are rebuilt to go one step at a time.

use crate::evaluate::descriptor_of;
use crate::prospect::{fits_a_word, has_dynamic_stride, per_thread_values};
use crate::rewrite::{
    expand_global_ids, flat_view, is_affine_structure, is_global, memref_position,
};
use crate::signature;
use gpu_opt_amdgcn::fence_wide;
use gpu_opt_ir::{Def, Ir, Query, is_control_flow};
use gpu_opt_legalize_amdgpu::arithmetic::{Flow, frugal, is_arithmetic};
use gpu_opt_mlir::{Block, Op, Value};
use gpu_opt_semantics::{Int, Opcode, Scalar, Typed};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The function of `ir` is a copy of the original, whose blocks are about to join the fast version.
pub fn restrain(ir: &Ir) {
    let function = ir.function().op;
    expand_global_ids(ir);
    let ops = plain_ops(ir);
    // LLVM keeps what is the same throughout a wave in scalar registers.
    let per_thread = per_thread_values(ir, &ops, varying_axes(ir, &ops));
    let mut divisions = frugal::candidates(ir, &ops);
    divisions.retain(|op| op.operands().any(|x| per_thread.contains(&x)));
    let divisions: FxHashSet<_> = divisions.into_iter().collect();

    // LLVM could not lift branches or barriers out of a loop, so what it would lift goes first.
    let flow = Flow::default();
    let liftable = ops.iter().filter(|&op| divisions.contains(op) || is_arithmetic(ir, *op));
    liftable.for_each(|&op| flow.lift(op));
    ir.reset_analysis();

    let mut accesses = Accesses { ir, flow: &flow, per_thread, descriptors: FxHashMap::default() };
    ops.iter().for_each(|&op| _ = accesses.flatten(op));

    // A loop without a wide division is left to LLVM, which steps its addresses.
    let busy: FxHashSet<_> = divisions.iter().filter_map(|&op| flow.loop_around(op)).collect();
    let is_paced = |&op: &Op| {
        op.operands().any(|x| accesses.per_thread.contains(&x))
            && takes_wide_products(ir, op)
            && flow.loop_around(op).is_none_or(|body| busy.contains(&body))
    };
    let products: Vec<_> = plain_ops(ir).into_iter().filter(is_paced).collect();
    products.iter().for_each(|&op| frugal::pause(&ir.before(op).with_lanes(None)));
    // A fenced value is no affine symbol.
    let may_fence = !ops.iter().any(|&op| is_affine_structure(op));
    let sums: IndexSet<_, FxBuildHasher> =
        products.into_iter().filter(|_| may_fence).flat_map(|op| steps_to_fence(ir, op)).collect();

    // The fences come last, since they hide the ranges of dividends.
    let divisions: Vec<_> = ir.ops().into_iter().filter(|op| divisions.contains(op)).collect();
    frugal::expand(ir, &divisions);
    ir.finish_branches();
    sums.into_iter().filter(|&sum| !ir.is_erased(sum)).for_each(|sum| fence_result(ir, sum));

    // LLVM would merge the last ops of the two versions, at the cost of registers in both.
    let exits = function.region(0).blocks().filter(|block| block.successors().next().is_none());
    for exit in exits.filter_map(Block::last) {
        ir.before(exit).intrinsic("llvm.sideeffect", &[], None);
    }
}

/// The ops of the function and its control flow. Another region may allow no effects.
fn plain_ops(ir: &Ir) -> Vec<Op> {
    let (function, mut ops) = (ir.function().op, ir.ops());
    ops.retain(|op| op.ancestors().skip(1).take_while(|&op| op != function).all(is_control_flow));
    ops
}

/// How many of a thread's ids differ within a wave: only the first, if its rows fill whole waves.
fn varying_axes(ir: &Ir, ops: &[Op]) -> usize {
    let is_first_id = |op: &&Op| Query::of(ir, **op) == Some((Query::ThreadId, 0));
    let row = ops.iter().find(is_first_id).map(|op| ir.facts(op.result(0)).umax());
    if matches!(row, Some(63 | 127 | 255 | 511)) { 1 } else { 3 }
}

/// Whether `op` multiplies 64-bit numbers that are no constants, or may once it is lowered.
fn takes_wide_products(ir: &Ir, op: Op) -> bool {
    let Def::Inst(inst) = ir.decode(op) else {
        let is_affine = op.is("affine.apply") || op.is("affine.linearize_index");
        return is_affine
            || memref_position(op).is_some_and(|at| has_dynamic_stride(op.operand(at)));
    };
    inst.opcode == Opcode::Mul
        && inst.ty.scalar.at(ir.index_widths()[0]) == Scalar::I64
        && !inst.ty.is_vector
        && op.operands().all(|x| ir.constant(x).is_none())
        && !fits_a_word(ir, op.result(0))
}

/// The additions that take the product `op`, in its block; one in a loop within may step with it. A
/// product that several take comes instead, as LLVM would hold its parts to redo it in each.
fn steps_to_fence(ir: &Ir, op: Op) -> Vec<Op> {
    let is_a = |op: Op, opcode| matches!(ir.decode(op), Def::Inst(inst) if inst.opcode == opcode);
    let users = op.results().filter(|_| is_a(op, Opcode::Mul)).flat_map(Value::users);
    let sums: Vec<_> =
        users.filter(|&user| user.block() == op.block() && is_a(user, Opcode::Add)).collect();
    if sums.is_empty() || op.result(0).has_one_use() { sums } else { vec![op] }
}

/// Keeps LLVM from putting off an addition until it has all the terms of a longer sum.
fn fence_result(ir: &Ir, sum: Op) {
    let uses: Vec<_> = sum.result(0).uses().map(|it| (it.user(), it.position())).collect();
    let at = ir.before(sum).before(sum.next().expect("a block ends in a terminator"));
    let plain = at.typed::<Int<_>>(sum.result(0));
    let fenced = at.finish(fence_wide(plain.as_signed()).resize(plain.ty(), true));
    uses.into_iter().for_each(|(user, position)| user.set_operand(position, fenced));
}

struct Accesses<'a> {
    ir: &'a Ir<'a>,
    flow: &'a Flow,
    per_thread: FxHashSet<Value>,
    descriptors: FxHashMap<Value, Op>,
}

impl Accesses<'_> {
    /// A branch or loop that comes between `indices` and their access, or that holds it. One offset
    /// takes fewer registers across it than several indices do, unless those are needed anyway.
    fn before_regions(
        &self,
        access: Op,
        indices: impl Iterator<Item = Value> + Clone,
    ) -> Option<Op> {
        /// How many ops are searched.
        const REACH: usize = 64;
        indices.clone().filter(|index| self.per_thread.contains(index)).nth(1)?;
        let is_index = |value| indices.clone().any(|index| index == value);
        let (mut op, mut found) = (access, None);
        for _ in 0..REACH {
            op = op.previous().or_else(|| op.parent().filter(|parent| parent.is("scf.if")))?;
            let needs_index = memref_position(op).is_none() && op.operands().any(is_index);
            if needs_index || op.results().any(is_index) {
                return found;
            }
            found = Some(op).filter(|op| op.regions().len() != 0).or(found);
        }
        None
    }

    /// Spells out the offset of an access to an argument, with each term outside the loops it can leave.
    fn flatten(&mut self, op: Op) -> Option<()> {
        let position = memref_position(op).filter(|_| op.name().dialect() == "memref")?;
        let memref = op.operand(position);
        let is_given = signature::arguments(self.ir.function().op).contains(&memref);
        (is_given && has_dynamic_stride(memref) && is_global(memref)).then_some(())?;
        let first = memref.block()?.first()?;
        let descriptor = *(self.descriptors.entry(memref))
            .or_insert_with(|| descriptor_of(self.ir.before(first), memref));
        let indices = op.operands().skip(position + 1);
        let strides = descriptor.results().skip(2 + indices.len());
        let early = self.before_regions(op, indices.clone());
        let term = |(index, stride)| {
            (early.unwrap_or_else(|| self.flow.outside_loops(op, index)), index, stride)
        };
        let mut terms: Vec<_> = indices.zip(strides).map(term).collect();
        terms.sort_by(|a, b| self.flow.order(a.0, b.0));
        // The uniform terms have a sum of their own, which stays in scalar registers.
        let mut sums = [Some(descriptor.result(1)), None];
        for (place, index, stride) in terms {
            let at = self.ir.before(place).with_lanes(None);
            let product = at.typed::<Int<_>>(index) * at.typed::<Int<_>>(stride);
            let sum = &mut sums[usize::from(self.per_thread.contains(&index))];
            *sum = Some(at.finish(sum.map_or(product, |sum| at.typed::<Int<_>>(sum) + product)));
        }
        let at = self.ir.before(early.unwrap_or(op)).with_lanes(None);
        let offset =
            sums.into_iter().flatten().map(|x| at.typed::<Int<_>>(x)).reduce(|a, b| a + b)?;
        if early.is_some() {
            // Or LLVM would sink the sum to its access.
            let wide = at.finish(offset.resize(Scalar::I64, true));
            at.intrinsic("llvm.fake.use", &[wide], None);
        }
        let at = at.before(op);
        let flat = flat_view(at, memref, at.finish(offset + 1));
        let operands: Vec<_> =
            op.operands().take(position).chain([flat, at.finish(offset)]).collect();
        op.set_operands(&operands);
        Some(())
    }
}
