//! Integers that are the same throughout a launch, as interned polynomials.
//!
//! The normal form makes equal sizes cancel. Each operation answers `None` once its result would
//! pass a fixed size, which keeps the time per op constant.

use super::Interval;
use gpu_opt_ir::Query;
use gpu_opt_semantics::{Opcode, Scalar, Term};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

const MAX_TERMS: usize = 32;
const MAX_DEGREE: usize = 10;
const MAX_NESTING: u8 = 12;

/// Something that the launch fixes. It counts as its signed value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Argument(usize),
    /// Of a memref argument, along a dimension.
    Size(usize, usize),
    Stride(usize, usize),
    Offset(usize),
    Query(Query, usize),
    Constant(Term),
    /// A bitwise operation or cast, which has no undefined behaviour and gives no poison.
    Computed(Opcode, Scalar, Vec<Input>),
}

impl Input {
    /// How many inputs it is made of.
    pub fn size(&self) -> usize {
        match self {
            Self::Computed(_, _, operands) => 1 + operands.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// Its value in a small launch. A check that even this fails is not worth making.
    fn sample(&self) -> i128 {
        match self {
            Self::Size(..) | Self::Stride(..) => 12,
            Self::Query(..) => 64,
            _ => 4,
        }
    }
}

/// A variable of the polynomials.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    /// An input within these bounds, which the guard checks unless they are proved.
    Input {
        input: Input,
        bounds: Interval,
        is_proved: bool,
    },
    /// The first divided by the greater of the second and 1, toward zero.
    Quotient(Invariant, Invariant),
    Lesser(Invariant, Invariant),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactorId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Invariant(u32);

impl Invariant {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const MINUS_ONE: Self = Self(2);
}

/// Sorted factors, and a coefficient that is not zero.
type Monomial = (SmallVec<[FactorId; 4]>, i128);
/// Sorted, so a constant comes first.
type Polynomial = SmallVec<[Monomial; 2]>;

#[derive(Clone, Copy)]
struct Summary {
    bounds: Interval,
    sample: i128,
    nesting: u8,
}

pub struct Invariants {
    polynomials: IndexMap<Polynomial, Summary, FxBuildHasher>,
    factors: IndexMap<Factor, Summary, FxBuildHasher>,
}

impl Default for Invariants {
    fn default() -> Self {
        let mut new = Self { polynomials: IndexMap::default(), factors: IndexMap::default() };
        for named in [0, 1, -1] {
            new.constant(named);
        }
        new
    }
}

impl Invariants {
    pub fn monomials(&self, x: Invariant) -> &[Monomial] {
        self.polynomials.get_index(x.0 as usize).expect("a foreign invariant").0
    }

    pub fn factor(&self, id: FactorId) -> &Factor {
        self.factors.get_index(id.0 as usize).expect("a foreign factor").0
    }

    /// The bounds of `x` while its inputs are within theirs.
    pub fn bounds(&self, x: Invariant) -> Interval {
        self.summary(x).bounds
    }

    /// The value of `x` in a small launch.
    pub fn sample(&self, x: Invariant) -> i128 {
        self.summary(x).sample
    }

    pub fn as_constant(&self, x: Invariant) -> Option<i128> {
        match self.monomials(x) {
            [] => Some(0),
            [(factors, value)] if factors.is_empty() => Some(*value),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: i128) -> Option<Invariant> {
        self.intern(smallvec![(smallvec![], value)])
    }

    pub fn input(&mut self, input: Input, bounds: Interval, is_proved: bool) -> Option<Invariant> {
        let sample = input.sample().min(bounds.max).max(bounds.min);
        let summary = Summary { bounds, sample, nesting: 0 };
        self.variable(Factor::Input { input, bounds, is_proved }, summary)
    }

    pub fn add(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        if a == Invariant::ZERO || b == Invariant::ZERO {
            return Some(Invariant(a.0.max(b.0)));
        }
        self.intern(self.monomials(a).iter().chain(self.monomials(b)).cloned().collect())
    }

    pub fn neg(&mut self, x: Invariant) -> Option<Invariant> {
        self.mul(x, Invariant::MINUS_ONE)
    }

    pub fn sub(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        let negated = self.neg(b)?;
        self.add(a, negated)
    }

    pub fn mul(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        if a == Invariant::ONE || b == Invariant::ONE {
            return Some(if a == Invariant::ONE { b } else { a });
        }
        let (a, b) = (self.monomials(a), self.monomials(b));
        (a.len() * b.len() <= 2 * MAX_TERMS).then_some(())?;
        let mut product = Polynomial::new();
        for (left, right) in a.iter().flat_map(|left| b.iter().map(move |right| (left, right))) {
            let mut factors: SmallVec<_> = left.0.iter().chain(&right.0).copied().collect();
            factors.sort_unstable();
            product.push((factors, left.1.checked_mul(right.1)?));
        }
        self.intern(product)
    }

    /// See [`Factor::Quotient`].
    pub fn quotient(&mut self, n: Invariant, d: Invariant) -> Option<Invariant> {
        match (self.as_constant(n), self.as_constant(d)) {
            (Some(0), _) | (_, Some(..=1)) => return Some(n),
            (Some(n), Some(d)) => return self.constant(n / d),
            _ => {}
        }
        let (top, bottom) = (self.summary(n), self.summary(d));
        let summary = Summary {
            bounds: top.bounds.divided(bottom.bounds.min.max(1)),
            // A factor of 1 would make any product look small.
            sample: (top.sample / bottom.sample.max(1)).max(2),
            nesting: top.nesting.max(bottom.nesting) + 1,
        };
        self.variable(Factor::Quotient(n, d), summary)
    }

    /// The lesser of two, if the bounds of the inputs decide it.
    pub fn known_lesser(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        let gap = self.sub(a, b)?;
        let gap = self.bounds(gap);
        (gap.max <= 0).then_some(a).or((gap.min >= 0).then_some(b))
    }

    pub fn lesser(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        self.known_lesser(a, b).or_else(|| {
            let (left, right) = (self.summary(a), self.summary(b));
            let summary = Summary {
                bounds: left.bounds.lesser(right.bounds),
                sample: left.sample.min(right.sample),
                nesting: left.nesting.max(right.nesting) + 1,
            };
            self.variable(Factor::Lesser(a, b), summary)
        })
    }

    pub fn greater(&mut self, a: Invariant, b: Invariant) -> Option<Invariant> {
        let (lesser, sum) = (self.lesser(a, b)?, self.add(a, b)?);
        self.sub(sum, lesser)
    }

    /// `x` as a polynomial with no constant, plus that constant.
    pub fn split_constant(&mut self, x: Invariant) -> (Invariant, i128) {
        match self.monomials(x) {
            [(factors, constant), rest @ ..] if factors.is_empty() => {
                let constant = *constant;
                self.intern(rest.into()).map_or((x, 0), |rest| (rest, constant))
            }
            _ => (x, 0),
        }
    }

    /// `x` as a polynomial whose first coefficient is 1, times a constant, if it is such a product.
    pub fn split_scale(&mut self, x: Invariant) -> (Invariant, i128) {
        let scale = self.monomials(x).first().map_or(1, |first| first.1);
        let divide =
            |(factors, c): &Monomial| (c % scale == 0).then(|| (factors.clone(), c / scale));
        let rest = self.monomials(x).iter().map(divide).collect::<Option<_>>();
        rest.and_then(|rest| self.intern(rest)).map_or((x, 1), |rest| (rest, scale))
    }

    /// A polynomial that is at least `x`, and cheaper to compute.
    pub fn without_negative_terms(&mut self, x: Invariant) -> Invariant {
        let is_natural = |id: &FactorId| self.factors[id.0 as usize].bounds.min >= 0;
        let is_kept = |(factors, c): &&Monomial| *c > 0 || !factors.iter().all(is_natural);
        let kept = self.monomials(x).iter().filter(is_kept).cloned().collect();
        self.intern(kept).unwrap_or(x)
    }

    pub fn as_input(&self, x: Invariant) -> Option<&Input> {
        let [(factors, 1)] = self.monomials(x) else { return None };
        let &[id] = &factors[..] else { return None };
        if let Factor::Input { input, .. } = self.factor(id) { Some(input) } else { None }
    }

    pub fn degree(&self, x: Invariant) -> usize {
        self.monomials(x).iter().map(|monomial| monomial.0.len()).max().unwrap_or(0)
    }

    pub fn is_linear_in_one_factor(&self, x: Invariant) -> bool {
        self.monomials(x).iter().map(|monomial| monomial.0.len()).sum::<usize>() <= 1
    }

    pub fn factor_bounds(&self, id: FactorId) -> Interval {
        self.factors[id.0 as usize].bounds
    }

    fn summary(&self, x: Invariant) -> Summary {
        self.polynomials[x.0 as usize]
    }

    fn variable(&mut self, factor: Factor, summary: Summary) -> Option<Invariant> {
        (summary.nesting <= MAX_NESTING).then_some(())?;
        let id = FactorId(self.factors.insert_full(factor, summary).0 as u32);
        self.intern(smallvec![(smallvec![id], 1)])
    }

    fn intern(&mut self, mut polynomial: Polynomial) -> Option<Invariant> {
        let is_modest = |(factors, c): &Monomial| {
            factors.len() <= MAX_DEGREE && Interval::exactly(*c).is_bounded()
        };
        polynomial.iter().all(is_modest).then_some(())?;
        polynomial.sort_unstable();
        polynomial.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            kept.1 += if alike { later.1 } else { 0 };
            alike
        });
        polynomial.retain(|monomial| monomial.1 != 0);
        if let Some(known) = self.polynomials.get_index_of(&polynomial) {
            return Some(Invariant(known as u32));
        }
        (polynomial.len() <= MAX_TERMS).then_some(())?;
        let mut sum = Summary { bounds: Interval::exactly(0), sample: 0, nesting: 0 };
        for (factors, coefficient) in &polynomial {
            let (mut bounds, mut sample) = (Interval::exactly(*coefficient), *coefficient);
            for factor in factors.iter().map(|id| self.factors[id.0 as usize]) {
                (bounds, sample) = (bounds * factor.bounds, sample.saturating_mul(factor.sample));
                sum.nesting = sum.nesting.max(factor.nesting);
            }
            (sum.bounds, sum.sample) = (sum.bounds + bounds, sum.sample.saturating_add(sample));
        }
        Some(Invariant(self.polynomials.insert_full(polynomial, sum).0 as u32))
    }
}
