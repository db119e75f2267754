//! Rules that hold for shifts in either direction.

gpu_opt_rules::rules! {
    /// The amounts add. Once they reach the width the result is zero, and not poison.
    shift_of_shift: {
        for sh in [shl, lshr], (x sh[f] I) sh[g] J if I + J < W => x sh[f & g] (I + J);
        for sh in [shl, lshr], (x sh I) sh J if I + J >= W => 0;
    }
    /// The constant takes the constant amount.
    shift_of_shifted_constant: for sh in [shl, lshr, ashr], (C sh[f] n) sh[g] I => (C sh I) sh[f & g] n;
    /// The amounts add up to a constant. Eight bits hold the sum of any two.
    shift_amounts_cancel: {
        for sh in [shl, lshr, ashr], for (ext, T) in [(same, W), (zext, M)],
        (x sh[f] ext(y)) sh[g] ext(n) if (T == W || T >= 8) && let C = y + n && ult(C, W) => x sh[f & g] ext(C);
    }
    /// Two shifts meet across a truncation. To the right that works only if the sign alone is left.
    shift_of_truncated_shift: {
        once(trunc(x << I)) << J if I + J < M => trunc(x << (I + J));
        for (ext, T) in [(same, W), (zext, N)],
        t @ trunc(x << zext(y)) << m @ ext(n) if T >= 8 && let C = y + n && ult(C, M) && one_use(t, m)
            => trunc(x << zext(C));
        for shr in [lshr, ashr], once(trunc(x shr I)) shr J if I + J == M - 1 => trunc(x shr (M - 1));
        for shr in [lshr, ashr], for (ext, T) in [(same, W), (zext, N)],
        t @ trunc(x shr zext(y)) shr m @ ext(n) if T >= 8 && let C = y + n && C == M - 1 && one_use(t, m)
            => trunc(x shr (M - 1));
        for shr in [lshr, ashr], for inner in [lshr, ashr],
        once(trunc(x inner I)) shr (W - 1) if I == M - W => trunc(x shr (M - 1));
    }
    /// The mask clears only bits that are shifted out.
    shr_drops_mask: for shr in [lshr, ashr], (x & (-1 << n)) shr n => x shr n;
    /// The constant is applied last, so that shifts meet shifts and masks meet masks. A complement
    /// would become a less useful constant, and stays.
    shift_of_constant_op: {
        for sh in [shl, lshr, ashr], for op in [&, |], once(x op[f] C) sh I => (x sh I) op[f] (C sh I);
        for sh in [shl, lshr, ashr], once(x ^ C) sh I if prefer(C != -1) => (x sh I) ^ (C sh I);
    }
    /// Both arms share one shift.
    shift_of_conditional_op:
        for (sh, op) in [
            (shl, +), (shl, &), (shl, |), (shl, ^), (lshr, &), (lshr, |), (lshr, ^),
            (ashr, &), (ashr, |), (ashr, ^)
        ],
        for (before, after) in [
            (select(p, once(x op C), x), select(p, (x sh I) op (C sh I), x sh I)),
            (select(p, x, once(x op C)), select(p, x sh I, (x sh I) op (C sh I)))
        ],
        once(before) sh I => after;
    /// One operand takes the shift for free, and the two shifts no longer wait for each other.
    shift_of_shifted_op: {
        for sh in [shl, lshr, ashr], for op in [&, |, ^],
        once(once(x sh I) op y) sh J if I + J < W => (x sh (I + J)) op (y sh J);
        for op in [+, -], once(once(x << I) op y) << J if I + J < W => (x << (I + J)) op (y << J);
        once(y - once(x << I)) << J if I + J < W => (y << J) - (x << (I + J));
    }
}
