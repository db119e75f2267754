//! `memset`, `memcpy` and `memmove` on private memory and constant buffers. `llc` would make
//! narrow accesses of them, which it gets wrong there.

use super::address::Place;
use super::buffer::{Buffer, READ_ONLY};
use super::global::Global;
use super::pieces::{self, Memory, Sink, Source, Word};
use super::private::Private;
use super::{is_in, is_in_buffer};
use crate::{Row, State};
use gpu_opt_ir::{Builder, Ir, layout::argument_attributes};
use gpu_opt_mlir::{Attribute, Op, Value};
use gpu_opt_r600::{FRAME_LIMIT, Pointers, space};
use gpu_opt_semantics::{Int, Scalar, mask};

#[rustfmt::skip]
pub const ROW: Row = Row {
    name: "memory_transfer",
    roots: &[
        "llvm.intr.memset", "llvm.intr.memset.inline",
        "llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove",
    ],
    is_illegal: |_, _, op| {
        op.operands().any(|pointer| is_in(pointer, space::PRIVATE) || is_in_buffer(pointer))
    },
    rewrite: expand,
};

fn expand(_: &State, ir: &Ir, op: Op) -> Result<(), String> {
    let length = match op.attribute("len") {
        Some(length) => length.as_bits().map(|(bits, _)| bits),
        None => ir.constant(op.operand(2)),
    };
    let bytes = length.filter(|&bytes| bytes <= FRAME_LIMIT as u128).ok_or_else(|| {
        format!("on private memory or a constant buffer its length must be a constant up to {FRAME_LIMIT}")
    })? as u32;
    let is_volatile = op.attribute("isVolatile").and_then(Attribute::as_integer) == Some(1);
    let place = |operand: usize| {
        let attributes = argument_attributes(op).nth(operand).flatten();
        let align = attributes.and_then(|own| own.entry("llvm.align")?.as_integer());
        Place::new(op.operand(operand), align.unwrap_or(1).max(1) as u64, is_volatile)
    };
    let (builder, to, from) = (&ir.before(op), place(0), place(1));
    if is_in_buffer(to.pointer) {
        return Err(READ_ONLY.into());
    }
    let source: Box<dyn Source> = match from.pointer {
        byte if op.name().as_str().contains("memset") => {
            Box::new(Repeated(builder.typed::<Int<_>>(byte).as_unsigned() * 0x0101_0101))
        }
        pointer if is_in(pointer, space::PRIVATE) => Box::new(Private::new(builder, from)),
        pointer if is_in_buffer(pointer) => Box::new(Buffer::new(builder, from, bytes)?),
        _ => Box::new(Bytewise { builder, place: from }),
    };
    let sink: Box<dyn Sink> = match to.pointer {
        pointer if is_in(pointer, space::PRIVATE) => Box::new(Private::new(builder, to)),
        pointer if is_in(pointer, space::GLOBAL) => {
            Box::new(Global { builder, place: to, hints: None })
        }
        _ => Box::new(Bytewise { builder, place: to }),
    };
    let loaded = pieces::cut(0, bytes, |at| source.granule(at).min(sink.granule(at)))
        .map(|(at, size)| (at, size, source.load(at, size)));
    let store = |(at, size, piece)| sink.store(at, size, piece);
    match op.is("llvm.intr.memmove") {
        true => loaded.collect::<Vec<_>>().into_iter().for_each(store),
        false => loaded.for_each(store),
    }
    ir.erase(op);
    Ok(())
}

/// A word of four equal bytes, without end.
struct Repeated<'d, 'a>(Word<'d, 'a>);

impl Memory for Repeated<'_, '_> {
    fn granule(&self, _: u32) -> u32 {
        4
    }
}

impl<'d, 'a> Source<'d, 'a> for Repeated<'d, 'a> {
    fn load(&self, _: u32, bytes: u32) -> Word<'d, 'a> {
        self.0 & mask(8 * bytes) as i128
    }
}

/// Memory that takes plain loads and stores of every piece.
struct Bytewise<'d, 'a> {
    builder: &'d Builder<'a>,
    place: Place,
}

impl Bytewise<'_, '_> {
    fn pointer(&self, offset: u32) -> Value {
        self.place.plus(self.builder, offset)
    }
}

impl Memory for Bytewise<'_, '_> {
    fn granule(&self, offset: u32) -> u32 {
        pieces::granule(self.place.align, None, offset)
    }
}

impl<'d, 'a> Source<'d, 'a> for Bytewise<'d, 'a> {
    fn load(&self, offset: u32, bytes: u32) -> Word<'d, 'a> {
        let ty = self.builder.ty(Scalar::Int(8 * bytes as u8));
        let piece = self.builder.load(self.pointer(offset), ty, self.place.is_volatile);
        self.builder.typed::<Int<_>>(piece).as_unsigned()
    }
}

impl<'d, 'a> Sink<'d, 'a> for Bytewise<'d, 'a> {
    fn store(&self, offset: u32, bytes: u32, piece: Word<'d, 'a>) {
        let piece = self.builder.finish(piece.resize(Scalar::Int(8 * bytes as u8), false));
        self.builder.store(self.pointer(offset), piece, self.place.is_volatile);
    }
}
