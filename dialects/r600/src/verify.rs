//! What the ops require beyond the shape of their definitions.

use crate::*;
use gpu_opt_ir::{attribute_values, layout::Abi};
use gpu_opt_mlir::{Op, Type, TypeKind};
use gpu_opt_semantics::{Constraint, OpDef, OperandDef};

/// The number of lanes, if `ty` is a vector that can take a run-time lane index.
pub fn indexable_lanes(ty: Type) -> Option<usize> {
    (ty.kind() == TypeKind::Vector && !ty.is_scalable()).then_some(())?;
    let is_word =
        matches!(ty.element().kind(), TypeKind::Integer(32) | TypeKind::F32 | TypeKind::Pointer(_));
    match ty.shape()?[..] {
        [lanes @ (2 | 4)] if is_word => Some(lanes as usize),
        _ => None,
    }
}

/// Whether `ty` is a scalar or vector that fills one, two or four words without padding.
pub fn is_whole_words(ty: Type) -> bool {
    let element = ty.element();
    let bits = element.bit_width().or(space_of(element).map(|_| 32));
    let lanes = ty.shape().into_iter().flatten().product::<i64>() as u64;
    Abi::R600.layout(ty).is_some()
        && bits.is_some_and(|bits| matches!(u64::from(bits) * lanes, 32 | 64 | 128))
}

pub(crate) fn check(definition: &'static OpDef, op: Op) -> Result<(), String> {
    let attributes = || attribute_values(definition, op);
    let require = |holds: bool, why: &str| if holds { Ok(()) } else { Err(why.to_owned()) };
    let fits_register =
        |ty: Type| matches!(ty.kind(), TypeKind::Integer(32) | TypeKind::Pointer(_));
    let described = |constraint| match constraint {
        Constraint::Checked(phrase) => phrase,
        _ => unreachable!("the shape check covers other constraints"),
    };
    let operand = |position: usize, accepts: &dyn Fn(Type) -> bool| {
        let (OperandDef { name, constraint }, ty) =
            (&definition.operands[position], op.operand(position).ty());
        let complaint = || format!("'{name}' must be {}, but is {ty}", described(*constraint));
        accepts(ty).then_some(()).ok_or_else(complaint)
    };
    match definition {
        d if *d == VERTICAL || *d == HORIZONTAL => operand(0, &|ty| indexable_lanes(ty).is_some()),
        d if *d == STORE_WORDS => operand(1, &is_whole_words),
        d if *d == REGISTER_STORE => operand(2, &fits_register),
        d if *d == FETCH_ROW => {
            operand(0, &|ty| space_of(ty).is_some_and(|space| space::BUFFERS.contains(&space)))
        }
        d if *d == REGISTER_LOAD => {
            require(fits_register(op.result(0).ty()), "must give an i32 or a pointer")
        }
        d if *d == MSKOR => require(attributes()[1] % 8 == 0, "attribute 'width' must be 8 or 16"),
        d if *d == EXPORT || *d == TEXTURE => {
            let all = attributes();
            let mut selectors = all[..4].iter().chain(all.iter().skip(TEXTURE_KIND + 1));
            require(selectors.all(|&code| code != 6), "has the selector 6, which means nothing")
        }
        d if *d == FRAME_OBJECT => {
            let [address, size, alignment] = attributes()[..] else { unreachable!() };
            require(alignment.count_ones() == 1, "attribute 'alignment' must be a power of two")?;
            require(address % alignment == 0, "must lie at a multiple of its alignment")?;
            require(size % 4 == 0, "must take whole words")?;
            require(address + size <= FRAME_LIMIT, "must end within the registers")
        }
        d if *d == PARAMETER => {
            let address = attributes()[0];
            let is_word = address % 4 == 0 && op.result(0).ty().kind() == TypeKind::Integer(32);
            require(
                is_word || address >= ARGUMENTS_START as i64,
                "must read an aligned i32 below byte 36",
            )
        }
        _ => Ok(()),
    }
}
