//! Conversions and float operations that the hardware lacks.

use super::on_fixed_lanes;
use super::operand::{Range, is_extended_word};
use crate::State;
use gpu_opt_amdgcn::{Features, bfe_u, fence, ffbh_i, high_word, intrinsics, ldexp, rcp};
use gpu_opt_ir::{Builder, Inst, Ir, Legalization};
use gpu_opt_mlir::{Op, TypeKind};
use gpu_opt_semantics::{Domain, F16, F32, F64, I32, I64, Int, Opcode, Real, Scalar, Term, Typed};

/// Rounds toward zero by clearing the bits of the fraction that lie below the point.
pub fn trunc_f64<'d, D: Domain + ?Sized>(x: F64<'d, D>) -> F64<'d, D> {
    let bits: I64<D> = x.bitcast();
    let high = high_word(bits);
    let exponent = bfe_u(high, high.literal(20), high.literal(11)) - 1023;
    // The amount only matters in 0..=51. Masking keeps the other cases from being poison.
    let fraction = bits.literal((1 << 52) - 1).lshr((exponent & 63).as_unsigned::<64>());
    let cut = exponent.slt(0).select(bits & (1 << 63), bits & !fraction);
    exponent.sgt(51).select(bits, cut).bitcast()
}

fn word_to_float<D: Domain + ?Sized, const W: u8>(word: I32<D>, signed: bool) -> Real<D, W> {
    if signed { word.sitofp() } else { word.uitofp() }
}

/// Both words convert exactly, so only the sum rounds.
pub fn i64_to_f64<D: Domain + ?Sized>(x: I64<D>, signed: bool) -> F64<D> {
    word_to_float(fence(high_word(x)), signed).fma(4_294_967_296.0, x.low().uitofp())
}

/// Shifts the leading digits into the upper word and converts that. The lower word can then only
/// decide a tie, so the count of its bits stands for it, below the bits that decide the rounding.
pub fn i64_to_f32<D: Domain + ?Sized>(x: I64<D>, signed: bool) -> F32<D> {
    let high = high_word(x);
    let shift = match signed {
        // The sign must survive, also where the upper word is nothing but sign.
        true => (ffbh_i(high) - 1).umin((high ^ x.low()).ashr(31) + 32),
        false => high.ctlz(),
    };
    let shifted = x << shift.as_unsigned::<64>();
    let word = high_word(shifted) | shifted.low().convert::<I32<D>>(Opcode::Ctpop);
    ldexp(word_to_float(word, signed), shift.literal(32) - shift)
}

/// A number that does not fit a word is infinite as an f16, like the nearest that does.
pub fn i64_to_f16<D: Domain + ?Sized>(x: I64<D>, signed: bool) -> F16<D> {
    let nearest = match signed {
        true => x.smax(i128::from(i32::MIN)).smin(i128::from(i32::MAX)),
        false => x.umin(i128::from(u32::MAX)),
    };
    word_to_float(fence(nearest.low()), signed)
}

/// `a / b` within 2.5 units in the last place. A huge `b` is scaled down first, or its reciprocal
/// would be flushed to zero.
pub fn fast_division<'d, D: Domain + ?Sized>(a: F32<'d, D>, b: F32<'d, D>) -> F32<'d, D> {
    let scale = b.abs().ogt((1u128 << 96) as f64).select(b.literal(1.0 / 4_294_967_296.0), 1.0);
    scale * (a * rcp(b * scale))
}

pub(super) const TRUNC_F64: Legalization<State> = Legalization {
    name: "trunc_f64",
    roots: &["math.trunc", "llvm.intr.trunc"],
    is_illegal: |state, ir, op| {
        !state.target.chips.have(Features::TRUNC_F64)
            && on_fixed_lanes(ir, op).is_some_and(|inst| inst.ty.scalar == Scalar::F64)
    },
    rewrite: |_, ir, op| replace(ir, op, |at| trunc_f64(at.typed(op.operand(0))).term()),
};

pub(super) const I64_TO_FLOAT: Legalization<State> = Legalization {
    name: "i64_to_float",
    roots: &["arith.uitofp", "arith.sitofp", "llvm.uitofp", "llvm.sitofp"],
    is_illegal: |_, ir, op| {
        let source = ir.ty(op.operand(0)).map(|ty| ty.scalar);
        matches!(source, Some(Scalar::Int(33..=64)))
            && on_fixed_lanes(ir, op).is_some_and(|inst| inst.ty.scalar != Scalar::BF16)
    },
    rewrite: |_, ir, op| {
        let inst = ir.inst(op.result(0)).expect("the op is a conversion");
        replace(ir, op, |at| wide_to_float(at, &inst))
    },
};

pub(super) const FAST_DIVISION: Legalization<State> = Legalization {
    name: "fast_division",
    roots: &["llvm.call_intrinsic", "llvm.call"],
    is_illegal: |_, ir, op| intrinsics::name_of(ir, op) == Some("fdiv.fast"),
    rewrite: |_, ir, op| {
        let mut types = op.operands().chain(op.results()).map(|value| value.ty().kind());
        if (op.operands().len(), op.results().len()) != (2, 1)
            || types.any(|ty| ty != TypeKind::F32)
        {
            return Err("llvm.amdgcn.fdiv.fast takes two f32 operands and gives an f32".into());
        }
        replace(ir, op, |at| fast_division(at.typed(op.operand(0)), at.typed(op.operand(1))).term())
    },
};

fn replace(ir: &Ir, op: Op, build: impl FnOnce(&Builder) -> Term) -> Result<(), String> {
    let at = ir.before(op);
    ir.replace(op, &[at.value(build(&at))]);
    Ok(())
}

fn wide_to_float(at: &Builder, inst: &Inst) -> Term {
    let (source, to) = (inst.operands()[0], inst.ty.scalar);
    let range = Range::of(at.ir, source, inst.opcode == Opcode::SIToFp);
    let (x, signed) = (at.typed::<Int<_>>(source), range.min < 0);
    if range.fits(32, signed) {
        let opcode = if signed { Opcode::SIToFp } else { Opcode::UIToFp };
        let word = x.as_unsigned();
        let word = if is_extended_word(at.ir, source) { word } else { fence(word) };
        return at.apply(opcode, Default::default(), to, &[word.term()]);
    }
    let x = x.resize(Scalar::I64, signed).retyped();
    match to {
        Scalar::F64 => i64_to_f64(x, signed).term(),
        Scalar::F32 => i64_to_f32(x, signed).term(),
        _ => i64_to_f16(x, signed).term(),
    }
}
