//! Picking the cheapest form of one division.

mod signed;
mod unsigned;

use super::operand::{Exponent, Range, is_extended_word};
use super::site::{Number, Site, Step, Thrift};
use gpu_opt_amdgcn::{fence, freeze, high_word, reciprocal::Method};
use gpu_opt_expansions::DivRem;
use gpu_opt_ir::Builder;
use gpu_opt_mlir::Value;
use gpu_opt_semantics::{I32, Int, Scalar, Term, Typed};

const WORD_MAX: i128 = u32::MAX as i128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// For signed operands only.
    TowardZero,
    Down,
    /// There is no remainder to this one.
    Up,
}

/// A division, and what is known of it.
#[derive(Clone, Copy)]
pub struct Problem {
    pub n: Value,
    pub d: Value,
    pub n_range: Range,
    pub d_range: Range,
    /// Whether an operand may be negative.
    pub signed: bool,
    pub rounding: Rounding,
    /// Whether the remainder is promised to be 0.
    pub exact: bool,
}

#[derive(Clone, Copy)]
struct Operand<'d> {
    value: Number<'d>,
    range: Range,
    /// Whether `value` is cut from a wider number that LLVM may know to fit.
    is_cut: bool,
}

impl<'d> Operand<'d> {
    fn new(value: Number<'d>, range: Range) -> Self {
        Self { value, range, is_cut: false }
    }

    /// This operand's `word`, ready to be converted to a float.
    fn for_conversion<'e>(&self, word: Number<'e>) -> I32<'e, Site<'e>> {
        if self.is_cut { fence(word.retyped()) } else { word.retyped() }
    }
}

type Pair<'d> = DivRem<'d, Site<'d>, 0>;

/// A division that is being built. Its operands change type as it goes.
#[derive(Clone, Copy)]
struct Division<'d> {
    site: &'d Site<'d>,
    n: Operand<'d>,
    d: Operand<'d>,
    /// For a run-time divisor whose magnitude is a power of two.
    exponent: Option<Exponent>,
    rounding: Rounding,
    exact: bool,
}

/// Builds the quotient and the remainder. Those that `site` does not want may be poison.
pub fn expand(site: &Site, problem: Problem) -> [Term; 2] {
    let (at, ty) = (&site.builder, problem.n.ty());
    let exponent = Exponent::of(at.ir, problem.d);
    let is_shift = match problem.d_range.constant() {
        Some(d) => d.unsigned_abs().count_ones() <= 1,
        None => exponent.is_some(),
    };
    let is_index = at.ir.ty(problem.n).is_some_and(|ty| ty.scalar == Scalar::Index);
    if at.lanes.is_none() && is_index {
        let (builder, n) = at.for_widening(problem.n, problem.signed);
        let (builder, d) = builder.for_widening(problem.d, problem.signed);
        return expand_whole(&Site { builder, ..*site }, Problem { n, d, ..problem }, exponent);
    }
    if at.lanes.is_none() || is_shift && !(is_index && problem.signed) {
        return expand_whole(site, problem, exponent);
    }
    // Lanes take their own branches and constants, and those of a splat share one reciprocal.
    let lane_site = Site { builder: at.with_lanes(None), ..*site };
    let scalar = at.term(problem.n).ty;
    let divisors = Int::new(site, at.term(problem.d));
    let wanted = [site.wanted.quotient, site.wanted.remainder];
    let mut vectors = wanted.map(|wanted| wanted.then(|| at.poison(ty)));
    for lane in 0..ty.shape().into_iter().flatten().product::<i64>() as usize {
        let extract = |site: &Site| site.builder.term(site.builder.extract_lane(problem.d, lane));
        let d = lane_site.prepare(Step::Lane(lane), divisors, extract);
        let d = lane_site.builder.value(d.term());
        let n = at.extract_lane(problem.n, lane);
        let d_range = match at.ir.constant(d) {
            Some(_) => Range::of(at.ir, d, problem.signed),
            None => problem.d_range,
        };
        let results = expand(&lane_site, Problem { n, d, d_range, ..problem });
        for (vector, result) in vectors.iter_mut().zip(results) {
            *vector = vector.map(|v| at.insert_lane(v, lane, lane_site.builder.value(result)));
        }
    }
    vectors.map(|vector| vector.map_or(Term::poison(scalar), |vector| at.symbol(scalar, vector)))
}

