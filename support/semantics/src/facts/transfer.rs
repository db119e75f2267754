//! The facts of a result, from the facts of its operands.

use super::{Bounds, Word};
use crate::{Flags, IntPredicate, Opcode};

/// The facts of a `width`-bit result, before tightening. Slots past the op's operands are ignored.
#[inline(always)]
pub fn loose_transfer<W: Word>(
    opcode: Opcode,
    flags: Flags,
    width: u32,
    [a, b, c]: [Bounds<W>; 3],
) -> Bounds<W> {
    use Opcode::*;
    let unknown = Bounds::unknown_like(a.zeros.resize(width, false));
    let literal = |bits: u128| unknown.zeros.literal(bits);
    match opcode {
        Add => add(a, b, flags),
        Sub => sub(a, b, flags),
        Mul => mul(a, b, flags),
        UDiv => {
            Bounds { umin: a.umin.udiv(b.umax), umax: largest_quotient(a.umax, b.umin), ..unknown }
        }
        CeilUDiv => Bounds { umax: a.umax, ..unknown },
        URem => Bounds { umax: a.umax.umin(b.umax - literal(1)), ..unknown },
        SDiv => sdiv(a, b),
        FloorSDiv | CeilSDiv => {
            let (smin, smax) = (a.smin.smin(literal(0)), a.smax.smax(literal(0)));
            provided(!b.smin.is_negative(), Bounds { smin, smax, ..unknown })
        }
        SRem => {
            let limit = largest_magnitude(b).umax(literal(1)) - literal(1);
            let smin = a.smin.smin(literal(0)).smax(limit.negated());
            Bounds { smin, smax: a.smax.smax(literal(0)).smin(limit), ..unknown }
        }
        And => {
            let (zeros, ones) = (a.zeros | b.zeros, a.ones & b.ones);
            Bounds { zeros, ones, umax: a.umax.umin(b.umax), ..same_sign_bits(a, b) }
        }
        Or => {
            let (zeros, ones) = (a.zeros & b.zeros, a.ones | b.ones);
            Bounds { zeros, ones, umin: a.umin.umax(b.umin), ..same_sign_bits(a, b) }
        }
        Xor => {
            let zeros = (a.zeros & b.zeros) | (a.ones & b.ones);
            Bounds { zeros, ones: (a.zeros & b.ones) | (a.ones & b.zeros), ..same_sign_bits(a, b) }
        }
        Shl => shl(a, b, flags),
        LShr | AShr => shr(a, b, opcode == AShr),
        UMin => Bounds { umax: a.umax.umin(b.umax), ..a.join(b) },
        UMax => Bounds { umin: a.umin.umax(b.umin), ..a.join(b) },
        SMin => Bounds { smax: a.smax.smin(b.smax), ..a.join(b) },
        SMax => Bounds { smin: a.smin.smax(b.smin), ..a.join(b) },
        Abs => {
            let limit =
                if flags.contains(Flags::EDGE_IS_POISON) { unknown.smax } else { unknown.umax };
            let umax = largest_magnitude(a).umin(limit);
            Bounds { umax, zeros: a.zeros.trailing_run(), ..unknown }
        }
        Ctlz | Cttz | Ctpop => {
            let has_one = opcode != Ctpop && flags.contains(Flags::EDGE_IS_POISON);
            Bounds { umax: literal(u128::from(width) - u128::from(has_one)), ..unknown }
        }
        SCmp | UCmp if width > 1 => Bounds { smin: !literal(0), smax: literal(1), ..unknown },
        ICmp(predicate) => {
            let bit = |condition| W::select(condition, literal(1), literal(0));
            let zeros = bit(always(predicate.inverted(), a, b));
            Bounds { zeros, ones: bit(always(predicate, a, b)), ..unknown }
        }
        Select => either(!a.ones.is_zero(), b, either(!a.zeros.is_zero(), c, b.join(c))),
        ZExt | SExt | Trunc | IndexCast | IndexCastU => {
            resize(a, width, matches!(opcode, SExt | IndexCast), flags)
        }
        // Frozen poison can be anything, so `Freeze` belongs here too.
        _ => unknown,
    }
}

