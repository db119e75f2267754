//! What lies further below an op than its [heads](crate::head) tell, as sets that compare in a few
//! instructions.

use crate::graph::{Graph, Operation};
use crate::head::{FIRST_COMPARISON, number};
use gpu_opt_rules::{Expr, ExprKind};
use gpu_opt_semantics::{Flags, Opcode};

/// How many levels of ops an outline covers, the op's own included.
const LEVELS: u32 = u128::BITS / u32::BITS;

/// The opcodes and flags of an op, of its operands, of theirs, and so on: a word for each level.
#[derive(Clone, Copy, Default)]
pub struct Outline(u128);

/// The flags, and above them a bit for the opcode without its predicate. Rare opcodes share theirs.
#[inline]
fn marks(opcode: Opcode, flags: Flags) -> u32 {
    const FLAG_BITS: u32 = 6;
    let own = 1 << (FLAG_BITS + number(opcode).min(FIRST_COMPARISON) % (u32::BITS - FLAG_BITS));
    own | u32::from(flags.bits()) & ((1 << FLAG_BITS) - 1)
}

impl Outline {
    #[inline]
    pub fn of(graph: &Graph, operation: &Operation) -> Self {
        let [a, b, c] = operation.operands;
        let below = graph[a].outline.0 | graph[b].outline.0 | graph[c].outline.0;
        Self(below << u32::BITS | u128::from(marks(operation.opcode, operation.flags)))
    }

    /// What every match of `pattern` has.
    pub fn required_by(pattern: &Expr) -> Self {
        let mut outline = Self::default();
        outline.require(pattern, 0);
        outline
    }

    fn require(&mut self, pattern: &Expr, level: u32) {
        match pattern.kind {
            _ if pattern.is_constant || level == LEVELS => {}
            ExprKind::Part(_, inner) => self.require(inner, level),
            ExprKind::Op { opcode, flags, operands } => {
                self.0 |= u128::from(marks(opcode, flags.fixed)) << (level * u32::BITS);
                operands.iter().for_each(|operand| self.require(operand, level + 1));
            }
            _ => {}
        }
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        other.0 & !self.0 == 0
    }
}
