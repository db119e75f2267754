//! The meaning of every opcode on numbers, with poison and undefined behaviour.

mod float;
mod integer;

use crate::{Domain, Flags, Opcode, Scalar, Term, TermKind};
use std::cell::Cell;

/// Undefined behaviour: a division by zero or by poison, or one that overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undefined;

/// Which neighbour of the true reciprocal [`Opcode::Rcp`] gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RcpRounding {
    #[default]
    Nearest,
    /// Toward zero.
    Down,
    /// Away from zero.
    Up,
}

impl RcpRounding {
    pub const ALL: [Self; 3] = [Self::Nearest, Self::Down, Self::Up];
}

/// Applies `opcode` to operands that are known or poison. `index` counts as 64 bits wide; resolve it
/// with [`Scalar::at`] first for another width. Where the op may give several results, this is one:
/// frozen poison is zero, and fast-math permissions go unused.
///
/// # Panics
/// On a symbolic operand.
#[inline]
pub fn evaluate(
    opcode: Opcode,
    flags: Flags,
    ty: Scalar,
    operands: &[Term],
    rcp: RcpRounding,
) -> Result<Term, Undefined> {
    let mut bits = [0; 3];
    let mut poison = false;
    for (slot, operand) in bits.iter_mut().zip(operands) {
        match operand.kind {
            TermKind::Known(known) => *slot = known,
            TermKind::Poison => poison = true,
            TermKind::Symbol(_) => panic!("a symbolic operand cannot be evaluated"),
        }
    }
    let source = operands[0].ty;
    let result = match opcode {
        Opcode::Freeze => Some(bits[0]),
        Opcode::Select => operands[0]
            .bits()
            .and_then(|condition| operands[if condition != 0 { 1 } else { 2 }].bits())
            .filter(|&chosen| float::keeps_promises(flags, ty, chosen)),
        _ if opcode.is_division() => {
            integer::divide(opcode, flags, ty.width(), operands[0].bits(), bits[1])?
        }
        _ if poison => None,
        Opcode::Bitcast => Some(bits[0]),
        _ if source.is_integer() && ty.is_integer() => {
            integer::evaluate(opcode, flags, source.width(), ty.width(), bits)
        }
        _ => float::evaluate(opcode, flags, ty, operands, bits, rcp),
    };
    Ok(result.map_or(Term::poison(ty), |bits| Term::known(ty, bits)))
}

/// The domain of numbers.
#[derive(Debug, Default)]
pub struct Machine {
    rcp: RcpRounding,
    undefined: Cell<bool>,
    used_rcp: Cell<bool>,
}

impl Machine {
    pub fn new(rcp: RcpRounding) -> Self {
        Self { rcp, ..Self::default() }
    }

    /// Whether any operation so far had undefined behaviour. Each such one gave poison.
    pub fn met_undefined_behaviour(&self) -> bool {
        self.undefined.get()
    }

    /// Whether any result so far depends on how the hardware rounds a reciprocal.
    pub fn used_rcp(&self) -> bool {
        self.used_rcp.get()
    }
}

impl Domain for Machine {
    #[inline]
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        if opcode == Opcode::Rcp {
            self.used_rcp.set(true);
        }
        evaluate(opcode, flags, ty, operands, self.rcp).unwrap_or_else(|Undefined| {
            self.undefined.set(true);
            Term::poison(ty)
        })
    }
}
