//! Pairs a remainder with the division of the same operands.

use super::{Procedure, Root, replaced_by};
use crate::combiner::{Change, Combiner};
use gpu_opt_ir::{Def, Inst, is_kernel};
use gpu_opt_mlir::Op;
use gpu_opt_semantics::{Domain, Flags, Opcode};

pub const REMAINDER_FROM_QUOTIENT: Procedure<Root> = Procedure {
    name: "remainder_from_quotient",
    doc: "If a block has both `q = x / y` and `x % y`, and `y` is no constant, the remainder is \
          `x - q * y`. The division moves up to the earlier of the two and is no longer `exact`. \
          In a kernel this stops at 32 bits, as the backend does better with wider ones.",
    run: remainder_from_quotient,
};

/// How many users of each operand to search.
const MAX_USERS: usize = 64;

fn remainder_from_quotient(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    let opcode = match root.inst.opcode {
        Opcode::URem => Opcode::UDiv,
        Opcode::SRem => Opcode::SDiv,
        _ => return None,
    };
    let [x, y, _] = root.operation.operands;
    (!combiner.state.graph[y].is_constant()).then_some(())?;
    (!is_bypassed(&root.inst)).then_some(())?;
    // A division further on may yet lose its signs, as this remainder has.
    let is_quotient =
        |found: Opcode| matches!(found, Opcode::UDiv | Opcode::SDiv | Opcode::FloorSDiv);
    find_division(combiner, &root.inst, is_quotient)?;
    combiner.may_fire_late().then_some(())?;
    let division = find_division(combiner, &root.inst, |found| found == opcode)?;

    let (ir, builder, ty) = (combiner.ir, combiner.builder(&root.inst), root.inst.ty.scalar);
    combiner.weaken(&division, Flags::NONE);
    let [x, y] = [x, y].map(|id| combiner.term(&builder, id));
    let is_earlier = match ir.is_pattern() {
        true => division.op.precedes(root.inst.op),
        false => combiner.state.graph.find(division.result).is_some(),
    };
    // The remainder has the same undefined behaviour, so dividing here adds none.
    let quotient = if is_earlier {
        builder.symbol(ty, division.result)
    } else {
        builder.apply(opcode, Flags::NONE, ty, &[x, y])
    };
    if ir.is_pattern() && !is_earlier {
        ir.replace(division.op, &[builder.value(quotient)]);
    }
    let product = builder.apply(Opcode::Mul, Flags::NONE, ty, &[quotient, y]);
    replaced_by(&builder, builder.apply(Opcode::Sub, Flags::NONE, ty, &[x, product]))
}

/// In a kernel, `llc` gives a wide division a path for operands that fit 32 bits, on which it pairs
/// the remainder itself. A wide product outside that path would cost more.
fn is_bypassed(remainder: &Inst) -> bool {
    let is_gpu_code = |op: Op| op.is("gpu.module") || op.is("gpu.launch") || is_kernel(op);
    remainder.ty.scalar.width() > 32 && remainder.op.ancestors().skip(1).any(is_gpu_code)
}

fn find_division(
    combiner: &Combiner,
    remainder: &Inst,
    is_wanted: impl Fn(Opcode) -> bool,
) -> Option<Inst> {
    let (ir, &[x, y]) = (combiner.ir, remainder.operands()) else { return None };
    let is_dividend =
        |value| value == x || ir.constant(x).is_some_and(|bits| ir.constant(value) == Some(bits));
    let users = y.users().take(MAX_USERS).chain(x.users().take(MAX_USERS));
    users.filter(|user| user.block() == remainder.op.block()).find_map(|user| {
        match ir.decode(user) {
            Def::Inst(inst)
                if is_wanted(inst.opcode)
                    && inst.operands()[1] == y
                    && is_dividend(inst.operands()[0]) =>
            {
                (!inst.result.is_unused()).then_some(inst)
            }
            _ => None,
        }
    })
}
