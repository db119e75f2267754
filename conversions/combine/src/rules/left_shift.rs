//! Rules whose root is a left shift.

gpu_opt_rules::rules! {
    /// The bits that a mask clears are shifted out anyway.
    shl_drops_low_mask:
        for ext in [same, zext], for mask in [((1 << ext(y)) + -1), (!(-1 << ext(y)))],
        (x & mask) << ext(n) if let C = y + n && uge(zext(C) as W, W) => x << ext(n);
    /// No set bit leaves the narrow type.
    shl_before_zext: once(zext(x)) << I if I < M && known(is_within(x, low(M - I))) => zext(x << I);
    /// Shifting down and up again clears the low bits.
    shl_of_equal_shr: for shr in [lshr, ashr], (x shr I) << I => x & high(I);
    /// An exact right shift loses nothing, so the two shifts merge.
    shl_of_exact_shr: {
        (x lshr[exact] I) <<[nsw] J if I < J => x <<[nuw, nsw] (J - I);
        for shr in [lshr, ashr], (x shr[exact] I) <<[f] J if I < J => x <<[f] (J - I);
        for shr in [lshr, ashr], (x shr[exact] I) << J if I > J => x shr[exact] (I - J);
    }
    /// A shifted truth value is one of two constants.
    shl_of_bool: zext(p as i1) << I => select(p, 1 << I, 0);
}
