//! One view of a buffer access, whether it is an op of this dialect, a `rocdl` op or an intrinsic.

use super::*;
use crate::intrinsics::{self, PREFIX};
use gpu_opt_ir::{Builder, Def, Ir};
use gpu_opt_mlir::NewOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Load,
    Store,
    /// One of [`ATOMIC_KINDS`].
    Atomic(&'static str),
    CompareSwap,
}

impl Action {
    /// How many operands come before the resource.
    fn data_operands(self) -> usize {
        match self {
            Self::Load => 0,
            Self::Store | Self::Atomic(_) => 1,
            Self::CompareSwap => 2,
        }
    }
}

/// How data is converted on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Unformatted,
    OfResource,
    Typed(u32),
}

/// What LLVM's alias analysis knows of an access.
const ALIAS_ATTRIBUTES: [&str; 3] = ["alias_scopes", "noalias_scopes", "tbaa"];

#[derive(Clone)]
pub struct BufferAccess {
    /// The op that this was read from.
    pub op: Op,
    pub action: Action,
    pub format: Format,
    /// The type in memory. An op of this dialect holds an `i8` or an `i16` in an `i32`.
    pub ty: Type,
    pub data: Vec<Value>,
    pub resource: Value,
    /// `None` for the raw forms.
    pub vindex: Option<Value>,
    pub voffset: Value,
    pub soffset: Value,
    pub imm: u32,
    pub aux: u32,
}

impl BufferAccess {
    /// Reads a buffer op of this dialect.
    pub fn of_target_op(definition: &OpDef, op: Op) -> Option<Self> {
        definition.name.starts_with("amdgcn.buffer_").then_some(())?;
        let attributes = attribute_values(definition, op);
        let (action, bytes, format) = match attributes[3..] {
            [] => (Action::CompareSwap, 0, Format::Unformatted),
            [kind] => (Action::Atomic(ATOMIC_KINDS[kind as usize]), 0, Format::Unformatted),
            [bytes, formatted, format] => (
                if definition.result.is_some() { Action::Load } else { Action::Store },
                bytes as u32,
                match (formatted, u32::try_from(format)) {
                    (0, _) => Format::Unformatted,
                    (_, typed) => typed.map_or(Format::OfResource, Format::Typed),
                },
            ),
            _ => return None,
        };
        let operands: Vec<_> = op.operands().collect();
        let (data, &[resource, vindex, voffset, soffset]) = operands.split_last_chunk()?;
        let register = op.results().chain(op.operands()).next()?.ty();
        Some(Self {
            op,
            action,
            format,
            ty: if bytes == 0 { register } else { Type::integer(op.context(), 8 * bytes) },
            data: data.to_vec(),
            resource,
            vindex: (attributes[2] != 0).then_some(vindex),
            voffset,
            soffset,
            imm: attributes[0] as u32,
            aux: attributes[1] as u32,
        })
    }

    /// Reads a `rocdl` op or a call to an intrinsic; the error says how that is malformed. `None` for
    /// other ops, and for accesses that this dialect has no op for, such as those straight to LDS.
    pub fn of_intrinsic(ir: &Ir, op: Op) -> Option<Result<Self, String>> {
        let (addressing, name) = intrinsics::name_of(ir, op)?.split_once('.')?;
        let is_indexed = ["raw", "struct"].iter().position(|word| *word == addressing)? == 1;
        let (action, format) = match name.strip_prefix("ptr.").unwrap_or(name) {
            "buffer.load" => (Action::Load, Format::Unformatted),
            "buffer.store" => (Action::Store, Format::Unformatted),
            "buffer.load.format" => (Action::Load, Format::OfResource),
            "buffer.store.format" => (Action::Store, Format::OfResource),
            "tbuffer.load" => (Action::Load, Format::Typed(0)),
            "tbuffer.store" => (Action::Store, Format::Typed(0)),
            "buffer.atomic.cmpswap" => (Action::CompareSwap, Format::Unformatted),
            name => {
                let kind = name.strip_prefix("buffer.atomic.")?;
                let kind = ATOMIC_KINDS.into_iter().find(|known| *known == kind)?;
                (Action::Atomic(kind), Format::Unformatted)
            }
        };
        // A load that also gives a status word has a struct for its result.
        if op.results().any(|result| result.ty().as_struct().is_some()) {
            return None;
        }
        Some(Self::read_operands(ir, op, action, format, is_indexed))
    }

