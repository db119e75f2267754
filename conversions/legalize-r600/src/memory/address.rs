//! What is known of the address of an access.

use gpu_opt_ir::{Builder, Def, Ir, gep, layout::Abi};
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{FRAME_OBJECT, Pointers};
use gpu_opt_semantics::{I32, Int, Typed};
use smallvec::SmallVec;

/// Following a pointer gives up after this many steps, which keeps it linear on long chains.
const MAX_STEPS: usize = 16;

/// Where an access starts.
#[derive(Clone, Copy)]
pub struct Place {
    pub pointer: Value,
    /// A power of two. Nothing here gains from more than 16.
    pub align: u32,
    pub is_volatile: bool,
}

impl Place {
    pub fn new(pointer: Value, align: u64, is_volatile: bool) -> Self {
        Self { pointer, align: 1 << align.trailing_zeros().min(4), is_volatile }
    }

    pub fn align_at(&self, offset: u32) -> u32 {
        1 << (self.align | offset).trailing_zeros()
    }

    pub fn plus(&self, builder: &Builder, offset: u32) -> Value {
        builder.bytes_after(self.pointer, I32::from_bits(builder, offset.into()))
    }
}

/// An address as a sum of numbers, modulo 2^32.
#[derive(Default)]
pub struct Sum {
    /// The frame object that it counts from. Without one it is an integer that was made a pointer.
    pub object: Option<Value>,
    pub constant: u32,
    /// Integers, each with its factor.
    pub terms: SmallVec<[(Value, u32); 2]>,
}

impl Sum {
    /// `None` for a pointer that comes from elsewhere, such as an argument.
    pub fn of(ir: &Ir, mut pointer: Value) -> Option<Sum> {
        let mut sum = Sum::default();
        for _ in 0..MAX_STEPS {
            let op = pointer.defining_op()?;
            match op.name().as_str() {
                gep::NAME => {
                    sum.add_indices(ir, op)?;
                    pointer = op.operand(0);
                }
                "llvm.mlir.zero" => return Some(sum),
                // A narrower integer would be extended with zeros, and an index is with its sign.
                "llvm.inttoptr" if ir.ty(op.operand(0))?.scalar.width() >= 32 => {
                    return sum.add(ir, op.operand(0), 1).map(|()| sum);
                }
                _ => {
                    let is_object =
                        matches!(ir.decode(op), Def::Target(op, _) if *op == FRAME_OBJECT);
                    return is_object.then_some(Sum { object: Some(pointer), ..sum });
                }
            }
        }
        None
    }

    fn add_indices(&mut self, ir: &Ir, op: Op) -> Option<()> {
        let offset = gep::Offset::of(ir, op, Abi::R600)?;
        self.add_constant(offset.constant as u32, 1);
        let mut terms = op.operands().skip(1).zip(offset.scales);
        terms.try_for_each(|(index, scale)| self.add(ir, index, scale as u32))
    }

    fn add(&mut self, ir: &Ir, number: Value, factor: u32) -> Option<()> {
        let width = ir.ty(number)?.scalar.width();
        match ir.constant(number) {
            Some(bits) => {
                self.add_constant(gpu_opt_semantics::sign_extend(bits, width) as u32, factor)
            }
            None => self.terms.push((number, factor)),
        }
        Some(())
    }

    fn add_constant(&mut self, number: u32, factor: u32) {
        self.constant = self.constant.wrapping_add(number.wrapping_mul(factor));
    }

    /// The address modulo a power of two, if the known bits of the terms settle it.
    pub fn residue(&self, ir: &Ir, modulus: u32) -> Option<u32> {
        self.terms.iter().try_fold(self.constant % modulus, |residue, &(number, factor)| {
            let needed = (modulus - 1).unbounded_shr(factor.trailing_zeros());
            if needed == 0 {
                return Some(residue);
            }
            let facts = ir.facts(number);
            let (known, bits) = ((facts.zeros() | facts.ones()) as u32, facts.ones() as u32);
            (known & needed == needed)
                .then(|| residue.wrapping_add(bits.wrapping_mul(factor)) % modulus)
        })
    }

    /// The address shifted right by `shift`, but for the bits shifted in.
    pub fn build<'d, 'a>(&self, builder: &'d Builder<'a>, shift: u32) -> I32<'d, Builder<'a>> {
        let early = match self.terms.iter().all(|(_, factor)| factor.trailing_zeros() >= shift) {
            true => shift,
            false => 0,
        };
        let scaled = |&(number, factor): &(Value, u32)| {
            let (number, factor) =
                (builder.typed::<Int<_>>(number).as_signed::<32>(), factor >> early);
            match factor.is_power_of_two() {
                true => number << i128::from(factor.ilog2()),
                false => number * i128::from(factor),
            }
        };
        let variable =
            self.terms.iter().map(scaled).fold(I32::from_bits(builder, 0), |sum, term| sum + term);
        (variable + i128::from(self.constant as i32 >> early)).lshr(i128::from(shift - early))
    }
}
