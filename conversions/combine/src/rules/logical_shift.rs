//! Rules whose root is a logical right shift.

gpu_opt_rules::rules! {
    /// A left shift that loses nothing merges with the right shift.
    lshr_of_nuw_shl: {
        (x <<[nuw] I) lshr[f] J if I < J => x lshr[f] (J - I);
        (x <<[nuw] I) lshr J if I > J => x <<[nuw, nsw] (I - J);
        (C <<[nuw] n) lshr I if is_defined(C lshr[exact] I) => (C lshr I) <<[nuw, nsw] n;
    }
    /// Shifting up and down again clears the high bits.
    lshr_of_equal_shl: {
        (x << I) lshr I => x & low(W - I);
        (-1 << n) lshr n => -1 lshr n;
        once(x << n) lshr n if varies(n) => x & (-1 lshr n);
    }
    /// Opposite shifts are one shift and a mask, which is how a bit field is extracted.
    lshr_of_shl: {
        once(x << I) lshr[f] J if I < J => (x lshr[f] (J - I)) & low(W - J);
        once(x << I) lshr J if I > J => (x << (I - J)) & low(W - J);
    }
    /// A term that was scaled without loss comes back as it was.
    lshr_of_op_on_nuw_shl: {
        once((x <<[nuw] n) & y) lshr n => x & (y lshr n);
        for op in [|, ^], once((x <<[nuw] n) op[f] y) lshr[g] n => x op[f] (y lshr[g] n);
        once((x <<[nuw] n) +[nuw, f] y) lshr[g] n => x +[nuw, f] (y lshr[g] n);
        once((x <<[nuw] n) -[nuw, f] y) lshr[exact] n => x -[nuw, f] (y lshr[exact] n);
        once(x -[nuw, f] (y <<[nuw] n)) lshr[exact] n => (x lshr[exact] n) -[nuw, f] y;
    }
    /// The low bits of the other term cannot carry.
    lshr_of_shl_plus: once(once(x << I) + y) lshr I => (x + (y lshr I)) & low(W - I);
    /// Two bits carry if both are set.
    carry_of_bits: {
        t @ (a @ zext(p as i1) + b @ zext(q as i1)) lshr 1 if one_use(t, a, b) => zext(p & q);
        (x + y) lshr 1 if known(ule(x, 1)) && known(ule(y, 1)) => x & y;
    }
    /// The carry out of a narrow sum shows in the sum itself.
    carry_out: once(once(zext(x)) + once(zext(y))) lshr I if I == M && prefer(M > 1) => zext(ult(x + y, x));
    /// A count reaches the width for one value only.
    count_is_full:
        for (bits, C) in [(ctlz, 0), (cttz, 0), (ctpop, -1)],
        bits(x) lshr I if (1 as W) << I == W => zext(x == C);
    /// The zeros on top need not be shifted.
    lshr_before_zext: once(zext(x)) lshr[f] I if I < M && pays(NarrowType, M) => zext(x lshr[f] I);
    /// A shifted mask of all or nothing is one of two constants.
    lshr_of_bool_mask: sext(p as i1) lshr I => select(p, low(W - I), 0);
    /// What is left is as wide as the value was.
    top_of_sext:
        once(sext(x)) lshr I if I == W - M && pays(NarrowType, M) => zext(x ashr smin(I, M - 1));
    /// Two shifts meet across a truncation.
    lshr_of_truncated_lshr: {
        once(trunc(x lshr I)) lshr J if I + J < M && I >= M - W => trunc(x lshr (I + J));
        once(trunc(once(x lshr I))) lshr J if I + J < M => trunc(x lshr (I + J)) & low(W - J);
    }
    /// The product holds two copies of one half.
    lshr_of_replicated_half: (x *[nuw] C) lshr I if W == 2 * I && C == (1 << I) + 1 => x;
    /// The product is the value and a shifted copy.
    lshr_of_mul_pow2_plus_one:
        for promise in [nuw, nsw],
        once(x *[promise, f] C) lshr[g] I if W > 2 && C == (1 << I) + 1 => x +[promise, f] (x lshr[g] I);
    /// The factor takes the shift.
    lshr_of_mul: {
        once(x *[nuw] C) lshr I if is_defined(C lshr[exact] I) => x *[nuw, nsw] (C lshr I);
        once(x * C) lshr I if C == high(I) => -x & low(W - I);
    }
    /// Only the bytes of the narrow value need swapping.
    lshr_of_wide_bswap: {
        once(bswap(once(zext(x)))) lshr I if M urem 16 == 0 && I >= W - M => zext(bswap(x) lshr (I - (W - M)));
        once(bswap(once(zext(x)))) lshr I if M urem 16 == 0 && I < W - M => zext(bswap(x)) <<[nuw] (W - M - I);
    }
    /// A power of two cancels out of a ratio.
    lshr_by_log_of_shl: {
        for promise in [nuw, nsw], for z in [(w & -w), (1 << w), (MIN lshr w)],
        (z <<[promise] x) lshr cttz(z <<[promise] y) => (1 <<[promise] x) lshr y;
        for promise in [nuw, nsw],
        for (z, fit) in [(C, is_pow2(C)), ((w & C), is_pow2(C)), (select(p, C, D), is_pow2(C) && is_pow2(D))],
        (z <<[promise] x) lshr cttz(z <<[promise] y) if fit => (1 <<[promise] x) lshr y;
    }
}
