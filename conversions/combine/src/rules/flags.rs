//! Adds the flags that the analysis proves, so that rules which need them fire on the op's users.

gpu_opt_rules::rules! {
    /// No set bit is shifted out, at the largest amount that there can be.
    infer_shl_nuw: x <<[f] n if lacks(f, nuw) && known(ule(x, -1 lshr n)) => x <<[f, nuw] n;
    /// Only copies of the sign are shifted out, and one stays.
    infer_shl_nsw:
        x <<[f] n if lacks(f, nsw) && known(sle(x, !MIN lshr n)) && known(sge(x, MIN ashr n)) => x <<[f, nsw] n;
    /// Only zeros are shifted out.
    infer_exact: {
        for shr in [lshr, ashr], x shr[f] n if lacks(f, exact) && known(is_within(x, -1 << n)) => x shr[exact] n;
        for shr in [lshr, ashr], t @ (y << n) shr[f] n if lacks(f, exact) => t shr[exact] n;
        for shr in [lshr, ashr], x shr[f] t @ cttz(x) if lacks(f, exact) => x shr[exact] t;
    }
    /// The result stays in range.
    infer_nuw: {
        x +[f] C if lacks(f, nuw) && known(ule(x, !C)) => x +[f, nuw] C;
        x *[f] C if lacks(f, nuw) && C != 0 && known(ule(x, -1 udiv C)) => x *[f, nuw] C;
        C -[f] x if lacks(f, nuw) && known(ule(x, C)) => C -[f, nuw] x;
    }
}
