//! Memory ops become the loads and stores at byte addresses that select them.

use crate::{Site, producer};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Attribute, Op, Type, Value};
use gpu_opt_r600::{
    BufferWord, LSHL, Pointers, STORE_WORDS, WORD_ADDRESS, copy_access_hints, space,
};
use gpu_opt_semantics::{I32, Int, Opcode, Scalar, Typed};

pub fn word_address(Site { op, builder, .. }: &Site) -> Value {
    builder.map_address(op.operand(0), |address| address.lshr(2))
}

/// The left operand of the op that gives `value`, if that is `opcode` with the constant `right`.
fn with_constant(builder: &Builder, value: Value, opcode: Opcode, right: u128) -> Option<Value> {
    let inst = builder.ir.inst(value).filter(|inst| inst.opcode == opcode)?;
    (builder.ir.constant(inst.operands()[1]) == Some(right)).then(|| inst.operands()[0])
}

/// Whether `position` is the bit at which the byte at `pointer` starts in its word.
fn is_position_of(builder: &Builder, position: Value, pointer: Value) -> bool {
    with_constant(builder, position, Opcode::Shl, 3)
        .and_then(|byte| with_constant(builder, byte, Opcode::And, 3)?.defining_op())
        .is_some_and(|address| address.is("llvm.ptrtoint") && address.operand(0) == pointer)
}

/// There is no intrinsic for the masked store: a narrow store selects it.
pub fn global_store(&Site { op, definition, ref attributes, ref builder }: &Site) -> Option<Value> {
    let (word, data) = (op.operand(0), op.operand(1));
    let original = producer(builder.ir, word, &WORD_ADDRESS).map(|address| address.operand(0));
    let word_start = || builder.map_address(word, |index| index << 2);
    let (pointer, value) = if *definition == STORE_WORDS {
        (original.unwrap_or_else(word_start), data)
    } else {
        let position = op.operand(2);
        let bit = builder.typed::<I32<_>>(position);
        let pointer = original.filter(|&pointer| is_position_of(builder, position, pointer));
        let piece =
            match producer(builder.ir, data, &LSHL).filter(|shift| shift.operand(1) == position) {
                Some(shift) => builder.typed(shift.operand(0)),
                None => builder.typed::<I32<_>>(data).lshr(bit),
            };
        let pointer = pointer.unwrap_or_else(|| builder.bytes_after(word_start(), bit.lshr(3)));
        (pointer, truncated(builder, piece, Scalar::Int(attributes[1] as u8)))
    };
    let store = builder.store(pointer, value, attributes[0] != 0);
    copy_access_hints(op, store);
    if *definition == STORE_WORDS && op.attribute("alignment").is_none() {
        store.set_attribute("alignment", Attribute::integer(builder.ir.context(), 64, 4));
    }
    None
}

fn truncated(builder: &Builder, word: I32<Builder>, to: Scalar) -> Value {
    let extension =
        builder.ir.inst(builder.value(word.term())).filter(|inst| inst.opcode == Opcode::ZExt);
    let source = extension.map(|inst| builder.typed::<Int<_>>(inst.operands()[0]));
    builder.value(
        source.map_or_else(
            || word.resize(to, false).term(),
            |source| source.resize(to, false).term(),
        ),
    )
}

/// An integer address would reserve no registers. Each object gets an `llvm.alloca` of its own, so
/// that LLVM can still turn one into values when another is indexed at run time.
pub fn frame_object(Site { op, attributes, builder, .. }: &Site) -> Value {
    let (context, object, words) = (builder.ir.context(), op.result(0), attributes[1] / 4);
    // `llc` turns an array into a vector, but not a struct. To index a vector of more than four
    // lanes it copies them all, on every access.
    let is_indexed = |user: Op| user.is("llvm.getelementptr") && user.operands().len() > 1;
    let ty = match words > 4 && object.users().any(is_indexed) {
        true => format!("!llvm.struct<(array<{words} x i32>, array<0 x i8>)>"),
        false => format!("!llvm.array<{words} x i32>"),
    };
    let properties = [
        ("elem_type", Attribute::of_type(Type::parse(context, &ty).expect("it is a type"))),
        ("alignment", Attribute::integer(context, 64, attributes[2])),
    ];
    builder.build("llvm.alloca", &[builder.constant(Scalar::I32, 1)], &properties, object.ty())
}

pub fn register_access(Site { op, attributes, builder, .. }: &Site) -> Option<Value> {
    let pointer = builder.elements_after(op.operand(0), Scalar::I32, builder.typed(op.operand(1)));
    let is_volatile = attributes[0] != 0;
    let loaded = op.results().next().map(|result| builder.load(pointer, result.ty(), is_volatile));
    if loaded.is_none() {
        builder.store(pointer, op.operand(2), is_volatile);
    }
    loaded
}

pub fn constant(Site { op, attributes, builder, .. }: &Site) -> Value {
    let BufferWord { buffer, address } = BufferWord::of_operand(attributes[0]);
    let ty = Type::pointer(builder.ir.context(), space::BUFFERS.start + buffer);
    let pointer =
        builder.build("llvm.inttoptr", &[builder.constant(Scalar::I32, address.into())], &[], ty);
    builder.load(pointer, op.result(0).ty(), false)
}

/// The load is volatile, or LLVM would narrow it to the lanes in use. `llc` gives such a scalar load
/// channel x whatever its address, or crashes.
pub fn fetch_row(Site { op, builder, .. }: &Site) -> Value {
    builder.load(
        builder.map_address(op.operand(0), |address| address & -16),
        op.result(0).ty(),
        true,
    )
}
