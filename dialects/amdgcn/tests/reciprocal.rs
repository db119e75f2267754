//! Runs the code that the legalizer builds divisions with, on every divisor where that is possible.
//!
//! The nearest reciprocal is one of the two neighbours, so the exhaustive tests try only those.

use gpu_opt_amdgcn::reciprocal::{self, Method, Wanted};
use gpu_opt_semantics::{
    Domain, Flags, I32, I64, Machine, Opcode, RcpRounding, Scalar, Term, Typed,
};
use std::{cell::Cell, thread};

/// The host's own arithmetic, for the few opcodes of 32-bit division: once inlined, it takes about a
/// nanosecond for a divisor where [`Machine`] takes a microsecond.
struct Native {
    rounds_up: bool,
    /// Up to 256 consecutive divisors convert to the same float.
    last_reciprocal: Cell<(u32, u32)>,
}

impl Native {
    fn new(rounds_up: bool) -> Self {
        Self { rounds_up, last_reciprocal: Cell::default() }
    }

    #[inline(always)]
    fn reciprocal(&self, bits: u32) -> u32 {
        if self.last_reciprocal.get().0 != bits {
            let x = f32::from_bits(bits);
            let (nearest, product) = ((1.0 / x).to_bits(), f64::from(1.0 / x) * f64::from(x));
            let neighbour = match self.rounds_up {
                true => nearest + u32::from(product < 1.0),
                false => nearest - u32::from(product > 1.0),
            };
            self.last_reciprocal.set((bits, neighbour));
        }
        self.last_reciprocal.get().1
    }
}

impl Domain for Native {
    #[inline(always)]
    fn apply(&self, opcode: Opcode, _: Flags, ty: Scalar, operands: &[Term]) -> Term {
        let bits = |term: Term| term.bits().unwrap() as u64;
        let (a, b) = (bits(operands[0]), bits(operands[operands.len() - 1]));
        let float = |bits: u64| f32::from_bits(bits as u32);
        let result = match opcode {
            Opcode::Add => a.wrapping_add(b),
            Opcode::Sub => a.wrapping_sub(b),
            Opcode::Mul => a.wrapping_mul(b),
            Opcode::LShr => a >> b,
            Opcode::UMin => a.min(b),
            Opcode::ICmp(gpu_opt_semantics::IntPredicate::Uge) => (a >= b).into(),
            Opcode::ZExt | Opcode::Trunc | Opcode::Bitcast => a,
            Opcode::UIToFp => (a as u32 as f32).to_bits().into(),
            Opcode::FMul => (float(a) * float(b)).to_bits().into(),
            Opcode::Rcp => self.reciprocal(a as u32).into(),
            Opcode::FpToUI => {
                // Floats that are not negative have the order of their bits.
                assert!(a < ((1u64 << ty.width()) as f32).to_bits().into(), "poison");
                ((a & 0x7F_FFFF | 0x80_0000) << 8)
                    .unbounded_shr(158u32.wrapping_sub((a >> 23) as u32))
            }
            _ => panic!("not an opcode of 32-bit division"),
        };
        Term::known(ty, result.into())
    }
}

#[inline(always)]
fn number<'d, D: Domain + 'd>(x: impl Typed<'d, D>) -> u128 {
    x.term().bits().expect("the result is poison")
}

#[inline(always)]
fn divide<D: Domain>(domain: &D, n: u32, d: u32, largest: u32) -> (u32, u32) {
    let (n, d) = (I32::from_bits(domain, n.into()), I32::from_bits(domain, d.into()));
    let method = Method::for_dividends(largest);
    let results = Wanted::BOTH.complete(n, d, method.estimate(n, largest, method.prepare(d)));
    (number(results.quotient) as u32, number(results.remainder) as u32)
}

fn with_each_neighbour(check: impl Fn(&Native) + Sync) {
    thread::scope(|scope| {
        for rounds_up in [false, true] {
            let check = &check;
            scope.spawn(move || check(&Native::new(rounds_up)));
        }
    });
}

/// Errors grow with the dividend, and show first beside a multiple of the divisor.
fn hard_dividends(d: u64, largest: u64) -> [u64; 4] {
    let multiple = largest / d * d;
    [multiple.saturating_sub(1), multiple, largest, (d - 1).min(largest)]
}

fn sample(random: &mut fastrand::Rng, width: u32) -> u64 {
    let top = u64::MAX >> random.u32(64 - width..64);
    let near = match random.u8(..3) {
        0 => random.u64(..=top),
        1 => top,
        _ => (u64::MAX >> (64 - width)) / random.u64(1..=top),
    };
    near.saturating_add_signed(random.i64(-2..=2)).clamp(1, u64::MAX >> (64 - width))
}

#[test]
fn inverse32_is_within_its_bound_for_every_divisor() {
    with_each_neighbour(|native| {
        for d in 1..1u64 << 32 {
            let z = number(reciprocal::inverse32(I32::from_bits(native, d.into()))) as u64;
            if (1u64 << 32).wrapping_sub(z.wrapping_mul(d)) > 2 * d {
                panic!("the inverse of {d} is {z}", d = { d }, z = { z });
            }
        }
    });
}

