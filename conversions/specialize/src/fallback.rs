//! Keeping the original, inside a kernel that holds both versions, within the registers that it took
//! alone. Nothing added here becomes an instruction of its own.

use crate::rewrite::{divides, is_affine_structure, memref_position};
use gpu_opt_amdgcn::fence_wide;
use gpu_opt_ir::{Builder, Inst, is_control_flow};
use gpu_opt_mlir::{Op, TypeKind, Value, Walk};
use gpu_opt_semantics::{Int, Scalar, Typed};
use rustc_hash::FxHashMap;

/// How many divisions in a row get a copy of their divisor that LLVM cannot tell from the others'.
const COPIES: usize = 4;

/// `original` is a copy whose blocks are about to join the function of `builder`.
pub fn restrain(builder: Builder, original: Op) {
    let (ir, mut ops) = (builder.ir, Vec::new());
    original.walk(|op| {
        ops.push(op);
        if op == original || is_control_flow(op) { Walk::Enter } else { Walk::Skip }
    });
    // A copy is no affine symbol.
    let may_copy = !ops.iter().any(|&op| is_affine_structure(op));
    let mut dividends = FxHashMap::<Value, FxHashMap<Value, usize>>::default();
    for &op in &ops[1..] {
        let at = builder.before(op).with_lanes(None);
        // The guard has loaded all arguments, so no load makes LLVM finish one long computation
        // before it starts the next.
        if divides(ir, op) || takes_wide_products(op) {
            at.intrinsic("llvm.amdgcn.sched.barrier", &[at.constant(Scalar::I32, 0)], None);
        }
        let result = op.results().next().filter(|_| may_copy);
        if let Some([n, d]) = result.and_then(|x| wide_division(ir.inst(x)?)) {
            // LLVM would start two divisions by one number together, and hold the second's part.
            let earlier = dividends.entry(d).or_default();
            let count = earlier.len();
            let mut copy = at.typed::<Int<_>>(d);
            for _ in 0..*earlier.entry(n).or_insert(count) % COPIES {
                copy = fence_wide(copy.as_signed()).resize(copy.ty(), true);
            }
            op.set_operand(1, at.finish(copy));
        }
    }
    // It would also merge the last ops of the two versions, at the cost of registers in both.
    let exits = original.region(0).blocks().filter(|block| block.successors().next().is_none());
    for exit in exits.filter_map(|block| block.last()) {
        builder.before(exit).intrinsic("llvm.sideeffect", &[], None);
    }
}

/// Whether `op` is an access that multiplies an index by a dynamic stride.
fn takes_wide_products(op: Op) -> bool {
    let is_dynamic = |x: Value| {
        x.ty().kind() == TypeKind::MemRef
            && x.ty().strided_layout().is_some_and(|layout| layout.strides.contains(&None))
    };
    memref_position(op).is_some_and(|position| is_dynamic(op.operand(position)))
}

/// The operands of a 64-bit division by a number of which nothing is known.
fn wide_division(inst: Inst) -> Option<[Value; 2]> {
    let is_wide = matches!(inst.ty.scalar, Scalar::I64 | Scalar::Index) && !inst.ty.is_vector;
    let operands: [Value; 2] = inst.operands().try_into().ok()?;
    let is_given = operands[1].defining_op().is_none_or(|op| op.is("memref.dim"));
    (is_wide && inst.opcode.is_division() && is_given).then_some(operands)
}
