//! Per-thread caches of what is interned in a context, so that hot paths compare pointers and never
//! take the context's locks.

use crate::memo::{Memo, Quick, Recent};
use crate::spelling::{self, Flavor};
use crate::{Ty, dialect, gep, text::Texts};
use gpu_opt_mlir::{
    Attribute, Context, Location, NewOp, Op, OpName, Signature, Summary, Type, TypeKind,
};
use gpu_opt_semantics::{Flags, OpDef, Opcode, Scalar, mask, sign_extend};

/// What an op's name says about it.
#[derive(Clone, Copy)]
pub(crate) enum NameKind {
    Spelled(Opcode, Flavor),
    Constant(Flavor),
    Zero,
    Poison,
    Broadcast,
    Shuffle,
    Target(&'static OpDef),
    Other,
}

/// All that decides the name, properties and type of an op to build.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub opcode: Opcode,
    pub flags: Flags,
    /// If this one has no such op, another lends its own.
    pub flavor: Flavor,
    pub scalar: Scalar,
    pub lanes: Option<Type>,
}

/// All that decides what an op means, besides its operands.
type Shape = (Signature, Type, Option<Type>);

#[derive(Default)]
pub(crate) struct Tables {
    kinds: Quick<OpName, NameKind>,
    names: Memo<(usize, usize), OpName>,
    meanings: Quick<Shape, Option<(Opcode, Flags, Ty)>>,
    numbers: Recent<(Signature, Type), Option<(u128, Scalar)>>,
    stamps: Memo<(Opcode, Flags, Flavor), Option<Signature>>,
    recipes: Quick<Request, (Signature, Type)>,
    holdable: Memo<(Opcode, Flavor), Flags>,
    /// A stamp for each flavor, and the value that it holds.
    sample_constants: Memo<Flavor, (Signature, Attribute)>,
    constant_stamps: Recent<(Type, u128, Flavor), Signature>,
    views: Quick<Type, Option<Ty>>,
    types: Quick<(Scalar, Option<Type>), Type>,
    /// By name: that name, and no operand bundles.
    pub intrinsics: Memo<String, [Attribute; 2]>,
    /// By the number of arguments.
    pub call_segments: Memo<usize, Attribute>,
    pub geps: gep::Tables,
    pub texts: Texts,
}

impl Tables {
    #[inline]
    pub fn kind(&self, name: OpName) -> NameKind {
        self.kinds.get(&name, || match name.as_str() {
            "arith.constant" => NameKind::Constant(Flavor::Arith),
            "llvm.mlir.constant" => NameKind::Constant(Flavor::Llvm),
            "index.constant" | "index.bool.constant" => NameKind::Constant(Flavor::Index),
            "llvm.mlir.zero" => NameKind::Zero,
            "ub.poison" | "llvm.mlir.poison" => NameKind::Poison,
            "vector.broadcast" => NameKind::Broadcast,
            "llvm.shufflevector" => NameKind::Shuffle,
            text => match spelling::spellings().find(|(spelled, ..)| *spelled == text) {
                Some((_, opcode, flavor)) => NameKind::Spelled(opcode, flavor),
                None => dialect::definition_of(text).map_or(NameKind::Other, NameKind::Target),
            },
        })
    }

    #[inline]
    pub fn name(&self, context: Context, text: &'static str) -> OpName {
        self.names.get(&(text.as_ptr().addr(), text.len()), || {
            context.op_name(text).unwrap_or_else(|| panic!("the dialect of `{text}` is not loaded"))
        })
    }

    /// The opcode, flags and type of an op whose name spells `family`.
    #[inline(always)]
    pub fn meaning(
        &self,
        op: Op,
        summary: &Summary,
        family: Opcode,
    ) -> Option<(Opcode, Flags, Ty)> {
        let shape = (summary.signature, summary.result_type?, summary.first_operand_type);
        self.meanings.get(&shape, || {
            let (ty, source) = (self.view(shape.1)?, self.view(shape.2?)?);
            let (opcode, flags) = spelling::read_properties(family, op.properties())?;
            let lanes_differ =
                source.scalar.width() != ty.scalar.width() || source.is_vector != ty.is_vector;
            (opcode != Opcode::Bitcast || !lanes_differ).then_some((opcode, flags, ty))
        })
    }

    /// The bits and type of each lane of a constant op, if they are all alike.
    #[inline(always)]
    pub fn number(&self, op: Op, summary: &Summary) -> Option<(u128, Scalar)> {
        let key = (summary.signature, summary.result_type?);
        self.numbers.get(&key, || {
            let (ty, (bits, width)) = (self.view(key.1)?.scalar, op.attribute("value")?.as_bits()?);
            // `llvm.mlir.constant` may hold an integer of another width than its result. How a
            // negative one extends depends on its signedness, so that stays opaque.
            let resizes = width > ty.width() || sign_extend(bits, width) >= 0;
            (width == ty.width() || ty.is_integer() && resizes).then_some((bits & mask(width), ty))
        })
    }

