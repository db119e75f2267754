//! The dialect-neutral operations. Each acts lane by lane and means what LLVM's language reference
//! says of its namesake; `eval.rs` is that meaning, executable.

use crate::{Scalar, sign_extend};

/// An operation on numbers with one result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    CeilUDiv,
    CeilSDiv,
    FloorSDiv,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    UMin,
    UMax,
    SMin,
    SMax,
    Abs,
    Ctlz,
    Cttz,
    Ctpop,
    Bswap,
    Fshl,
    Fshr,
    /// Three-way comparisons: -1, 0 or 1.
    SCmp,
    UCmp,
    ICmp(IntPredicate),
    Select,
    Freeze,
    ZExt,
    SExt,
    Trunc,
    /// To or from `index`: sign-extends or truncates, as the widths turn out.
    IndexCast,
    /// To or from `index`: zero-extends or truncates, as the widths turn out.
    IndexCastU,
    /// Between types with equally many lanes.
    Bitcast,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FNeg,
    FAbs,
    Fma,
    /// Rounds toward zero to an integral value.
    FTrunc,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    Ldexp,
    FCmp(FloatPredicate),
    FpExt,
    FpTrunc,
    UIToFp,
    SIToFp,
    FpToUI,
    FpToSI,
    /// Either neighbour of the true reciprocal, with denormal operands and results flushed to zero.
    /// No upstream op spells it; it is the meaning of a target op, and is never folded.
    Rcp,
}

impl Opcode {
    pub const fn is_commutative(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax)
            || matches!(self, FAdd | FMul | MinNum | MaxNum | Minimum | Maximum)
            || matches!(self, ICmp(IntPredicate::Eq | IntPredicate::Ne))
    }

    /// The cast from one integer type to another; `None` if they are the same.
    #[inline]
    pub fn resizing(from: Scalar, to: Scalar, signed: bool) -> Option<Self> {
        (from != to).then(|| match (from == Scalar::Index || to == Scalar::Index, signed) {
            (true, true) => Self::IndexCast,
            (true, false) => Self::IndexCastU,
            _ if to.width() < from.width() => Self::Trunc,
            (_, true) => Self::SExt,
            (_, false) => Self::ZExt,
        })
    }

    /// An integer division or remainder: the only ops with undefined behaviour.
    pub const fn is_division(self) -> bool {
        use Opcode::*;
        matches!(self, UDiv | SDiv | URem | SRem | CeilUDiv | CeilSDiv | FloorSDiv)
    }
}

/// In the order of `arith.cmpi`, `llvm.icmp` and `index.cmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

impl IntPredicate {
    pub const ALL: [Self; 10] = {
        use IntPredicate::*;
        [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge]
    };

    /// The predicate that holds with the operands exchanged.
    pub const fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// The predicate that holds when this one does not.
    pub const fn inverted(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// Whether the predicate holds for two numbers of `width` bits.
    #[inline(always)]
    pub fn holds(self, a: u128, b: u128, width: u32) -> bool {
        let signed = |bits| sign_extend(bits, width);
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Ult => a < b,
            Self::Ule => a <= b,
            Self::Ugt => a > b,
            Self::Uge => a >= b,
            Self::Slt => signed(a) < signed(b),
            Self::Sle => signed(a) <= signed(b),
            Self::Sgt => signed(a) > signed(b),
            Self::Sge => signed(a) >= signed(b),
        }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }
}

/// In the order of `arith.cmpf` and `llvm.fcmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    Uno,
    True,
}

impl FloatPredicate {
    pub const ALL: [Self; 16] = {
        use FloatPredicate::*;
        [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Ueq, Ugt, Uge, Ult, Ule, Une, Uno, True]
    };

    /// Whether the predicate holds for operands in this order; `None` is unordered.
    pub const fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        use {FloatPredicate::*, std::cmp::Ordering::*};
        match order {
            None => self as u8 >= Ueq as u8,
            Some(Less) => matches!(self, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Equal) => matches!(self, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Greater) => matches!(self, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
        }
    }
}

bitflags::bitflags! {
    /// Promises and permissions on an op. Dropping one is always right.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NSW = 1;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        /// Zero for `Ctlz` and `Cttz`, or the most negative number for `Abs`, gives poison.
        const EDGE_IS_POISON = 1 << 5;
        const NNAN = 1 << 6;
        const NINF = 1 << 7;
        const NSZ = 1 << 8;
        const ARCP = 1 << 9;
        const CONTRACT = 1 << 10;
        const AFN = 1 << 11;
        const REASSOC = 1 << 12;
    }
}

impl Flags {
    pub const NONE: Self = Self::empty();
    pub const NO_WRAP: Self = Self::NSW.union(Self::NUW);
    /// `NNAN` through `REASSOC`.
    pub const FAST_MATH: Self = Self::from_bits_truncate(!(Self::NNAN.bits() - 1));
}
