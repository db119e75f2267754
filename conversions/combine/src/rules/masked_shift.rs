//! Left shifts of a value under a mask of varying length, where the length and the amount add up to
//! a constant.
//!
//! Amounts may be computed in a narrower type `T`. Eight bits hold the sum of any two.

gpu_opt_rules::rules! {
    /// The mask keeps `y` low bits, and all others are shifted out anyway.
    shl_drops_low_mask: {
        for (ext, T) in [(same, W), (zext, M)], for mask in [((1 << ext(y)) + -1), !(-1 << ext(y))],
        (x & mask) << ext(n) if (T == W || T >= 8) && let C = y + n && uge(C, W) => x << ext(n);
        for (ext, T) in [(same, W), (zext, N)], for mask in [((1 << zext(y)) + -1), !(-1 << zext(y))],
        once(trunc(x & mask)) << ext(n) if T >= 8 && let C = y + n && uge(C, W) => trunc(x) << ext(n);
    }
    /// The mask clears `y` high bits, which are shifted out anyway.
    shl_drops_high_mask: {
        for (ext, T) in [(same, W), (zext, M)],
        for masked in [(x & (-1 lshr ext(y))), ((x << ext(y)) lshr ext(y)), ((x << ext(y)) ashr ext(y))],
        masked << ext(n) if (T == W || T >= 8) && let C = y - n && sle(C, 0) => x << ext(n);
        for (ext, T) in [(same, W), (zext, N)],
        for masked in [x & (-1 lshr zext(y)), (x << zext(y)) lshr zext(y), (x << zext(y)) ashr zext(y)],
        once(trunc(masked)) << ext(n) if T >= 8 && let C = y - n && sle(C, M - W) => trunc(x) << ext(n);
    }
    /// After the shift the mask always ends at the same bit.
    shl_fixes_mask: {
        for (ext, T) in [(same, W), (zext, M)], for mask in [((1 << ext(y)) + -1), !(-1 << ext(y))],
        once(x & mask) << ext(n) if (T == W || T >= 8) && let C = y + n && ult(C, W)
            => (x << ext(n)) & low(count(C));
        for (ext, T) in [(same, W), (zext, N)], for mask in [((1 << zext(y)) + -1), !(-1 << zext(y))],
        once(trunc(once(x & mask))) << ext(n) if T >= 8 && let C = y + n && ult(C, W)
            => (trunc(x) << ext(n)) & low(count(C));
        for (ext, T) in [(same, W), (zext, M)],
        for masked in [x & (-1 lshr ext(y)), (x << ext(y)) lshr ext(y)],
        once(masked) << ext(n) if (T == W || T >= 8) && let C = y - n && sgt(C, 0)
            => (x << ext(n)) & low(W - count(C));
        for (ext, T) in [(same, W), (zext, N)],
        for masked in [x & (-1 lshr zext(y)), (x << zext(y)) lshr zext(y)],
        once(trunc(once(masked))) << ext(n) if T >= 8 && let C = y - n && sgt(C, M - W)
            => (trunc(x) << ext(n)) & low(M - count(C));
    }
}
