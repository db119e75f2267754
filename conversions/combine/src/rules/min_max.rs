//! Selects that pick the smaller or the larger of the values that they compare.
//!
//! A float select picks by position where the two are zeros of either sign, and a minimum does not.
//! So the select must have `nsz`, or one value must be a constant that is no zero.

gpu_opt_rules::rules! {
    /// An integer minimum or maximum.
    select_to_min_max: {
        for (cmp, op) in [
            (ult, umin), (ule, umin), (ugt, umax), (uge, umax),
            (slt, smin), (sle, smin), (sgt, smax), (sge, smax)
        ],
        select(once(cmp(x, y)), x, y) => x op y;
        for (cmp, step, kept, other) in [
            (ult, 1, umin, umax), (slt, 1, smin, smax), (ugt, -1, umax, umin), (sgt, -1, smax, smin)
        ],
        for (a, b, op) in [(x, D, kept), (D, x, other)],
        select(once(cmp(x, C)), a, b) if C == D + step && cmp(D, C) => x op D;
    }
    /// If there is a NaN, the select gives the other value.
    select_to_minnum_maxnum: {
        for (cmp, op, fallback) in [
            (folt, minnum, y), (fole, minnum, y), (fult, minnum, x), (fule, minnum, x),
            (fogt, maxnum, y), (foge, maxnum, y), (fugt, maxnum, x), (fuge, maxnum, x)
        ],
        select[nsz](once(cmp(x, y)), x, y) if not_nan(fallback) && pays(MinNum, W) => x op[nsz] y;
        for (cmp, op, a, b) in [
            (folt, minnum, x, C), (fole, minnum, x, C), (fult, maxnum, C, x), (fule, maxnum, C, x),
            (fogt, maxnum, x, C), (foge, maxnum, x, C), (fugt, minnum, C, x), (fuge, minnum, C, x)
        ],
        select(once(cmp(x, C)), a, b) if fone(C, 0) && pays(MinNum, W) => x op C;
    }
    /// There is no NaN, or the select would be poison if it gave one.
    select_without_nan: {
        for (cmp, op) in [
            (folt, minnum), (fole, minnum), (fult, minnum), (fule, minnum),
            (fogt, maxnum), (foge, maxnum), (fugt, maxnum), (fuge, maxnum)
        ],
        for (pick, test) in [(select[nsz], cmp[nnan]), (select[nsz, nnan], cmp)],
        pick(once(test(x, y)), x, y) if pays(MinNum, W) => x op[nsz] y;
        for (cmp, op, a, b) in [
            (fult, minnum, x, C), (fule, minnum, x, C), (folt, maxnum, C, x), (fole, maxnum, C, x),
            (fugt, maxnum, x, C), (fuge, maxnum, x, C), (fogt, minnum, C, x), (foge, minnum, C, x)
        ],
        for (pick, test, fit) in [
            (select, cmp[nnan], fone(C, 0)), (select[nnan], cmp, fone(C, 0)),
            (select, cmp, fone(C, 0) && not_nan(x))
        ],
        pick(once(test(x, C)), a, b) if fit && pays(MinNum, W) => x op C;
    }
    /// If there is a NaN, the select gives it. Few chips have this as one instruction.
    select_to_minimum_maximum: {
        for (cmp, op, other) in [
            (folt, minimum, x), (fole, minimum, x), (fult, minimum, y), (fule, minimum, y),
            (fogt, maximum, x), (foge, maximum, x), (fugt, maximum, y), (fuge, maximum, y)
        ],
        select[nsz](once(cmp(x, y)), x, y) if not_nan(other) && pays(Minimum, W) => x op[nsz] y;
        for (cmp, op, a, b) in [
            (fult, minimum, x, C), (fule, minimum, x, C), (folt, maximum, C, x), (fole, maximum, C, x),
            (fugt, maximum, x, C), (fuge, maximum, x, C), (fogt, minimum, C, x), (foge, minimum, C, x)
        ],
        select(once(cmp(x, C)), a, b) if fone(C, 0) && pays(Minimum, W) => x op C;
    }
}
