//! Integer opcodes. `None` is poison, and results may have junk above their width.

use crate::{Flags, Opcode, Undefined, mask, sign_extend};

/// `width` is that of the operands.
#[inline]
pub fn evaluate(
    opcode: Opcode,
    flags: Flags,
    width: u32,
    result_width: u32,
    [a, b, c]: [u128; 3],
) -> Option<u128> {
    use Opcode::*;
    let (sa, sb) = (sign_extend(a, width), sign_extend(b, width));
    let promised = |flag: Flags, holds: bool| (holds || !flags.contains(flag)).then_some(());
    // `unsigned` and `signed` are the mathematical results, if they fit 128 bits.
    let wrapping = |result: u128, unsigned: Option<u128>, signed: Option<i128>| {
        promised(Flags::NUW, unsigned == Some(result & mask(result_width)))?;
        promised(Flags::NSW, signed == Some(sign_extend(result, result_width)))?;
        Some(result)
    };
    let amount = || (b < width.into()).then_some(b as u32);
    let rotation = || (c % u128::from(width)) as u32;
    Some(match opcode {
        Add => wrapping(a.wrapping_add(b), a.checked_add(b), sa.checked_add(sb))?,
        Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), sa.checked_sub(sb))?,
        Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), sa.checked_mul(sb))?,
        Trunc => wrapping(a, Some(a), Some(sa))?,
        And => a & b,
        Or => promised(Flags::DISJOINT, a & b == 0).map(|()| a | b)?,
        Xor => a ^ b,
        Shl => {
            let result = (a << amount()?) & mask(width);
            promised(Flags::NUW, result >> b == a)?;
            promised(Flags::NSW, sign_extend(result, width) >> b == sa)?;
            result
        }
        LShr => promised(Flags::EXACT, a & mask(amount()?) == 0).map(|()| a >> b)?,
        AShr => promised(Flags::EXACT, a & mask(amount()?) == 0).map(|()| (sa >> b) as u128)?,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => sa.min(sb) as u128,
        SMax => sa.max(sb) as u128,
        Abs => {
            promised(Flags::EDGE_IS_POISON, a != 1 << (width - 1)).map(|()| sa.unsigned_abs())?
        }
        Ctlz | Cttz => {
            promised(Flags::EDGE_IS_POISON, a != 0)?;
            let zeros =
                if opcode == Ctlz { a.leading_zeros() - (128 - width) } else { a.trailing_zeros() };
            zeros.min(width).into()
        }
        Ctpop => a.count_ones().into(),
        Bswap => a.swap_bytes() >> (128 - width),
        Fshl => a << rotation() | b.unbounded_shr(width - rotation()),
        Fshr => a.unbounded_shl(width - rotation()) | b >> rotation(),
        SCmp => sa.cmp(&sb) as i128 as u128,
        UCmp => a.cmp(&b) as i128 as u128,
        ICmp(predicate) => predicate.holds(a, b, width).into(),
        ZExt | IndexCastU => promised(Flags::NNEG, sa >= 0).map(|()| a)?,
        SExt | IndexCast => sa as u128,
        _ => panic!("{opcode:?} does not take and give integers"),
    })
}

/// A poison divisor arrives as 0; a poison dividend could be the one that overflows.
pub fn divide(
    opcode: Opcode,
    flags: Flags,
    width: u32,
    dividend: Option<u128>,
    b: u128,
) -> Result<Option<u128>, Undefined> {
    use Opcode::*;
    let signed = !matches!(opcode, UDiv | URem | CeilUDiv);
    if b == 0 || signed && b == mask(width) && dividend.is_none_or(|a| a == 1 << (width - 1)) {
        return Err(Undefined);
    }
    let Some(a) = dividend else { return Ok(None) };
    let (sa, sb) = (sign_extend(a, width), sign_extend(b, width));
    let (quotient, remainder) =
        if signed { ((sa / sb) as u128, (sa % sb) as u128) } else { (a / b, a % b) };
    let inexact = remainder != 0;
    let negative = signed && (sa < 0) != (sb < 0);
    Ok(match opcode {
        URem | SRem => Some(remainder),
        CeilUDiv | CeilSDiv => Some(quotient.wrapping_add((inexact && !negative).into())),
        FloorSDiv => Some(quotient.wrapping_sub((inexact && negative).into())),
        _ => (!(inexact && flags.contains(Flags::EXACT))).then_some(quotient),
    })
}
