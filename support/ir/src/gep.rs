//! Reading and building `llvm.getelementptr`.

use crate::{Builder, Mixed, layout::Abi};
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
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

/// The type that the first index counts.
pub fn element(op: Op) -> Option<Type> {
    op.attribute("elem_type")?.as_type()
}

fn indices(op: Op) -> Option<Vec<Mixed>> {
    Mixed::list_marked(op.attribute("rawConstantIndices")?, OPERAND.into(), op.operands().skip(1))
}

pub fn is_in_bounds(op: Op) -> bool {
    let flags = op.properties().and_then(|all| all.entry("noWrapFlags")?.as_integer());
    flags.is_some_and(|flags| flags & IN_BOUNDS == IN_BOUNDS)
}

/// The bytes that an op adds to its base, modulo 2^64.
#[derive(Default)]
pub struct Offset {
    pub constant: i64,
    /// The factor of each operand after the base.
    pub scales: SmallVec<[i64; 1]>,
}

impl Offset {
    pub fn of(op: Op, abi: Abi) -> Option<Self> {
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
    pub fn of(op: Op) -> Option<Self> {
        (op.is(NAME) && matches!(op.result(0).ty().kind(), TypeKind::Pointer(_))).then_some(())?;
        let [index] = indices(op)?[..] else { return None };
        Some(Self { in_bounds: is_in_bounds(op), ..Self::new(op.operand(0), index, element(op)?) })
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
        let operands: SmallVec<[_; 2]> = [self.base].into_iter().chain(operand).collect();
        let (context, result) = (builder.ir.context(), [self.base.ty()]);
        // The flags are a property that no attribute stands for.
        let properties = [
            ("elem_type", Attribute::of_type(self.element)),
            ("noWrapFlags", Attribute::integer(context, 32, IN_BOUNDS * i64::from(self.in_bounds))),
            ("rawConstantIndices", Attribute::i32_array(context, &[constant])),
        ];
        let op = builder.op(NAME).operands(&operands).results(&result).create(builder.location);
        op.set_properties(Attribute::dictionary(context, &properties));
        builder.insert(op).result(0)
    }
}
