//! What it means for one computation to refine another, and what a failure to do so looks like.

use crate::Program;
use crate::program::{FALSE, TRUE};
use gpu_opt_semantics::{
    Domain, Flags, FloatPredicate, IntPredicate, Machine, Opcode, Scalar, Term, sign_extend,
};
use std::fmt;

/// What a computation does.
#[derive(Clone, Debug)]
pub struct Behaviour {
    /// Whether it has undefined behaviour; never poison.
    pub undefined: Term,
    pub results: Vec<Term>,
}

/// For all inputs that meet the precondition, whatever `after` may do, `before` may do too.
///
/// Undefined behaviour allows anything, and poison allows any value. All NaN results count as equal.
pub struct Claim<'p> {
    pub(crate) program: &'p Program,
    pub(crate) precondition: Term,
    pub(crate) before: Behaviour,
    pub(crate) after: Behaviour,
}

impl<'p> Claim<'p> {
    /// # Panics
    /// If the two sides give results of different types.
    pub fn new(program: &'p Program, before: Behaviour, after: Behaviour) -> Self {
        let types = |side: &Behaviour| side.results.iter().map(|term| term.ty).collect::<Vec<_>>();
        assert_eq!(types(&before), types(&after), "the two sides give different types");
        Self { program, precondition: TRUE, before, after }
    }

    /// The claim that `condition` always holds.
    pub fn that(program: &'p Program, condition: Term) -> Self {
        let giving = |result| Behaviour { undefined: FALSE, results: vec![result] };
        Self::new(program, giving(TRUE), giving(condition))
    }

    /// Restricts the claim to inputs for which `condition` holds.
    #[must_use]
    pub fn given(self, condition: Term) -> Self {
        let precondition = self.program.and(self.precondition, self.program.holds(condition));
        Self { precondition, ..self }
    }

    /// The precondition, then each side's terms: the undefined flag followed by the results.
    pub(crate) fn terms(&self) -> Vec<Term> {
        let mut terms = vec![self.precondition];
        for side in [&self.before, &self.after] {
            terms.push(side.undefined);
            terms.extend(&side.results);
        }
        terms
    }

    /// This claim with others in the place of its [`terms`](Self::terms).
    pub(crate) fn with_terms(&self, terms: &[Term]) -> Self {
        let side = |terms: &[Term]| Behaviour { undefined: terms[0], results: terms[1..].to_vec() };
        let (before, after) = terms[1..].split_at(1 + self.before.results.len());
        let (before, after) = (side(before), side(after));
        Self { program: self.program, precondition: terms[0], before, after }
    }

    /// Whether the claim says anything about these inputs and choices.
    pub(crate) fn applies(&self) -> Term {
        self.program.and(self.precondition, self.program.not(self.before.undefined))
    }

    /// Whether these inputs and choices break the claim; never poison.
    pub(crate) fn violation(&self) -> Term {
        let program = self.program;
        let new = |term, old| if term == old { FALSE } else { term };
        let undefined = new(self.after.undefined, self.before.undefined);
        let pairs = self.before.results.iter().zip(&self.after.results);
        let wrong = pairs.fold(undefined, |wrong, (&b, &a)| program.or(wrong, self.differs(b, a)));
        program.and(self.applies(), wrong)
    }

    fn differs(&self, before: Term, after: Term) -> Term {
        let program = self.program;
        if before == after {
            return FALSE;
        }
        let is_defined = program.not(program.is_poison(before));
        let unequal = if before.ty.is_integer() {
            program.compare(IntPredicate::Ne, before, after)
        } else {
            let ty = Scalar::Int(before.ty.width() as u8);
            let [(before_nan, before), (after_nan, after)] = [before, after].map(|x| {
                let uno = Opcode::FCmp(FloatPredicate::Uno);
                let nan = program.apply(uno, Flags::NONE, Scalar::BOOL, &[x, x]);
                (nan, program.unary(Opcode::Bitcast, ty, x))
            });
            let number = program.or(after_nan, program.compare(IntPredicate::Ne, before, after));
            program.select(before_nan, program.not(after_nan), number)
        };
        let wrong = program.or(program.is_poison(after), unequal);
        program.and(is_defined, wrong)
    }
}

/// Inputs on which a claim fails, found or confirmed by executing both sides.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// In the order of their creation.
    pub inputs: Vec<(String, Term)>,
    pub before: Vec<Term>,
    /// `None` for undefined behaviour.
    pub after: Option<Vec<Term>>,
}

/// The way in which a counterexample breaks its claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Undefined,
    Poison,
    Value,
}

impl Counterexample {
    pub fn fault(&self) -> Fault {
        let Some(after) = &self.after else { return Fault::Undefined };
        let lost = |(old, new): (&Term, &Term)| old.bits().is_some() && new.bits().is_none();
        if self.before.iter().zip(after).any(lost) { Fault::Poison } else { Fault::Value }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Undefined => "the rewrite introduces undefined behaviour",
            Self::Poison => "the rewrite turns a value into poison",
            Self::Value => "the rewrite changes a value",
        })
    }
}

/// The fault, then an indented line for each input and each side.
impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |terms: &[Term]| match terms {
            [] => "returns".to_owned(),
            _ => terms.iter().map(|&term| Shown(term).to_string()).collect::<Vec<_>>().join(", "),
        };
        write!(f, "{}", self.fault())?;
        for (name, value) in &self.inputs {
            write!(f, "\n  {name} = {} : {}", Shown(*value), value.ty)?;
        }
        let after = self.after.as_deref().map_or("undefined behaviour".to_owned(), list);
        write!(f, "\n  before: {}\n  after:  {after}", list(&self.before))
    }
}

/// Prints a known or poison term: an integer as signed, a float with its bits.
pub struct Shown(pub Term);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (ty, Some(bits)) = (self.0.ty, self.0.bits()) else { return f.write_str("poison") };
        let digits = ty.width() as usize / 4;
        match ty {
            Scalar::BOOL => write!(f, "{}", bits == 1),
            Scalar::Int(_) | Scalar::Index => write!(f, "{}", sign_extend(bits, ty.width())),
            Scalar::F64 => write!(f, "{:?} (0x{bits:016X})", f64::from_bits(bits as u64)),
            _ => {
                let wide =
                    Machine::default().apply(Opcode::FpExt, Flags::NONE, Scalar::F32, &[self.0]);
                let value = f32::from_bits(wide.bits().unwrap_or_default() as u32);
                write!(f, "{value:?} (0x{bits:0digits$X})")
            }
        }
    }
}
