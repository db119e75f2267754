//! Chains of casts. In a result, each cast extends, truncates or does nothing as the widths demand.

gpu_opt_rules::rules! {
    /// One extension does the work of two.
    ext_of_ext: {
        for outer in [zext, sext], outer(zext[f](x)) => zext[f](x);
        sext(sext(x)) => sext(x);
    }
    /// One truncation does the work of two.
    trunc_of_trunc: trunc[f](trunc[g](x)) => trunc[f & g](x);
    /// The bits that an extension adds are cut off again, or some of them.
    trunc_of_ext: for ext in [zext, sext], trunc(ext(x)) => ext(x);
    /// The truncation loses nothing.
    ext_of_lossless_trunc: {
        zext(trunc[nuw](x)) => zext(x);
        sext(trunc[nsw](x)) => sext(x);
        zext(trunc(x)) if known(is_within(x, low(M))) => zext(x);
        sext(trunc(x)) if known(sge(x, high(M - 1))) && known(sle(x, low(M - 1))) => sext(x);
    }
    /// The truncation cuts off only what the shift brought in.
    ext_of_top_field: sext(once(trunc(once(x lshr[f] I)))) if I == N - M => sext(x ashr[f] I);
    /// Cutting and refilling with zeros is masking.
    zext_of_trunc: {
        zext(once(trunc(x))) => x & low(M);
        zext(once(trunc(x) & C)) => x & zext(C);
    }
    /// There is no sign to copy.
    sext_of_non_negative: sext(x) if known(sge(x, 0)) => zext[nneg](x);
    /// A round trip through another type loses nothing.
    index_round_trip: {
        for outer in [indexcast, indexcastu], for inner in [indexcast, indexcastu],
        outer(inner(x)) if M >= W => x;
        for outer in [indexcast, indexcastu], for inner in [indexcast, indexcastu],
        outer(inner(x)) if known(is_within(x, low(M - 1))) => x;
    }
}
