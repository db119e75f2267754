//! The expansions of the legalizers, run on terms and compared with the ops that they stand for.

use super::subject::{Claims, Section, Statement, Subject};
use gpu_opt_amdgcn::reciprocal::{Method, Wanted};
use gpu_opt_expansions::shifts::WordShifts;
use gpu_opt_expansions::{
    DivRem, InvariantDivisor, Magic, SignedMagic, apply_sign, exact_quotient, floored_by_positive,
    sign_of, truncated,
};
use gpu_opt_legalize_amdgpu::arithmetic::float::{i64_to_f32, i64_to_f64, trunc_f64};
use gpu_opt_r600::Alu;
use gpu_opt_semantics::{Domain, Flags, I32, Int, Opcode, Opcode::*, Scalar, Term, Typed, mask};
use gpu_opt_smt::{Claim, Program, Run, Side};

type Number<'r, 'p> = Int<'r, Run<'p>>;

/// The claim that `expansion` refines `opcodes`, each applied to `operands` and giving `ty`.
fn expands<'p>(
    program: &'p Program,
    opcodes: &[(Opcode, Flags)],
    ty: Scalar,
    operands: &[Term],
    expansion: impl FnOnce(&Run<'p>) -> Vec<Term>,
) -> Claim<'p> {
    let (before, after) = (Run::new(program, Side::Before), Run::new(program, Side::After));
    let expected = opcodes.iter().map(|&(opcode, flags)| before.apply(opcode, flags, ty, operands));
    Claim::new(program, before.finish(expected.collect()), after.finish(expansion(&after)))
}

/// [`expands`] for ops on two integers, without flags.
fn binary<'p>(
    program: &'p Program,
    opcodes: &[Opcode],
    [a, b]: [Term; 2],
    expansion: impl for<'r> FnOnce(Number<'r, 'p>, Number<'r, 'p>) -> Vec<Term>,
) -> Claim<'p> {
    let opcodes: Vec<_> = opcodes.iter().map(|&opcode| (opcode, Flags::NONE)).collect();
    expands(program, &opcodes, a.ty, &[a, b], |run| expansion(Int::new(run, a), Int::new(run, b)))
}

fn inputs(program: &Program, ty: Scalar) -> [Term; 2] {
    ["n", "d"].map(|name| program.input(name, ty))
}

fn both<const W: u8>(DivRem { quotient, remainder }: DivRem<Run, W>) -> Vec<Term> {
    vec![quotient.term(), remainder.term()]
}

fn unsigned<'r, 'p>(n: Number<'r, 'p>, d: Number<'r, 'p>) -> DivRem<'r, Run<'p>, 0> {
    DivRem { quotient: n.udiv(d), remainder: n.urem(d) }
}

/// Every divisor that is no power of two up to 8 bits; past that, one for each shape of formula.
fn divisors(ty: Scalar, signed: bool) -> Vec<u64> {
    let largest = mask(ty.width() - u32::from(signed)) as u64;
    let some = if ty.width() <= 8 { (3..=largest).collect() } else { vec![3, 7, 10, 641, largest] };
    some.into_iter().filter(|divisor| !divisor.is_power_of_two()).collect()
}

fn unsigned_magic<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let (n, width) = (program.input("n", types[0]), types[0].width());
    let claim = |divisor: u64| {
        let magic = Magic::find(divisor, mask(width) as u64, width, width);
        binary(program, &[UDiv], [n, Term::known(n.ty, divisor.into())], |n, _| {
            vec![magic.map_or(Term::poison(n.ty()), |magic| magic.quotient(n).term())]
        })
    };
    divisors(n.ty, false).into_iter().map(claim).collect()
}

fn signed_magic<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let (n, width) = (program.input("n", types[0]), types[0].width());
    let claim = |divisor: u64| {
        let magic = SignedMagic::new(divisor, 1 << (width - 1), width);
        let operands = [n, Term::known(n.ty, divisor.into())];
        binary(program, &[SDiv], operands, |n, _| vec![magic.quotient(n).term()])
    };
    divisors(n.ty, true).into_iter().map(claim).collect()
}

