//! Sequences that divide by a run-time value, in any domain.

use gpu_opt_amdgcn::{fence, rcp, reciprocal::inverse32};
use gpu_opt_expansions::{DivRem, apply_sign, floored_by_positive, mul_high, sign_of, truncated};
use gpu_opt_semantics::{Domain, F32, F64, I32, Integer, Opcode, Scalar, Typed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    TowardZero,
    Down,
    Up,
}

/// A way to divide words by a divisor that the host has not prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divider {
    /// The op itself.
    Plain,
    Doubles,
    Floats,
    /// Takes more steps than [`Floats`](Self::Floats), but leaves fewer in a loop. It holds one
    /// register there, where [`Doubles`](Self::Doubles) holds two.
    Reciprocal,
}

impl Divider {
    /// For operands up to 2^31.
    pub fn natural<'d, D: Domain + ?Sized>(
        self,
        n: I32<'d, D>,
        d: I32<'d, D>,
    ) -> DivRem<'d, D, 32> {
        match self {
            Self::Plain => DivRem { quotient: n.udiv(d), remainder: n.urem(d) },
            Self::Doubles => DivRem::from_quotient(n, d, by_doubles(n, d, false)),
            Self::Floats => DivRem::from_quotient(n, d, by_floats(n, d)),
            Self::Reciprocal => {
                let results = by_reciprocal(n, d, inverse32(d));
                // LLVM would move the correction to 64 bits, and forget that the result fits 32.
                DivRem { quotient: fence(results.quotient), ..results }
            }
        }
    }

    /// The quotient toward zero of any two signed words.
    pub fn truncated<'d, D: Domain + ?Sized>(self, n: I32<'d, D>, d: I32<'d, D>) -> I32<'d, D> {
        match self {
            Self::Plain => n.sdiv(d),
            Self::Doubles => by_doubles(n, d, true),
            Self::Floats | Self::Reciprocal => {
                let [top, bottom] = [n, d].map(|x| apply_sign(x, sign_of(x)));
                apply_sign(self.natural(top, bottom).quotient, sign_of(n) ^ sign_of(d))
            }
        }
    }
}

/// Unsigned division at a width `w` of 32 or 64, given `0 <= n * (2^w - inverse * d) <= 2^w * d`.
///
/// The upper half of `n * inverse` is then at most one short, which leaves a remainder below
/// `2 * d`. So 32 bits hold that at either width.
pub fn by_reciprocal<'d, D: Domain + ?Sized, const W: u8>(
    n: Integer<'d, D, W>,
    d: Integer<'d, D, W>,
    inverse: Integer<'d, D, W>,
) -> DivRem<'d, D, W> {
    let low = |x: Integer<'d, D, W>| x.resize(Scalar::I32, false);
    let estimate = mul_high(n, inverse, false);
    let rest = low(n) - low(estimate) * low(d);
    let is_short = rest.uge(low(d)).resize(n.ty(), false).retyped::<Integer<D, W>>();
    let remainder = rest.umin(rest - low(d)).resize(n.ty(), false).retyped();
    DivRem { quotient: estimate + is_short, remainder }
}

/// The quotient toward zero of any two words, for chips whose `f64` runs at full rate.
///
/// The first reciprocal is within `2^-22` of `1 / d`. A Newton step that aims `2^-40` high leaves it
/// between `2^-41` and `2^-39` high, so the product reaches the quotient and not the next integer.
fn by_doubles<'d, D: Domain + ?Sized>(n: I32<'d, D>, d: I32<'d, D>, signed: bool) -> I32<'d, D> {
    const AIM: f64 = 1.0 + 1.0 / (1u64 << 40) as f64;
    let to_float = if signed { Opcode::SIToFp } else { Opcode::UIToFp };
    let first: F64<D> = rcp(d.convert(to_float)).convert(Opcode::FpExt);
    let error = (-d.convert::<F64<D>>(to_float)).fma(first, first.literal(AIM));
    let product = n.convert::<F64<D>>(to_float) * first.fma(error, first);
    if signed { product.fptosi() } else { product.fptoui() }
}

/// The quotient of two numbers up to 2^31, with one integer multiplication.
///
/// The reciprocal is lowered so that each product is 3 to 21 parts in 2^24 short. The first estimate
/// is then at most one too large, and leaves a rest in `-d..2^12`. One more than a rest that small
/// gives its exact quotient, and a negative rest gives 0.
fn by_floats<'d, D: Domain + ?Sized>(n: I32<'d, D>, d: I32<'d, D>) -> I32<'d, D> {
    let inverse: F32<D> = (rcp(d.uitofp()).bitcast::<I32<D>>() - 8).bitcast();
    let estimate = n.uitofp().fma(inverse, inverse.literal(1.0)).fptoui::<32>();
    let rest = n - estimate * d;
    estimate + rest.sitofp().fma(inverse, inverse).fptosi::<32>() + sign_of(rest)
}

/// Signed division, from the `unsigned` division of a number no greater than the magnitude of `n`.
pub fn signed<'d, D: Domain + ?Sized, const W: u8>(
    rounding: Rounding,
    n: Integer<'d, D, W>,
    d: Integer<'d, D, W>,
    unsigned: impl FnOnce(Integer<'d, D, W>) -> DivRem<'d, D, W>,
) -> DivRem<'d, D, W> {
    let sign = sign_of(n);
    if rounding == Rounding::TowardZero {
        return truncated(unsigned(apply_sign(n, sign)), sign, n.literal(0));
    }
    let down = floored_by_positive(unsigned(n ^ sign), sign, d);
    if rounding == Rounding::Up { DivRem::from_quotient(n, d, down.ceiling()) } else { down }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gpu_opt_semantics::{Machine, RcpRounding};

    /// Calls `check` with seeded operands up to `largest`. Errors show first beside a multiple.
    fn each_case(largest: u32, check: impl Fn(&Machine, u32, u32)) {
        let mut random = fastrand::Rng::with_seed(1);
        for machine in RcpRounding::ALL.map(Machine::new) {
            let powers = (0..32).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]);
            let sampled: Vec<_> = (0..2000).map(|_| random.u32(..) >> random.u32(..32)).collect();
            for d in powers.chain(sampled).map(|d: u32| d.clamp(1, largest)) {
                let multiples = [largest / d * d, random.u32(1..=largest / d) * d, d];
                let beside = multiples.into_iter().flat_map(|multiple| [multiple - 1, multiple]);
                beside.chain([0, largest]).for_each(|n| check(&machine, n, d));
            }
        }
    }

    fn word(machine: &Machine, bits: u32) -> I32<'_, Machine> {
        I32::from_bits(machine, bits.into())
    }

    #[test]
    fn each_divider_is_exact() {
        for divider in [Divider::Doubles, Divider::Floats, Divider::Reciprocal] {
            each_case(1 << 31, |machine, n, d| {
                let found = divider.natural(word(machine, n), word(machine, d)).quotient;
                assert_eq!(found.term().bits(), Some((n / d).into()), "{divider:?}: {n} / {d}");
            });
        }
    }

    #[test]
    fn signed_quotients_round_toward_zero() {
        for divider in [Divider::Doubles, Divider::Floats] {
            each_case(1 << 31, |machine, n, d| {
                let signs = [(n, d), (n.wrapping_neg(), d), (n, d.wrapping_neg())];
                for (n, d) in signs {
                    let Some(expected) = (n as i32).checked_div(d as i32) else { continue };
                    let found = divider.truncated(word(machine, n), word(machine, d));
                    assert_eq!(found.term().bits(), Some((expected as u32).into()), "{n} / {d}");
                }
            });
        }
    }
}
