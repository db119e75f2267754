//! Loads, stores and allocations.
//!
//! An access of any type is cut into *pieces* of 1, 2 or 4 bytes, none of which crosses a word.
//! Each address space then only has to say how it moves one piece.

mod address;
mod buffer;
mod frame;
mod global;
mod pieces;
mod private;
mod spread;
mod transfer;

pub use frame::CyclicBlocks;
pub use spread::ROW as SPREAD_SHORT_ARRAY;

use crate::{NO_MATCH, Row, assembled::lane_count, inst_of};
use address::Place;
use buffer::Buffer;
use global::Global;
use gpu_opt_ir::{Ir, layout::Abi};
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
use gpu_opt_r600::{bfe_i, is_whole_words, space, space_of};
use gpu_opt_semantics::{Int, Typed};
use private::Private;

pub static TABLE: &[Row] = &[
    Row {
        name: "frame",
        roots: &["llvm.alloca"],
        is_illegal: |_, _, op| is_in(op.result(0), space::PRIVATE),
        rewrite: frame::allocate,
    },
    // They must name an `alloca` itself, and every object lives as long as the frame.
    Row {
        name: "lifetime_marker",
        roots: &["llvm.intr.lifetime.start", "llvm.intr.lifetime.end"],
        is_illegal: |_, _, op| is_in(op.operand(0), space::PRIVATE),
        rewrite: |_, ir, op| {
            ir.erase(op);
            Ok(())
        },
    },
    Row {
        name: "private_access",
        roots: &["llvm.load", "llvm.store"],
        is_illegal: |_, _, op| is_in(pointer_of(op), space::PRIVATE),
        rewrite: |_, ir, op| {
            let (builder, access) = (ir.before(op).with_lanes(None), Access::cut(op)?);
            let private = Private::new(&builder, access.place);
            match access.stored {
                Some(value) => {
                    pieces::store(&builder, &private, value, 0);
                    ir.erase(op);
                }
                None => ir.replace(op, &[pieces::load(&builder, &private, access.ty, 0)]),
            }
            Ok(())
        },
    },
    Row {
        name: "private_atomic",
        roots: &["llvm.atomicrmw", "llvm.cmpxchg"],
        is_illegal: |_, _, op| is_in(op.operand(0), space::PRIVATE),
        rewrite: |_, _, _| {
            Err("private memory has no atomic ops; as it is not shared, load and store it".into())
        },
    },
    Row {
        name: "constant_buffer",
        roots: &["llvm.load", "llvm.store"],
        is_illegal: |_, _, op| is_in_buffer(pointer_of(op)),
        rewrite: |_, ir, op| {
            let (builder, access) = (ir.before(op).with_lanes(None), Access::cut(op)?);
            if access.stored.is_some() {
                return Err(buffer::READ_ONLY.into());
            }
            let buffer = Buffer::new(&builder, access.place, pieces::stored_bytes(access.ty))?;
            ir.replace(op, &[pieces::load(&builder, &buffer, access.ty, 0)]);
            Ok(())
        },
    },
    Row {
        name: "global_store",
        roots: &["llvm.store"],
        is_illegal: |_, _, op| global_store(op).is_some(),
        rewrite: |_, ir, op| {
            let (builder, access) =
                (ir.before(op).with_lanes(None), global_store(op).ok_or(NO_MATCH)?);
            let fits_one_store = access.place.align >= pieces::stored_bytes(access.ty).min(4);
            let global = Global {
                builder: &builder,
                place: access.place,
                hints: Some(op).filter(|_| fits_one_store),
            };
            match is_whole_words(access.ty) && fits_one_store {
                true => global.store_words(0, op.operand(0)),
                false => pieces::store(&builder, &global, op.operand(0), 0),
            }
            ir.erase(op);
            Ok(())
        },
    },
    Row {
        name: "local_vector_store",
        roots: &["llvm.store"],
        is_illegal: |_, _, op| local_vector_store(op).is_some(),
        rewrite: |_, ir, op| {
            let (builder, (place, lanes)) =
                (ir.before(op), local_vector_store(op).ok_or(NO_MATCH)?);
            for lane in 0..lanes {
                let element = op.deep_copy();
                element.set_operands(&[
                    builder.extract_lane(op.operand(0), lane),
                    place.plus(&builder, 4 * lane as u32),
                ]);
                let align = place.align_at(4 * lane as u32);
                element
                    .set_attribute("alignment", Attribute::integer(ir.context(), 64, align.into()));
                builder.insert(element);
            }
            ir.erase(op);
            Ok(())
        },
    },
    Row {
        name: "sign_extending_load",
        roots: &["llvm.sext", "arith.extsi"],
        is_illegal: |_, ir, op| extended_load(ir, op).is_some(),
        rewrite: |_, ir, op| {
            let (builder, loaded) = (ir.before(op), extended_load(ir, op).ok_or(NO_MATCH)?);
            let narrow = builder.typed::<Int<_>>(loaded);
            let word = narrow.as_unsigned::<32>();
            let extended = bfe_i(word, word.literal(0), word.literal(narrow.ty().width().into()));
            let wanted = ir.ty(op.result(0)).ok_or(NO_MATCH)?.scalar;
            ir.replace(op, &[builder.finish(extended.resize(wanted, true))]);
            Ok(())
        },
    },
    transfer::ROW,
];

