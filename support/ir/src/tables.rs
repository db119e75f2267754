//! Per-thread caches of what is interned in a context, so that hot paths compare pointers and never
//! take the context's locks.

use crate::spelling::{self, Flavor};
use crate::{Ty, dialect};
use gpu_opt_mlir::{Attribute, Context, Location, NewOp, Op, OpName, Signature, Type, TypeKind};
use gpu_opt_semantics::{Flags, OpDef, Opcode, Scalar};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, hash::Hash};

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

struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash + Copy, V: Copy> Memo<K, V> {
    #[inline(always)]
    fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        if let Some(&value) = self.0.borrow().get(key) {
            return value;
        }
        self.fill(key, compute)
    }

    #[cold]
    #[inline(never)]
    fn fill(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let value = compute();
        self.0.borrow_mut().insert(*key, value);
        value
    }
}

#[derive(Default)]
pub(crate) struct Tables {
    kinds: Memo<OpName, NameKind>,
    names: Memo<(usize, usize), OpName>,
    opcodes: Memo<Signature, Option<(Opcode, Flags)>>,
    numbers: Memo<Signature, Option<(u128, u32)>>,
    stamps: Memo<(Opcode, Flags, Flavor), Option<Signature>>,
    recipes: Memo<Request, (Signature, Type)>,
    holdable: Memo<(Opcode, Flavor), Flags>,
    constant_stamps: Memo<(Type, u128, Flavor), Signature>,
    views: Memo<Type, Option<Ty>>,
    types: Memo<(Scalar, Option<Type>), Type>,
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

    #[inline]
    pub fn opcode(&self, op: Op, signature: &Signature, opcode: Opcode) -> Option<(Opcode, Flags)> {
        self.opcodes.get(signature, || spelling::read_properties(opcode, op.properties()))
    }

    /// The bits and width of a constant op's attribute.
    #[inline]
    pub fn number(&self, op: Op, signature: &Signature) -> Option<(u128, u32)> {
        self.numbers.get(signature, || op.attribute("value")?.as_bits())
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
            let name = ["arith.constant", "llvm.mlir.constant", "index.constant"][flavor as usize];
            let value = [("value", Attribute::number(ty, bits))];
            signature_of(NewOp::named(self.name(at.context(), name)).attributes(&value).create(at))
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

fn signature_of(sample: Op) -> Signature {
    let signature = sample.summary().signature;
    sample.destroy();
    signature
}
