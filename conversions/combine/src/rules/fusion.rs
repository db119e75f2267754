//! Fused multiply-adds. Both the product and the sum must allow contraction, and the result keeps the
//! flags that both have. A negated operand costs nothing on the GPU.

gpu_opt_rules::rules! {
    /// The addend moves in, to fuse with the inner product.
    fuse_nested_product:
        once(fma[f](x, y, once(u fmul[contract, g] v))) fadd[contract, reassoc, h] z if pays(FusedMultiplyAdd, W)
            => fma[f & g & h](x, y, fma[f & g & h](u, v, z));
    /// The addend moves in, to fuse with an inner product of narrow factors.
    fuse_nested_narrow_product: {
        once(fma[f](x, y, once(fpext(once(u fmul[contract, g] v))))) fadd[contract, reassoc, h] z
            if pays(MixedMultiplyAdd, M) => fma[f & g & h](x, y, fma[f & g & h](fpext(u), fpext(v), z));
        once(fpext(once(fma[contract, f](x, y, once(u fmul[contract, g] v))))) fadd[contract, reassoc, h] z
            if pays(MixedMultiplyAdd, M)
            => fma[f & g & h](fpext(x), fpext(y), fma[f & g & h](fpext(u), fpext(v), z));
    }
    /// Of two products, the one with fewer uses is the likelier to die.
    fuse_less_used_product: {
        s @ (u fmul[contract] v) fadd[contract, g] t @ (x fmul[contract, f] y)
            if is_near(t) && fewer_uses(t, s) && pays(FusedMultiplyAdd, W) => fma[f & g](x, y, s);
        s @ (u fmul[contract] v) fsub[contract, g] t @ (x fmul[contract, f] y)
            if is_near(t) && fewer_uses(t, s) && pays(FusedMultiplyAdd, W) => fma[f & g](fneg(x), y, s);
    }
    /// A product and a sum round once.
    fuse_add:
        t @ (x fmul[contract, f] y) fadd[contract, g] z if is_near(t) && pays(FusedMultiplyAdd, W)
            => fma[f & g](x, y, z);
    /// A product and a difference round once.
    fuse_sub: {
        t @ (x fmul[contract, f] y) fsub[contract, g] z if is_near(t) && pays(FusedMultiplyAdd, W)
            => fma[f & g](x, y, fneg(z));
        z fsub[contract, g] t @ (x fmul[contract, f] y) if is_near(t) && pays(FusedMultiplyAdd, W)
            => fma[f & g](fneg(x), y, z);
    }
    /// The negation moves to a factor.
    fuse_negated_product:
        for product in [fneg(t @ (x fmul[contract, f] y))],
        for (sum, a, c) in [
            (product fadd[contract, g] z, fneg(x), z),
            (product fsub[contract, g] z, fneg(x), fneg(z)),
            (z fsub[contract, g] product, x, z)
        ],
        sum if is_near(t) && pays(FusedMultiplyAdd, W) => fma[f & g](a, y, c);
    /// The instruction extends narrow factors itself.
    fuse_narrow_product:
        for product in [fpext(t @ (x fmul[contract, f] y))],
        for (sum, a, c) in [
            (product fadd[contract, g] z, fpext(x), z),
            (product fsub[contract, g] z, fpext(x), fneg(z)),
            (z fsub[contract, g] product, fneg(fpext(x)), z)
        ],
        sum if is_near(t) && pays(MixedMultiplyAdd, M) => fma[f & g](a, fpext(y), c);
    /// The negation moves to a narrow factor. Negating the whole result would change a zero's sign.
    fuse_negated_narrow_product:
        for product in [fpext(fneg(t @ (x fmul[contract, f] y))), fneg(fpext(t @ (x fmul[contract, f] y)))],
        for (sum, a, c) in [
            (product fsub[contract, g] z, fneg(fpext(x)), fneg(z)),
            (z fsub[contract, g] product, fpext(x), z)
        ],
        sum if is_near(t) && pays(MixedMultiplyAdd, M) => fma[f & g](a, fpext(y), c);
}
