//! Sums, products and quotients, and the order of associative ops.

gpu_opt_rules::rules! {
    /// A constant is added and not subtracted, so that other rules need one form only.
    sub_constant: {
        x -[nsw] C if C != MIN => x +[nsw] -C;
        x - C => x + -C;
    }
    /// Two constants meet. A sum keeps `nsw` only if that of the constants does not wrap.
    merge_constants: {
        (x +[f] C) +[g] D if is_defined(C +[nsw] D) => x +[f & g] (C + D);
        for op in [+, *], (x op[f] C) op[g] D => x op[f & g & nuw] (C op D);
        (x |[f] C) |[g] D => x |[f & g] (C | D);
        for op in [&, ^, umin, umax, smin, smax], (x op C) op D => x op (C op D);
    }
    /// Two constants meet across a subtraction or a complement, which is `-1 - x`.
    merge_constants_across_sub: {
        (C - x) + D => (C + D) - x;
        C - (x + D) => (C - D) - x;
        C - (D - x) => x + (C - D);
        !x + C => (C - 1) - x;
        C - !x => x + (C + 1);
        !(C - x) => x + !C;
        !once(x + C) => !C - x;
        -1 - x => !x;
        (x ^ MIN) + C => x + (C ^ MIN);
        once(x + C) ^ MIN => x + (C ^ MIN);
    }
    /// A negation folds into a sum or a difference.
    fold_negation: {
        x + -y => x - y;
        x - -y => x + y;
        -once(x - y) => y - x;
        x - (x + y) => -y;
        (x - y) - x => -y;
        for (shr, other) in [(lshr, ashr), (ashr, lshr)], -once(x shr (W - 1)) => x other (W - 1);
        for (ext, other) in [(zext, sext), (sext, zext)], -once(ext(p as i1)) => other(p);
        -t @ (x << (W - 1)) => t;
        -once(x << I) => x * high(I);
        -once(C << n) => -C << n;
        -once(x * C) => x * -C;
        -x * C => x * -C;
        -x * -y => x * y;
        x *[f] -1 => 0 -[f & nsw] x;
        x sdiv -1 => 0 -[nsw] x;
    }
    /// The constants of two terms meet, and a factor that they share is applied once.
    common_term: {
        once(x + C) - once(y + D) => (x - y) + (C - D);
        for op in [+, -], once(x * y) op once(x * z) if varies(x) => x * (y op z);
    }
    /// A constant moves outwards, to meet others or an offset field.
    constant_outwards: {
        t @ once(x +[f] C) +[g] y if varies(x) && varies(y) && is_near(t)
            => (x +[f & g & nuw] y) +[f & g & nuw] C;
        for op in [*, &, |, ^], t @ once(x op C) op y if varies(x) && varies(y) && is_near(t) => (x op y) op C;
    }
    /// Multiplying by a power of two is shifting.
    mul_pow2: {
        x *[f] C if is_pow2(C) && C != MIN => x <<[f] log2(C);
        x *[f] C if is_pow2(C) => x <<[f & nuw] log2(C);
        x +[f] x if W > 1 => x <<[f] 1;
        x *[f] once(1 << n) => x <<[f & nuw] n;
    }
    /// A truth value as a factor picks the other factor or nothing.
    mul_by_bool: once(zext(p as i1)) * y if varies(y) => select(p, y, 0);
    /// A factor takes a shift, or another copy of the value.
    merge_factors: {
        (x <<[f] I) *[g] C => x *[f & g & nuw] (C << I);
        once(x * C) + x => x * (C + 1);
        once(x * C) - x => x * (C - 1);
        once(x * C) + once(x << I) => x * (C + (1 << I));
    }
    /// Dividing by a power of two is shifting.
    div_pow2: {
        x udiv[f] C if is_pow2(C) => x lshr[f] log2(C);
        x udiv[f] (1 << n) => x lshr[f] n;
        x sdiv[exact] C if is_pow2(C) && C != MIN => x ashr[exact] log2(C);
    }
    /// A power-of-two remainder is the low bits.
    urem_pow2: {
        x urem C if is_pow2(C) => x & (C - 1);
        x urem t @ (1 << n) => x & (t + -1);
    }
    /// Without negative operands a division needs no signs. A wide one by a varying divisor stays,
    /// since some kernels come out of LLVM slower from the unsigned form.
    division_is_unsigned: {
        for (divisor, is_cheap) in [(C, 1), (y, W <= 32)],
        x sdiv[f] divisor if prefer(is_cheap) && known(sge(x, 0)) && known(sge(divisor, 0))
            => x udiv[f] divisor;
        for (divisor, is_cheap) in [(C, 1), (y, W <= 32)],
        for (signed, unsigned) in [(srem, urem), (floorsdiv, udiv)],
        signed(x, divisor) if prefer(is_cheap) && known(sge(x, 0)) && known(sge(divisor, 0))
            => unsigned(x, divisor);
    }
}
