//! Address spaces, and how pointers into them relate as integers.

use crate::intrinsics;
use gpu_opt_ir::shorthand::{keyword, operand};
use gpu_opt_ir::{Builder, Ir, Mixed, gep::Step, layout::Abi};
use gpu_opt_mlir::{Op, Type, TypeKind, Value};
use gpu_opt_semantics::{Bool, Constraint, I32, I64, OpDef, Scalar, Typed};

/// LLVM's numbers for the address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const LOCAL: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const CONSTANT_32BIT: u32 = 6;
    pub const BUFFER_RESOURCE: u32 = 8;
}

/// The address space of a pointer, or of a vector of them.
pub fn space_of(ty: Type) -> Option<u32> {
    ty.element().address_space()
}

/// The address space that upstream lowers a ranked memref to; `None` for a space of another dialect.
pub fn memref_space(ty: Type) -> Option<u32> {
    (ty.kind() == TypeKind::MemRef).then_some(())?;
    let Some(stated) = ty.memory_space() else { return Some(space::FLAT) };
    if let Some(number) = stated.as_integer() {
        return number.try_into().ok();
    }
    match stated.to_string().as_str() {
        "#gpu.address_space<global>" => Some(space::GLOBAL),
        "#gpu.address_space<workgroup>" => Some(space::LOCAL),
        "#gpu.address_space<private>" => Some(space::PRIVATE),
        _ => None,
    }
}

/// A memory with 32-bit pointers that also shows through a window of the flat address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Local,
    Private,
}

impl Segment {
    pub const ALL: [Self; 2] = [Self::Local, Self::Private];
    /// 0 is a valid address in a segment.
    pub const NULL: i128 = -1;

    pub fn of(ty: Type) -> Option<Self> {
        let space = space_of(ty)?;
        Self::ALL.into_iter().find(|segment| segment.space() == space)
    }

    pub fn space(self) -> u32 {
        [space::LOCAL, space::PRIVATE][self as usize]
    }

    /// The segment that `op`, a call to an intrinsic, tests a flat pointer for.
    pub fn tested_by(ir: &Ir, op: Op) -> Option<Self> {
        let name = intrinsics::name_of(ir, op)?;
        let position = ["is.shared", "is.private"].iter().position(|test| *test == name)?;
        let kinds = op.operands().chain(op.results()).map(|value| value.ty().kind());
        let is_well_typed = kinds.eq([TypeKind::Pointer(space::FLAT), TypeKind::Integer(1)]);
        (is_well_typed && op.results().len() == 1).then_some(Self::ALL[position])
    }

    /// Where the aperture is among the implicit arguments, from code object version 5.
    pub fn implicit_argument_offset(self) -> u32 {
        [196, 192][self as usize]
    }

    /// Where the aperture is in the HSA queue.
    pub fn queue_offset(self) -> u32 {
        [0x40, 0x44][self as usize]
    }
}

pub static APERTURE: OpDef = OpDef {
    name: "amdgcn.aperture",
    doc: "The upper word that all flat addresses of a segment share.\n\n\
          It reads a register that chips have from gfx900.",
    attributes: &[keyword("segment", &["local", "private"])],
    result: Some(Constraint::Scalar(Scalar::I32)),
    ..OpDef::BLANK
};

pub static TO_FLAT: OpDef = OpDef {
    name: "amdgcn.to_flat",
    doc: "Puts a segment's aperture above a pointer into that segment, and maps null to null.\n\n\
          Unlike the same arithmetic on integers, it still tells LLVM which memory the result \
          points to.",
    operands: &[operand("pointer", Constraint::Checked("`!llvm.ptr<3>` or `<5>`, or a vector"))],
    result: Some(Constraint::Checked("as many flat pointers")),
    ..OpDef::BLANK
};

pub(crate) fn check_to_flat(op: Op) -> Result<(), String> {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    if Segment::of(from).is_none() || from.shape().is_some() && from.kind() != TypeKind::Vector {
        return Err(format!("'pointer' must point into address space 3 or 5, but is {from}"));
    }
    let wanted = from.with_element(Type::pointer(op.context(), space::FLAT));
    if to == wanted { Ok(()) } else { Err(format!("'result' must be {wanted}, but is {to}")) }
}

