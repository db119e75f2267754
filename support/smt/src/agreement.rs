//! Each method of proof must give every op the meaning that the evaluator does. The lit suite in turn
//! compares the evaluator with LLVM.

use crate::encode::{Query, arithmetic};
use crate::polynomial::Ring;
use crate::program::{FALSE, Node, rounding};
use crate::solver::Answer;
use crate::{Claim, Limit, Program, Solver, interesting_bits};
use fastrand::Rng;
use gpu_opt_semantics::Opcode::{self, *};
use gpu_opt_semantics::{Domain, Flags, FloatPredicate, IntPredicate, Scalar, Term, evaluate};

const ON_TWO_INTEGERS: [Opcode; 20] = [
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, CeilUDiv, CeilSDiv, FloorSDiv, And, Or, Xor, Shl, LShr,
    AShr, UMin, UMax, SMin, SMax,
];
const FLOATS: [Scalar; 4] = [Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::F64];

/// An opcode with the types of its result and of its operands.
type Shape = (Opcode, Scalar, Vec<Scalar>);

fn solver() -> Solver {
    Solver::installed(Limit::Steps(200_000_000))
}

fn integer_shapes(ty: Scalar, other: Scalar) -> Vec<Shape> {
    let mut shapes = Vec::from(ON_TWO_INTEGERS.map(|opcode| (opcode, ty, vec![ty; 2])));
    shapes.extend([Abs, Ctlz, Cttz, Ctpop].map(|opcode| (opcode, ty, vec![ty])));
    shapes.extend([Fshl, Fshr].map(|opcode| (opcode, ty, vec![ty; 3])));
    shapes.extend(IntPredicate::ALL.map(|p| (ICmp(p), Scalar::BOOL, vec![ty; 2])));
    shapes.push((Select, ty, vec![Scalar::BOOL, ty, ty]));
    shapes.extend(ty.width().is_multiple_of(16).then(|| (Bswap, ty, vec![ty])));
    if other.width() > ty.width() {
        shapes.extend([(ZExt, other, vec![ty]), (SExt, other, vec![ty]), (Trunc, ty, vec![other])]);
        shapes.extend([SCmp, UCmp].map(|opcode| (opcode, other, vec![ty; 2])));
    }
    shapes
}

fn float_shapes(ty: Scalar) -> Vec<Shape> {
    let binary = [FAdd, FSub, FMul, FDiv, MinNum, MaxNum, Minimum, Maximum];
    let mut shapes = Vec::from(binary.map(|opcode| (opcode, ty, vec![ty; 2])));
    shapes.extend([FNeg, FAbs, FTrunc].map(|opcode| (opcode, ty, vec![ty])));
    shapes.extend([(Fma, ty, vec![ty; 3]), (Select, ty, vec![Scalar::BOOL, ty, ty])]);
    shapes.extend(FloatPredicate::ALL.map(|p| (FCmp(p), Scalar::BOOL, vec![ty; 2])));
    for integer in [1, 8, 32, 64, 128].map(Scalar::Int) {
        shapes.extend([UIToFp, SIToFp].map(|opcode| (opcode, ty, vec![integer])));
        shapes.extend([FpToUI, FpToSI].map(|opcode| (opcode, integer, vec![ty])));
        shapes.push((Ldexp, ty, vec![ty, integer]));
    }
    for wide in FLOATS.into_iter().filter(|wide| wide.width() > ty.width()) {
        shapes.extend([(FpExt, wide, vec![ty]), (FpTrunc, ty, vec![wide])]);
    }
    shapes.push((Bitcast, ty, vec![Scalar::Int(ty.width() as u8)]));
    shapes
}

fn random_flags(rng: &mut Rng) -> Flags {
    Flags::from_bits_truncate(rng.u16(..256) & rng.u16(..) & rng.u16(..))
}

fn random_term(rng: &mut Rng, ty: Scalar) -> Term {
    if rng.u8(..30) == 0 { Term::poison(ty) } else { Term::known(ty, interesting_bits(rng, ty)) }
}

