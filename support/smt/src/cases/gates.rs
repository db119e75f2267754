//! Integer opcodes, bit by bit.

use super::circuit::Word;
use super::diagram::{Bit, Diagrams, ONE, ZERO};
use gpu_opt_semantics::{Flags, IntPredicate, Opcode};

/// The diagrams of products and quotients of two unknowns explode past this width.
const MAX_PRODUCT_WIDTH: usize = 4;

pub fn constant(width: u32, bits: u128) -> Vec<Bit> {
    (0..width).map(|bit| if bits >> bit & 1 == 1 { ONE } else { ZERO }).collect()
}

fn value_of(bits: &[Bit]) -> Option<u128> {
    bits.iter().rev().try_fold(0, |high, &bit| match bit {
        ONE | ZERO => Some(high << 1 | u128::from(bit == ONE)),
        _ => None,
    })
}

fn sign(x: &[Bit]) -> Bit {
    x[x.len() - 1]
}

/// `width` bits of `x` from `start` on, which may lie outside of it.
fn window(x: &[Bit], start: isize, width: usize, signed: bool) -> Vec<Bit> {
    let above = if signed { sign(x) } else { ZERO };
    let bit = |i| usize::try_from(start + i).map_or(ZERO, |i| x.get(i).copied().unwrap_or(above));
    (0..width as isize).map(bit).collect()
}

fn inverted(x: &[Bit]) -> Vec<Bit> {
    x.iter().map(|&bit| !bit).collect()
}

pub struct Gates<'d>(pub &'d mut Diagrams);

