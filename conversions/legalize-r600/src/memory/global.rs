//! Stores to global memory, which is written by the word.

use super::address::Place;
use super::pieces::{self, Memory, Sink, Word, bit_position};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Op, Value};
use gpu_opt_r600::{MSKOR, Pointers, STORE_WORDS, WORD_ADDRESS, copy_access_hints, lshl};
use gpu_opt_semantics::OpDef;

pub struct Global<'d, 'a> {
    pub builder: &'d Builder<'a>,
    pub place: Place,
    /// The original store, if what it says of itself holds of its first piece.
    pub hints: Option<Op>,
}

impl Global<'_, '_> {
    pub fn store_words(&self, offset: u32, value: Value) {
        self.emit(&STORE_WORDS, self.place.plus(self.builder, offset), &[value], &[]);
    }

    fn emit(&self, store: &'static OpDef, pointer: Value, data: &[Value], attributes: &[i64]) {
        let word =
            self.builder.target(&WORD_ADDRESS, &[pointer], &[], Some(pointer.ty())).result(0);
        let attributes = [&[self.place.is_volatile.into()], attributes].concat();
        let new = self.builder.target(store, &[&[word], data].concat(), &attributes, None);
        if let Some(original) = self.hints.filter(|_| pointer == self.place.pointer) {
            copy_access_hints(original, new);
        }
    }
}

impl Memory for Global<'_, '_> {
    fn granule(&self, offset: u32) -> u32 {
        pieces::granule(self.place.align, None, offset)
    }
}

impl<'d, 'a> Sink<'d, 'a> for Global<'d, 'a> {
    /// A narrow piece takes one masked store. A load, merge and store would race with the
    /// work-items that write its neighbours.
    fn store(&self, offset: u32, bytes: u32, piece: Word<'d, 'a>) {
        let builder = self.builder;
        if bytes == 4 {
            return self.store_words(offset, builder.finish(piece));
        }
        let pointer = self.place.plus(builder, offset);
        let position = bit_position(builder.address(pointer));
        let data = [builder.finish(lshl(piece, position)), builder.finish(position)];
        self.emit(&MSKOR, pointer, &data, &[(8 * bytes).into()]);
    }
}
