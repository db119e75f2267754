//! Facts must admit every value that evaluation can give.

use fastrand::Rng;
use gpu_opt_semantics::facts::{Bits, Facts};
use gpu_opt_semantics::{Flags, IntPredicate, Opcode, Opcode::*, Scalar, Term, evaluate, mask};

const WIDTHS: [u32; 9] = [1, 2, 3, 4, 8, 19, 32, 64, 128];

fn number(rng: &mut Rng, width: u32) -> u128 {
    let small = rng.u128(..) & mask(rng.u32(0..=width));
    [small, !small, small << rng.u32(0..width), rng.u128(0..=width.into())][rng.usize(..4)]
        & mask(width)
}

/// A few numbers, and facts that cover them.
fn sample(rng: &mut Rng, width: u32) -> (Vec<u128>, Facts) {
    let numbers: Vec<_> = (0..rng.usize(1..4)).map(|_| number(rng, width)).collect();
    let facts = numbers.iter().map(|&n| Facts::exactly(width, n)).reduce(|a, b| a.join(&b));
    (numbers, facts.unwrap())
}

fn check(rng: &mut Rng, opcode: Opcode, flags: Flags, widths: &[u32], width: u32) {
    let (numbers, facts): (Vec<_>, Vec<_>) = widths.iter().map(|&w| sample(rng, w)).unzip();
    let derived = Facts::of_op(opcode, flags, width, &facts);
    for _ in 0..4 {
        let pick = |(n, &w): (&Vec<u128>, &u32)| {
            Term::known(Scalar::Int(w as u8), n[rng.usize(..n.len())])
        };
        let operands: Vec<_> = numbers.iter().zip(widths).map(pick).collect();
        let result =
            evaluate(opcode, flags, Scalar::Int(width as u8), &operands, Default::default());
        if let Some(bits) = result.ok().and_then(Term::bits) {
            let admitted = derived.bounds().admits(Bits::new(width, bits));
            assert!(
                admitted,
                "{opcode:?} {flags:?} {operands:?} = {bits}, from {facts:?}: {derived:?}"
            );
        }
    }
}

#[test]
fn facts_admit_every_result() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..4000 {
        let (w, other) = (rng.choice(WIDTHS).unwrap(), rng.choice(WIDTHS).unwrap());
        let flags = Flags::from_bits_truncate(rng.u16(..64) & rng.u16(..));
        let divisions = [UDiv, SDiv, URem, SRem, CeilUDiv, CeilSDiv, FloorSDiv];
        let others = [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, UMin, UMax, SMin, SMax];
        for opcode in divisions.into_iter().chain(others) {
            check(rng, opcode, flags, &[w, w], w);
        }
        for opcode in [Abs, Ctlz, Cttz, Ctpop, Freeze] {
            check(rng, opcode, flags, &[w], w);
        }
        for predicate in IntPredicate::ALL {
            check(rng, ICmp(predicate), flags, &[w, w], 1);
        }
        check(rng, Select, flags, &[1, w, w], w);
        check(rng, SCmp, flags, &[w, w], other);
        check(rng, IndexCast, Flags::NONE, &[w], other);
        check(rng, IndexCastU, flags, &[w], other);
    }
}

#[test]
fn a_true_comparison_admits_its_operand() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..20_000 {
        let (width, predicate) =
            (rng.choice(WIDTHS).unwrap(), rng.choice(IntPredicate::ALL).unwrap());
        let (value, (others, facts)) = (number(rng, width), sample(rng, width));
        let operands = [value, others[0]].map(|n| Term::known(Scalar::Int(width as u8), n));
        let holds =
            evaluate(ICmp(predicate), Flags::NONE, Scalar::BOOL, &operands, Default::default());
        if holds.unwrap().bits() == Some(1) {
            assert!(Facts::implied_by(predicate, facts).bounds().admits(Bits::new(width, value)));
        }
    }
}

#[test]
fn a_linear_thread_index_keeps_its_range() {
    let op = |opcode, a, b| Facts::of_op(opcode, Flags::NONE, 64, &[a, b]);
    let first = op(Mul, Facts::unsigned_range(64, 0, 4095), Facts::exactly(64, 256));
    assert_eq!(first.trailing_zeros(), 8);
    let index = op(Add, first, Facts::unsigned_range(64, 0, 255));
    assert_eq!((index.umin(), index.umax(), index.sign_bits()), (0, (1 << 20) - 1, 44));
    assert_eq!(op(LShr, index, Facts::exactly(64, 20)).constant(), Some(0));
}

#[test]
fn a_known_condition_picks_its_arm() {
    let arms = [Facts::unsigned_range(8, 1, 2), Facts::unsigned_range(8, 40, 50)];
    let select = |condition| Facts::of_op(Select, Flags::NONE, 8, &[condition, arms[0], arms[1]]);
    assert_eq!([select(Facts::exactly(1, 1)), select(Facts::exactly(1, 0))], arms);
    assert_eq!(select(Facts::unknown(1)), arms[0].join(&arms[1]));
}
