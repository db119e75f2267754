//! Cutting a value of any type into pieces that lie within one word, and joining them again.

use crate::assembled::lane_count;
use gpu_opt_ir::{Builder, layout::Abi};
use gpu_opt_mlir::{Attribute, Type, TypeKind, Value};
use gpu_opt_r600::{FRAME_LIMIT, Pointers, space_of};
use gpu_opt_semantics::{I32, Int, Opcode, Scalar, Typed};

pub type Word<'d, 'a> = I32<'d, Builder<'a>>;

/// The memory of one access. Offsets count from its start.
pub trait Memory {
    /// How far the byte at `offset` is aligned: 1, 2 or 4.
    fn granule(&self, offset: u32) -> u32;
}

pub trait Source<'d, 'a>: Memory {
    /// A piece, extended with zeros.
    fn load(&self, offset: u32, bytes: u32) -> Word<'d, 'a>;

    /// An aligned pointer, if it can be read without passing through an integer.
    fn load_pointer(&self, _offset: u32, _ty: Type) -> Option<Value> {
        None
    }
}

pub trait Sink<'d, 'a>: Memory {
    /// Stores a piece that is extended with zeros.
    fn store(&self, offset: u32, bytes: u32, piece: Word<'d, 'a>);

    /// Stores an aligned pointer as such, or answers `false`.
    fn store_pointer(&self, _offset: u32, _pointer: Value) -> bool {
        false
    }
}

/// The offset and size of each piece of `bytes` bytes from `start`.
pub fn cut(
    start: u32,
    bytes: u32,
    granule: impl Fn(u32) -> u32,
) -> impl Iterator<Item = (u32, u32)> {
    let mut offset = start;
    std::iter::from_fn(move || {
        let size = granule(offset).min(1 << (start + bytes - offset).checked_ilog2()?);
        offset += size;
        Some((offset - size, size))
    })
}

/// How a type comes apart.
enum Shape {
    /// It is moved as an integer of this many bits.
    Bits(u32),
    Pointer,
    /// An integer too wide to compute with, moved as a vector of this many words.
    Words(u32),
    Lanes {
        count: usize,
        stride: u32,
    },
    Members(Vec<(u32, Type)>),
}

impl Shape {
    fn of(ty: Type) -> Option<Shape> {
        let size = |ty| u32::try_from(Abi::R600.layout(ty)?.size).ok();
        size(ty).filter(|&size| i64::from(size) <= FRAME_LIMIT)?;
        // Asking whether it is an array is slow.
        let is_aggregate = ty.kind() == TypeKind::Other;
        if is_aggregate && let Some((length, element)) = ty.as_array() {
            let stride = size(element)?;
            let length = if stride == 0 { 0 } else { length as u32 };
            return Some(Shape::Members((0..length).map(|at| (at * stride, element)).collect()));
        }
        if is_aggregate && let Some((fields, _)) = ty.as_struct() {
            let offsets = Abi::R600.fields(ty)?.offsets.into_iter().map(|offset| offset as u32);
            return Some(Shape::Members(offsets.zip(fields).collect()));
        }
        let is_pointer = space_of(ty.element()).is_some();
        let width = if is_pointer { 32 } else { ty.element().bit_width()? };
        match lane_count(ty) {
            None if is_pointer => Some(Shape::Pointer),
            None if width > 128 && width % 32 == 0 => Some(Shape::Words(width / 32)),
            Some(count) if width % 32 == 0 => Some(Shape::Lanes { count, stride: width / 8 }),
            count => match width * count.unwrap_or(1) as u32 {
                bits @ 1..=128 => Some(Shape::Bits(bits)),
                _ if width % 8 == 0 => Some(Shape::Lanes { count: count?, stride: width / 8 }),
                _ => None,
            },
        }
    }
}

/// Whether [`load`] and [`store`] take values of `ty`.
pub fn can_cut(ty: Type) -> bool {
    match Shape::of(ty) {
        Some(Shape::Lanes { .. }) => can_cut(ty.element()),
        Some(Shape::Members(members)) => members.into_iter().all(|(_, member)| can_cut(member)),
        shape => shape.is_some(),
    }
}

/// How many bytes an access of `ty` spans, without the padding after them.
pub fn stored_bytes(ty: Type) -> u32 {
    match shape(ty) {
        Shape::Bits(bits) => bits.div_ceil(8),
        Shape::Pointer => 4,
        Shape::Words(count) => 4 * count,
        Shape::Lanes { count, stride } => count as u32 * stride,
        Shape::Members(members) => {
            members.last().map_or(0, |&(offset, last)| offset + stored_bytes(last))
        }
    }
}

fn shape(ty: Type) -> Shape {
    Shape::of(ty).expect("the type can be cut")
}

/// The shape in which to move `ty`: narrow lanes are packed only if a piece holds several.
fn shape_in(memory: &dyn Memory, ty: Type, offset: u32) -> Shape {
    match (lane_count(ty), ty.element().bit_width()) {
        (Some(count), Some(width @ (8 | 16))) if memory.granule(offset) <= width / 8 => {
            Shape::Lanes { count, stride: width / 8 }
        }
        _ => shape(ty),
    }
}

