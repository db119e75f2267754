//! Rules that build nothing: the result is a constant or a value that is already there.

gpu_opt_rules::rules! {
    /// A neutral operand does nothing.
    neutral_operand: {
        for op in [+, -, |, ^, shl, lshr, ashr], x op 0 => x;
        for op in [mul, udiv, sdiv, ceiludiv, ceilsdiv, floorsdiv], op(x, 1) => x;
        for op in [&, umin], x op -1 => x;
        for (op, end) in [(umax, 0), (smax, MIN), (smin, !MIN)], x op end => x;
        fshl(x, y, 0) => x;
        fshr(x, y, 0) => y;
    }
    /// An op on one value twice gives that value, or nothing.
    equal_operands: {
        for op in [&, |, umin, umax, smin, smax], x op x => x;
        for op in [-, ^, urem, srem, lshr, ashr], x op x => 0;
        for op in [udiv, sdiv], x op x => 1;
    }
    /// A value and its complement share no bit, and cover all.
    complement: {
        x & !x => 0;
        for op in [|, ^, +], x op !x => -1;
    }
    /// An operand that is already accounted for changes nothing.
    absorption: {
        for (outer, inner) in [(&, |), (|, &), (umin, umax), (umax, umin), (smin, smax), (smax, smin)],
        x outer (x inner y) => x;
        for op in [&, |, umin, umax, smin, smax], x op t @ (x op y) => t;
    }
    /// The second op undoes the first.
    inverse_op: {
        (x ^ y) ^ y => x;
        (x + y) - y => x;
        (x - y) + y => x;
        x - (x - y) => y;
        (x *[nuw] y) udiv y => x;
        (x *[nsw] y) sdiv y => x;
        fneg(fneg(x)) => x;
        bswap(bswap(x)) => x;
        cttz(1 << n) => n;
        ctlz(MIN lshr n) => n;
    }
    /// The bits that a mask would clear or set are so already.
    redundant_mask: {
        x & C if known(is_within(x, C)) => x;
        x | C if known(is_within(C, x)) => x;
    }
    /// The ranges of the operands decide.
    known_order: {
        for (op, order) in [(umin, ule), (umax, uge), (smin, sle), (smax, sge)],
        x op y if known(order(x, y)) => x;
        x urem y if known(ult(x, y)) => x;
        abs(x) if known(sge(x, 0)) => x;
    }
    /// No amount from the width up is defined.
    shift_too_far: {
        for sh in [shl, lshr, ashr], x sh C if uge(C, W) => poison;
        for sh in [shl, lshr, ashr], x sh n if varies(n) && known(uge(n, W)) => poison;
    }
    /// The amount is zero, or else too large.
    shift_by_zero_or_too_far: {
        for sh in [shl, lshr, ashr],
        x sh n if varies(n) && known(is_disjoint(n, low(16 - count(ctlz((W - 1) as i16))))) => x;
        for sh in [shl, lshr, ashr], x sh sext(p as i1) => x;
    }
    /// The first shift promises to lose nothing, so the second restores its operand.
    shift_round_trip: {
        for shr in [lshr, ashr], (x shr[exact] n) << n => x;
        (x <<[nuw] n) lshr n => x;
        (x <<[nsw] n) ashr n => x;
    }
    /// The low field is shifted out whole.
    unpack_high_field:
        for op in [|, ^, +], ((x <<[nuw] I) op y) lshr I if known(is_within(y, low(I))) => x;
    /// Any amount but zero, or any value but zero, would break the shift's promise.
    flag_forces_result: {
        C <<[nuw] n if slt(C, 0) => C;
        C <<[nsw] n if slt(C ^ (C << 1), 0) => C;
        t @ (x | C) <<[nuw] n if slt(C, 0) => t;
        for shr in [lshr, ashr], x shr[exact] n if known(x & 1 == 1) => x;
        x <<[nuw, nsw] I if I == W - 1 => 0;
    }
    /// Every bit is a copy of the sign.
    ashr_of_sign_copies: x ashr n if known(sge(x, -1)) && known(sle(x, 0)) => x;
}