fn is_in(pointer: Value, space: u32) -> bool {
    space_of(pointer.ty()) == Some(space)
}

fn is_in_buffer(pointer: Value) -> bool {
    space_of(pointer.ty()).is_some_and(|space| space::BUFFERS.contains(&space))
}

fn pointer_of(load_or_store: Op) -> Value {
    load_or_store.operand(load_or_store.operands().len() - 1)
}

/// An `llvm.load` or `llvm.store` whose value can be cut into pieces.
struct Access {
    place: Place,
    ty: Type,
    stored: Option<Value>,
}

impl Access {
    fn cut(op: Op) -> Result<Access, String> {
        let stored = (op.operands().len() == 2).then(|| op.operand(0));
        let ty = stored.unwrap_or_else(|| op.result(0)).ty();
        let layout = Abi::R600.layout(ty).filter(|_| pieces::can_cut(ty));
        let layout =
            layout.ok_or_else(|| format!("{ty} is too large or irregular to move as words"))?;
        let align = stated_alignment(op).unwrap_or(layout.align);
        let place = Place::new(pointer_of(op), align, is_volatile(op));
        Ok(Access { place, ty, stored })
    }
}

fn stated_alignment(op: Op) -> Option<u64> {
    op.attribute("alignment")?.as_integer().filter(|&align| align > 0).map(|align| align as u64)
}

/// The type that an `llvm.alloca` or an `llvm.getelementptr` counts in.
fn element_type(op: Op) -> Option<Type> {
    op.attribute("elem_type")?.as_type()
}

fn is_volatile(access: Op) -> bool {
    access.attribute("volatile_").is_some()
}

fn is_atomic(access: Op) -> bool {
    access
        .attribute("ordering")
        .and_then(Attribute::as_integer)
        .is_some_and(|ordering| ordering != 0)
}

/// A store that one instruction makes, or that has narrow pieces. `llc` groups the words of the
/// others well enough.
fn global_store(op: Op) -> Option<Access> {
    (is_in(pointer_of(op), space::GLOBAL) && !is_atomic(op)).then_some(())?;
    let access = Access::cut(op).ok()?;
    (is_whole_words(access.ty) || access.place.align < 4 || pieces::stored_bytes(access.ty) < 4)
        .then_some(access)
}

/// A store of 32-bit lanes to local memory, which takes a word at a time.
fn local_vector_store(op: Op) -> Option<(Place, usize)> {
    (is_in(pointer_of(op), space::LOCAL) && !is_atomic(op)).then_some(())?;
    let Access { place, ty, .. } = Access::cut(op).ok()?;
    Some((place, lane_count(ty).filter(|_| ty.element().bit_width() == Some(32))?))
}

/// The byte or half that `extension` extends, if it is loaded from a space that only zero-extends.
fn extended_load(ir: &Ir, extension: Op) -> Option<Value> {
    let narrow = extension.operand(0);
    let load = narrow.defining_op().filter(|op| op.is("llvm.load"))?;
    (matches!(narrow.ty().kind(), TypeKind::Integer(8 | 16))
        && matches!(
            space_of(pointer_of(load).ty())?,
            space::GLOBAL | space::LOCAL | space::CONSTANT
        )
        && inst_of(ir, extension)?.ty.scalar.width() >= 32)
        .then_some(narrow)
}
