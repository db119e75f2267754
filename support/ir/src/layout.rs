//! Sizes, alignments and offsets of LLVM types as `llc` lays them out on AMD GPUs. MLIR's default
//! data layout differs: it aligns `i64` to 4 bytes.

use gpu_opt_mlir::{Attribute, Op, Type, TypeKind};

/// The two data layouts, which differ only in their pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Abi {
    Amdgcn,
    R600,
}

/// In bytes. The size is a multiple of the alignment, so it is also an array's stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

/// Members placed in order, each at its alignment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub offsets: Vec<u64>,
    /// The end of the last member, without padding after it.
    pub end: u64,
    pub align: u64,
}

impl Layout {
    fn padded(bytes: u64, align: u64) -> Option<Layout> {
        Some(Layout { size: bytes.checked_next_multiple_of(align)?, align })
    }
}

impl Record {
    /// `None` if a member is, or if the total overflows.
    pub fn of(members: impl IntoIterator<Item = Option<Layout>>) -> Option<Record> {
        let mut record = Record { offsets: Vec::new(), end: 0, align: 1 };
        for member in members {
            let Layout { size, align } = member?;
            let offset = record.end.checked_next_multiple_of(align)?;
            record.offsets.push(offset);
            record.end = offset.checked_add(size)?;
            record.align = record.align.max(align);
        }
        Some(record)
    }
}

/// The attribute dictionary of each argument of a function, and then `None` without end.
pub fn argument_attributes(function: Op) -> impl Iterator<Item = Option<Attribute>> {
    let listed = function.attribute("arg_attrs").and_then(|all| all.as_array());
    listed.into_iter().flatten().map(Some).chain(std::iter::repeat(None))
}

/// Aggregates nested deeper than this have no layout; an identified struct can contain itself.
const MAX_DEPTH: u32 = 64;

impl Abi {
    pub fn pointer_bits(self, space: u32) -> u32 {
        match (self, space) {
            (Abi::R600, _) | (_, 2 | 3 | 5 | 6) => 32,
            (_, 7) => 160,
            (_, 8) => 128,
            (_, 9) => 192,
            _ => 64,
        }
    }

    /// `None` for a type that has no fixed size in LLVM, such as `index` or a memref.
    pub fn layout(self, ty: Type) -> Option<Layout> {
        self.layout_within(ty, MAX_DEPTH)
    }

    /// The fields of an LLVM struct.
    pub fn fields(self, ty: Type) -> Option<Record> {
        self.fields_within(ty, MAX_DEPTH)
    }

    /// The explicit arguments of a kernel with a body, from offset 0.
    pub fn arguments(self, kernel: Op) -> Option<Record> {
        let arguments = kernel.body()?.arguments().zip(argument_attributes(kernel));
        Record::of(arguments.map(|(argument, attributes)| self.argument(argument.ty(), attributes)))
    }

    /// One argument of a kernel. If it is marked `llvm.byref` it stands for the value that it
    /// points to.
    pub fn argument(self, ty: Type, attributes: Option<Attribute>) -> Option<Layout> {
        let Some(pointee) = attributes.and_then(|own| own.entry("llvm.byref")?.as_type()) else {
            return self.layout(ty);
        };
        let stated = attributes.and_then(|own| own.entry("llvm.align")?.as_integer());
        let layout = self.layout(pointee)?;
        Some(Layout { align: stated.map_or(layout.align, |align| align as u64), ..layout })
    }

    pub(crate) fn bits(self, scalar: Type) -> Option<u64> {
        match scalar.kind() {
            TypeKind::Pointer(space) => Some(self.pointer_bits(space).into()),
            _ => scalar.bit_width().map(u64::from),
        }
    }

    fn layout_within(self, ty: Type, depth: u32) -> Option<Layout> {
        let natural = |bits: u64, max_align: u64| {
            let bytes = bits.div_ceil(8);
            Layout::padded(bytes, bytes.checked_next_power_of_two()?.min(max_align))
        };
        if let Some(bits) = self.bits(ty) {
            // An integer wider than any that the layout lists takes the alignment of `i64`.
            return natural(
                bits,
                if matches!(ty.kind(), TypeKind::Integer(_)) { 8 } else { u64::MAX },
            );
        }
        if ty.kind() == TypeKind::Vector {
            let [lanes] = ty.shape().filter(|_| !ty.is_scalable())?[..] else { return None };
            return natural(self.bits(ty.element())?.checked_mul(lanes as u64)?, u64::MAX);
        }
        if let Some(record) = self.fields_within(ty, depth) {
            return Layout::padded(record.end, record.align);
        }
        let (length, element) = ty.as_array()?;
        let element = self.layout_within(element, depth.checked_sub(1)?)?;
        Some(Layout { size: element.size.checked_mul(length)?, ..element })
    }

    fn fields_within(self, ty: Type, depth: u32) -> Option<Record> {
        let ((fields, packed), depth) = (ty.as_struct()?, depth.checked_sub(1)?);
        Record::of(fields.into_iter().map(|field| {
            let layout = self.layout_within(field, depth)?;
            Some(if packed { Layout { align: 1, ..layout } } else { layout })
        }))
    }
}
