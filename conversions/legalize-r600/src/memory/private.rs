//! Private memory, which is a run of registers that hold one word each.

use super::address::{Place, Sum};
use super::pieces::{self, Memory, Sink, Source, Word, bit_position, field, frozen};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Type, Value};
use gpu_opt_r600::{Pointers, REGISTER_LOAD, REGISTER_STORE, lshl};
use gpu_opt_semantics::{Scalar, Typed, mask};

pub struct Private<'d, 'a> {
    builder: &'d Builder<'a>,
    place: Place,
    start: Start<'d, 'a>,
}

/// The best that is known of where the access starts.
enum Start<'d, 'a> {
    /// This many bytes into a register.
    InRegister(Register<'d, 'a>, u32),
    /// At this offset in a frame object.
    InObject(Value, Word<'d, 'a>),
    Unknown,
}

#[derive(Clone, Copy)]
struct Register<'d, 'a> {
    base: Value,
    index: Word<'d, 'a>,
}

impl<'d, 'a> Private<'d, 'a> {
    pub fn new(builder: &'d Builder<'a>, place: Place) -> Self {
        let aligned = (place.align >= 4).then_some(0);
        let start = match Sum::of(builder.ir, place.pointer) {
            Some(sum @ Sum { object: Some(base), .. }) => {
                match sum.residue(builder.ir, 4).or(aligned) {
                    Some(byte) => {
                        Start::InRegister(Register { base, index: sum.build(builder, 2) }, byte)
                    }
                    None => Start::InObject(base, sum.build(builder, 0)),
                }
            }
            _ if aligned.is_some() => Start::InRegister(
                Register { base: place.pointer, index: Word::from_bits(builder, 0) },
                0,
            ),
            _ => Start::Unknown,
        };
        Self { builder, place, start }
    }

    /// The register that holds the byte at `offset`, and the bit at which that starts.
    fn locate(&self, offset: u32) -> (Register<'d, 'a>, Word<'d, 'a>) {
        let known = |number: u32| Word::from_bits(self.builder, number.into());
        match self.start {
            Start::InRegister(Register { base, index }, byte) => {
                let byte = byte + offset;
                (Register { base, index: index + known(byte / 4) }, bit_position(known(byte)))
            }
            Start::InObject(base, address) => {
                let address = address + known(offset);
                let index = if is_one_word(base) { known(0) } else { address.lshr(2) };
                (Register { base, index }, bit_position(address))
            }
            Start::Unknown => {
                let pointer = self.place.plus(self.builder, offset);
                // Stepping back by the low bits would give a loop more induction variables.
                let base = self.builder.map_address(pointer, |address| address & -4);
                (Register { base, index: known(0) }, bit_position(self.builder.address(pointer)))
            }
        }
    }

    fn read(&self, Register { base, index }: Register<'d, 'a>, ty: Type) -> Value {
        let (operands, volatile) =
            ([base, self.builder.finish(index)], self.place.is_volatile.into());
        self.builder.target(&REGISTER_LOAD, &operands, &[volatile], Some(ty)).result(0)
    }

    fn read_word(&self, register: Register<'d, 'a>) -> Word<'d, 'a> {
        self.builder.typed(self.read(register, self.builder.ty(Scalar::I32)))
    }

    fn write(&self, Register { base, index }: Register<'d, 'a>, value: Value) {
        let operands = [base, self.builder.finish(index), value];
        self.builder.target(&REGISTER_STORE, &operands, &[self.place.is_volatile.into()], None);
    }
}

/// Whether a frame object is a single register, which then needs no indexing.
fn is_one_word(object: Value) -> bool {
    object.defining_op().and_then(|op| op.attribute("size")?.as_integer()) == Some(4)
}

impl Memory for Private<'_, '_> {
    fn granule(&self, offset: u32) -> u32 {
        let residue = if let Start::InRegister(_, byte) = self.start { Some(byte) } else { None };
        pieces::granule(self.place.align, residue, offset)
    }
}

impl<'d, 'a> Source<'d, 'a> for Private<'d, 'a> {
    fn load(&self, offset: u32, bytes: u32) -> Word<'d, 'a> {
        let (register, position) = self.locate(offset);
        field(self.read_word(register), position, bytes)
    }

    fn load_pointer(&self, offset: u32, ty: Type) -> Option<Value> {
        Some(self.read(self.locate(offset).0, ty))
    }
}

impl<'d, 'a> Sink<'d, 'a> for Private<'d, 'a> {
    fn store(&self, offset: u32, bytes: u32, piece: Word<'d, 'a>) {
        let (register, position) = self.locate(offset);
        if bytes == 4 {
            return self.write(register, self.builder.finish(piece));
        }
        // Poison in the old word must not reach the new piece, nor poison in the piece its
        // neighbours. Freezing may set any bit, so the piece is masked after it.
        let ones = Word::from_bits(self.builder, mask(8 * bytes));
        let kept = frozen(self.read_word(register)) & !lshl(ones, position);
        self.write(register, self.builder.finish(kept | lshl(frozen(piece) & ones, position)));
    }

    fn store_pointer(&self, offset: u32, pointer: Value) -> bool {
        self.write(self.locate(offset).0, pointer);
        true
    }
}
