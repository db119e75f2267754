//! What lies further below an op than its [heads](crate::head) tell, as sets that compare in a few
//! instructions.

use crate::graph::{Graph, Operation};
use crate::head::{FIRST_COMPARISON, number};
use gpu_opt_rules::{Expr, ExprKind};
use gpu_opt_semantics::{Flags, Opcode};

/// How many levels of ops an outline covers, the op's own included.
const LEVELS: usize = 4;

/// The opcodes and flags of an op, of its operands, of theirs, and so on.
#[derive(Clone, Copy, Default)]
pub struct Outline([u32; LEVELS]);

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
        let below = |level: usize| {
            graph[a].outline.0[level] | graph[b].outline.0[level] | graph[c].outline.0[level]
        };
        Self([marks(operation.opcode, operation.flags), below(0), below(1), below(2)])
    }

    /// What every match of `pattern` has.
    pub fn required_by(pattern: &Expr) -> Self {
        let mut outline = Self::default();
        outline.require(pattern, 0);
        outline
    }

    fn require(&mut self, pattern: &Expr, level: usize) {
        match pattern.kind {
            _ if pattern.is_constant || level == LEVELS => {}
            ExprKind::Part(_, inner) => self.require(inner, level),
            ExprKind::Op { opcode, flags, operands } => {
                self.0[level] |= marks(opcode, flags.fixed);
                operands.iter().for_each(|operand| self.require(operand, level + 1));
            }
            _ => {}
        }
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |missing, (own, other)| missing | other & !own) == 0
    }
}