/// What `value predicate other` says of `value`, before tightening.
pub fn implied<W: Word>(predicate: IntPredicate, other: Bounds<W>) -> Bounds<W> {
    use IntPredicate::*;
    let unknown = Bounds::unknown_like(other.zeros);
    let one = other.zeros.literal(1);
    match predicate {
        Eq => other,
        Ne => provided(other.umax.is_zero(), Bounds { umin: one, ..unknown }),
        Ult => Bounds { umax: other.umax - one, ..unknown },
        Ule => Bounds { umax: other.umax, ..unknown },
        Ugt => Bounds { umin: other.umin + one, ..unknown },
        Uge => Bounds { umin: other.umin, ..unknown },
        Slt => Bounds { smax: other.smax - one, ..unknown },
        Sle => Bounds { smax: other.smax, ..unknown },
        Sgt => Bounds { smin: other.smin + one, ..unknown },
        Sge => Bounds { smin: other.smin, ..unknown },
    }
}

#[inline(always)]
fn either<W: Word>(condition: W::Bool, if_true: Bounds<W>, if_false: Bounds<W>) -> Bounds<W> {
    Bounds {
        zeros: W::select(condition, if_true.zeros, if_false.zeros),
        ones: W::select(condition, if_true.ones, if_false.ones),
        umin: W::select(condition, if_true.umin, if_false.umin),
        umax: W::select(condition, if_true.umax, if_false.umax),
        smin: W::select(condition, if_true.smin, if_false.smin),
        smax: W::select(condition, if_true.smax, if_false.smax),
    }
}

/// `facts` if `condition` holds, else nothing.
#[inline(always)]
fn provided<W: Word>(condition: W::Bool, facts: Bounds<W>) -> Bounds<W> {
    either(condition, facts, Bounds::unknown_like(facts.zeros))
}

/// A range from its two ends and whether each wrapped. Both hold if neither did, and a promise not
/// to wrap keeps either one that did not.
#[inline(always)]
fn ends<W: Word>(low: (W, W::Bool), high: (W, W::Bool), promised: bool, full: (W, W)) -> (W, W) {
    let (keep_low, keep_high) =
        if promised { (!low.1, !high.1) } else { (!low.1 & !high.1, !low.1 & !high.1) };
    (W::select(keep_low, low.0, full.0), W::select(keep_high, high.0, full.1))
}

/// A sum or difference whose `known` bits are those of `value`.
#[inline(always)]
fn additive<W: Word>(
    (value, known): (W, W),
    unsigned: [(W, W::Bool); 2],
    signed: [(W, W::Bool); 2],
    flags: Flags,
) -> Bounds<W> {
    let full = Bounds::unknown_like(value);
    let (umin, umax) =
        ends(unsigned[0], unsigned[1], flags.contains(Flags::NUW), (full.umin, full.umax));
    let (smin, smax) =
        ends(signed[0], signed[1], flags.contains(Flags::NSW), (full.smin, full.smax));
    Bounds { zeros: !value & known, ones: value & known, umin, umax, smin, smax }
}

#[inline(always)]
fn open_bits<W: Word>(facts: Bounds<W>) -> W {
    !(facts.zeros | facts.ones)
}

#[inline(always)]
fn add<W: Word>(a: Bounds<W>, b: Bounds<W>, flags: Flags) -> Bounds<W> {
    let unsigned = |x: W, y: W| (x + y, (x + y).ult(x));
    let signed = |x: W, y: W| (x + y, (((x + y) ^ x) & ((x + y) ^ y)).is_negative());
    // A carry is known where the sums with all open bits clear and all set agree.
    let (least, most) = (a.ones + b.ones, !a.zeros + !b.zeros);
    let known = !((least ^ most) | open_bits(a) | open_bits(b));
    let unsigned = [unsigned(a.umin, b.umin), unsigned(a.umax, b.umax)];
    additive((least, known), unsigned, [signed(a.smin, b.smin), signed(a.smax, b.smax)], flags)
}

