//! Exports, fetches and dot products. Selectors have no LLVM form, so the vector that they describe
//! is built again, and `llc` finds them in it.

use crate::Site;
use gpu_opt_ir::{Builder, Ir};
use gpu_opt_mlir::{Op, Outcome, Type, Value};
use gpu_opt_r600::{DOT4_INTRINSIC, EXPORT, EXPORT_INTRINSIC, Selector, ShaderCall, Swizzle};
use gpu_opt_r600::{TEXTURE_INTRINSICS, TEXTURE_KIND};
use gpu_opt_semantics::Scalar;

/// Reports a call that `llc` would abort on, for input that was not legalized.
pub fn check_call(ir: &Ir, op: Op) -> Outcome {
    match ShaderCall::of(ir, op) {
        Some(Err(why)) => Err(op.error(format_args!("cannot be converted: {why}"))),
        _ => Ok(()),
    }
}

pub fn dot4(Site { op, builder, .. }: &Site) -> Value {
    let float = op.result(0).ty();
    let vectors = [0, 1].map(|side| {
        let empty = builder.poison(Type::vector(&[4], float));
        (0..4).fold(empty, |vector, lane| {
            builder.insert_lane(vector, lane, op.operand(2 * lane + side))
        })
    });
    builder.intrinsic(DOT4_INTRINSIC, &vectors, Some(float)).result(0)
}

pub fn swizzled_call(Site { op, definition, attributes, builder }: &Site) -> Option<Value> {
    let vector = swizzled(builder, op.operand(0), Selector::decode(attributes));
    let scalars = attributes[..attributes.len().min(TEXTURE_KIND)].iter().skip(4);
    let scalars = scalars.map(|&number| builder.constant(Scalar::I32, number as u128));
    let operands: Vec<_> = std::iter::once(vector).chain(scalars).collect();
    if **definition == EXPORT {
        builder.intrinsic(EXPORT_INTRINSIC, &operands, None);
        return None;
    }
    let name = TEXTURE_INTRINSICS[attributes[TEXTURE_KIND] as usize];
    let sample = builder.intrinsic(name, &operands, Some(vector.ty())).result(0);
    Some(swizzled(builder, sample, Selector::decode(&attributes[TEXTURE_KIND + 1..])))
}

fn swizzled(builder: &Builder, vector: Value, selectors: Swizzle) -> Value {
    if selectors == Selector::IDENTITY {
        return vector;
    }
    let mut channels = [None; 4];
    let mut result = builder.poison(vector.ty());
    for (lane, selector) in selectors.into_iter().enumerate() {
        let element = match selector {
            Selector::Channel(channel) => {
                *channels[channel].get_or_insert_with(|| builder.extract_lane(vector, channel))
            }
            Selector::Zero => builder.constant(Scalar::F32, 0),
            Selector::One => builder.constant(Scalar::F32, 1.0_f32.to_bits().into()),
            Selector::Unused => continue,
        };
        result = builder.insert_lane(result, lane, element);
    }
    result
}
