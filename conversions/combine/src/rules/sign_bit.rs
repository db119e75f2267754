//! Right shifts by one less than the width, which test the sign.

gpu_opt_rules::rules! {
    /// An arithmetic shift keeps the sign.
    sign_of_ashr: for shr in [lshr, ashr], (x ashr n) shr (W - 1) => x shr (W - 1);
    /// A quotient is negative once the dividend reaches the negated divisor.
    sign_of_quotient:
        for (shr, ext) in [(lshr, zext), (ashr, sext)], for (sign, order) in [(sgt, sle), (slt, sge)],
        (x sdiv C) shr (W - 1) if sign(C, 0) && C != MIN => ext(order(x, -C));
    /// A three-way comparison is negative for "less".
    sign_of_three_way:
        for (shr, ext) in [(lshr, zext), (ashr, sext)], for (cmp, less) in [(scmp, slt), (ucmp, ult)],
        once(cmp(x, y)) shr (W - 1) => ext(less(x, y));
    /// The complement is negative if the value is not.
    sign_of_not: once(!x) lshr (W - 1) => zext(sgt(x, -1));
    /// Of a value and its negation one is negative, unless it is zero.
    sign_of_either_sign:
        for (shr, ext) in [(lshr, zext), (ashr, sext)], once(x | -x) shr (W - 1) => ext(x != 0);
    /// A difference that does not wrap is negative for "less".
    sign_of_difference: {
        for (shr, ext) in [(lshr, zext), (ashr, sext)], once(x -[nsw] y) shr (W - 1) => ext(slt(x, y));
        for (shr, ext) in [(lshr, zext), (ashr, sext)],
        once(x - y) shr (W - 1) if known(sge(x, 0)) && known(sge(y, 0)) => ext(ult(x, y));
        for (shr, ext) in [(lshr, zext), (ashr, sext)], once(sext(x) - sext(y)) shr (W - 1) => ext(slt(x, y));
    }
    /// The remainder is negative for an odd negative number.
    sign_of_parity: once(x srem 2) lshr (W - 1) => (x lshr (W - 1)) & x;
    /// The trailing zeros reach the sign only in zero.
    sign_of_trailing_mask:
        for (shr, ext) in [(lshr, zext), (ashr, sext)], once((x + -1) & !x) shr (W - 1) => ext(x == 0);
    /// The sign is there before the extension.
    sign_of_sext: {
        once(sext(once(trunc(x)))) lshr (W - 1) if N == W => (zext(x) lshr (M - 1)) & 1;
        once(sext(x)) lshr (W - 1) if pays(NarrowType, M) => zext(x lshr (M - 1));
    }
    /// The lowest bit is copied to all.
    spread_low_bit: once(x << (W - 1)) ashr (W - 1) => -(x & 1);
}