#[inline(always)]
fn sub<W: Word>(a: Bounds<W>, b: Bounds<W>, flags: Flags) -> Bounds<W> {
    let unsigned = |x: W, y: W| (x - y, x.ult(y));
    let signed = |x: W, y: W| (x - y, ((x ^ y) & ((x - y) ^ x)).is_negative());
    let (least, most) = (a.ones - !b.zeros, !a.zeros - b.ones);
    let known = !((least ^ most) | open_bits(a) | open_bits(b));
    let unsigned = [unsigned(a.umin, b.umax), unsigned(a.umax, b.umin)];
    additive((least, known), unsigned, [signed(a.smin, b.smax), signed(a.smax, b.smin)], flags)
}

#[inline(always)]
fn largest_magnitude<W: Word>(facts: Bounds<W>) -> W {
    facts.smin.magnitude().umax(facts.smax.magnitude())
}

#[inline(always)]
fn largest_quotient<W: Word>(dividend: W, least_divisor: W) -> W {
    dividend.udiv(least_divisor.umax(dividend.literal(1)))
}

#[inline(always)]
fn mul<W: Word>(a: Bounds<W>, b: Bounds<W>, flags: Flags) -> Bounds<W> {
    let (full, one) = (Bounds::unknown_like(a.zeros), a.zeros.literal(1));
    let product = |x: W, y: W| (x * y, x.umul_overflows(y));
    let (low, high) = (product(a.umin, b.umin), product(a.umax, b.umax));
    let (umin, umax) = ends(low, high, flags.contains(Flags::NUW), (full.umin, full.umax));
    let (reach, wraps) = product(largest_magnitude(a), largest_magnitude(b));
    let signed = Bounds { smin: reach.negated(), smax: reach, ..full };
    let mut signed = provided(!wraps & !reach.is_negative(), signed);
    if flags.contains(Flags::NSW) {
        signed.smin = W::select((a.smin | b.smin).is_negative(), signed.smin, full.umin);
    }
    // The powers of two that divide the factors multiply.
    let zeros = (a.zeros.trailing_run() + one) * (b.zeros.trailing_run() + one) - one;
    Bounds { zeros, ones: a.ones & b.ones & one, umin, umax, ..signed }
}

#[inline(always)]
fn sdiv<W: Word>(a: Bounds<W>, b: Bounds<W>) -> Bounds<W> {
    let full = Bounds::unknown_like(a.zeros);
    let smin = largest_quotient(a.smin.smin(full.umin).magnitude(), b.smin).negated();
    let smax = largest_quotient(a.smax.smax(full.umin), b.smin);
    let reach = largest_magnitude(a);
    let any_divisor =
        provided(!reach.is_negative(), Bounds { smin: reach.negated(), smax: reach, ..full });
    provided(!b.smin.is_negative(), Bounds { smin, smax, ..full }).meet(any_divisor)
}

/// The bits below the copies of the sign.
#[inline(always)]
fn payload<W: Word>(facts: Bounds<W>) -> W {
    ((facts.smin ^ facts.smin.sign_mask()) | (facts.smax ^ facts.smax.sign_mask())).smeared()
}

/// A bitwise op keeps the sign bits that both operands have.
#[inline(always)]
fn same_sign_bits<W: Word>(a: Bounds<W>, b: Bounds<W>) -> Bounds<W> {
    let smax = payload(a) | payload(b);
    Bounds { smin: !smax, smax, ..Bounds::unknown_like(smax) }
}

/// The least and greatest amounts that do not give poison.
#[inline(always)]
fn amounts<W: Word>(amount: Bounds<W>) -> (W, W) {
    (amount.umin, amount.umax.umin(amount.umax.literal((amount.umax.width() - 1).into())))
}