    /// The stamp for `opcode`, with those of `flags` that its op in `flavor` can hold.
    #[inline]
    pub fn stamp(
        &self,
        at: Location,
        opcode: Opcode,
        flags: Flags,
        flavor: Flavor,
    ) -> Option<Signature> {
        self.stamps.get(&(opcode, flags, flavor), || {
            self.sample(at, opcode, flags, flavor).map(signature_of)
        })
    }

    /// The stamp and result type for a request, in one look-up.
    #[inline]
    pub fn recipe(&self, at: Location, request: &Request) -> (Signature, Type) {
        self.recipes.get(request, || {
            let &Request { opcode, flags, flavor, scalar, lanes } = request;
            let stamp = [flavor, Flavor::Arith, Flavor::Llvm]
                .into_iter()
                .find_map(|flavor| self.stamp(at, opcode, flags, flavor))
                .unwrap_or_else(|| panic!("no upstream op spells {opcode:?}"));
            (stamp, self.ty(at.context(), scalar, lanes))
        })
    }

    /// Those of `flags` that the op for `opcode` in `flavor` can hold.
    #[inline]
    pub fn holdable(&self, at: Location, opcode: Opcode, flags: Flags, flavor: Flavor) -> Flags {
        flags
            & self.holdable.get(&(opcode, flavor), || {
                let Some(sample) = self.sample(at, opcode, Flags::all(), flavor) else {
                    return Flags::NONE;
                };
                let kept = spelling::read_properties(opcode, sample.properties());
                sample.destroy();
                kept.map_or(Flags::NONE, |(_, flags)| flags)
            })
    }

    /// A detached op without operands or results.
    fn sample(&self, at: Location, opcode: Opcode, flags: Flags, flavor: Flavor) -> Option<Op> {
        let name = self.name(at.context(), spelling::name_of(opcode, flavor)?);
        let properties =
            Attribute::parse(at.context(), &spelling::write_properties(opcode, flags, flavor))?;
        let sample = NewOp::named(name).create(at);
        sample.set_properties(properties);
        Some(sample)
    }

    #[inline]
    pub fn constant_stamp(&self, at: Location, ty: Type, bits: u128, flavor: Flavor) -> Signature {
        self.constant_stamps.get(&(ty, bits, flavor), || {
            let value = Attribute::number(ty, bits);
            let (stamp, held) = self.sample_constants.get(&flavor, || {
                let names = ["arith.constant", "llvm.mlir.constant", "index.constant"];
                let sample = NewOp::named(self.name(at.context(), names[flavor as usize]));
                (signature_of(sample.attributes(&[("value", value)]).create(at)), value)
            });
            stamp.replacing(held, value)
        })
    }

    #[inline]
    pub fn view(&self, handle: Type) -> Option<Ty> {
        self.views.get(&handle, || {
            let is_vector = handle.kind() == TypeKind::Vector;
            let scalar = match if is_vector { handle.element() } else { handle }.kind() {
                TypeKind::Integer(width) => Scalar::int(width)?,
                TypeKind::Index => Scalar::Index,
                TypeKind::F16 => Scalar::F16,
                TypeKind::BF16 => Scalar::BF16,
                TypeKind::F32 => Scalar::F32,
                TypeKind::F64 => Scalar::F64,
                _ => return None,
            };
            Some(Ty { handle, scalar, is_vector })
        })
    }

    /// `scalar`, or a vector of it in the shape of `lanes`.
    #[inline]
    pub fn ty(&self, context: Context, scalar: Scalar, lanes: Option<Type>) -> Type {
        self.types.get(&(scalar, lanes), || {
            let element = Type::of_kind(context, kind_of(scalar));
            lanes.map_or(element, |vector| vector.with_element(element))
        })
    }
}

pub(crate) fn kind_of(scalar: Scalar) -> TypeKind {
    match scalar {
        Scalar::Int(width) => TypeKind::Integer(width.into()),
        Scalar::Index => TypeKind::Index,
        Scalar::F16 => TypeKind::F16,
        Scalar::BF16 => TypeKind::BF16,
        Scalar::F32 => TypeKind::F32,
        Scalar::F64 => TypeKind::F64,
    }
}

/// Destroys `sample`.
pub(crate) fn signature_of(sample: Op) -> Signature {
    let signature = sample.summary().signature;
    sample.destroy();
    signature
}