impl Gates<'_> {
    fn each(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        gate: impl Fn(&mut Diagrams, Bit, Bit) -> Bit,
    ) -> Vec<Bit> {
        a.iter().zip(b).map(|(&a, &b)| gate(self.0, a, b)).collect()
    }

    fn pick(&mut self, condition: Bit, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.each(a, b, |diagrams, a, b| diagrams.select(condition, a, b))
    }

    fn any(&mut self, x: &[Bit]) -> Bit {
        x.iter().fold(ZERO, |any, &bit| self.0.or(bit, any))
    }

    pub fn differ(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let differences = self.each(a, b, Diagrams::xor);
        self.any(&differences)
    }

    pub fn less(&mut self, a: &[Bit], b: &[Bit], signed: bool) -> Bit {
        (0..a.len()).fold(ZERO, |less, i| {
            let differ = self.0.xor(a[i], b[i]);
            self.0.select(differ, if signed && i + 1 == a.len() { a[i] } else { b[i] }, less)
        })
    }

    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> Vec<Bit> {
        let full_adder = |(&a, &b): (&Bit, &Bit)| {
            let differ = self.0.xor(a, b);
            let sum = self.0.xor(differ, carry);
            carry = self.0.select(differ, carry, a);
            sum
        };
        a.iter().zip(b).map(full_adder).collect()
    }

    fn negated_if(&mut self, negate: Bit, x: &[Bit]) -> Vec<Bit> {
        let flipped: Vec<_> = x.iter().map(|&bit| self.0.xor(negate, bit)).collect();
        self.add(&flipped, &vec![ZERO; x.len()], negate)
    }

    fn wrapping(&mut self, opcode: Opcode, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        match opcode {
            Opcode::Add => self.add(a, b, ZERO),
            Opcode::Sub => self.add(a, &inverted(b), ONE),
            _ if value_of(a).is_some() && value_of(b).is_none() => self.wrapping(opcode, b, a),
            // A run of ones in the multiplier costs one subtraction and one addition.
            _ => (0..a.len()).fold(vec![ZERO; a.len()], |sum, i| {
                let below = if i == 0 { ZERO } else { b[i - 1] };
                if b[i] == below {
                    return sum;
                }
                let row = window(a, -(i as isize), a.len(), false);
                let (differ, row) = (self.0.xor(b[i], below), self.negated_if(b[i], &row));
                let changed = self.add(&sum, &row, ZERO);
                self.pick(differ, &changed, &sum)
            }),
        }
    }

    /// The unsigned quotient and remainder.
    fn divide(&mut self, a: &[Bit], b: &[Bit]) -> [Vec<Bit>; 2] {
        let width = a.len();
        if let Some(twos) = value_of(b).filter(|b| b.is_power_of_two()).map(u128::trailing_zeros) {
            let low = [&a[..twos as usize], &[ZERO]].concat();
            return [window(a, twos as isize, width, false), window(&low, 0, width, false)];
        }
        let (b, mut rest) = ([b, &[ZERO]].concat(), vec![ZERO; width + 1]);
        let mut quotient = vec![ZERO; width];
        for i in (0..width).rev() {
            rest = [&[a[i]], &rest[..width]].concat();
            quotient[i] = !self.less(&rest, &b, false);
            let reduced = self.wrapping(Opcode::Sub, &rest, &b);
            rest = self.pick(quotient[i], &reduced, &rest);
        }
        [quotient, rest[..width].to_vec()]
    }

    /// `None` for an opcode that is the solver's to handle. A shift's amount must be constant. The result is
    /// only right where `care` holds.
    pub fn apply(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        width: u32,
        operands: &[Word],
        care: Bit,
    ) -> Option<Word> {
        use Opcode::*;
        let (a, b) = (&operands[0].bits[..], &operands[operands.len().min(2) - 1].bits[..]);
        let (from, number) = (a.len(), |bits| constant(width, bits));
        let mut poison: Vec<_> = operands.iter().map(|operand| operand.poison).collect();
        let wraps = [(Flags::NUW, false), (Flags::NSW, true)].into_iter();
        let wraps = wraps.filter(|&(flag, _)| flags.contains(flag)).map(|(_, signed)| signed);
        let is_hard = from > MAX_PRODUCT_WIDTH && value_of(b).is_none();
        let bits = match opcode {
            Mul if is_hard && value_of(a).is_none() => return None,
            Add | Sub | Mul => {
                let result = self.wrapping(opcode, a, b);
                for signed in wraps {
                    let wide = if opcode == Mul { 2 * from } else { from + 1 };
                    let [a, b, result] = [a, b, &result].map(|x| window(x, 0, wide, signed));
                    let exact = self.wrapping(opcode, &a, &b);
                    poison.push(self.differ(&exact, &result));
                }
                result
            }
            UDiv | URem | SDiv | SRem if !is_hard => {
                let signed = matches!(opcode, SDiv | SRem);
                let [a_sign, b_sign] = [a, b].map(|x| if signed { sign(x) } else { ZERO });
                let magnitudes = [self.negated_if(a_sign, a), self.negated_if(b_sign, b)];
                let [quotient, rest] = self.divide(&magnitudes[0], &magnitudes[1]);
                poison.push(!self.any(b));
                if signed {
                    let overflowing = [number(1 << (width - 1)), number(u128::MAX)].concat();
                    poison.push(!self.differ(&[a, b].concat(), &overflowing));
                }
                if matches!(opcode, URem | SRem) {
                    self.negated_if(a_sign, &rest)
                } else {
                    poison.extend(flags.contains(Flags::EXACT).then(|| self.any(&rest)));
                    let negative = self.0.xor(a_sign, b_sign);
                    self.negated_if(negative, &quotient)
                }
            }
            And => self.each(a, b, Diagrams::and),
            Or => {
                if flags.contains(Flags::DISJOINT) {
                    let common = self.each(a, b, Diagrams::and);
                    poison.push(self.any(&common));
                }
                self.each(a, b, Diagrams::or)
            }
            Xor => self.each(a, b, Diagrams::xor),
            Shl | LShr | AShr => {
                let amount = value_of(b)?.min(width.into()) as isize;
                poison.push(if amount == from as isize { ONE } else { ZERO });
                let result =
                    window(a, if opcode == Shl { -amount } else { amount }, from, opcode == AShr);
                if opcode == Shl {
                    poison.extend(
                        wraps.map(|signed| self.differ(&window(&result, amount, from, signed), a)),
                    );
                } else if flags.contains(Flags::EXACT) {
                    poison.push(self.any(&a[..amount as usize]));
                }
                result
            }
            UMin | UMax | SMin | SMax => {
                let less = self.less(a, b, matches!(opcode, SMin | SMax));
                self.pick(if matches!(opcode, UMin | SMin) { less } else { !less }, a, b)
            }
            Abs | Ctlz | Cttz => {
                let edge = number(if opcode == Abs { 1 << (width - 1) } else { 0 });
                poison
                    .extend(flags.contains(Flags::EDGE_IS_POISON).then(|| !self.differ(a, &edge)));
                match opcode {
                    Abs => self.negated_if(sign(a), a),
                    _ => (0..from).rev().fold(number(width.into()), |rest, count| {
                        let bit = a[if opcode == Cttz { count } else { from - 1 - count }];
                        self.pick(bit, &number(count as u128), &rest)
                    }),
                }
            }
            Ctpop => a.iter().fold(number(0), |sum, &bit| self.add(&sum, &number(0), bit)),
            Fshl | Fshr if width == 1 => if opcode == Fshl { a } else { b }.to_vec(),
            Bswap => a.rchunks(8).flatten().copied().collect(),
            SCmp | UCmp => {
                let mut bits = vec![self.less(a, b, opcode == SCmp); width as usize];
                bits[0] = self.differ(a, b);
                bits
            }
            ICmp(predicate) => {
                use IntPredicate::*;
                let holds = match predicate {
                    Eq | Ne => {
                        // Unrelated bits can have a huge diagram, which `care` often cuts down.
                        let differences = self.each(a, b, Diagrams::xor);
                        let cheap_until = self.0.work() + 8 * from;
                        differences.into_iter().fold(ZERO, |any, bit| {
                            let is_cheap = bit == ZERO || self.0.work() < cheap_until;
                            let bit = if is_cheap { bit } else { self.0.and(bit, care) };
                            self.0.or(bit, any)
                        })
                    }
                    Slt | Ult | Sge | Uge => self.less(a, b, predicate.is_signed()),
                    Sgt | Ugt | Sle | Ule => self.less(b, a, predicate.is_signed()),
                };
                vec![if matches!(predicate, Eq | Sge | Uge | Sle | Ule) { !holds } else { holds }]
            }
            Select => {
                poison = vec![poison[0], self.0.select(a[0], poison[1], poison[2])];
                self.pick(a[0], b, &operands[2].bits)
            }
            ZExt | SExt | Trunc | IndexCast | IndexCastU => {
                let result = window(a, 0, width as usize, matches!(opcode, SExt | IndexCast));
                match opcode {
                    Trunc => poison.extend(
                        wraps.map(|signed| self.differ(&window(&result, 0, from, signed), a)),
                    ),
                    ZExt | IndexCastU if flags.contains(Flags::NNEG) => poison.push(sign(a)),
                    _ => {}
                }
                result
            }
            _ => return None,
        };
        Some(Word { bits, poison: self.any(&poison) })
    }
}