fn position(builder: &Builder, member: usize) -> [(&'static str, Attribute); 1] {
    [("position", Attribute::i64_array(builder.ir.context(), &[member as i64]))]
}

fn words(builder: &Builder, count: u32) -> Type {
    Type::vector(&[count.into()], builder.ty(Scalar::I32))
}

pub fn load<'d, 'a>(
    builder: &'d Builder<'a>,
    source: &dyn Source<'d, 'a>,
    ty: Type,
    offset: u32,
) -> Value {
    let integer = |bits: u32| {
        let (bytes, wide) = (bits.div_ceil(8), Scalar::Int(bits.next_multiple_of(32) as u8));
        let placed = cut(offset, bytes, |at| source.granule(at)).map(|(at, size)| {
            source.load(at, size).resize(wide, false) << i128::from(8 * (at - offset))
        });
        let joined = placed.reduce(|low, high| low | high).expect("a value has a byte");
        builder.finish(joined.resize(Scalar::Int(bits as u8), false))
    };
    match shape_in(source, ty, offset) {
        Shape::Bits(bits) => builder.reinterpret(integer(bits), ty),
        Shape::Words(count) => {
            builder.reinterpret(load(builder, source, words(builder, count), offset), ty)
        }
        Shape::Pointer => (source.granule(offset) == 4)
            .then(|| source.load_pointer(offset, ty))
            .flatten()
            .unwrap_or_else(|| builder.build("llvm.inttoptr", &[integer(32)], &[], ty)),
        Shape::Lanes { count, stride } => (0..count).fold(builder.poison(ty), |vector, lane| {
            let element = load(builder, source, ty.element(), offset + lane as u32 * stride);
            builder.insert_lane(vector, lane, element)
        }),
        Shape::Members(members) => members.into_iter().enumerate().fold(
            builder.poison(ty),
            |whole, (number, (at, member))| {
                let operands = [whole, load(builder, source, member, offset + at)];
                builder.build("llvm.insertvalue", &operands, &position(builder, number), ty)
            },
        ),
    }
}

pub fn store<'d, 'a>(builder: &'d Builder<'a>, sink: &dyn Sink<'d, 'a>, value: Value, offset: u32) {
    let integer = |whole: Int<'d, Builder<'a>>| {
        for (at, size) in cut(offset, whole.ty().width().div_ceil(8), |at| sink.granule(at)) {
            let mut piece = whole.lshr(i128::from(8 * (at - offset)));
            if piece.ty().width() > 8 * size {
                piece = piece.resize(Scalar::Int(8 * size as u8), false);
            }
            sink.store(at, size, piece.as_unsigned());
        }
    };
    match shape_in(sink, value.ty(), offset) {
        Shape::Bits(bits) => {
            // As one integer, a poison lane would spoil the others.
            let value = match lane_count(value.ty()) {
                Some(_) => builder.build("llvm.freeze", &[value], &[], value.ty()),
                None => value,
            };
            integer(builder.typed(builder.reinterpret(value, builder.ty(Scalar::Int(bits as u8)))));
        }
        Shape::Words(count) => {
            store(builder, sink, builder.reinterpret(value, words(builder, count)), offset)
        }
        Shape::Pointer if sink.granule(offset) == 4 && sink.store_pointer(offset, value) => {}
        Shape::Pointer => integer(builder.address(value).retyped()),
        Shape::Lanes { count, stride } => {
            for lane in 0..count {
                store(
                    builder,
                    sink,
                    builder.extract_lane(value, lane),
                    offset + lane as u32 * stride,
                );
            }
        }
        Shape::Members(members) => {
            for (number, (at, ty)) in members.into_iter().enumerate() {
                let member =
                    builder.build("llvm.extractvalue", &[value], &position(builder, number), ty);
                store(builder, sink, member, offset + at);
            }
        }
    }
}

pub fn frozen<'d, 'a>(word: Word<'d, 'a>) -> Word<'d, 'a> {
    word.convert(Opcode::Freeze)
}

/// The bit at which the byte with this address starts in its word.
pub fn bit_position<'d, 'a>(address: Word<'d, 'a>) -> Word<'d, 'a> {
    (address & 3) << 3
}

/// The piece of `bytes` bytes at bit `position` of `word`.
pub fn field<'d, 'a>(word: Word<'d, 'a>, position: Word<'d, 'a>, bytes: u32) -> Word<'d, 'a> {
    match bytes {
        4 => word,
        _ => gpu_opt_r600::bfe_u(word, position, word.literal(i128::from(8 * bytes))),
    }
}

/// The granule of an access whose address modulo 4 may be known.
pub fn granule(align: u32, residue: Option<u32>, offset: u32) -> u32 {
    1 << (residue.map_or(align | offset, |residue| residue + offset) | 4).trailing_zeros()
}
