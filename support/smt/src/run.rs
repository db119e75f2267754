//! One side of a claim: ops with their undefined behaviour and their freedom of choice.

use crate::program::{FALSE, Node, TRUE, number};
use crate::{Behaviour, Program, Side, fusion::Fusion};
use gpu_opt_semantics::{Domain, Flags, FloatPredicate, IntPredicate, Opcode, Scalar, Term, mask};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// The permissions that put no bound on a result.
const APPROXIMATING: Flags = Flags::ARCP.union(Flags::AFN).union(Flags::REASSOC);

/// The domain in which a computation is stated. Where an op may give several results, it gives a
/// term that depends on a choice.
pub struct Run<'p> {
    program: &'p Program,
    side: Side,
    path: Cell<Term>,
    undefined: Cell<Term>,
    choices: RefCell<FxHashMap<(Term, Scalar), u32>>,
    /// The bits of each computed float: unlike the float itself, they tell NaNs apart.
    bits: RefCell<FxHashMap<Term, Term>>,
    pub(crate) fusion: Fusion,
}

impl<'p> Run<'p> {
    pub fn new(program: &'p Program, side: Side) -> Self {
        let (path, undefined) = (Cell::new(TRUE), Cell::new(FALSE));
        let (choices, bits, fusion) = Default::default();
        Self { program, side, path, undefined, choices, bits, fusion }
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The condition under which control is here. It is never poison.
    pub fn path(&self) -> Term {
        self.path.get()
    }

    pub fn set_path(&self, path: Term) {
        self.path.set(path);
    }

    /// Getting here has undefined behaviour unless `condition` holds.
    pub fn require(&self, condition: Term) {
        let program = self.program;
        let here = program.and(self.path(), program.not(program.holds(condition)));
        self.undefined.set(program.or(self.undefined.get(), here));
    }

    /// Getting here has undefined behaviour if `term` is poison.
    pub fn require_defined(&self, term: Term) {
        self.require(self.program.not(self.program.is_poison(term)));
    }

    pub fn finish(&self, results: Vec<Term>) -> Behaviour {
        Behaviour { undefined: self.undefined.get(), results }
    }

    /// One term or the other, as the implementation pleases.
    pub fn either(&self, usual: Term, other: Term) -> Term {
        self.program.select(self.choose(Scalar::BOOL, usual), other, usual)
    }

    fn choose(&self, ty: Scalar, anchor: Term) -> Term {
        let mut choices = self.choices.borrow_mut();
        let nth = choices.entry((anchor, ty)).and_modify(|nth| *nth += 1).or_default();
        self.program.intern(Node::Choice { side: self.side, anchor, nth: *nth }, ty)
    }

    fn check_division(&self, opcode: Opcode, dividend: Term, divisor: Term) {
        let program = self.program;
        let differs = |term: Term, bits| {
            program.holds(program.compare(IntPredicate::Ne, term, Term::known(term.ty, bits)))
        };
        self.require(differs(divisor, 0));
        if !matches!(opcode, Opcode::UDiv | Opcode::URem | Opcode::CeilUDiv) {
            let least = 1 << (dividend.ty.width() - 1);
            self.require(program.or(differs(divisor, u128::MAX), differs(dividend, least)));
        }
    }

    fn float_test(&self, predicate: FloatPredicate, left: Term, right: Term) -> Term {
        self.program.apply(Opcode::FCmp(predicate), Flags::NONE, Scalar::BOOL, &[left, right])
    }

    fn is_zero(&self, x: Term) -> Term {
        self.float_test(FloatPredicate::Oeq, x, Term::known(x.ty, 0))
    }

    fn with_any_zero(&self, x: Term) -> Term {
        let zeros = [0, 1 << (x.ty.width() - 1)].map(|bits| Term::known(x.ty, bits));
        let zero = self.program.select(self.choose(Scalar::BOOL, x), zeros[1], zeros[0]);
        self.program.select(self.is_zero(x), zero, x)
    }

    fn bits_of(&self, x: Term) -> Term {
        let (program, ty) = (self.program, Scalar::Int(x.ty.width() as u8));
        match self.bits.borrow().get(&x) {
            Some(&bits) => program.poison_unless(program.not(program.is_poison(x)), bits),
            None if x.ty == ty => x,
            None => program.unary(Opcode::Bitcast, ty, x),
        }
    }

    /// Moves and changes of sign keep a NaN's payload; arithmetic gives any NaN.
    fn record_bits(&self, opcode: Opcode, flags: Flags, result: Term, operands: &[Term]) {
        if number(result).is_none() || self.bits.borrow().contains_key(&result) {
            return;
        }
        let (program, width) = (self.program, result.ty.width());
        let ty = Scalar::Int(width as u8);
        let masked = |opcode, bits| {
            let operands = [self.bits_of(operands[0]), Term::known(ty, bits)];
            program.apply(opcode, Flags::NONE, ty, &operands)
        };
        let bits = match Some(opcode).filter(|_| !flags.contains(Flags::NSZ)) {
            Some(Opcode::FNeg) => masked(Opcode::Xor, 1 << (width - 1)),
            Some(Opcode::FAbs) => masked(Opcode::And, mask(width - 1)),
            Some(Opcode::Select) => {
                program.select(operands[0], self.bits_of(operands[1]), self.bits_of(operands[2]))
            }
            _ => {
                let is_nan = |x| self.float_test(FloatPredicate::Uno, x, x);
                let any = self.choose(ty, result);
                let valid = is_nan(program.unary(Opcode::Bitcast, result.ty, any));
                let nan = program.select(valid, any, Term::known(ty, mask(width - 1)));
                program.select(is_nan(result), nan, program.unary(Opcode::Bitcast, ty, result))
            }
        };
        self.bits.borrow_mut().insert(result, bits);
    }

    /// An op that gives a float, by itself: as if no neighbour could be fused with it.
    fn float_op(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        use Opcode::*;
        let program = self.program;
        let mut operands = operands.to_vec();
        if opcode == FDiv && flags.contains(Flags::NSZ) {
            operands[1] = self.with_any_zero(operands[1]);
        }
        let mut result = match opcode {
            Rcp => {
                let rounded = |up| program.intern(Node::Reciprocal { up, of: operands[0] }, ty);
                self.either(rounded(false), rounded(true))
            }
            _ => program.apply(opcode, flags, ty, &operands),
        };
        if matches!(opcode, MinNum | MaxNum) {
            let [a, b] = [operands[0], operands[1]];
            let tie = program.select(self.is_zero(a), self.is_zero(b), FALSE);
            result = program.select(tie, self.either(a, b), result);
        }
        if flags.contains(Flags::NSZ) {
            result = self.with_any_zero(result);
        }
        let permissions = match opcode {
            FDiv => flags & APPROXIMATING,
            FAdd | FSub | FMul | Fma => flags & Flags::REASSOC,
            _ => Flags::NONE,
        };
        if !permissions.is_empty() {
            let side = self.side;
            result = program.intern(Node::Approximate { side, permissions, value: result }, ty);
        }
        result
    }
}

impl Domain for Run<'_> {
    fn apply(&self, opcode: Opcode, flags: Flags, ty: Scalar, operands: &[Term]) -> Term {
        let (program, first) = (self.program, operands[0]);
        match opcode {
            Opcode::Freeze => {
                let operands = [program.is_poison(first), self.choose(ty, first), first];
                self.apply(Opcode::Select, Flags::NONE, ty, &operands)
            }
            Opcode::Bitcast if ty == first.ty => first,
            Opcode::Bitcast if ty.is_integer() => self.bits_of(first),
            Opcode::Bitcast => program.unary(opcode, ty, self.bits_of(first)),
            _ if ty.is_integer() => {
                if opcode.is_division() {
                    self.check_division(opcode, first, operands[1]);
                }
                program.apply(opcode, flags, ty, operands)
            }
            _ => {
                let alone = self.float_op(opcode, flags, ty, operands);
                let result = self.with_fusions(opcode, flags, operands, alone);
                self.record_bits(opcode, flags, result, operands);
                result
            }
        }
    }
}
