//! Runs each form against the host's division: exhaustively at 8 bits, on hard cases above.

use gpu_opt_expansions::*;
use gpu_opt_semantics::{I32, Int, Machine, Scalar, Term, Typed, mask, sign_extend};

fn int(machine: &Machine, width: u32, value: i128) -> Int<'_, Machine> {
    Int::new(machine, Term::known(Scalar::Int(width as u8), value as u128))
}

fn unsigned<const W: u8>(x: gpu_opt_semantics::Integer<Machine, W>) -> i128 {
    x.term().bits().expect("the result is poison") as i128
}

fn signed(x: Int<Machine>) -> i128 {
    sign_extend(unsigned(x) as u128, x.ty().width())
}

/// Numbers of every length up to `bits`, many of them beside a power of two.
fn sample(random: &mut fastrand::Rng, bits: u32) -> i128 {
    let top = mask(random.u32(1..=bits));
    (if random.bool() { random.u128(1..=top) } else { top.saturating_sub(random.u128(..3)).max(1) })
        as i128
}

/// The error of a multiplier grows with the dividend, and shows first beside a multiple.
fn hard_dividends(d: i128, largest: i128) -> impl Iterator<Item = i128> {
    let last = largest / d * d;
    [0, 1, d - 1, d, last - 1, last, last + 1, largest]
        .into_iter()
        .filter(move |n| (0..=largest).contains(n))
}

#[test]
fn constant_divisors() {
    let (machine, mut random) = (Machine::default(), fastrand::Rng::with_seed(1));
    for width in [8, 16, 32, 64] {
        for _ in 0..2000 {
            let (d, largest) = (sample(&mut random, width), sample(&mut random, width));
            if d.count_ones() == 1 {
                continue;
            }
            for largest in [largest, mask(width) as i128] {
                let magic = Magic::find(d as u64, largest as u64, width, width).unwrap();
                for n in hard_dividends(d, largest) {
                    assert_eq!(
                        unsigned(magic.quotient(int(&machine, width, n))),
                        n / d,
                        "{n} / {d}"
                    );
                }
            }
            let half = 1 << (width - 1);
            for reach in [largest.min(half), half].into_iter().filter(|_| d < half) {
                let magic = SignedMagic::new(d as u64, reach as u64, width);
                for n in hard_dividends(d, reach).flat_map(|n| [n, -n]).filter(|&n| n < half) {
                    assert_eq!(signed(magic.quotient(int(&machine, width, n))), n / d, "{n} / {d}");
                }
            }
        }
    }
}

#[test]
fn exact_quotients() {
    let (machine, mut random) = (Machine::default(), fastrand::Rng::with_seed(2));
    for _ in 0..2000 {
        let d = sample(&mut random, 63);
        let q = sample(&mut random, 63) / d;
        assert_eq!(unsigned(exact_quotient(int(&machine, 64, 2 * q * d), d, false)), 2 * q);
        assert_eq!(signed(exact_quotient(int(&machine, 64, -q * d), d, true)), -q);
        assert_eq!(signed(exact_quotient(int(&machine, 64, q * d), -d, true)), -q);
    }
}

#[test]
fn invariant_divisors() {
    let (machine, mut random) = (Machine::default(), fastrand::Rng::with_seed(3));
    let word = |value: i128| I32::from_bits(&machine, value as u128);
    for _ in 0..5000 {
        let d = sample(&mut random, 31) + i128::from(random.bool());
        let divisor = InvariantDivisor::new(word(d));
        for n in hard_dividends(d, i32::MAX.into()) {
            assert_eq!(unsigned(divisor.quotient(word(n))), n / d, "{n} / {d}");
        }
    }
    for outside in [0, (1 << 31) + 1, -1] {
        assert!(InvariantDivisor::new(word(outside)).multiplier.term().bits().is_some());
    }
    assert!(!machine.met_undefined_behaviour());
}

#[test]
fn every_rounding_at_six_bits() {
    let machine = Machine::default();
    let divide = |n, d| DivRem::from_quotient(n, d, Int::udiv(n, d));
    let values = |pair: &DivRem<Machine, 0>| (signed(pair.quotient), signed(pair.remainder));
    for (a, b) in (-32..32).flat_map(|a| (-32..32).map(move |b| (a, b))) {
        if b == 0 || (a, b) == (-32, -1) {
            continue;
        }
        let (n, d) = (int(&machine, 6, a), int(&machine, 6, b));
        let (n_sign, d_sign) = (sign_of(n), sign_of(d));
        let toward_zero =
            truncated(divide(apply_sign(n, n_sign), apply_sign(d, d_sign)), n_sign, d_sign);
        assert_eq!(values(&toward_zero), (a / b, a % b));
        if b > 0 {
            let down = floored_by_positive(divide(n ^ n_sign, d), n_sign, d);
            assert_eq!(values(&down), (a.div_euclid(b), a.rem_euclid(b)));
            assert_eq!(signed(down.ceiling()), -(-a).div_euclid(b));
        }
    }
}
