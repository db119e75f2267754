//! Expressions over mathematical integers, with bounds that show where no wrapping is needed.

use gpu_opt_semantics::Opcode;
use std::fmt;

/// The least and the greatest value.
type Bounds = (i128, i128);

#[derive(Clone)]
pub struct Reading {
    pub text: String,
    pub bounds: Option<Bounds>,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `2^exponent`.
pub fn power(exponent: u32) -> String {
    1_u128
        .checked_shl(exponent)
        .map_or_else(|| format!("(+ {} 1)", u128::MAX), |power| power.to_string())
}

/// Those values of a type that an `i128` can hold, and whether they are all.
fn values_of(width: u32, signed: bool) -> (Bounds, bool) {
    let greatest = i128::MAX.unbounded_shr((127 + u32::from(signed)).saturating_sub(width));
    ((if signed { !greatest } else { 0 }, greatest), signed || width < 128)
}

impl Reading {
    pub fn unbounded(text: String) -> Self {
        Self { text, bounds: None }
    }

    pub fn constant(value: i128) -> Self {
        let text =
            if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() };
        Self { text, bounds: Some((value, value)) }
    }

    pub fn natural(value: u128) -> Self {
        value.try_into().map_or_else(|_| Self::unbounded(value.to_string()), Self::constant)
    }

    pub fn pick(condition: &str, x: &Self, y: &Self) -> Self {
        let bounds = x.bounds.zip(y.bounds).map(|(x, y)| (x.0.min(y.0), x.1.max(y.1)));
        Self { text: format!("(ite {condition} {x} {y})"), bounds }
    }

    /// The lesser for the test `<`, and the greater for `>`.
    pub fn extreme(&self, test: &str, other: &Self) -> Self {
        Self::pick(&format!("({test} {self} {other})"), self, other)
    }

    pub fn truth(condition: &str) -> Self {
        Self::pick(condition, &Self::constant(1), &Self::constant(0))
    }

    /// For an op whose extremes are at those of its operands.
    fn combined(&self, symbol: &str, other: &Self, op: fn(i128, i128) -> Option<i128>) -> Self {
        let bounds = self.bounds.zip(other.bounds).and_then(|(x, y)| {
            let corners = [op(x.0, y.0)?, op(x.0, y.1)?, op(x.1, y.0)?, op(x.1, y.1)?];
            corners.into_iter().min().zip(corners.into_iter().max())
        });
        Self { text: format!("({symbol} {self} {other})"), bounds }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combined("+", other, i128::checked_add)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combined("-", other, i128::checked_sub)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.combined("*", other, i128::checked_mul)
    }

    pub fn shifted_down(&self, amount: u32) -> Self {
        self.combined("div", &Self::natural(1 << amount), i128::checked_div_euclid)
    }

    /// A quotient or a remainder, where `y` is not zero.
    pub fn divided(&self, opcode: Opcode, y: &Self) -> Self {
        use Opcode::*;
        let x = self;
        let floor = |x: &str| format!("(ite (> {y} 0) (div {x} {y}) (div (- {x}) (- {y})))");
        let text = match opcode {
            UDiv => format!("(div {x} {y})"),
            URem => format!("(mod {x} {y})"),
            SDiv => format!("(ite (< {x} 0) (- (div (- {x}) {y})) (div {x} {y}))"),
            SRem => format!("(ite (< {x} 0) (- (mod (- {x}) {y})) (mod {x} {y}))"),
            FloorSDiv => floor(&x.text),
            _ => format!("(- {})", floor(&format!("(- {x})"))),
        };
        let bounds = x.bounds.zip(y.bounds).filter(|(_, y)| y.0 >= 0).and_then(|(x, y)| {
            let (least, greatest, divisor) = (x.0.min(0), x.1.max(0), y.0.max(1));
            match opcode {
                URem | SRem => Some((least.max(-y.1), greatest.min(y.1))),
                UDiv | SDiv => Some((least / divisor, greatest / divisor)),
                _ => None,
            }
        });
        Self { text, bounds }
    }

    pub fn fits(&self, width: u32, signed: bool) -> bool {
        let ((least, greatest), _) = values_of(width, signed);
        self.bounds.is_some_and(|bounds| least <= bounds.0 && bounds.1 <= greatest)
    }

    /// The condition that it does not fit a type.
    pub fn overflows(&self, width: u32, signed: bool) -> String {
        match signed {
            _ if self.fits(width, signed) => "false".into(),
            true => format!("(not (and (<= (- {0}) {self}) (< {self} {0})))", power(width - 1)),
            false => format!("(not (and (<= 0 {self}) (< {self} {})))", power(width)),
        }
    }

    /// The same number, where it is known to fit a type.
    pub fn within(&self, width: u32, signed: bool) -> Self {
        let ((least, greatest), are_all) = values_of(width, signed);
        let clamp = |bound: i128| bound.clamp(least, greatest);
        let bounds = self.bounds.map(|bounds| (clamp(bounds.0), clamp(bounds.1)));
        Self { text: self.text.clone(), bounds: bounds.or(are_all.then_some((least, greatest))) }
    }

    /// The other reading of the bits of a number that fits its type.
    pub fn reinterpreted(&self, width: u32, signed: bool) -> Self {
        let (half, whole) = (power(width - 1), power(width));
        let text = match signed {
            _ if self.fits(width, signed) => return self.clone(),
            true => format!("(ite (< {self} {half}) {self} (- {self} {whole}))"),
            false => format!("(ite (< {self} 0) (+ {self} {whole}) {self})"),
        };
        Self::unbounded(text).within(width, signed)
    }

    /// The low `width` bits, unsigned.
    pub fn wrapped(&self, width: u32) -> Self {
        if self.fits(width, false) {
            self.clone()
        } else if width > 0 && self.fits(width, true) {
            self.reinterpreted(width, false)
        } else {
            Self::unbounded(format!("(mod {self} {})", power(width))).within(width, false)
        }
    }
}