#[inline(always)]
fn shl<W: Word>(a: Bounds<W>, amount: Bounds<W>, flags: Flags) -> Bounds<W> {
    let (full, (least, most)) = (Bounds::unknown_like(a.zeros), amounts(amount));
    let fixed = least.equals(most);
    let zeros = !(!W::select(fixed, a.zeros, a.zeros.trailing_run())).shl(least);
    let ones = W::select(fixed, a.ones.shl(least), full.ones);
    let shifted = |x: W, by: W| (x.shl(by), !x.shl(by).lshr(by).equals(x));
    let (low, high) = (shifted(a.umin, least), shifted(a.umax, most));
    let (umin, umax) = ends(low, high, flags.contains(Flags::NUW), (full.umin, full.umax));
    let keeps = |x: W| x.shl(most).ashr(most).equals(x);
    let smin = a.smin.shl(most).smin(a.smin.shl(least));
    let smax = a.smax.shl(most).smax(a.smax.shl(least));
    let mut signed = provided(keeps(a.smin) & keeps(a.smax), Bounds { smin, smax, ..full });
    if flags.contains(Flags::NSW) {
        signed.smin = W::select(a.smin.is_negative(), signed.smin, signed.smin.smax(a.smin));
        signed.smax = W::select(a.smax.is_negative(), signed.smax.smin(a.smax), signed.smax);
    }
    Bounds { zeros, ones, umin, umax, ..signed }
}

#[inline(always)]
fn shr<W: Word>(a: Bounds<W>, amount: Bounds<W>, signed: bool) -> Bounds<W> {
    let (full, (least, most)) = (Bounds::unknown_like(a.zeros), amounts(amount));
    let shift = |x: W, by: W| if signed { x.ashr(by) } else { x.lshr(by) };
    let bits = Bounds { zeros: !shift(!a.zeros, least), ones: shift(a.ones, least), ..full };
    let bits = provided(least.equals(most), bits);
    if signed {
        let smin = shift(a.smin, least).smin(shift(a.smin, most));
        Bounds { smin, smax: shift(a.smax, least).smax(shift(a.smax, most)), ..bits }
    } else {
        Bounds { umin: shift(a.umin, most), umax: shift(a.umax, least), ..bits }
    }
}

/// Whether the facts show that the comparison holds.
#[inline(always)]
fn always<W: Word>(predicate: IntPredicate, a: Bounds<W>, b: Bounds<W>) -> W::Bool {
    use IntPredicate::*;
    let (a, b) = if matches!(predicate, Sgt | Sge | Ugt | Uge) { (b, a) } else { (a, b) };
    match predicate {
        Eq => a.umin.equals(b.umax) & a.umax.equals(b.umin),
        Ne => {
            let apart =
                a.umax.ult(b.umin) | b.umax.ult(a.umin) | a.smax.slt(b.smin) | b.smax.slt(a.smin);
            apart | !((a.zeros & b.ones) | (a.ones & b.zeros)).is_zero()
        }
        Ult | Ugt => a.umax.ult(b.umin),
        Ule | Uge => !b.umin.ult(a.umax),
        Slt | Sgt => a.smax.slt(b.smin),
        Sle | Sge => !b.smin.slt(a.smax),
    }
}

#[inline(always)]
fn resize<W: Word>(mut a: Bounds<W>, width: u32, signed: bool, flags: Flags) -> Bounds<W> {
    let from = a.zeros.width();
    if flags.contains(Flags::NNEG) {
        a = Bounds { zeros: a.zeros | a.zeros.sign_bit(), ..a }.tightened();
    }
    let full = Bounds::unknown_like(a.zeros.resize(width, false));
    let (zeros, ones) = (!(!a.zeros).resize(width, signed), a.ones.resize(width, signed));
    let unsigned =
        Bounds { umin: a.umin.resize(width, false), umax: a.umax.resize(width, false), ..full };
    let both_ends =
        Bounds { smin: a.smin.resize(width, true), smax: a.smax.resize(width, true), ..full };
    let ranges = if width > from {
        if signed { both_ends } else { unsigned }
    } else {
        let survives = |x: W, signed| x.resize(width, signed).resize(from, signed).equals(x);
        provided(survives(a.umax, false), unsigned)
            .meet(provided(survives(a.smin, true) & survives(a.smax, true), both_ends))
    };
    Bounds { zeros, ones, ..ranges }
}