fn exact_inverse<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let n = program.input("n", types[0]);
    let claim = |opcode, divisor: i128| {
        let operands = [n, Term::known(n.ty, divisor as u128)];
        expands(program, &[(opcode, Flags::EXACT)], n.ty, &operands, |run| {
            vec![exact_quotient(Int::new(run, n), divisor, opcode == SDiv).term()]
        })
    };
    let divisors = divisors(n.ty, true).into_iter().map(i128::from);
    divisors.flat_map(|divisor| [claim(UDiv, divisor), claim(SDiv, -divisor)]).collect()
}

/// For all divisors of a few bits.
fn invariant_magic<'p>(program: &'p Program, _: &[Scalar]) -> Vec<Claim<'p>> {
    let n = program.defined_input("n", Scalar::I32);
    let claim = |divisor| {
        let claim = binary(program, &[UDiv], [n, Term::known(n.ty, divisor)], |n, d| {
            let (n, divisor) = (n.retyped(), InvariantDivisor::new(d.retyped()));
            vec![divisor.quotient(n).term()]
        });
        claim.given(Int::new(program, n).sge(0).term())
    };
    [1, 2, 3, 7, 641, (1 << 30) + 1, mask(31), 1 << 31].map(claim).into()
}

fn rounding<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let operands = inputs(program, types[0]);
    let toward_zero = binary(program, &[SDiv, SRem], operands, |n, d| {
        let magnitudes = unsigned(apply_sign(n, sign_of(n)), apply_sign(d, sign_of(d)));
        both(truncated(magnitudes, sign_of(n), sign_of(d)))
    });
    let up = binary(program, &[CeilUDiv], operands, |n, d| vec![unsigned(n, d).ceiling().term()]);
    let down_by_positive = binary(program, &[FloorSDiv], operands, |n, d| {
        vec![floored_by_positive(unsigned(n ^ sign_of(n), d), sign_of(n), d).quotient.term()]
    });
    let is_positive = Int::new(program, operands[1]).sgt(0).term();
    vec![toward_zero, up, down_by_positive.given(is_positive)]
}

fn correction<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let (operands, short) = (inputs(program, types[0]), program.defined_input("short", types[0]));
    let claim = |shortfall: u32| {
        binary(program, &[UDiv, URem], operands, |n, d| {
            let short = Int::new(n.domain(), short).umin(n.udiv(d)).umin(i128::from(shortfall));
            both(Wanted::BOTH.complete(n, d, (n.udiv(d) - short, shortfall)))
        })
    };
    [0, 1, 2].map(claim).into()
}

/// The type is that of the operands before they are extended to 32 bits.
fn by_reciprocal<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let largest = mask(types[0].width()) as u32;
    let operands =
        inputs(program, types[0]).map(|x| Int::new(program, x).as_unsigned::<32>().term());
    let method = Method::for_dividends(largest);
    vec![binary(program, &[UDiv, URem], operands, |n, d| {
        let (n, d): (I32<_>, I32<_>) = (n.retyped(), d.retyped());
        both(Wanted::BOTH.complete(n, d, method.estimate(n, largest, method.prepare(d))))
    })]
}

fn shifts_in_parts<'p>(program: &'p Program, _: &[Scalar]) -> Vec<Claim<'p>> {
    let [x, count] = ["x", "count"].map(|name| program.input(name, Scalar::I64));
    let claim = |opcode, x| {
        binary(program, &[opcode], [x, count], |x, count| {
            vec![match opcode {
                Shl => Alu::left_in_parts(x.retyped(), count.retyped()).term(),
                _ => Alu::right_in_parts(x.retyped(), count.retyped(), opcode == AShr).term(),
            }]
        })
    };
    let constant = Term::known(Scalar::I64, 0x8123_4567_89AB_CDEF);
    vec![claim(Shl, x), claim(Shl, constant), claim(LShr, x), claim(AShr, x)]
}

