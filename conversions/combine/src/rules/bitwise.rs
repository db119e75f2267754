//! Rules whose root is `&`, `|` or `^`, and funnel shifts.

gpu_opt_rules::rules! {
    /// Two shifts that fill one word between them. Only the funnel to the right is an instruction.
    funnel_shift: {
        for op in [|, ^, +], (x << I) op (y lshr J) if I + J == W && pays(FunnelShift, W) => fshr(x, y, J);
        (x << n) | (y lshr m) if varies(n) && let C = n + m && C == W && pays(FunnelShift, W) => fshr(x, y, m);
    }
    /// The amount of a funnel shift counts modulo the width.
    funnel_amount_modulo: for op in [fshl, fshr], op(x, y, C) if prefer(uge(C, W)) => op(x, y, C urem W);
    /// With zeros on one side a funnel shift is a plain one.
    funnel_of_zero: {
        fshl(x, 0, I) => x << I;
        fshl(0, x, I) => x lshr (W - I);
        fshr(0, x, I) => x lshr I;
        fshr(x, 0, I) => x << (W - I);
    }
    /// Whole bytes move the other way after the swap, where they may meet another shift.
    bswap_of_shift:
        for (sh, back) in [(shl, lshr), (lshr, shl)], bswap(once(x sh I)) if count(I) urem 8 == 0 => bswap(x) back I;
    /// What both operands do is done once.
    hoist_same_op: {
        for op in [&, |, ^], for hand in [shl, lshr, ashr, &],
        once(x hand z) op once(y hand z) => (x op y) hand z;
        for op in [+, -], once(x <<[f] n) op[g] once(y <<[h] n) => (x op[f & g & h] y) <<[f & g & h] n;
        for (op, promise) in [(umin, nuw), (umax, nuw), (smin, nsw), (smax, nsw)],
        once(x <<[promise] n) op once(y <<[promise] n) => (x op y) <<[promise] n;
    }
    /// The bytes are swapped once.
    hoist_bswap: for op in [&, |, ^], once(bswap(x)) op once(bswap(y)) => bswap(x op y);
    /// The op below a count does not change what is counted.
    count_ignores_op: {
        for same_low_bit in [-x, x & -x, abs(x)], cttz(same_low_bit) => cttz(x);
        ctpop(bswap(x)) => ctpop(x);
    }
    /// One bit is its own count.
    count_of_one_bit: ctpop(x) if known(ule(x, 1)) => x;
    /// The cast of both operands is done once.
    hoist_same_cast: {
        for op in [&, |, ^], for ext in [zext, sext], once(ext(x)) op once(ext(y)) => ext(x op y);
        for op in [&, |, ^], once(trunc(x)) op once(trunc(y)) if pays(FewerTruncations, M) => trunc(x op y);
    }
    /// Two complements cancel, or become one.
    de_morgan: {
        for (op, dual) in [(&, |), (|, &)], once(!x) op once(!y) => !(x dual y);
        for (op, dual) in [(umin, umax), (umax, umin), (smin, smax), (smax, smin)],
        once(!x) op once(!y) => !(x dual y);
        for (op, dual) in [(&, |), (|, &)], !once(once(!x) op y) => x dual !y;
        !x ^ !y => x ^ y;
        !x - !y => y - x;
        !once(!x + y) => x - y;
    }
    /// The sum, the union and the difference of two sets of bits follow from each other.
    shared_bits: {
        (x & y) + (x | y) => x + y;
        for op in [^, -], (x | y) op (x & y) => x ^ y;
        for op in [|, ^, +], (x & y) op (x ^ y) => x | y;
        for op in [^, -], (x | y) op (x ^ y) => x & y;
        x - once(x & C) => x & !C;
        once(x | C) + D if C == -D => x & !C;
    }
    /// Two masks of one value are one.
    merge_masks: for op in [&, |, ^], (x & C) op (x & D) => x & (C op D);
    /// A mask leaves nothing of an op with a constant.
    mask_hides_constant_op: {
        for op in [|, ^], (x op C) & D if is_disjoint(C, D) => x & D;
        (x & C) | D if C | D == -1 => x | D;
    }
}