#[test]
fn float_methods_are_exact_at_their_limits_for_every_divisor() {
    let limit = |method| (1..).take_while(|&n| Method::for_dividends(n) != method).last().unwrap();
    with_each_neighbour(|native| {
        for largest in [limit(Method::FloatBelow), limit(Method::Integer)] {
            for d in (1..=largest + 1000).chain([1 << 31, u32::MAX]) {
                for n in hard_dividends(d.into(), largest.into()).map(|n| n as u32) {
                    assert_eq!(divide(native, n, d, largest), (n / d, n % d), "{n} / {d}");
                }
            }
        }
    });
}

#[test]
fn the_native_domain_agrees_with_the_reference() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rounds_up, rounding) in [(false, RcpRounding::Down), (true, RcpRounding::Up)] {
        let (native, machine) = (Native::new(rounds_up), Machine::new(rounding));
        for method in [Method::FloatAbove, Method::FloatBelow, Method::Integer].repeat(5000) {
            let d = sample(&mut random, 32).into();
            let quick = number(method.prepare(I32::from_bits(&native, d)));
            assert_eq!(quick, number(method.prepare(I32::from_bits(&machine, d))), "{d}");
        }
    }
}

#[test]
fn corrections_suffice_at_32_bits() {
    let mut random = fastrand::Rng::with_seed(2);
    for machine in RcpRounding::ALL.map(Machine::new) {
        for d in (0..5000).map(|_| sample(&mut random, 32)).chain([65537, 24683721]) {
            for largest in [1 << 31, u32::MAX] {
                for (n, d) in hard_dividends(d, largest.into()).map(|n| (n as u32, d as u32)) {
                    assert_eq!(divide(&machine, n, d, largest), (n / d, n % d), "{n} / {d}");
                }
            }
        }
    }
}

#[test]
fn one_correction_suffices_after_refining() {
    let mut random = fastrand::Rng::with_seed(4);
    for machine in RcpRounding::ALL.map(Machine::new) {
        for d in (0..5000).map(|_| sample(&mut random, 32)).chain([1, 1 << 31, 65537, 24683721]) {
            for n in hard_dividends(d, u32::MAX.into()) {
                let [top, bottom] = [n, d].map(|x| I32::from_bits(&machine, x.into()));
                let prepared = Method::Refined.prepare(bottom);
                let estimate = Method::Refined.estimate(top, u32::MAX, prepared);
                let results = Wanted::BOTH.complete(top, bottom, estimate);
                let found = [results.quotient, results.remainder].map(number);
                assert_eq!(found, [n / d, n % d].map(u128::from), "{n} / {d}");
            }
        }
    }
}

fn long_division(machine: &Machine, n: u64, d: u64) -> [Term; 2] {
    let [n, d] = [n, d].map(|x| I64::from_bits(machine, x.into()));
    let inverse = reciprocal::float_inverse([d.high(), d.low()]);
    let results = reciprocal::long_division(n, d, inverse, None);
    [results.quotient.term(), results.remainder.term()]
}

#[test]
fn long_division_is_exact() {
    let mut random = fastrand::Rng::with_seed(3);
    for machine in RcpRounding::ALL.map(Machine::new) {
        let edges = [1, 2, 3, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, 1 << 63, u64::MAX];
        let divisors: Vec<_> = (0..5000).map(|_| sample(&mut random, 64)).chain(edges).collect();
        for d in divisors {
            // The lower word of the quotient is hardest where it is about to carry.
            let limits = [u64::MAX, d.saturating_mul(1 << 32), sample(&mut random, 64)];
            for n in limits.into_iter().flat_map(|largest| hard_dividends(d, largest)) {
                let found = long_division(&machine, n, d).map(Term::bits);
                assert_eq!(found, [n / d, n % d].map(|x| Some(x.into())), "{n} / {d}");
            }
        }
    }
}

#[test]
fn short_division_is_exact() {
    let mut random = fastrand::Rng::with_seed(5);
    for machine in RcpRounding::ALL.map(Machine::new) {
        for d in (0..5000).map(|_| sample(&mut random, 32)).chain([1, 1 << 31, 65537]) {
            for n in hard_dividends(d, u32::MAX.into()) {
                let [top, bottom, zero] = [n, d, 0].map(|x| I32::from_bits(&machine, x.into()));
                let inverse = reciprocal::float_inverse([zero, bottom]);
                let results = reciprocal::short_division(top, bottom, inverse);
                let found = [results.quotient, results.remainder].map(number);
                assert_eq!(found, [n / d, n % d].map(u128::from), "{n} / {d}");
            }
        }
    }
}

#[test]
fn a_divisor_of_zero_does_not_trap() {
    let machine = Machine::default();
    reciprocal::inverse32(I32::from_bits(&machine, 0));
    long_division(&machine, u64::MAX, 0);
    assert!(!machine.met_undefined_behaviour());
}
