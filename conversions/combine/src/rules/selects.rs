//! Selects, and ops that fold into their arms.

gpu_opt_rules::rules! {
    /// The condition is constant, or does not matter.
    select_decided: {
        select(1, x, y) => x;
        select(0, x, y) => y;
        select(p, x, x) => x;
    }
    /// An arm is reached only under its condition.
    select_of_select: {
        select(p, select(p, x, y), z) => select(p, x, z);
        select(p, x, select(p, y, z)) => select(p, x, z);
    }
    /// Exchanging the arms negates the condition.
    select_on_not: select(!p, x, y) => select(p, y, x);
    /// Where the two are equal either arm will do.
    select_on_equality: {
        select(x == y, x, y) => y;
        select(x != y, x, y) => x;
    }
    /// The arms are the values of the condition itself.
    select_to_extension: {
        select(p, 1, 0) => zext(p);
        select(p, -1, 0) => sext(p);
        select(p, 0, 1) as i1 => !p;
    }
    /// A test of one bit that picks a bit or nothing is that bit, moved.
    select_on_bit: {
        for bit in [select(x & C != 0, D, 0), select(x & C == 0, 0, D)],
        bit if is_pow2(C) && is_pow2(D) && uge(D, C) => (x & C) <<[nuw] (log2(D) - log2(C));
        for bit in [select(x & C != 0, D, 0), select(x & C == 0, 0, D)],
        bit if is_pow2(C) && is_pow2(D) && ult(D, C) => (x & C) lshr[exact] (log2(C) - log2(D));
        for bit in [select(x & C == 0, C, 0), select(x & C != 0, 0, C)],
        bit if is_pow2(C) => (x & C) ^ C;
    }
    /// What both arms do is done once.
    hoist_from_select:
        for op in [+, &, |, ^, shl, lshr, ashr],
        select(p, once(x op[f] C), once(y op[g] C)) => select(p, x, y) op[f & g] C;
    /// Both arms are computed now. A division that either would make undefined stays.
    op_into_select: {
        for op in [
            +, -, *, &, |, ^, shl, lshr, ashr, umin, umax, smin, smax,
            fadd, fsub, fmul, fdiv, minnum, maxnum, minimum, maximum
        ],
        once(select(p, C, D)) op E => select(p, C op E, D op E);
        for op in [-, shl, lshr, ashr, fsub, fdiv], E op once(select(p, C, D)) => select(p, E op C, E op D);
        for op in [udiv, sdiv, urem, srem],
        once(select(p, C, D)) op E if is_defined(C op E) && is_defined(D op E) => select(p, C op E, D op E);
        for op in [udiv, sdiv, urem, srem],
        E op once(select(p, C, D)) if is_defined(E op C) && is_defined(E op D) => select(p, E op C, E op D);
        for op in [eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge],
        op(select(p, C, D), E) => select(p, op(C, E), op(D, E));
        for cast in [zext, sext, trunc], cast(once(select(p, C, D))) => select(p, cast(C), cast(D));
        for op in [ctlz, cttz, ctpop, abs], op(once(select(p, C, D))) => select(p, op(C), op(D));
    }
    /// An extended truth value is one of two constants.
    bool_plus_constant: {
        once(zext(p as i1)) + C => select(p, C + 1, C);
        once(sext(p as i1)) + C => select(p, C - 1, C);
    }
    /// One arm takes the shift for free.
    shift_into_select: {
        for sh in [shl, lshr, ashr], for (a, b) in [(C, y), (y, C)],
        once(select(p, a, b)) sh[f] I => select(p, a sh[f] I, b sh[f] I);
        for sh in [shl, lshr, ashr], C sh once(zext(p as i1)) => select(p, C sh 1, C);
    }
    /// A mask of all or nothing picks between a value and a constant.
    mask_into_select: {
        for mask in [select(p, -1, 0), sext(p as i1)], once(mask) & y => select(p, y, 0);
        for mask in [select(p, -1, 0), sext(p as i1)], once(mask) | y => select(p, -1, y);
        once(select(p, 0, -1)) & y => select(p, 0, y);
        once(select(p, 0, -1)) | y => select(p, y, -1);
    }
}