    /// Reads either kind.
    pub fn decode(ir: &Ir, op: Op) -> Option<Result<Self, String>> {
        match ir.decode(op) {
            Def::Target(definition, _) => Self::of_target_op(definition, op).map(Ok),
            _ => Self::of_intrinsic(ir, op),
        }
    }

    fn read_operands(
        ir: &Ir,
        op: Op,
        action: Action,
        format: Format,
        is_indexed: bool,
    ) -> Result<Self, String> {
        let is_typed = matches!(format, Format::Typed(_));
        let wanted = action.data_operands() + 4 + usize::from(is_indexed) + usize::from(is_typed);
        let operands: Vec<_> = op.operands().collect();
        if operands.len() != wanted {
            return Err(format!("it must have {wanted} operands, but has {}", operands.len()));
        }
        let (data, rest) = operands.split_at(action.data_operands());
        if let Some(odd) = rest[1..].iter().find(|v| v.ty().kind() != TypeKind::Integer(32)) {
            return Err(format!("its operands after the resource must be i32, not {}", odd.ty()));
        }
        let mut values = op.results().chain(data.iter().copied());
        let ty = values.next().ok_or("a load must have a result")?.ty();
        if values.any(|value| value.ty() != ty) || action == Action::Store && op.results().len() > 0
        {
            return Err("its data and result do not match".into());
        }
        let constant = |value, name| {
            Ok::<_, String>(
                ir.constant(value).ok_or(format!("its {name} must be a constant"))? as u32
            )
        };
        let offsets = &rest[1 + usize::from(is_indexed)..];
        let format = match is_typed.then(|| constant(offsets[2], "format")).transpose()? {
            Some(128..) => return Err("its format must be below 128".into()),
            typed => typed.map_or(format, Format::Typed),
        };
        let access = Self {
            op,
            action,
            format,
            ty,
            data: data.to_vec(),
            resource: rest[0],
            vindex: is_indexed.then_some(rest[1]),
            voffset: offsets[0],
            soffset: offsets[1],
            imm: 0,
            aux: constant(offsets[offsets.len() - 1], "cache policy")?,
        };
        access.check_types().map(|()| access)
    }

    /// The conditions that ops of this dialect and intrinsics share.
    pub(super) fn check_types(&self) -> Result<(), String> {
        use TypeKind::*;
        let (resource, ty) = (self.resource.ty(), self.ty);
        let words = Type::vector(&[4], Type::integer(ty.context(), 32));
        if resource.kind() != Pointer(space::BUFFER_RESOURCE) && resource != words {
            return Err(format!("the resource must be !llvm.ptr<8> or {words}, but is {resource}"));
        }
        let is_half_pair =
            lanes_and_bits(ty) == Some((2, 16)) && ty.element().kind() != Integer(16);
        let (is_accepted, wanted) = match (self.action, ty.kind()) {
            (Action::Load | Action::Store, _) if self.format == Format::Unformatted => {
                return Ok(());
            }
            (Action::Load | Action::Store, _) => (
                matches!(lanes_and_bits(ty), Some((1..=4, 16 | 32))),
                "one to four lanes of 16 or 32 bits",
            ),
            (Action::Atomic("fadd"), kind) => {
                (matches!(kind, F32 | F64) || is_half_pair, "f32, f64 or a pair of f16 or bf16")
            }
            (Action::Atomic("fmin" | "fmax"), kind) => (matches!(kind, F32 | F64), "f32 or f64"),
            (Action::Atomic("swap"), kind) => {
                (matches!(kind, Integer(32 | 64) | F32 | F64), "i32, i64, f32 or f64")
            }
            (_, kind) => (matches!(kind, Integer(32 | 64)), "i32 or i64"),
        };
        if is_accepted { Ok(()) } else { Err(format!("the data must be {wanted}, but is {ty}")) }
    }

    /// 1 or 2 if an op of this dialect holds the data in part of a word.
    pub fn narrow_bytes(&self) -> Option<u32> {
        match (self.format, self.ty.kind()) {
            (Format::Unformatted, TypeKind::Integer(bits @ (8 | 16))) => Some(bits / 8),
            _ => None,
        }
    }