fn wide_to_float<'p>(program: &'p Program, types: &[Scalar]) -> Vec<Claim<'p>> {
    let (x, ty) = (program.input("x", Scalar::I64), types[0]);
    let claim = |opcode| {
        expands(program, &[(opcode, Flags::NONE)], ty, &[x], |run| {
            let (x, signed) = (Typed::new(run, x), opcode == SIToFp);
            vec![if ty == Scalar::F32 {
                i64_to_f32(x, signed).term()
            } else {
                i64_to_f64(x, signed).term()
            }]
        })
    };
    [UIToFp, SIToFp].map(claim).into()
}

fn truncation<'p>(program: &'p Program, _: &[Scalar]) -> Vec<Claim<'p>> {
    let x = program.input("x", Scalar::F64);
    let expansion = |run: &Run<'p>| vec![trunc_f64(Typed::new(run, x)).term()];
    vec![expands(program, &[(FTrunc, Flags::NONE)], x.ty, &[x], expansion)]
}

pub fn section() -> Section {
    use Scalar::{F32, F64};
    let subject =
        |name: &str, doc: &str, proved_at: &[Scalar], tested_at: &[Scalar], claims: Claims| {
            let [proved_at, tested_at] =
                [proved_at, tested_at].map(|all| all.iter().map(|&ty| vec![ty]).collect());
            let statements = vec![Statement { label: String::new(), claims, proved_at, tested_at }];
            Subject { name: format!("expand_{name}"), doc: doc.to_owned(), text: "", statements }
        };
    let (all, small) = (&[8, 16, 32, 64].map(Scalar::Int), &[3, 4, 5, 6].map(Scalar::Int));
    let by_constants =
        "by every divisor at i8, and by 3, 7, 10, 641 and the largest one at the other widths";
    let subjects = vec![
        subject(
            "unsigned_magic",
            &format!("Unsigned division as a multiplication, {by_constants}."),
            all,
            small,
            Box::new(unsigned_magic),
        ),
        subject(
            "signed_magic",
            &format!("Signed division as a multiplication, {by_constants}."),
            all,
            small,
            Box::new(signed_magic),
        ),
        subject(
            "exact_inverse",
            &format!("Exact division by a modular inverse, {by_constants}."),
            all,
            small,
            Box::new(exact_inverse),
        ),
        subject(
            "invariant_magic",
            "Division by a number that the host prepares, for eight divisors from 1 to 2^31.",
            &[Scalar::I32],
            &[],
            Box::new(invariant_magic),
        ),
        subject(
            "rounding",
            "Signed, floored and ceiling division from unsigned division.",
            all,
            small,
            Box::new(rounding),
        ),
        subject(
            "correction",
            "Completing a quotient that is up to two short.",
            all,
            small,
            Box::new(correction),
        ),
        subject(
            "reciprocal",
            "Division by the hardware's reciprocal, whichever way that rounds.",
            &[Scalar::Int(4), all[0], all[1], Scalar::Int(24), all[2]],
            &[2, 3, 4, 5, 6, 7, 8].map(Scalar::Int),
            Box::new(by_reciprocal),
        ),
        subject(
            "shifts_in_parts",
            "R600's 64-bit shifts, from shifts of words.",
            &[Scalar::I64],
            &[],
            Box::new(shifts_in_parts),
        ),
        subject(
            "i64_to_float",
            "Conversions of 64-bit integers that round once.",
            &[F32, F64],
            &[],
            Box::new(wide_to_float),
        ),
        subject(
            "trunc_f64",
            "Rounding a double toward zero by clearing bits.",
            &[F64],
            &[],
            Box::new(truncation),
        ),
    ];
    Section { title: "Expansions", subjects }
}
