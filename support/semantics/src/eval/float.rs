//! Opcodes that take or give floats, in software so that every format rounds exactly once.
//! `None` is poison.

use crate::{Flags, Opcode, RcpRounding, Scalar, Term, mask, sign_extend};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Evaluates `$body` with `$format` naming the software float for the type `$ty`.
macro_rules! in_format {
    ($ty:expr, $format:ident => $body:expr) => {
        in_format!(@each $ty, $format, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double)
    };
    (@each $ty:expr, $format:ident, $body:expr, $($scalar:ident $float:ident),*) => {
        match $ty {
            $(Scalar::$scalar => {
                type $format = $float;
                $body
            })*
            other => panic!("{other} is not a float"),
        }
    };
}

/// Whether a value of type `ty` is allowed by `nnan` and `ninf`.
#[inline]
pub fn keeps_promises(flags: Flags, ty: Scalar, bits: u128) -> bool {
    ty.is_integer()
        || !flags.intersects(Flags::NNAN | Flags::NINF)
        || in_format!(ty, F => {
            let x = F::from_bits(bits);
            !(flags.contains(Flags::NNAN) && x.is_nan() || flags.contains(Flags::NINF) && x.is_infinite())
        })
}

pub fn evaluate(
    opcode: Opcode,
    flags: Flags,
    ty: Scalar,
    operands: &[Term],
    bits: [u128; 3],
    rcp: RcpRounding,
) -> Option<u128> {
    use Opcode::*;
    let (source, a) = (operands[0].ty, bits[0]);
    operands
        .iter()
        .zip(bits)
        .all(|(term, bits)| keeps_promises(flags, term.ty, bits))
        .then_some(())?;
    let result = match opcode {
        UIToFp if flags.contains(Flags::NNEG) && sign_extend(a, source.width()) < 0 => return None,
        UIToFp => in_format!(ty, F => F::from_u128(a).value.to_bits()),
        SIToFp => in_format!(ty, F => F::from_i128(sign_extend(a, source.width())).value.to_bits()),
        FpToUI | FpToSI => {
            in_format!(source, F => to_integer(F::from_bits(a), opcode, ty.width())?)
        }
        FpExt | FpTrunc => {
            // Every format fits a double, so only the second step rounds.
            let wide: Double = in_format!(source, F => F::from_bits(a).convert(&mut false).value);
            in_format!(ty, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits())
        }
        FCmp(predicate) => {
            let order =
                in_format!(source, F => F::from_bits(a).partial_cmp(&F::from_bits(bits[1])));
            predicate.holds(order).into()
        }
        Ldexp => {
            let exponent = sign_extend(bits[1], operands[1].ty.width()).clamp(-4096, 4096) as i32;
            in_format!(ty, F => F::from_bits(a).scalbn(exponent).to_bits())
        }
        _ => in_format!(ty, F => arithmetic(opcode, bits.map(F::from_bits), rcp).to_bits()),
    };
    keeps_promises(flags, ty, result).then_some(result)
}

fn to_integer<F: Float>(x: F, opcode: Opcode, width: u32) -> Option<u128> {
    // The library cannot convert to a signed type of one bit, so the range is checked here.
    let converted = match opcode {
        Opcode::FpToUI => x.to_u128(128).map(|n| (n <= mask(width)).then_some(n)),
        _ => x.to_i128(128).map(|n| (sign_extend(n as u128, width) == n).then_some(n as u128)),
    };
    converted.value.filter(|_| !converted.status.contains(Status::INVALID_OP))
}

fn arithmetic<F: Float>(opcode: Opcode, [a, b, c]: [F; 3], rcp: RcpRounding) -> F {
    use Opcode::*;
    match opcode {
        FAdd => (a + b).value,
        FSub => (a - b).value,
        FMul => (a * b).value,
        FDiv => (a / b).value,
        FNeg => -a,
        FAbs => a.abs(),
        Fma => a.mul_add(b, c).value,
        FTrunc => a.round_to_integral(Round::TowardZero).value,
        MinNum => a.min(b),
        MaxNum => a.max(b),
        Minimum => a.minimum(b),
        Maximum => a.maximum(b),
        Rcp => {
            let flush = |x: F| if x.is_denormal() { F::ZERO.copy_sign(x) } else { x };
            let round = match rcp {
                RcpRounding::Nearest => Round::NearestTiesToEven,
                RcpRounding::Down => Round::TowardZero,
                RcpRounding::Up if a.is_negative() => Round::TowardNegative,
                RcpRounding::Up => Round::TowardPositive,
            };
            flush(F::from_u128(1).value.div_r(flush(a), round).value)
        }
        _ => panic!("{opcode:?} does not take floats"),
    }
}
