//! Reading calls of the shader intrinsics.

use crate::{DOT4_INTRINSIC, EXPORT, EXPORT_INTRINSIC, Selector, TEXTURE, TEXTURE_INTRINSICS};
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::{AttributeDef, AttributeKind, OpDef, sign_extend};

/// LLVM still declares these, but aborts on them.
const DROPPED_FETCHES: [&str; 8] = ["txl", "txlc", "txb", "txbc", "txf", "txq", "ddx", "ddy"];

pub enum ShaderCall {
    Dot4(Value, Value),
    /// An export or fetch of the call's first operand: the op, and its attributes.
    Swizzled(&'static OpDef, Vec<i64>),
}

impl ShaderCall {
    /// `None` if `op` calls no shader intrinsic. The error says why no instruction can make the call.
    pub fn of(ir: &Ir, op: Op) -> Option<Result<Self, String>> {
        let name = ir.intrinsic(op)?;
        let stem = name.strip_prefix("llvm.r600.")?;
        let float = Type::of_kind(ir.context(), TypeKind::F32);
        let (register, word) = (Type::vector(&[4], float), Type::integer(ir.context(), 32));
        let expect = |vectors: usize, scalars: usize, result: Option<Type>| {
            let wanted = [vec![register; vectors], vec![word; scalars]].concat();
            let fits = op.operands().map(Value::ty).eq(wanted.iter().copied())
                && op.results().map(Value::ty).eq(result);
            fits.then_some(()).ok_or_else(|| {
                let wanted: Vec<_> = wanted.iter().map(Type::to_string).collect();
                let result = result.map_or("()".to_owned(), |ty| ty.to_string());
                format!("'{name}' has the type ({}) -> {result}", wanted.join(", "))
            })
        };
        let identity = Selector::IDENTITY.map(Selector::code);
        let swizzled = |definition: &'static OpDef, rest: &[i64]| {
            let scalars = op.operands().skip(1).zip(&definition.attributes[4..]);
            let scalars = scalars.map(|(value, attribute)| constant(ir, value, attribute));
            let scalars: Vec<_> = scalars.collect::<Result<_, _>>()?;
            Ok(Self::Swizzled(definition, [&identity, &scalars[..], rest].concat()))
        };
        Some(if name == DOT4_INTRINSIC {
            expect(2, 0, Some(float)).map(|()| Self::Dot4(op.operand(0), op.operand(1)))
        } else if name == EXPORT_INTRINSIC {
            expect(1, 2, None).and_then(|()| swizzled(&EXPORT, &[]))
        } else if let Some(kind) = TEXTURE_INTRINSICS.iter().position(|&fetch| fetch == name) {
            let rest = [&[kind as i64], &identity[..]].concat();
            expect(1, 9, Some(register)).and_then(|()| swizzled(&TEXTURE, &rest))
        } else {
            DROPPED_FETCHES.contains(&stem).then_some(())?;
            Err(format!(
                "LLVM has no instruction for '{name}'; it can fetch with tex and texc only"
            ))
        })
    }
}

fn constant(ir: &Ir, value: Value, attribute: &AttributeDef) -> Result<i64, String> {
    let (name, (min, max)) = match attribute.kind {
        AttributeKind::Integer { min, max, .. } => (attribute.name, (min, max)),
        _ => (attribute.name, (0, 1)),
    };
    match ir.constant(value).map(|bits| sign_extend(bits, 32) as i64) {
        Some(number) if (min..=max).contains(&number) => Ok(number),
        Some(number) => Err(format!("'{name}' must be from {min} to {max}, but is {number}")),
        None => Err(format!("'{name}' must be a constant, as it is part of the instruction")),
    }
}
