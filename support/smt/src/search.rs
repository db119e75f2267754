//! Looks for a counterexample by execution alone, and makes one small.

use crate::execute::{Executor, Finding, Leaf};
use crate::{Claim, Counterexample};
use fastrand::Rng;
use gpu_opt_semantics::{Domain, Flags, Machine, Opcode, Scalar, Term, mask, sign_extend};
use rustc_hash::FxHashMap;

/// How many inputs a claim held on. Those on which it says nothing do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tested {
    pub held: u64,
    /// The sides differed, but the first had choices left that might explain it.
    pub doubtful: u64,
}

fn float(ty: Scalar, value: f64) -> u128 {
    let wide = Term::known(Scalar::F64, value.to_bits().into());
    Machine::default().apply(Opcode::FpTrunc, Flags::NONE, ty, &[wide]).bits().unwrap_or_default()
}

fn without_payload(value: Term) -> Term {
    let ty = value.ty;
    let is_nan = |bits| !ty.is_integer() && bits & mask(ty.width() - 1) > float(ty, f64::INFINITY);
    if value.bits().is_some_and(is_nan) { Term::known(ty, u128::MAX) } else { value }
}

/// A random value of type `ty`, most often one near an edge.
pub fn interesting_bits(rng: &mut Rng, ty: Scalar) -> u128 {
    let width = ty.width();
    let (near, sign) = (rng.i128(-1..=1) as u128, 1 << (width - 1));
    let bits = if ty.is_integer() {
        let magnitude = match rng.u8(..8) {
            0 => rng.u128(..3),
            1 | 2 => rng.u128(..=u128::from(width) + 1),
            3 => (1_u128 << rng.u32(..width)).wrapping_add(near),
            4 => near.wrapping_add(sign),
            5 => rng.u128(..) & mask(rng.u32(..=width)),
            6 => (rng.u128(..) & mask(rng.u32(..=width))) << rng.u32(..width),
            _ => rng.u128(..),
        };
        if rng.u8(..4) == 0 { !magnitude } else { magnitude }
    } else {
        let magnitude = match rng.u8(..8) {
            0 => float(ty, [0.0, 0.0, 1.0, f64::INFINITY, f64::NAN][rng.usize(..5)]),
            1 => float(ty, [0.0, 1.0, f64::INFINITY][rng.usize(..3)]).wrapping_add(near),
            2 => float(ty, f64::from(rng.u8(..16)) / 2.0),
            3 => float(ty, 2.0_f64.powi(rng.i32(-30..70))).wrapping_add(near),
            4 | 5 => float(ty, rng.f64() * 2.0_f64.powi(rng.i32(-4..12))),
            6 => rng.u128(..) & mask(rng.u32(..width)),
            _ => rng.u128(..),
        };
        magnitude ^ if rng.bool() { sign } else { 0 }
    };
    bits & mask(width)
}

/// Faults hide where an input is near another or near a constant, or where many floats are zeros,
/// which independent draws would miss.
fn draw(rng: &mut Rng, Executor { leaves, constants, .. }: &Executor, assignment: &mut Vec<Term>) {
    let poisoned = (rng.u8(..8) == 0).then(|| rng.usize(..leaves.len().max(1)));
    let is_degenerate = rng.u8(..4) == 0;
    assignment.clear();
    for (position, leaf) in leaves.iter().enumerate() {
        let ty = leaf.term.ty;
        let earlier = assignment.get(rng.usize(..8 * position.max(1))).and_then(|term| term.bits());
        let mentioned = constants.get(rng.usize(..8 * constants.len().max(1))).copied();
        assignment.push(match earlier.or(mentioned) {
            _ if leaf.may_be_poison && poisoned == Some(position) => Term::poison(ty),
            _ if !leaf.suggested.is_empty() => {
                Term::known(ty, leaf.suggested[rng.usize(..leaf.suggested.len())])
            }
            _ if is_degenerate && !ty.is_integer() => {
                Term::known(ty, float(ty, [0.0, -0.0, 0.0, -0.0, 1.0, -1.0][rng.usize(..6)]))
            }
            Some(bits) => Term::known(ty, bits.wrapping_add(rng.i128(-1..=1) as u128)),
            None => Term::known(ty, interesting_bits(rng, ty)),
        });
    }
}

