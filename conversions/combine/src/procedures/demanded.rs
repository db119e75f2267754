//! Simplifies operands by the bits that their user reads.

use super::{Procedure, Root, replaced_by};
use crate::combiner::{Change, Combiner};
use crate::graph::{Id, Operation};
use gpu_opt_ir::{Builder, Inst};
use gpu_opt_semantics::{Domain, Flags, Opcode, Opcode::*, Scalar, Term, mask};
use smallvec::SmallVec;

pub const DEMANDED_BITS: Procedure<Root> = Procedure {
    name: "demanded_bits",
    doc: "Below a shift, a mask or a truncation, an op that changes only bits that are never read is \
          skipped, a value whose read bits are known is a constant, sign copies that are never \
          read become zeros, and a funnel shift or byte swap of which one part is read is a shift. \
          The ops in between must have one use, and lose their flags.",
    run: demanded_bits,
};

const MAX_DEPTH: u32 = 4;

fn demanded_bits(combiner: &mut Combiner, root: &Root) -> Option<Change> {
    (root.inst.ty.scalar != Scalar::Index).then_some(())?;
    let (ty, mut demand) = (root.inst.ty.scalar, Demand { combiner, root: &root.inst });
    let term = demand.with_simpler_operand(&root.operation, ty, mask(ty.width()), 0)?;
    replaced_by(&demand.builder(), term)
}

/// The bits of a value that are known to be clear, and to be set.
struct Known {
    zeros: u128,
    ones: u128,
}

struct Demand<'a, 'c> {
    combiner: &'c mut Combiner<'a>,
    root: &'c Inst,
}

