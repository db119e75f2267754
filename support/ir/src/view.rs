//! Decoding ops of any dialect. Nothing here is cached per op, so nothing goes stale.

use crate::{Flavor, Ir, tables::NameKind};
use gpu_opt_mlir::{Op, Summary, Type, Value};
use gpu_opt_semantics::{Flags, OpDef, Opcode, Scalar, Term, mask, sign_extend};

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
        if let Def::Constant(term) = self.def(value) { term.bits() } else { None }
    }

    pub fn decode(&self, op: Op) -> Def {
        match self.tables.kind(op.name()) {
            NameKind::Other => Def::Opaque,
            NameKind::Target(definition) => Def::Target(definition, op),
            kind => self.decode_known(op, kind, &op.summary()).unwrap_or(Def::Opaque),
        }
    }

    #[inline]
    fn decode_known(&self, op: Op, kind: NameKind, summary: &Summary) -> Option<Def> {
        let ty = self.view_type(summary.result_type?)?;
        Some(match kind {
            NameKind::Spelled(opcode, flavor) => {
                let (opcode, flags) = self.tables.opcode(op, &summary.signature, opcode)?;
                let first = summary.operands[0]?;
                if first.ty() != ty.handle {
                    let source = self.ty(first)?;
                    let lanes_differ = || {
                        source.scalar.width() != ty.scalar.width()
                            || source.is_vector != ty.is_vector
                    };
                    if opcode == Opcode::Bitcast && lanes_differ() {
                        return None;
                    }
                }
                let operands = summary.operands.map(|operand| operand.unwrap_or(first));
                let (result, operand_count) = (summary.result?, summary.operand_count as u8);
                Def::Inst(Inst { op, result, ty, opcode, flags, flavor, operands, operand_count })
            }
            NameKind::Constant(_) => {
                // `llvm.mlir.constant` may hold an integer of another width than its result. How a
                // negative one extends depends on its signedness, so that stays opaque.
                let (bits, width) = self.tables.number(op, &summary.signature)?;
                let resizes = width > ty.scalar.width() || sign_extend(bits, width) >= 0;
                (width == ty.scalar.width() || ty.scalar.is_integer() && resizes).then_some(())?;
                Def::Constant(Term::known(ty.scalar, bits & mask(width)))
            }
            NameKind::Zero => Def::Constant(Term::known(ty.scalar, 0)),
            NameKind::Poison => Def::Poison,
            _ => Def::Constant(Term::known(ty.scalar, self.constant(self.splat_source(op)?)?)),
        })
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