/// Values to try in the place of `value`, simplest first. Each is simpler than it.
fn simpler(value: Term) -> Vec<u128> {
    let ty = value.ty;
    let mut simple = match ty.is_integer() {
        true => [0, 1, -1, 2, -2, 3, 4].map(|n: i128| n as u128 & mask(ty.width())).to_vec(),
        false => [0.0, 1.0, -1.0, 2.0, -0.0, 0.5, 3.0].map(|x| float(ty, x)).to_vec(),
    };
    let Some(bits) = value.bits() else { return simple };
    if let Some(rank) = simple.iter().position(|&listed| listed == bits) {
        simple.truncate(rank);
    } else if ty.is_integer() {
        let signed = sign_extend(bits, ty.width());
        let steps = (1..ty.width()).map(|shift| signed / 2 / (1 << (shift - 1)));
        simple.extend(steps.take_while(|&step| step != 0).map(|step| (signed - step) as u128));
    } else {
        let cleared = (0..ty.width() * 2 / 3).rev().map(|low| bits & !mask(low));
        simple.extend(cleared.filter(|&cleared| cleared != bits));
    }
    simple
}

impl Executor<'_> {
    /// Simplifies a violating assignment for as long as it stays one.
    pub fn shrink(&mut self, assignment: &mut [Term]) {
        const MAX_ROUNDS: usize = 100;
        const MAX_TRIES: usize = 20_000;
        let mut tries = 0..MAX_TRIES;
        for _ in 0..MAX_ROUNDS {
            let start = assignment.to_vec();
            for (position, &old) in start.iter().enumerate() {
                let kept = simpler(old).into_iter().zip(&mut tries).any(|(bits, _)| {
                    assignment[position] = Term::known(old.ty, bits);
                    self.check(assignment) == Finding::Violated
                });
                if !kept {
                    assignment[position] = old;
                }
            }
            if start == assignment {
                break;
            }
        }
    }

    /// Checks each assignment that `next` writes, until it answers `false` or one is a violation.
    fn search(
        &mut self,
        mut next: impl FnMut(&Self, &mut Vec<Term>) -> bool,
    ) -> Result<Tested, Vec<Term>> {
        let (mut tested, mut assignment) = (Tested::default(), Vec::new());
        while next(self, &mut assignment) {
            match self.check(&assignment) {
                Finding::Vacuous => {}
                Finding::Holds => tested.held += 1,
                Finding::Doubtful => tested.doubtful += 1,
                Finding::Violated => return Err(assignment),
            }
        }
        Ok(tested)
    }

    pub fn sample(&mut self, seed: u64, count: u64) -> Result<Tested, Vec<Term>> {
        let (mut rng, mut left) = (Rng::with_seed(seed), 0..count);
        self.search(|executor, assignment| {
            draw(&mut rng, executor, assignment);
            left.next().is_some()
        })
    }

    /// The values of each term, on those of `count` samples to which the claim applies. All NaNs are one.
    pub fn traces(&mut self, count: u64) -> FxHashMap<Term, Vec<Term>> {
        let (mut rng, mut assignment) = (Rng::with_seed(0), Vec::new());
        let mut traces = FxHashMap::<_, Vec<_>>::default();
        for _ in 0..count {
            draw(&mut rng, self, &mut assignment);
            let applies = self.check(&assignment) != Finding::Vacuous;
            for (term, value) in self.values() {
                traces.entry(term).or_default().extend(applies.then(|| without_payload(value)));
            }
        }
        traces
    }

    pub fn small_counterexample(&mut self, mut assignment: Vec<Term>) -> Counterexample {
        self.shrink(&mut assignment);
        self.counterexample(&assignment)
    }
}

impl Claim<'_> {
    /// Executes the claim on `count` random and edge inputs.
    pub fn sample(&self, seed: u64, count: u64) -> Result<Tested, Counterexample> {
        let mut executor = Executor::new(self);
        executor.sample(seed, count).map_err(|found| executor.small_counterexample(found))
    }

    /// Executes the claim on every input, poison included; `None` if there are more than `limit`.
    pub fn exhaust(&self, limit: u64) -> Option<Result<Tested, Counterexample>> {
        let mut executor = Executor::new(self);
        let values = |leaf: &Leaf| {
            Some(1_u64.checked_shl(leaf.term.ty.width())? + u64::from(leaf.may_be_poison))
        };
        let sizes: Vec<_> = executor.leaves.iter().map(values).collect::<Option<_>>()?;
        let total = sizes.iter().try_fold(1_u64, |total, &size| total.checked_mul(size))?;
        let mut left = 0..(total <= limit).then_some(total)?;
        let outcome = executor.search(|Executor { leaves, .. }, assignment| {
            let Some(mut rest) = left.next() else { return false };
            assignment.clear();
            for (leaf, size) in leaves.iter().zip(&sizes) {
                let (ty, digit) = (leaf.term.ty, u128::from(rest % size));
                let is_number = digit <= mask(ty.width());
                assignment.push(if is_number { Term::known(ty, digit) } else { Term::poison(ty) });
                rest /= size;
            }
            true
        });
        Some(outcome.map_err(|found| executor.small_counterexample(found)))
    }
}
