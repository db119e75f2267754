//! Rules whose root is an arithmetic right shift.

gpu_opt_rules::rules! {
    /// The two shifts extend the sign of the narrow value.
    ashr_of_shl_of_zext: (zext(x) << I) ashr I if I == W - M => sext(x);
    /// A left shift that keeps the sign merges with the right shift.
    ashr_of_nsw_shl: {
        (x <<[nsw] I) ashr[f] J if I < J => x ashr[f] (J - I);
        (x <<[nsw] I) ashr J if I > J => x <<[nsw] (I - J);
        (C <<[nsw] n) ashr I if is_defined(C ashr[exact] I) => (C ashr I) <<[nsw] n;
        (-1 << n) ashr n => -1;
    }
    /// The amounts add, up to where only sign copies are left.
    ashr_of_ashr: {
        (x ashr[f] I) ashr[g] J if I + J < W => x ashr[f & g] (I + J);
        (x ashr I) ashr J => x ashr smin(I + J, W - 1);
        once(trunc(x ashr I)) ashr J if I >= M - W => trunc(x ashr smin(I + J, M - 1));
        once(trunc(x lshr I)) ashr J if I == M - W => trunc(x ashr (I + J));
    }
    /// A signed field needs no casts: it moves to the top, and comes down further.
    ashr_of_signed_field:
        once(sext(once(trunc(x)))) ashr I if N == W => (zext(x) << (W - M)) ashr smin(I + W - M, W - 1);
    /// The sign copies on top need not be shifted.
    ashr_before_sext: once(sext(x)) ashr I if pays(NarrowType, M) => sext(x ashr smin(I, M - 1));
    /// The product is the value and a shifted copy.
    ashr_of_mul_pow2_plus_one:
        once(x *[nsw, f] C) ashr[g] I if I < W - 1 && C == (1 << I) + 1 => x +[nsw, f] (x ashr[g] I);
    /// The factor takes the shift.
    ashr_of_mul: once(x *[nsw] C) ashr I if is_defined(C ashr[exact] I) => x *[nsw] (C ashr I);
    /// Extending the sign of a top field is extracting it with its sign.
    signed_top_field: {
        for shr in [lshr, ashr], ((x shr[f] n) << n) ashr n => x ashr[f] n;
        for (wide, narrow, T) in [
            (zext(M - n), (W - n), W), ((M - zext(n)), (W - n), W),
            (zext(M - n), zext(W - n), N), ((M - zext(n)), (W - zext(n)), N)
        ],
        for (shr, fit) in [(lshr, T >= 8 && one_use(s, m)), (ashr, T >= 8)],
        s @ (trunc(x shr[f] wide) << narrow) ashr m @ narrow if fit => trunc(x ashr[f] wide);
    }
    /// There is no sign to copy.
    ashr_of_non_negative: x ashr[f] n if known(sge(x, 0)) => x lshr[f] n;
    /// The complement can wait, and may then fold into a user.
    ashr_of_not: once(!x) ashr n => !(x ashr n);
}
