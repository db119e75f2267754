//! Computing in a narrower type when the wide bits are cut off.

gpu_opt_rules::rules! {
    /// An operand that is a constant or was extended is narrow for free.
    trunc_of_op: {
        for op in [+, -, *, &, |, ^], for ext in [zext, sext],
        trunc(once(ext(x)) op once(ext(y))) => x op y;
        trunc(once(zext(x)) + once(zext(y))) if N > W => trunc(x + y);
        for op in [+, *, &, |, ^], trunc(once(x op C)) => trunc(x) op trunc(C);
        trunc(once(C - x)) => trunc(C) - trunc(x);
        for op in [+, -, *, &, |, ^], for ext in [zext, sext], trunc(once(ext(x) op y)) => x op trunc(y);
        for ext in [zext, sext], trunc(once(y - ext(x))) => trunc(y) - x;
    }
    /// Low bits move up the same way in any width.
    trunc_of_shl: trunc(once(x << I)) if I < W => trunc(x) << I;
    /// What comes down from the extension are sign copies.
    trunc_of_shifted_sext: {
        trunc(once(sext(x) lshr I)) if I <= M - W => x ashr smin(I, W - 1);
        trunc(once(sext(x) ashr I)) => x ashr smin(I, W - 1);
    }
    /// Low bits move up the same way in any width that the amount is below.
    #[late]
    trunc_of_varying_shl:
        trunc(once(x << n)) if varies(n) && pays(NarrowType, W) && known(ult(n, W)) => trunc(x) << trunc(n);
    /// The bits that are kept all come from the low register.
    #[late]
    trunc_of_wide_shr:
        for shr in [lshr, ashr],
        trunc(once(x shr n)) if M > 32 && W < 32 && pays(HalfRegister, M) && known(ule(n, 32 - W))
            => trunc((trunc(x) as i32) shr trunc(n));
    /// The bits that are kept all come from the low registers. Unless a chip is named, no casts are
    /// put in the middle of a computation.
    #[late]
    narrow_masked_op: {
        for op in [+, -, *, &, |, ^],
        once(x op y) & C if prefer(W == 64 && is_mask(C)) && is_within(C, low(32)) && pays(HalfRegisterAnywhere, W)
            => zext(((trunc(x) as i32) op trunc(y)) & trunc(C));
        for op in [+, -, *, &, |, ^],
        once(x op y) & C if varies(x) && is_leaf(x) && is_leaf(y) && prefer(W == 64 && is_mask(C))
            && is_within(C, low(32)) && pays(HalfRegister, W)
            => zext(((trunc(x) as i32) op trunc(y)) & trunc(C));
    }
}