impl<'a> Demand<'a, '_> {
    fn builder(&self) -> Builder<'a> {
        self.combiner.builder(self.root)
    }

    /// Something simpler than `id` with the same `demanded` bits, and poison only if `id` is.
    fn simpler(&mut self, id: Id, demanded: u128, depth: u32) -> Option<Term> {
        let graph = &self.combiner.state.graph;
        let (node, mut operation) = (&graph[id], graph[id].operation()?);
        let ty = node.ty.scalar;
        if node.head.has_facts() || demanded == 0 {
            let Known { zeros, ones } = self.known(id);
            if demanded & !(zeros | ones) == 0 {
                return Some(Term::known(ty, ones & demanded));
            }
        }
        let needs_facts = matches!(operation.opcode, And | Or | Xor | Add | Sub);
        if !needs_facts || operation.operands.iter().any(|&id| graph[id].head.has_facts()) {
            operation.opcode = self.plainest_opcode(&operation, ty.width());
            if let Some(operand) = self.passed_through(&operation, demanded, ty.width()) {
                return Some(self.combiner.term(&self.builder(), operand));
            }
        }
        (depth < MAX_DEPTH && self.combiner.has_one_use(id)).then_some(())?;
        (self.plainer(&operation, demanded, ty))
            .or_else(|| self.with_simpler_operand(&operation, ty, demanded, depth + 1))
    }

    #[inline(always)]
    fn with_simpler_operand(
        &mut self,
        operation: &Operation,
        ty: Scalar,
        demanded: u128,
        depth: u32,
    ) -> Option<Term> {
        for (position, &operand) in operation.operands().iter().enumerate() {
            let node = &self.combiner.state.graph[operand];
            if node.operation().is_some()
                && let all = mask(node.ty.scalar.width())
                && let Some(read) = self.bits_read(operation, position, demanded, ty.width())
                && read & all != all
                && let Some(simpler) = self.simpler(operand, read & all, depth)
            {
                return Some(self.rebuild(
                    operation.opcode,
                    ty,
                    operation,
                    Some((position, simpler)),
                ));
            }
        }
        None
    }

    #[inline(always)]
    fn known(&self, id: Id) -> Known {
        let (zeros, ones) = self.combiner.known_bits(id);
        Known { zeros, ones }
    }

    /// The bits of one operand that the `demanded` bits of the result depend on; `None` for all.
    #[inline(always)]
    fn bits_read(
        &self,
        operation: &Operation,
        position: usize,
        demanded: u128,
        width: u32,
    ) -> Option<u128> {
        let other = || self.known(operation.operands[1 - position]);
        let sign_if = |needed: bool, width: u32| u128::from(needed) << (width - 1);
        Some(match (operation.opcode, position) {
            (And, _) => demanded & !other().zeros,
            (Or, _) => demanded & !other().ones,
            (Xor | Trunc | ZExt, _) | (Select, 1 | 2) => demanded,
            (Add | Sub, _) => up_to_highest(demanded),
            (Mul, _) => up_to_highest(demanded).unbounded_shr(other().zeros.trailing_ones()),
            (SExt, _) => {
                let narrow = self.source_width(operation);
                demanded | sign_if(demanded >> narrow != 0, narrow)
            }
            (Shl | LShr | AShr, 0) => {
                let (least, is_fixed) =
                    match self.combiner.state.graph[operation.operands[1]].splat() {
                        Some(amount) => (amount, true),
                        None => {
                            let amount = self.combiner.facts(operation.operands[1]);
                            (amount.umin(), amount.constant().is_some())
                        }
                    };
                let least = (least < width.into()).then_some(least as u32)?;
                match operation.opcode {
                    Shl if is_fixed => demanded >> least,
                    Shl => up_to_highest(demanded) >> least,
                    LShr if is_fixed => demanded << least,
                    AShr if is_fixed => {
                        demanded << least | sign_if(demanded > mask(width - least), width)
                    }
                    _ => (demanded | demanded.wrapping_neg()) << least | sign_if(true, width),
                }
            }
            _ => return None,
        })
    }

    /// An operand that has the `demanded` bits of the result.
    fn passed_through(&self, operation: &Operation, demanded: u128, width: u32) -> Option<Id> {
        let [left, right, _] = operation.operands;
        if operation.opcode == AShr {
            let payload = mask(width - self.combiner.facts(left).sign_bits().min(width));
            return (demanded & payload == 0).then_some(left);
        }
        if !matches!(operation.opcode, And | Or | Xor | Add | Sub) {
            return self.keeps_bits(operation, demanded, width).then_some(left);
        }
        let facts = [self.known(left), self.known(right)];
        let is_neutral = |other: usize| {
            let (kept, other) = (&facts[1 - other], &facts[other]);
            0 == match operation.opcode {
                And => demanded & !(other.ones | kept.zeros),
                Or => demanded & !(other.zeros | kept.ones),
                Xor => demanded & !other.zeros,
                _ => up_to_highest(demanded) & !other.zeros,
            }
        };
        // A negation keeps the lowest bit.
        let may_swap = operation.opcode != Sub || demanded == 1;
        is_neutral(1).then_some(left).or((may_swap && is_neutral(0)).then_some(right))
    }

    /// Whether an op that is neither bitwise nor a sum has the `demanded` bits of its first operand.
    fn keeps_bits(&self, operation: &Operation, demanded: u128, width: u32) -> bool {
        let [left, right, _] = operation.operands;
        let holds = |test: &dyn Fn(u128) -> bool| {
            self.combiner.state.graph[right].splat().is_some_and(test)
        };
        match operation.opcode {
            Abs => demanded == 1,
            Mul => demanded == 1 && left == right,
            SRem => holds(&|divisor| divisor.is_power_of_two() && demanded < divisor),
            UMax => holds(&|bound| demanded & up_to_highest(bound) == 0),
            UMin => holds(&|bound| demanded & up_to_highest(bound ^ mask(width)) == 0),
            _ => false,
        }
    }

    /// A plainer op that has the `demanded` bits of the result.
    #[inline(always)]
    fn plainer(&self, operation: &Operation, demanded: u128, ty: Scalar) -> Option<Term> {
        let (width, [a, b, c]) = (ty.width(), operation.operands);
        let shift = |opcode, id, amount: u32| {
            let operands =
                [self.combiner.term(&self.builder(), id), Term::known(ty, amount.into())];
            self.builder().apply(opcode, Flags::NONE, ty, &operands)
        };
        let within = |bits: u32| demanded <= mask(bits);
        match operation.opcode {
            SExt => within(self.source_width(operation))
                .then(|| self.rebuild(ZExt, ty, operation, None)),
            AShr => {
                let most = self.combiner.facts(b).umax().min(u128::from(width) - 1) as u32;
                within(width - most).then(|| self.rebuild(LShr, ty, operation, None))
            }
            Fshl | Fshr => {
                let amount = self.combiner.state.graph[c].splat()?;
                let amount = (1..width.into()).contains(&amount).then_some(amount as u32)?;
                // This many low bits come from the second operand.
                let low = if operation.opcode == Fshl { amount } else { width - amount };
                (within(low).then(|| shift(LShr, b, width - low)))
                    .or_else(|| (demanded & mask(low) == 0).then(|| shift(Shl, a, low)))
            }
            Bswap => {
                let to = demanded.trailing_zeros() / 8 * 8;
                let from = within(to + 8).then(|| width - 8 - to)?;
                Some(shift(if from > to { LShr } else { Shl }, a, from.abs_diff(to)))
            }
            _ => None,
        }
    }

    /// A sum that cannot carry counts as the union that it is.
    fn plainest_opcode(
        &self,
        &Operation { opcode, operands: [a, b, _], .. }: &Operation,
        width: u32,
    ) -> Opcode {
        let is_union = opcode == Add && self.known(a).zeros | self.known(b).zeros == mask(width);
        if is_union { Or } else { opcode }
    }

    fn source_width(&self, cast: &Operation) -> u32 {
        self.combiner.state.graph[cast.operands[0]].ty.scalar.width()
    }

    #[cold]
    fn rebuild(
        &self,
        opcode: Opcode,
        ty: Scalar,
        old: &Operation,
        new: Option<(usize, Term)>,
    ) -> Term {
        let mut operands: SmallVec<[Term; 3]> = self.combiner.terms(&self.builder(), old);
        if let Some((position, term)) = new {
            operands[position] = term;
        }
        self.builder().apply(opcode, Flags::NONE, ty, &operands)
    }
}

/// Carries go upwards, so a sum's bit depends on all below it.
fn up_to_highest(bits: u128) -> u128 {
    // Most are such masks already.
    if bits & bits.wrapping_add(1) == 0 { bits } else { mask(128 - bits.leading_zeros()) }
}
