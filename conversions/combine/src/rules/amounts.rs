//! Rules that simplify the amount of a shift.

gpu_opt_rules::rules! {
    /// A negative amount is too large under either extension.
    amount_is_unsigned: for sh in [shl, lshr, ashr], x sh[f] once(sext(n)) => x sh[f] zext[nneg](n);
    /// A negative remainder is too large, so the low bits will do.
    amount_remainder:
        for sh in [shl, lshr, ashr], x sh[f] once(n srem C) if is_pow2(C) => x sh[f] (n & (C - 1));
    /// Only one such amount is below the width.
    amount_is_top: for sh in [shl, lshr, ashr], x sh[f] (n | I) if I == W - 1 => x sh[f] I;
    /// One of the two amounts is too large, so the other will do.
    amount_has_one_choice:
        for sh in [shl, lshr, ashr], for (a, b) in [(C, D), (D, C)],
        x sh[f] select(p, a, b) if uge(D, W) => x sh[f] C;
    /// The constant takes the constant part of the amount.
    amount_plus_constant: {
        for sh in [shl, lshr, ashr], for plus in [+[nuw], |[disjoint]],
        C sh[f] (n plus D) => (C sh D) sh[f] n;
        for sh in [shl, lshr, ashr], C sh[f] (n | K) if known(is_disjoint(n, K)) => (C sh K) sh[f] n;
    }
    /// The constant moves back by the constant part of the amount, if it loses no bit.
    amount_minus_constant: {
        for promise in [nuw, nsw],
        C <<[promise, f] (n + D) if C != 0 && is_defined(C lshr[exact] -D) => (C lshr -D) <<[f & nuw] n;
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        C shr[exact] (n + D) if C != 0 && is_defined(C <<[promise] -D) => (C << -D) shr[exact] n;
    }
    /// The constant moves all the way, if it loses no bit, and then comes back.
    constant_minus_amount: {
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        C << (K -[nuw] n) if is_defined(C <<[promise] K) => (C << K) shr[exact] n;
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        C << (n ^ K) if is_defined(C <<[promise] K) && known(is_within(n, K)) => (C << K) shr[exact] n;
        for shr in [lshr, ashr],
        C shr (K -[nuw] n) if sge(C, 0) && is_defined(C shr[exact] K) => (C shr K) <<[nuw, nsw] n;
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        C shr (K -[nuw] n) if is_defined(C shr[exact] K) => (C shr K) <<[promise] n;
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        C shr (n ^ K) if is_defined(C shr[exact] K) && known(is_within(n, K)) => (C shr K) <<[promise] n;
    }
    /// A bit counted from the top.
    bit_from_top: 1 << ((W - 1) - n) => MIN lshr[exact] n;
    /// The lowest set bit.
    lowest_set_bit: 1 << once(cttz(x)) => x & -x;
    /// The amount is 0 or 1, so the shift steps by one.
    shift_by_one_bit: {
        1 << n if W > 2 && known(ule(n, 1)) => n +[nuw, nsw] 1;
        1 << n if known(ule(n, 1)) => n +[nuw] 1;
        2 lshr n if W > 2 && known(ule(n, 1)) => 2 -[nuw, nsw] n;
        2 lshr n if W > 1 && known(ule(n, 1)) => 2 -[nuw] n;
    }
    /// Any amount but zero drops the bit.
    lshr_of_one: 1 lshr n => zext(n == 0);
}
