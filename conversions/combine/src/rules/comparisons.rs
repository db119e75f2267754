//! Integer comparisons.

gpu_opt_rules::rules! {
    /// A value equals itself.
    compare_with_itself: {
        for cmp in [eq, ule, uge, sle, sge], cmp(x, x) => 1;
        for cmp in [ne, ult, ugt, slt, sgt], cmp(x, x) => 0;
    }
    /// The value is the truth value already.
    compare_single_bit: {
        x != 0 if known(ule(x, 1)) => trunc[nuw](x);
        x == 1 if known(ule(x, 1)) => trunc[nuw](x);
        ugt(x, 0) if known(ule(x, 1)) => trunc[nuw](x);
        (p as i1) == 0 => !p;
        sext(p as i1) == 0 => !p;
        sext(p as i1) != 0 => p;
    }
    /// The opposite predicate needs no complement.
    invert_comparison:
        for (cmp, opposite) in [
            (eq, ne), (ne, eq), (ult, uge), (ule, ugt), (ugt, ule), (uge, ult),
            (slt, sge), (sle, sgt), (sgt, sle), (sge, slt)
        ],
        !once(cmp(x, y)) => opposite(x, y);
    /// An op that loses nothing moves to the constant side.
    equality_through_op: {
        for cmp in [eq, ne], for op in [-, ^], cmp(once(x op y), 0) => cmp(x, y);
        for cmp in [eq, ne], cmp(once(x + C), D) => cmp(x, D - C);
        for cmp in [eq, ne], cmp(once(x ^ C), D) => cmp(x, D ^ C);
        for cmp in [eq, ne], for sh in [shl[nuw], shl[nsw], lshr[exact], ashr[exact]],
        cmp(once(sh(x, n)), 0) => cmp(x, 0);
        for cmp in [eq, ne], for all in [0, -1], cmp(once(bswap(x)), all) => cmp(x, all);
    }
    /// The sign is tested where it comes from.
    sign_test_through_shift: {
        for (cmp, bound) in [(slt, 0), (sgt, -1)], cmp(once(x ashr n), bound) => cmp(x, bound);
        for (cmp, bound) in [(slt, 0), (sgt, -1)], for shr in [lshr, ashr],
        cmp(once(trunc(once(x shr I))), bound) if I + W == M => cmp(x, bound);
    }
    /// Nothing is left of a value that is below the shifted-out bits.
    compare_high_bits: {
        for shr in [lshr, ashr], once(x shr I) == 0 => ult(x, 1 << I);
        for shr in [lshr, ashr], once(x shr I) != 0 => ugt(x, low(I));
    }
    /// An extension keeps the order that it is made for.
    compare_before_extension: {
        for cmp in [eq, ne, ult, ule], cmp(zext(x), zext(y)) => cmp(x, y);
        for cmp in [eq, ne, slt, sle], cmp(sext(x), sext(y)) => cmp(x, y);
        for cmp in [eq, ne, ult, ule, ugt, uge], cmp(once(zext(x)), C) if is_within(C, low(M)) => cmp(x, trunc(C));
        for cmp in [eq, ne, slt, sgt],
        cmp(once(sext(x)), C) if sge(C, high(M - 1)) && sle(C, low(M - 1)) => cmp(x, trunc(C));
    }
    /// A widened sign test is the shifted sign.
    extended_sign_test: for (ext, shr) in [(zext, lshr), (sext, ashr)], ext(once(slt(x, 0))) => x shr (W - 1);
}
