//! Decoding ops of any dialect. Nothing here is cached per op, so nothing goes stale.

use crate::{Flavor, Ir, tables::NameKind};
use gpu_opt_mlir::{Op, Summary, Type, Value};
use gpu_opt_semantics::{Flags, OpDef, Opcode, Scalar, Term};

/// A type that opcodes work on: a [`Scalar`] or a vector of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub handle: Type,
    pub scalar: Scalar,
    pub is_vector: bool,
}

impl Ty {
    /// The type itself if it is a vector.
    #[inline]
    pub fn lanes(self) -> Option<Type> {
        self.is_vector.then_some(self.handle)
    }
}

/// An op that spells an [`Opcode`].
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub result: Value,
    pub ty: Ty,
    pub opcode: Opcode,
    pub flags: Flags,
    pub flavor: Flavor,
    operands: [Value; 3],
    operand_count: u8,
}

impl Inst {
    #[inline]
    pub fn operands(&self) -> &[Value] {
        &self.operands[..self.operand_count.into()]
    }
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug)]
pub enum Def {
    /// The same known bits in every lane. `index` constants have 64 bits.
    Constant(Term),
    Poison,
    Inst(Inst),
    Target(&'static OpDef, Op),
    /// A block argument, or an op or type that the view does not know.
    Opaque,
}

impl Ir<'_> {
    /// `None` for tensors, pointers, integers past 128 bits and the like.
    #[inline]
    pub fn view_type(&self, ty: Type) -> Option<Ty> {
        self.tables.view(ty)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Option<Ty> {
        self.view_type(value.ty())
    }

    #[inline]
    pub fn def(&self, value: Value) -> Def {
        value.defining_op().map_or(Def::Opaque, |op| self.decode(op))
    }

    #[inline]
    pub fn inst(&self, value: Value) -> Option<Inst> {
        if let Def::Inst(inst) = self.def(value) { Some(inst) } else { None }
    }

    /// The bits of a constant or of a splat of one.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<u128> {
        let op = value.defining_op()?;
        match self.tables.kind(op.name()) {
            NameKind::Spelled(..) | NameKind::Other => None,
            _ => {
                if let Def::Constant(term) = self.decode(op) {
                    term.bits()
                } else {
                    None
                }
            }
        }
    }

    /// What the name of `op` alone [spells](crate::spellings), which leaves a predicate open.
    #[inline]
    pub fn spelled_opcode(&self, op: Op) -> Option<Opcode> {
        if let NameKind::Spelled(opcode, _) = self.tables.kind(op.name()) {
            Some(opcode)
        } else {
            None
        }
    }

    #[inline]
    pub fn spells_opcode(&self, op: Op) -> bool {
        self.spelled_opcode(op).is_some()
    }

    /// The definition of `op`, if it is a target op.
    #[inline]
    pub fn definition_of(&self, op: Op) -> Option<&'static OpDef> {
        if let NameKind::Target(definition) = self.tables.kind(op.name()) {
            Some(definition)
        } else {
            None
        }
    }

    pub fn decode(&self, op: Op) -> Def {
        match self.tables.kind(op.name()) {
            NameKind::Other => Def::Opaque,
            NameKind::Target(definition) => Def::Target(definition, op),
            kind => self.decode_as(kind, op, &op.summary()).unwrap_or(Def::Opaque),
        }
    }

    /// The same as [`decode`](Self::decode), for a loop that needs the op's summary anyway.
    #[inline(always)]
    pub fn decode_summary(&self, op: Op, summary: &Summary) -> Def {
        let kind = self.tables.kind(summary.signature.name());
        self.decode_as(kind, op, summary).unwrap_or(Def::Opaque)
    }

    #[inline(always)]
    fn decode_as(&self, kind: NameKind, op: Op, summary: &Summary) -> Option<Def> {
        let scalar = || Some(self.view_type(summary.result_type?)?.scalar);
        Some(match kind {
            NameKind::Spelled(family, flavor) => {
                let (opcode, flags, ty) = self.tables.meaning(op, summary, family)?;
                let [first, second, third] = summary.operands;
                let first = first?;
                let operands = [first, second.unwrap_or(first), third.unwrap_or(first)];
                let (result, operand_count) = (summary.result?, summary.operand_count as u8);
                Def::Inst(Inst { op, result, ty, opcode, flags, flavor, operands, operand_count })
            }
            NameKind::Constant(_) => {
                let (bits, ty) = self.tables.number(op, summary)?;
                Def::Constant(Term::known(ty, bits))
            }
            NameKind::Zero => Def::Constant(Term::known(scalar()?, 0)),
            NameKind::Poison => scalar().map(|_| Def::Poison)?,
            NameKind::Broadcast | NameKind::Shuffle => {
                Def::Constant(Term::known(scalar()?, self.splat_bits(op)?))
            }
            NameKind::Target(definition) => Def::Target(definition, op),
            NameKind::Other => Def::Opaque,
        })
    }

    #[inline(never)]
    fn splat_bits(&self, op: Op) -> Option<u128> {
        self.constant(self.splat_source(op)?)
    }

    /// The scalar that `op` copies to every lane, if it is a broadcast or an insert and a shuffle.
    pub fn splat_source(&self, op: Op) -> Option<Value> {
        match self.tables.kind(op.name()) {
            NameKind::Broadcast => {
                Some(op.operand(0)).filter(|source| source.ty().shape().is_none())
            }
            NameKind::Shuffle => {
                let insert =
                    op.operand(0).defining_op().filter(|op| op.is("llvm.insertelement"))?;
                let lane = i64::try_from(self.constant(insert.operand(2))?).ok()?;
                let picks = op.attribute("mask")?.as_integers()?;
                let lanes = insert.result(0).ty().shape()?[0];
                (lane < lanes && picks.iter().all(|&pick| pick == lane)).then(|| insert.operand(1))
            }
            _ => None,
        }
    }

    /// The name of the intrinsic that `op` calls, in either spelling of such a call.
    pub fn intrinsic(&self, op: Op) -> Option<&'static str> {
        if op.is("llvm.call_intrinsic") {
            op.attribute("intrin")?.as_str()
        } else if op.is("llvm.call") {
            Some(op.attribute("callee")?.as_symbol_path()?[0])
                .filter(|name| name.starts_with("llvm."))
        } else {
            None
        }
    }

    /// The flavor in which to answer a rewrite of `op`.
    pub fn flavor_of(&self, op: Op) -> Flavor {
        match self.tables.kind(op.name()) {
            NameKind::Spelled(_, flavor) | NameKind::Constant(flavor) => flavor,
            NameKind::Target(_) if self.function().op.is("llvm.func") => Flavor::Llvm,
            _ if matches!(op.name().dialect(), "llvm" | "rocdl") => Flavor::Llvm,
            _ => Flavor::Arith,
        }
    }
}
