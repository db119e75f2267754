//! Reading and building `llvm.getelementptr`.

use crate::memo::{Memo, Recent};
use crate::{Builder, Ir, Mixed, layout::Abi, tables::signature_of};
use gpu_opt_mlir::{Attribute, Op, Signature, Type, TypeKind, Value};
use gpu_opt_semantics::Scalar;
use smallvec::SmallVec;
use std::ops::Range;

pub const NAME: &str = "llvm.getelementptr";
/// MLIR keeps a constant index in 29 bits. Any other has to be an operand.
pub const CONSTANT_INDICES: Range<i64> = -(1 << 28)..1 << 28;

/// Among the constant indices it stands for an operand.
const OPERAND: i32 = i32::MIN;
/// `inbounds` in the op's flags, with the `nusw` that it implies.
const IN_BOUNDS: i64 = 3;

const INDICES: &str = "rawConstantIndices";

/// Reading or writing the flags takes a dictionary of all properties, which is slow and which the
/// context keeps. So that is done once for each element type.
#[derive(Default)]
pub(crate) struct Tables {
    /// By the signature, with the element type in place of the indices.
    in_bounds: Memo<Signature, bool>,
    /// By element type and `inbounds`: a stamp, and the indices that it holds.
    stamps: Memo<(Type, bool), (Signature, Attribute)>,
    indices: Recent<i32, Attribute>,
    offsets: Memo<(Signature, Abi), Option<Offset>>,
}

/// The type that the first index counts.
pub fn element(op: Op) -> Option<Type> {
    op.attribute("elem_type")?.as_type()
}

fn indices(op: Op) -> Option<Vec<Mixed>> {
    Mixed::list_marked(op.attribute(INDICES)?, OPERAND.into(), op.operands().skip(1))
}

pub fn is_in_bounds(ir: &Ir, op: Op) -> bool {
    let Some((indices, element)) = op.attribute(INDICES).zip(op.attribute("elem_type")) else {
        return false;
    };
    ir.tables.geps.in_bounds.get(&op.summary().signature.replacing(indices, element), || {
        let flags = op.properties().and_then(|all| all.entry("noWrapFlags")?.as_integer());
        flags.is_some_and(|flags| flags & IN_BOUNDS == IN_BOUNDS)
    })
}

/// The bytes that an op adds to its base, modulo 2^64.
#[derive(Clone, Default)]
pub struct Offset {
    pub constant: i64,
    /// The factor of each operand after the base.
    pub scales: SmallVec<[i64; 1]>,
}

impl Offset {
    #[inline]
    pub fn of(ir: &Ir, op: Op, abi: Abi) -> Option<Self> {
        ir.tables.geps.offsets.get(&(op.summary().signature, abi), || Self::read(op, abi))
    }

    fn read(op: Op, abi: Abi) -> Option<Self> {
        let (mut offset, mut ty) = (Self::default(), element(op)?);
        for (depth, index) in indices(op)?.into_iter().enumerate() {
            if depth > 0 {
                if let (Some((fields, _)), Mixed::Constant(field)) = (ty.as_struct(), index) {
                    let field = usize::try_from(field).ok()?;
                    offset.add(*abi.fields(ty)?.offsets.get(field)? as i64);
                    ty = fields[field];
                    continue;
                }
                ty = member(ty, abi)?;
            }
            let stride = abi.layout(ty)?.size as i64;
            match index {
                Mixed::Constant(count) => offset.add(count.wrapping_mul(stride)),
                Mixed::Varying(_) => offset.scales.push(stride),
            }
        }
        Some(offset)
    }

    fn add(&mut self, bytes: i64) {
        self.constant = self.constant.wrapping_add(bytes);
    }
}

/// The element of an array, or of a vector that is laid out like one: lanes have no padding.
fn member(ty: Type, abi: Abi) -> Option<Type> {
    if ty.kind() != TypeKind::Vector {
        return Some(ty.as_array()?.1);
    }
    let lane = ty.element();
    (abi.bits(lane)? == 8 * abi.layout(lane)?.size).then_some(lane)
}

/// A scalar op with one index.
#[derive(Clone, Copy)]
pub struct Step {
    pub base: Value,
    pub index: Mixed,
    pub element: Type,
    pub in_bounds: bool,
}

impl Step {
    /// A step that promises nothing.
    pub fn new(base: Value, index: Mixed, element: Type) -> Self {
        Self { base, index, element, in_bounds: false }
    }

    /// `None` if `op` is anything else.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        (op.is(NAME) && matches!(op.result(0).ty().kind(), TypeKind::Pointer(_))).then_some(())?;
        let [index] = indices(op)?[..] else { return None };
        Some(Self {
            in_bounds: is_in_bounds(ir, op),
            ..Self::new(op.operand(0), index, element(op)?)
        })
    }

    pub fn build(self, builder: &Builder) -> Value {
        let (constant, operand) = match self.index {
            Mixed::Constant(count) if CONSTANT_INDICES.contains(&count) => (count as i32, None),
            Mixed::Constant(count) => {
                let ty = if i32::try_from(count).is_ok() { Scalar::I32 } else { Scalar::I64 };
                (OPERAND, Some(builder.with_lanes(None).constant(ty, count as u128)))
            }
            Mixed::Varying(count) => (OPERAND, Some(count)),
        };
        let (context, tables) = (builder.ir.context(), &builder.ir.tables.geps);
        let indices = tables.indices.get(&constant, || Attribute::i32_array(context, &[constant]));
        let (stamp, held) = tables.stamps.get(&(self.element, self.in_bounds), || {
            let flags = Attribute::integer(context, 32, IN_BOUNDS * i64::from(self.in_bounds));
            // The flags are a property that no attribute stands for.
            let element = Attribute::of_type(self.element);
            let properties = [("elem_type", element), ("noWrapFlags", flags), (INDICES, indices)];
            let sample = builder.op(NAME).create(builder.location);
            sample.set_properties(Attribute::dictionary(context, &properties));
            (signature_of(sample), indices)
        });
        let operands = [self.base, operand.unwrap_or(self.base)];
        let operands = &operands[..1 + usize::from(operand.is_some())];
        builder.stamp(&stamp.replacing(held, indices), operands, self.base.ty())
    }
}