    /// Builds the op of this dialect, giving its result if it has one. Narrow data are in an `i32`.
    pub fn build_target_op(&self, builder: &Builder) -> Option<Value> {
        let mut attributes = vec![self.imm.into(), self.aux.into(), self.vindex.is_some().into()];
        let definition = match self.action {
            Action::Load if self.aux & VOLATILE != 0 => &BUFFER_LOAD_VOLATILE,
            Action::Load => &BUFFER_LOAD,
            Action::Store => &BUFFER_STORE,
            Action::Atomic(_) => &BUFFER_ATOMIC,
            Action::CompareSwap => &BUFFER_CMPSWAP,
        };
        match self.action {
            Action::Load | Action::Store => attributes.extend([
                self.narrow_bytes().map_or(0, i64::from),
                (self.format != Format::Unformatted).into(),
                if let Format::Typed(format) = self.format { format.into() } else { -1 },
            ]),
            Action::Atomic(kind) => {
                attributes.extend(ATOMIC_KINDS.iter().position(|k| *k == kind).map(|at| at as i64))
            }
            Action::CompareSwap => {}
        }
        let vindex = self.vindex.unwrap_or_else(|| builder.constant(Scalar::I32, 0));
        let operands = [&self.data[..], &[self.resource, vindex, self.voffset, self.soffset]];
        let register = self.narrow_bytes().map_or(self.ty, |_| builder.ty(Scalar::I32));
        let result = definition.result.map(|_| register);
        let op = builder.target(definition, &operands.concat(), &attributes, result);
        self.copy_alias_attributes(op);
        op.results().next()
    }

    /// Builds the intrinsic, which has no `imm`, giving its result if it has one. That is a `rocdl` op
    /// where one fits, since only those carry alias information.
    pub fn build_intrinsic(&self, builder: &Builder) -> Option<Value> {
        assert_eq!(self.imm, 0, "no intrinsic has an immediate offset");
        let takes_pointer = self.resource.ty().kind() != TypeKind::Vector;
        let verb = if self.action == Action::Load { "load" } else { "store" };
        let tail = match (self.action, self.format) {
            (Action::Atomic(kind), _) => format!("buffer.atomic.{kind}"),
            (Action::CompareSwap, _) => "buffer.atomic.cmpswap".into(),
            (_, Format::Unformatted) => format!("buffer.{verb}"),
            (_, Format::OfResource) => format!("buffer.{verb}.format"),
            (_, Format::Typed(_)) => format!("tbuffer.{verb}"),
        };
        let addressing = if self.vindex.is_some() { "struct" } else { "raw" };
        let name = format!("{addressing}.{}{tail}", if takes_pointer { "ptr." } else { "" });

        let word = |bits: u32| builder.constant(Scalar::I32, bits.into());
        let mut operands = self.data.clone();
        operands.push(self.resource);
        operands.extend(self.vindex.into_iter().chain([self.voffset, self.soffset]));
        if let Format::Typed(format) = self.format {
            operands.push(word(format));
        }
        operands.push(word(self.aux));

        let result = (self.action != Action::Store).then_some(self.ty);
        // The `rocdl` ops for atomics other than cmpswap have no result.
        let rocdl_result = result.filter(|_| !matches!(self.action, Action::Atomic(_)));
        let fits = rocdl_result.is_some() || self.op.results().all(Value::is_unused);
        // MLIR takes a `rocdl` load for removable even if it is volatile.
        let fits = fits && !(self.action == Action::Load && self.aux & VOLATILE != 0);
        let op = match builder.ir.context().op_name(&format!("rocdl.{name}")).filter(|_| fits) {
            Some(name) => {
                let op = NewOp::named(name).operands(&operands).results(rocdl_result.as_slice());
                let op = builder.create(op);
                self.copy_alias_attributes(op);
                op
            }
            None => builder.intrinsic(&format!("{PREFIX}{name}"), &operands, result),
        };
        op.results().next()
    }

    fn copy_alias_attributes(&self, to: Op) {
        for name in ALIAS_ATTRIBUTES {
            if let Some(value) = self.op.attribute(name) {
                to.set_attribute(name, value);
            }
        }
    }
}
