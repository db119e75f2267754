//! Rules whose root is a left shift.

gpu_opt_rules::rules! {
    /// An exact right shift loses nothing, so the two shifts merge.
    shl_of_exact_shr: {
        (x lshr[exact] I) <<[nsw] J if I < J => x <<[nuw, nsw] (J - I);
        for shr in [lshr, ashr], (x shr[exact] I) <<[f] J if I < J => x <<[f] (J - I);
        for shr in [lshr, ashr], (x shr[exact] I) << J if I > J => x shr[exact] (I - J);
    }
    /// Shifting down and up again clears the low bits.
    shl_of_equal_shr: {
        for shr in [lshr, ashr], (x shr I) << I => x & high(I);
        (-1 lshr n) << n => -1 << n;
        for shr in [lshr, ashr], once(x shr n) << n if varies(n) => x & (-1 <<[nsw] n);
    }
    /// Opposite shifts are one shift and a mask.
    shl_of_shr: {
        once(x lshr I) <<[nsw] J if I < J => (x <<[nuw, nsw] (J - I)) & high(J);
        for shr in [lshr, ashr], once(x shr I) <<[f] J if I < J => (x <<[f] (J - I)) & high(J);
        for shr in [lshr, ashr], once(x shr I) << J if I > J => (x shr (I - J)) & high(J);
    }
    /// Opposite shifts meet across a truncation.
    shl_of_truncated_shr: {
        for shr in [lshr, ashr], once(trunc(once(x shr I))) << J if I > J => trunc(x shr (I - J)) & high(J);
        for shr in [lshr, ashr], once(trunc(once(x shr I))) << J if I <= J => (trunc(x) << (J - I)) & high(J);
    }
    /// The constant moves up first, if it loses no bit.
    shl_of_shifted_constant:
        for (shr, promise) in [(lshr, nuw), (ashr, nsw)],
        (C shr[exact] n) << I if is_defined(C <<[promise] I) => (C << I) shr[exact] n;
    /// No set bit leaves the narrow type.
    shl_before_zext:
        once(zext(x)) << I if I < M && known(is_within(x, low(M - I))) => zext(x <<[nuw] I);
    /// A signed field needs no casts: it moves to the top, and comes down less far.
    shl_of_signed_field:
        once(sext(once(trunc(x)))) << I if N == W && I < W - M => (zext(x) << (W - M)) ashr[exact] (W - M - I);
    /// A shifted truth value is one of two constants.
    shl_of_bool: zext(p as i1) << I => select(p, 1 << I, 0);
    /// The other operand moves up to where the first came from.
    shl_of_op_on_shr:
        for shr in [lshr, ashr], for op in [+, -, &, |, ^],
        once(once(x shr I) op y) << I => (x op (y << I)) & high(I);
    /// The other operand moves up to where the field came from.
    shl_of_op_on_field:
        for shr in [lshr, ashr], for op in [+, -, &, |, ^],
        once(once(once(x shr I) & C) op[f] y) << I => (x & (C << I)) op[f & disjoint] (y << I);
    /// A shift distributes over a difference.
    shl_of_constant_minus: once(C - x) << I => (C << I) - (x << I);
    /// Two copies of a value and a shift are one product.
    shl_of_two_copies: {
        for op in [+, -], once(once(x << I) op x) << J => x * (((1 << I) op 1) << J);
        once(x - once(x << I)) << J => x * ((1 - (1 << I)) << J);
    }
    /// The factor takes the shift.
    shl_of_mul: once(x *[f] C) <<[g] I => x *[f & g & nuw] (C << I);
    /// A shift distributes over a sum, which brings the constant nearer to an offset field.
    shl_of_add_constant:
        once(x +[f] C) <<[g] I => (x <<[f & g & nuw] I) +[f & g & nuw] (C << I);
}