/// Pointer arithmetic on scalars, for a builder without lanes.
#[derive(Clone, Copy)]
pub struct Pointers<'d, 'a>(pub &'d Builder<'a>);

impl<'d, 'a> Pointers<'d, 'a> {
    /// The low bits of `pointer`, as an `I32` or an `I64`.
    pub fn address<T: Typed<'d, Builder<'a>>>(self, pointer: Value) -> T {
        let ty = self.0.ty(T::TYPE.expect("the width is fixed"));
        let source = pointer.defining_op().filter(|op| op.is("llvm.inttoptr"));
        // A detour through a narrower pointer would have cut the integer.
        let is_whole = |integer: &Value| {
            let bits = space_of(pointer.ty()).map(|space| Abi::Amdgcn.pointer_bits(space));
            integer.ty() == ty && bits == ty.bit_width()
        };
        let known = source.map(|op| op.operand(0)).filter(is_whole);
        self.0.typed(known.unwrap_or_else(|| self.0.build("llvm.ptrtoint", &[pointer], &[], ty)))
    }

    pub fn pointer(self, address: impl Typed<'d, Builder<'a>>, space: u32) -> Value {
        let ty = Type::pointer(self.0.ir.context(), space);
        self.0.build("llvm.inttoptr", &[self.0.finish(address)], &[], ty)
    }

    /// `base` advanced by `bytes`, within one object.
    pub fn offset(self, base: Value, bytes: i32) -> Value {
        Step::new(base, Mixed::Constant(bytes.into()), self.0.ty(Scalar::Int(8))).build(self.0)
    }

    pub fn segment_to_flat(self, pointer: Value, aperture: Value, nonnull: bool) -> Value {
        let address: I32<_> = self.address(pointer);
        let flat = I64::from_halves(self.0.typed(aperture), address);
        let flat = if nonnull { flat } else { address.ne(Segment::NULL).select(flat, 0) };
        self.pointer(flat, space::FLAT)
    }

    pub fn flat_to_segment(self, pointer: Value, segment: Segment, nonnull: bool) -> Value {
        let flat: I64<_> = self.address(pointer);
        let low = flat.low();
        let address = if nonnull { low } else { flat.ne(0).select(low, Segment::NULL) };
        self.pointer(address, segment.space())
    }

    /// A pointer to constant memory from the intrinsic `name`.
    pub fn input(self, name: &str) -> Value {
        let ty = Type::pointer(self.0.ir.context(), space::CONSTANT);
        self.0.intrinsic(&format!("{}{name}", intrinsics::PREFIX), &[], Some(ty)).result(0)
    }

    pub fn is_in_aperture(self, pointer: Value, aperture: Value) -> Bool<'d, Builder<'a>> {
        self.address::<I64<_>>(pointer).high().eq(self.0.typed::<I32<_>>(aperture))
    }
}

/// A cast between address spaces: `llvm.addrspacecast`, its `nonnull` intrinsic, or `amdgcn.to_flat`.
#[derive(Clone, Copy)]
pub struct Cast {
    pub source: Value,
    pub from: u32,
    pub to: u32,
    /// Whether the op itself says that `source` is not null.
    pub nonnull: bool,
}

impl Cast {
    pub fn decode(ir: &Ir, op: Op) -> Option<Self> {
        let nonnull = match op.name().as_str() {
            name if name == "llvm.addrspacecast" || name == TO_FLAT.name => false,
            _ if intrinsics::name_of(ir, op)? == "addrspacecast.nonnull" => true,
            _ => return None,
        };
        let (source, result) = (op.operands().next()?, op.results().next()?.ty());
        let lanes_match = source.ty().shape() == result.shape() && !result.is_scalable();
        let (from, to) = (space_of(source.ty())?, space_of(result)?);
        lanes_match.then_some(Self { source, from, to, nonnull })
    }
}