/// Whether two terms differ in value or in being poison.
fn differ(program: &Program, a: Term, b: Term) -> Term {
    let fails = |before, after| {
        let giving = |result| crate::Behaviour { undefined: FALSE, results: vec![result] };
        Claim::new(program, giving(before), giving(after)).violation()
    };
    program.or(fails(a, b), fails(b, a))
}

/// For random operands, the op left unfolded and the condition that it differs from its evaluation.
fn trials(program: &Program, rng: &mut Rng, shapes: &[Shape], count: usize) -> Vec<(String, Term)> {
    let trial = |(opcode, ty, types): &Shape| {
        let (flags, count) = (random_flags(rng), types.len() as u8);
        let mut terms: Vec<_> = types.iter().map(|&ty| random_term(rng, ty)).collect();
        // Of two zeros these may give either.
        if matches!(opcode, MinNum | MaxNum)
            && terms[1].bits().is_some_and(|bits| bits << (129 - ty.width()) == 0)
        {
            terms[1] = Term::known(*ty, 1);
        }
        let expected = evaluate(*opcode, flags, *ty, &terms, Default::default());
        let expected = expected.unwrap_or(Term::poison(*ty));
        let operands = [0, 1, 2].map(|slot| *terms.get(slot).unwrap_or(&terms[0]));
        let term = program.intern(Node::Apply { opcode: *opcode, flags, operands, count }, *ty);
        (
            format!("{opcode:?} {flags:?} {terms:x?} = {expected:x?}"),
            differ(program, term, expected),
        )
    };
    shapes.iter().cycle().take(count * shapes.len()).map(trial).collect()
}

/// Asks about many trials at once, and halves them to find one that fails.
fn assert_none(program: &Program, trials: &[(String, Term)], never: &impl Fn(Term) -> bool) {
    if never(trials.iter().fold(FALSE, |any, &(_, wrong)| program.or(wrong, any))) {
        return;
    }
    assert!(trials.len() > 1, "disagreement on {}", trials[0].0);
    trials.chunks(trials.len().div_ceil(2)).for_each(|half| assert_none(program, half, never));
}

fn never_bit_by_bit(program: &Program, condition: Term) -> bool {
    matches!(solver().ask(&Query::new(program, condition, false)).unwrap(), Answer::Never)
}

fn never_by_arithmetic(program: &Program, condition: Term) -> bool {
    matches!(solver().ask(&arithmetic::query(program, condition).unwrap()).unwrap(), Answer::Never)
}

#[test]
fn the_solver_computes_integer_ops_as_the_evaluator_does() {
    let rng = &mut Rng::with_seed(1);
    for (width, other) in [(1, 2), (3, 8), (8, 32), (16, 17), (32, 64), (64, 128), (128, 128)] {
        let program = &Program::default();
        let trials =
            trials(program, rng, &integer_shapes(Scalar::Int(width), Scalar::Int(other)), 24);
        assert_none(program, &trials, &|condition| never_bit_by_bit(program, condition));
    }
}

#[test]
fn the_solver_computes_float_ops_as_the_evaluator_does() {
    let rng = &mut Rng::with_seed(2);
    for ty in FLOATS {
        let program = &Program::default();
        let mut trials = trials(program, rng, &float_shapes(ty), 40);
        for up in [false, true].repeat(100) {
            let of = random_term(rng, ty);
            let expected = evaluate(Rcp, Flags::NONE, ty, &[of], rounding(up)).unwrap();
            let term = program.intern(Node::Reciprocal { up, of }, ty);
            trials.push((
                format!("Rcp {up} {of:x?} = {expected:x?}"),
                differ(program, term, expected),
            ));
        }
        assert_none(program, &trials, &|condition| never_bit_by_bit(program, condition));
    }
}

/// These two need not know every op, but must never rule out the right result.
#[test]
fn the_shortcuts_admit_every_result() {
    let rng = &mut Rng::with_seed(3);
    for (width, other) in [(1, 2), (4, 8), (32, 64), (64, 128)] {
        let program = &Program::default();
        let trials =
            trials(program, rng, &integer_shapes(Scalar::Int(width), Scalar::Int(other)), 12);
        let all_right = trials
            .iter()
            .fold(program.not(FALSE), |all, &(_, wrong)| program.and(program.not(wrong), all));
        assert!(!never_by_arithmetic(program, all_right), "at i{width}");
        assert_ne!(program.undecided_part(all_right, &mut { usize::MAX }), FALSE, "at i{width}");
    }
}