fn expand_whole(site: &Site, problem: Problem, exponent: Option<Exponent>) -> [Term; 2] {
    let operand = |value, range: Range| {
        let value = Int::new(site, site.builder.term(value));
        Operand::new(range.constant().map_or(value, |known| value.literal(known)), range)
    };
    let (n, d) = (operand(problem.n, problem.n_range), operand(problem.d, problem.d_range));
    if d.range.constant() == Some(0) {
        return [Term::poison(n.value.ty()); 2];
    }
    let Problem { rounding, exact, .. } = problem;
    let division = Division { site, n, d, exponent, rounding, exact };
    let results = match division.may_try_words() {
        true => {
            let wide = division.resized(Scalar::I64, problem.signed);
            resized(wide.try_words(), division.ty(), problem.signed)
        }
        false => division.solve(),
    };
    [results.quotient.term(), results.remainder.term()]
}

fn resized<'d>(results: Pair<'d>, ty: Scalar, signed: bool) -> Pair<'d> {
    let [quotient, remainder] = [results.quotient, results.remainder].map(|x| x.resize(ty, signed));
    Pair { quotient, remainder }
}

impl<'d> Division<'d> {
    fn ty(&self) -> Scalar {
        self.n.value.ty()
    }

    /// Builds the wanted ones of two results.
    fn results(
        &self,
        quotient: impl FnOnce() -> Number<'d>,
        remainder: impl FnOnce() -> Number<'d>,
    ) -> Pair<'d> {
        let unused = Int::new(self.site, Term::poison(self.ty()));
        Pair {
            quotient: if self.site.wanted.quotient { quotient() } else { unused },
            remainder: if self.site.wanted.remainder { remainder() } else { unused },
        }
    }

    /// Takes a step on the divisor alone.
    fn prepare(
        &self,
        step: Step,
        build: impl for<'e> FnOnce(Number<'e>) -> Number<'e>,
    ) -> Number<'d> {
        self.site.prepare(step, self.d.value, |site| build(site.take(self.d.value)).term())
    }

    /// The same division in another type. Numbers that do not fit it are cut.
    fn resized(self, ty: Scalar, signed: bool) -> Self {
        if ty == self.ty() {
            return self;
        }
        let convert = |operand: Operand<'d>, build: &dyn Fn() -> Number<'d>| {
            let known = |bits| Int::new(self.site, Term::known(ty, bits as u128));
            let value = operand.range.constant().map_or_else(build, known);
            let (at, wide) = (&self.site.builder, operand.value.term());
            let is_cut = ty.width() < wide.ty.width()
                && operand.range.fits(32, signed)
                && wide.bits().is_none()
                && !is_extended_word(at.ir, at.value(wide));
            Operand { value, is_cut, ..operand }
        };
        let step = Step::Resize(ty, signed);
        Self {
            n: convert(self.n, &|| self.n.value.resize(ty, signed)),
            d: convert(self.d, &|| self.prepare(step, |d| d.resize(ty, signed))),
            ..self
        }
    }

    fn at<'e>(self, site: &'e Site<'e>) -> Division<'e> {
        let [n, d] = [self.n, self.d].map(|x| Operand {
            value: site.take(x.value),
            range: x.range,
            is_cut: x.is_cut,
        });
        let Self { exponent, rounding, exact, .. } = self;
        Division { site, n, d, exponent, rounding, exact }
    }

    fn solve(self) -> Pair<'d> {
        if self.n.range.min < 0 || self.d.range.min < 0 { self.signed() } else { self.unsigned() }
    }

    /// Whether the division needs 64 bits in general, but may not for the operands at hand.
    fn may_try_words(&self) -> bool {
        let may_fit = |x: Operand| x.range.min <= WORD_MAX && x.range.max >= 0;
        self.n.range.magnitudes().max > WORD_MAX
            && self.d.range.constant().is_none()
            && self.exponent.is_none()
            && may_fit(self.n)
            && may_fit(self.d)
            && self.site.builder.can_branch()
    }

    /// Branches on whether both 64-bit operands are in `0..2^32`, and divides in 32 bits if so.
    fn try_words(self) -> Pair<'d> {
        let (site, at) = (self.site, &self.site.builder);
        site.record("division_tries_32_bits");
        let unknown = [self.n, self.d].into_iter().filter(|x| !x.range.fits(32, false));
        let all_bits = unknown.map(|x| x.value).reduce(|a, b| a | b).expect("an operand is wide");
        // A poison dividend makes a poison result, but to branch on it would be undefined.
        // Without the fence, LLVM would compare all 64 bits.
        let fits = fence(freeze(high_word(all_bits.retyped()))).eq(0);
        let mut narrow = self.resized(Scalar::I32, false);
        for operand in [&mut narrow.n, &mut narrow.d] {
            operand.range = operand.range.at_least(0).at_most(WORD_MAX);
        }
        if self.d.range.fits(32, false) && site.thrift == Thrift::None {
            // LLVM would learn from the branch that the cut is needless, and multiply in 64 bits.
            narrow.n.value = fence(narrow.n.value.retyped()).retyped();
        }
        let prepared = (site.thrift == Thrift::None).then(|| narrow.reciprocal());
        let wanted = [site.wanted.quotient, site.wanted.remainder];
        let types = &[at.ty(Scalar::I64); 2][..wanted.iter().filter(|&&wanted| wanted).count()];
        let arm = |builder: &Builder<'d>, is_narrow| {
            let site = Site { builder: *builder, origin: None, ..*site };
            let results = match (is_narrow, prepared) {
                (true, None) => {
                    resized(narrow.at(&site).rounded(Division::in_words), Scalar::I64, false)
                }
                (true, Some((method, reciprocal))) => {
                    let mut results = narrow
                        .at(&site)
                        .rounded(|it| it.by_reciprocal((method, site.take(reciprocal))));
                    if site.wanted.quotient && method == Method::Refined {
                        // LLVM would move the one correction to 64 bits.
                        results.quotient = fence(results.quotient.retyped()).retyped();
                    }
                    resized(results, Scalar::I64, false)
                }
                (false, _) => self.at(&site).solve(),
            };
            let results = [results.quotient, results.remainder].into_iter().zip(wanted);
            results.filter(|&(_, wanted)| wanted).map(|(x, _)| builder.value(x.term())).collect()
        };
        let merged = at.if_else(at.value(fits.term()), types, arm);
        let result = |position: usize| Int::new(site, at.symbol(Scalar::I64, merged[position]));
        self.results(|| result(0), || result(merged.len() - 1))
    }

    /// The exponent of a divisor whose magnitude is a power of two.
    fn log2(&self) -> Option<Number<'d>> {
        let (d, at) = (self.d.value, &self.site.builder);
        if let Some(known) = self.d.range.constant() {
            let magnitude = known.unsigned_abs();
            return magnitude.is_power_of_two().then(|| d.literal(magnitude.ilog2().into()));
        }
        Some(match self.exponent? {
            _ if !self.site.wanted.quotient => Int::new(self.site, Term::poison(d.ty())),
            Exponent::Sum(offset, amount) => {
                Int::new(self.site, at.term(amount)).resize(d.ty(), false) + i128::from(offset)
            }
            Exponent::Counted => d.cttz(),
        })
    }
}
