//! Buffer loads, stores and atomics.

mod offset;

pub use offset::SharedOffsets;

use crate::{CALLS, State};
use gpu_opt_amdgcn::{Action, BufferAccess, Features, Format, Target};
use gpu_opt_amdgcn::{fills_registers, lanes_and_bits, space_of};
use gpu_opt_ir::{Builder, Ir, Legalization};
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::{I32, Int, Scalar};
use offset::Offset;

/// The most that one access may move, which bounds the code that a type can ask for.
const MAX_BYTES: u32 = 1024;

pub static TABLE: &[Legalization<State>] = &[Legalization {
    name: "buffer_access",
    roots: &[
        "rocdl.raw.ptr.buffer.load",
        "rocdl.raw.ptr.buffer.store",
        "rocdl.raw.ptr.buffer.atomic.cmpswap",
        "rocdl.raw.ptr.buffer.atomic.fadd",
        "rocdl.raw.ptr.buffer.atomic.fmax",
        "rocdl.raw.ptr.buffer.atomic.smax",
        "rocdl.raw.ptr.buffer.atomic.umin",
        "rocdl.raw.buffer.load",
        "rocdl.raw.buffer.store",
        "rocdl.raw.buffer.atomic.cmpswap",
        "rocdl.raw.buffer.atomic.fadd",
        "rocdl.raw.buffer.atomic.fmax",
        "rocdl.raw.buffer.atomic.smax",
        "rocdl.raw.buffer.atomic.umin",
        CALLS[0],
        CALLS[1],
    ],
    is_illegal: |_, ir, op| BufferAccess::of_intrinsic(ir, op).is_some(),
    rewrite,
}];

fn rewrite(state: &State, ir: &Ir, op: Op) -> Result<(), String> {
    let access = BufferAccess::of_intrinsic(ir, op).expect("the op is a buffer access")?;
    if let Some((feature, what)) = needed_feature(&access)
        && let Some(chip) = state.target.chip_without(|chip| chip.has(feature))
    {
        return Err(format!("{chip} has no buffer {what}"));
    }
    let builder = ir.before(op).with_lanes(None);
    let is_transfer = matches!(access.action, Action::Load | Action::Store);
    let result = if is_transfer && access.format == Format::Unformatted {
        transfer(state, &builder, &access)?
    } else {
        Offset::of(ir, access.voffset).split(state, &builder, access).build_target_op(&builder)
    };
    ir.replace(op, result.filter(|_| op.results().len() != 0).as_slice());
    Ok(())
}

/// What a chip must have for `access`, and the words for it.
fn needed_feature(access: &BufferAccess) -> Option<(Features, String)> {
    use TypeKind::*;
    let (ty, element) = (access.ty, access.ty.element().kind());
    let Action::Atomic(kind) = access.action else {
        let is_d16 = access.format != Format::Unformatted && lanes_and_bits(ty)?.1 == 16;
        return is_d16.then(|| (Features::FORMAT_D16, "format access to 16-bit data".into()));
    };
    let is_unused = access.op.results().all(Value::is_unused);
    let feature = match (kind, element) {
        ("fadd", F32) if is_unused => Features::FADD_F32_NO_RESULT,
        ("fadd", F16) if is_unused => Features::FADD_V2F16_NO_RESULT,
        ("fadd", F32) => Features::FADD_F32,
        ("fadd", F16) => Features::FADD_V2F16,
        ("fadd", BF16) => Features::FADD_V2BF16,
        ("fadd", _) => Features::FADD_F64,
        ("fmin" | "fmax", F32) => Features::FMINMAX_F32,
        ("fmin" | "fmax", _) => Features::FMINMAX_F64,
        _ => return None,
    };
    let old_value = if is_unused { "" } else { " that gives the old value" };
    Some((feature, format!("atomic {kind} of {ty}{old_value}")))
}

/// An unformatted load or store: as it is if one instruction moves its type, or else as integers, in
/// the largest pieces that stay within its bytes.
fn transfer(
    state: &State,
    builder: &Builder,
    access: &BufferAccess,
) -> Result<Option<Value>, String> {
    let (ir, ty) = (builder.ir, access.ty);
    let bits = lanes_and_bits(ty).and_then(|(lanes, bits)| lanes.checked_mul(bits));
    let bytes = bits.filter(|bits| bits % 8 == 0).map(|bits| bits / 8);
    let Some(bytes @ 1..=MAX_BYTES) = bytes else {
        return Err(format!("{ty} is not 1 to {MAX_BYTES} whole bytes of numbers"));
    };
    let offset = Offset::of(ir, access.voffset);
    if fills_registers(ty) && largest_piece(state.target, bytes) == bytes {
        return Ok(offset.split(state, builder, access.clone()).build_target_op(builder));
    } else if space_of(ty).is_some() {
        return Err(format!("no instruction moves {ty}"));
    }

    let unit_bytes = 1 << bytes.trailing_zeros().min(2);
    let integers = |bytes: u32| {
        let unit = Type::integer(ir.context(), 8 * unit_bytes);
        if bytes == unit_bytes { unit } else { Type::vector(&[(bytes / unit_bytes).into()], unit) }
    };
    let piece_bytes =
        |rest| if unit_bytes == 4 { largest_piece(state.target, rest) } else { unit_bytes };
    let stored = access.data.first().map(|&data| builder.reinterpret(data, integers(bytes)));
    let offset = if piece_bytes(bytes) < bytes { offset.with_room(builder, bytes) } else { offset };

    let (mut loaded, mut done) = (Vec::new(), 0);
    while done < bytes {
        let size = piece_bytes(bytes - done);
        let (first, count) = ((done / unit_bytes) as usize, (size / unit_bytes) as usize);
        let data = stored.map(|whole| match size == bytes {
            true => whole,
            false => {
                let units = (first..first + count).map(|lane| builder.extract_lane(whole, lane));
                assemble(builder, integers(size), &units.collect::<Vec<_>>())
            }
        });
        let piece =
            BufferAccess { ty: integers(size), data: Vec::from_iter(data), ..access.clone() };
        match move_piece(builder, offset.plus(done).split(state, builder, piece)) {
            Some(whole) if size == bytes => return Ok(Some(builder.reinterpret(whole, ty))),
            Some(part) => loaded.extend((0..count).map(|lane| builder.extract_lane(part, lane))),
            None => {}
        }
        done += size;
    }
    Ok(stored
        .is_none()
        .then(|| builder.reinterpret(assemble(builder, integers(bytes), &loaded), ty)))
}

/// The most bytes that one instruction moves, of `rest`, a multiple of 4.
fn largest_piece(target: Target, rest: u32) -> u32 {
    if rest == 12 && !target.chips.have(Features::BUFFER_DWORDX3) { 8 } else { rest.min(16) }
}

/// Builds one instruction, in which narrow data travel in a word.
fn move_piece(builder: &Builder, mut piece: BufferAccess) -> Option<Value> {
    let Some(bytes) = piece.narrow_bytes() else { return piece.build_target_op(builder) };
    for data in &mut piece.data {
        *data = builder.finish(builder.typed::<Int<_>>(*data).as_unsigned::<32>());
    }
    let word: I32<_> = builder.typed(piece.build_target_op(builder)?);
    Some(builder.finish(word.resize(Scalar::Int(8 * bytes as u8), false)))
}

fn assemble(builder: &Builder, ty: Type, units: &[Value]) -> Value {
    let &[_, _, ..] = units else { return units[0] };
    let insert = |vector, (lane, &unit)| builder.insert_lane(vector, lane, unit);
    units.iter().enumerate().fold(builder.poison(ty), insert)
}