/// A few ops on two inputs, either of which may be poison.
fn random_expression(program: &Program, rng: &mut Rng, ty: Scalar, wide: Scalar) -> Term {
    let mut terms = vec![random_term(rng, ty), program.input("x", ty), program.input("y", ty)];
    let count = rng.usize(1..5);
    grow(program, rng, &mut terms, &integer_shapes(ty, wide), count);
    terms[terms.len() - 1]
}

/// Whether an expression can take some value is known by trying all inputs. The diagrams must say the
/// same; so must the solver's whole strategy.
#[test]
fn proofs_match_exhaustive_search_on_random_expressions() {
    let (rng, mut answers) = (&mut Rng::with_seed(4), [0; 2]);
    for round in 0..6000 {
        let (program, ty) = (&Program::default(), Scalar::Int(rng.u8(1..=4)));
        let term = random_expression(program, rng, ty, Scalar::Int(6));
        let condition = program.not(differ(program, term, random_term(rng, term.ty)));
        let never = Claim::that(program, program.not(condition)).exhaust(1 << 10).unwrap().is_ok();
        let rounds = |(_, node): &(Term, Node)| {
            matches!(node, Node::Apply { opcode: CeilUDiv | CeilSDiv | FloorSDiv, .. })
        };
        let by_diagrams = program.undecided_part(condition, &mut { usize::MAX }) == FALSE;
        let cone = program.cone(&[condition]);
        assert!(
            by_diagrams == never || !by_diagrams && cone.iter().any(rounds),
            "{never} {cone:?}"
        );
        if round % 100 == 0 {
            assert_eq!(never_bit_by_bit(program, condition), never, "{never} {cone:?}");
            assert!(never || !never_by_arithmetic(program, condition), "{never} {cone:?}");
        }
        answers[usize::from(never)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
}

/// Grows `terms` by random ops on them.
fn grow(program: &Program, rng: &mut Rng, terms: &mut Vec<Term>, shapes: &[Shape], count: usize) {
    for _ in 0..count {
        let (opcode, result, types) = &shapes[rng.usize(..shapes.len())];
        let flags = if rng.bool() { Flags::NONE } else { random_flags(rng) };
        let operand = |ty: &Scalar| {
            let earlier: Vec<_> = terms.iter().filter(|term| term.ty == *ty).collect();
            rng.choice(earlier).copied().unwrap_or_else(|| random_term(rng, *ty))
        };
        let operands: Vec<_> = types.iter().map(operand).collect();
        terms.push(program.apply(*opcode, flags, *result, &operands));
    }
}

#[test]
fn equal_polynomials_are_equal_numbers() {
    let (rng, mut equalities) = (&mut Rng::with_seed(5), 0);
    let (ty, wide) = (Scalar::Int(3), Scalar::Int(5));
    let mut shapes = integer_shapes(ty, wide);
    shapes.retain(|(opcode, ..)| !matches!(opcode, ICmp(predicate) if predicate.is_signed()));
    shapes.extend([Add, Sub, Mul, Shl, LShr, And, Or, Xor].map(|op| (op, wide, vec![wide; 2])));
    for _ in 0..600 {
        let program = &Program::default();
        let mut terms = vec![program.input("x", ty), program.input("y", wide)];
        terms.extend([ty, ty, wide, wide].map(|ty| random_term(rng, ty)));
        grow(program, rng, &mut terms, &shapes, 40);
        terms.retain(|&term| program.node(term).is_some());
        let mut ring = Ring::new(program);
        for (position, &a) in terms.iter().enumerate() {
            let is_twin = |&&b: &&Term| a != b && a.ty == b.ty && ring.are_equal(a, b);
            let Some(&b) = terms[..position].iter().find(is_twin) else { continue };
            let unequal = program.holds(program.compare(IntPredicate::Ne, a, b));
            let outcome = Claim::that(program, program.not(unequal)).exhaust(1 << 10).unwrap();
            assert!(outcome.is_ok(), "{a:?} {b:?} {:?}", program.cone(&[a, b]));
            equalities += 1;
        }
    }
    assert!(equalities > 500, "{equalities}");
}

#[test]
fn normal_forms_keep_values_and_poison() {
    let (rng, mut changed) = (&mut Rng::with_seed(6), 0);
    for ty in FLOATS.repeat(150) {
        let program = &Program::default();
        let mut shapes = float_shapes(ty);
        shapes.retain(|(opcode, ..)| {
            matches!(opcode, FAdd | FSub | FMul | FDiv | Fma | FNeg | FAbs | FpTrunc | Select)
        });
        let mut terms = vec![program.input("p", Scalar::BOOL), program.input("z", Scalar::F64)];
        terms.extend(["x", "y"].map(|name| program.input(name, ty)));
        let whole = program.unary(UIToFp, ty, Term::known(Scalar::I32, rng.u128(..3)));
        terms.extend([whole, program.unary(FNeg, ty, whole), random_term(rng, ty)]);
        // Random ops seldom come in the pairs that some steps need.
        let [x, y] = [terms[2], terms[3]];
        for opcode in [FSub, FMul, FDiv] {
            let pairs = [[x, y], if rng.bool() { [y, x] } else { [whole, y] }];
            let [a, b] = pairs.map(|operands| program.apply(opcode, Flags::NONE, ty, &operands));
            terms.push(program.select(terms[0], a, b));
        }
        for wide in FLOATS.into_iter().filter(|wide| wide.width() > ty.width()) {
            let operands = [x, terms[rng.usize(3..7)]].map(|x| program.unary(FpExt, wide, x));
            let opcode = [FAdd, FSub, FMul, FDiv][rng.usize(..4)];
            terms.push(program.unary(
                FpTrunc,
                ty,
                program.apply(opcode, Flags::NONE, wide, &operands),
            ));
        }
        grow(program, rng, &mut terms, &shapes, 12);
        for (&old, new) in terms.iter().zip(program.normalized(&terms)).filter(|(a, b)| *a != b) {
            let outcome =
                Claim::that(program, program.not(differ(program, old, new))).sample(0, 60);
            assert!(outcome.is_ok(), "{outcome:?} {:?}", program.cone(&[old, new]));
            changed += 1;
        }
    }
    assert!(changed > 1000, "{changed}");
}

/// The bounds that the encoding works out must admit the value of each term.
#[test]
fn arithmetic_admits_the_value_of_random_expressions() {
    let rng = &mut Rng::with_seed(7);
    for (width, other) in [(3, 8), (8, 16), (32, 64), (64, 128)].repeat(30) {
        let (program, ty, wide) = (&Program::default(), Scalar::Int(width), Scalar::Int(other));
        let inputs = [("x", ty), ("y", wide)].map(|(name, ty)| program.defined_input(name, ty));
        let values = inputs.map(|x| Term::known(x.ty, interesting_bits(rng, x.ty)));
        let mut terms = Vec::from(inputs);
        terms.extend([ty, ty, wide, wide].map(|ty| Term::known(ty, interesting_bits(rng, ty))));
        let mut shapes = integer_shapes(ty, wide);
        shapes.retain(|(opcode, ..)| !matches!(opcode, ICmp(_)));
        shapes.extend(
            [Add, Sub, Mul, Shl, LShr, AShr, And, Or, Xor].map(|op| (op, wide, vec![wide; 2])),
        );
        grow(program, rng, &mut terms, &shapes, 25);
        let value_of = |term, _| inputs.iter().position(|&x| x == term).map(|input| values[input]);
        let pairs = terms.iter().zip(program.substitute(&terms, value_of));
        let all_right = pairs.fold(program.not(FALSE), |all, (&term, value)| {
            program.and(program.not(differ(program, term, value)), all)
        });
        assert!(!never_by_arithmetic(program, all_right), "{values:?} {:?}", program.cone(&terms));
    }
}
