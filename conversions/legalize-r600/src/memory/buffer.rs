//! Constant buffers, which are read by the word at a constant address and by the row elsewhere.

use super::address::{Place, Sum};
use super::pieces::{self, Memory, Source, Word, bit_position, field};
use crate::lane_index::pick;
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Type, Value};
use gpu_opt_r600::{BUFFER_BYTES, BufferWord, CONSTANT, FETCH_ROW};
use gpu_opt_r600::{Pointers, space, space_of};
use gpu_opt_semantics::{Scalar, Typed};
use std::cell::Cell;

pub const READ_ONLY: &str = "a constant buffer cannot be written";
const ROW_BYTES: u32 = 16;

pub struct Buffer<'d, 'a> {
    builder: &'d Builder<'a>,
    place: Place,
    /// The address, if it is constant.
    constant: Option<u32>,
    /// The address modulo the size of a row, and modulo 4.
    in_row: Option<u32>,
    in_word: Option<u32>,
    /// The row that was fetched last, by an offset that is known to lie in it.
    fetched: Cell<Option<(u32, Value)>>,
}

impl<'d, 'a> Buffer<'d, 'a> {
    pub fn new(builder: &'d Builder<'a>, place: Place, bytes: u32) -> Result<Self, String> {
        let sum = Sum::of(builder.ir, place.pointer);
        let constant = sum.as_ref().filter(|sum| sum.terms.is_empty()).map(|sum| sum.constant);
        if let Some(address) = constant.filter(|&address| address > BUFFER_BYTES - bytes) {
            return Err(format!(
                "{bytes} bytes at address {address} do not lie in a constant buffer of {BUFFER_BYTES} bytes"
            ));
        }
        let [in_row, in_word] = [ROW_BYTES, 4].map(|modulus| {
            let known = sum.as_ref().and_then(|sum| sum.residue(builder.ir, modulus));
            known.or((place.align >= modulus).then_some(0))
        });
        Ok(Self { builder, place, constant, in_row, in_word, fetched: Cell::default() })
    }

    fn constant_word(&self, address: u32) -> Word<'d, 'a> {
        let space = space_of(self.place.pointer.ty()).expect("an access has a pointer");
        let word = BufferWord { buffer: space - space::BUFFERS.start, address: address & !3 };
        let ty = Some(self.builder.ty(Scalar::I32));
        self.builder.typed(self.builder.target(&CONSTANT, &[], &[word.operand()], ty).result(0))
    }

    fn row(&self, offset: u32) -> Value {
        let first = match self.in_row {
            Some(start) => offset.saturating_sub((start + offset) % ROW_BYTES),
            None => offset - offset % self.place.align,
        };
        if let Some((_, row)) = self.fetched.get().filter(|&(last, _)| last == first) {
            return row;
        }
        let ty = Type::vector(&[4], self.builder.ty(Scalar::I32));
        let pointer = self.place.plus(self.builder, first);
        let row = self.builder.target(&FETCH_ROW, &[pointer], &[], Some(ty)).result(0);
        self.fetched.set(Some((first, row)));
        row
    }

    /// The address of the byte at `offset`, as far as its place in a row goes.
    fn low_address(&self, known: Option<u32>, offset: u32) -> Word<'d, 'a> {
        let start = known.map(|start| Word::from_bits(self.builder, start.into()));
        start.unwrap_or_else(|| self.builder.address(self.place.pointer)) + i128::from(offset)
    }

    fn fetched_word(&self, offset: u32) -> Word<'d, 'a> {
        let row = self.row(offset);
        let channel =
            |channel: u32| self.builder.term(self.builder.extract_lane(row, channel as usize));
        let word = match self.in_row {
            Some(start) => channel((start + offset) % ROW_BYTES / 4),
            // Three selects are shorter than the copies that indexing a register takes.
            None => pick(self.low_address(None, offset), 4, (0..4).map(channel).collect()),
        };
        Word::new(self.builder, word)
    }
}

impl Memory for Buffer<'_, '_> {
    fn granule(&self, offset: u32) -> u32 {
        pieces::granule(self.place.align, self.in_word, offset)
    }
}

impl<'d, 'a> Source<'d, 'a> for Buffer<'d, 'a> {
    fn load(&self, offset: u32, bytes: u32) -> Word<'d, 'a> {
        let word = match self.constant {
            Some(address) => self.constant_word(address + offset),
            None => self.fetched_word(offset),
        };
        match bytes {
            4 => word,
            _ => field(word, bit_position(self.low_address(self.in_word, offset)), bytes),
        }
    }
}
