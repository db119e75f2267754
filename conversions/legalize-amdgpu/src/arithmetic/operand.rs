//! What is known of a division's operands.

use gpu_opt_ir::Ir;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{Opcode, facts::Facts};

/// How many ops deep the search for a power of two goes.
const SEARCH_DEPTH: u32 = 5;

/// Inclusive bounds on a number, read as its op reads it. They hold at each width of `index`.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub min: i128,
    pub max: i128,
}

impl Range {
    pub fn of(ir: &Ir, value: Value, signed: bool) -> Self {
        let at = |&width: &u32| {
            let facts = ir.facts_at(value, width);
            let (min, max) = match signed {
                true => (facts.smin(), facts.smax()),
                false => (facts.umin() as i128, facts.umax() as i128),
            };
            // The facts of a value that is always poison may contradict each other.
            Self { min, max: max.max(min) }
        };
        let hull = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        ir.index_widths().iter().map(at).reduce(hull).expect("index has a width")
    }

    pub fn constant(self) -> Option<i128> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn fits(self, width: u32, signed: bool) -> bool {
        let half = 1 << (width - 1);
        let (least, beyond) = if signed { (-half, half) } else { (0, 2 * half) };
        least <= self.min && self.max < beyond
    }

    pub fn magnitudes(self) -> Self {
        Self { min: self.min.max(-self.max).max(0), max: self.max.max(-self.min) }
    }

    pub fn at_least(self, least: i128) -> Self {
        Self { min: self.min.max(least), max: self.max.max(least) }
    }

    pub fn at_most(self, most: i128) -> Self {
        Self { min: self.min.min(most), max: self.max.min(most) }
    }
}

/// Whether `value` only extends a number of up to 32 bits, so that cutting it to a word folds away.
pub fn is_extended_word(ir: &Ir, value: Value) -> bool {
    use Opcode::*;
    ir.inst(value).is_some_and(|inst| {
        matches!(inst.opcode, ZExt | SExt | IndexCast | IndexCastU)
            && ir.ty(inst.operands()[0]).is_some_and(|ty| ty.scalar.width() <= 32)
    })
}

/// How to get the exponent of a value that has at most one bit set.
#[derive(Clone, Copy)]
pub enum Exponent {
    /// A constant plus a value.
    Sum(u32, Value),
    /// Count its trailing zeros.
    Counted,
}

impl Exponent {
    /// `None` unless `value` is shown to have at most one bit set, in every lane.
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        Self::within(ir, value, SEARCH_DEPTH)
    }

    fn within(ir: &Ir, value: Value, depth: u32) -> Option<Self> {
        use Opcode::*;
        if let Some(bits) = ir.constant(value) {
            return (bits.count_ones() <= 1).then_some(Self::Counted);
        }
        let inst = ir.inst(value).filter(|_| depth > 0)?;
        let of = |operand| Self::within(ir, operand, depth - 1);
        let counted = |holds: bool| holds.then_some(Self::Counted);
        let negates = |minus, x| {
            let is_negation = |inst: gpu_opt_ir::Inst| {
                inst.opcode == Sub
                    && inst.operands()[1] == x
                    && ir.constant(inst.operands()[0]) == Some(0)
            };
            ir.inst(minus).is_some_and(is_negation)
        };
        match (inst.opcode, inst.operands()) {
            (Shl, &[base, amount]) => match ir.constant(base) {
                Some(bits) if bits.is_power_of_two() => Some(Self::Sum(bits.ilog2(), amount)),
                _ => counted(of(base).is_some()),
            },
            (LShr, &[x, _]) => counted(of(x).is_some()),
            (ZExt | Trunc | IndexCastU, &[x]) => of(x),
            (SExt | IndexCast, &[x]) => of(x).filter(|_| ir.proves(x, Facts::is_non_negative)),
            (Mul | UMin | UMax | SMin | SMax, &[a, b]) | (Select, &[_, a, b]) => {
                counted(of(a).is_some() && of(b).is_some())
            }
            (And, &[a, b]) => {
                counted(negates(a, b) || negates(b, a) || of(a).is_some() || of(b).is_some())
            }
            _ => None,
        }
    }
}
