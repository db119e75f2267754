//! What the hardware and the runtime hand to a kernel: ids and arguments.

use crate::{Os, space};
use gpu_opt_ir::shorthand::{integer, keyword};
use gpu_opt_ir::{AXES, Builder, Ir, attribute_values, axis_of, layout::Abi};
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
use gpu_opt_semantics::{Constraint, OpDef};

pub static IMPLICIT_ARGS: OpDef = OpDef {
    name: "amdgcn.implicit_args",
    doc: "The implicit arguments of this kernel, `offset` bytes into its argument segment.\n\n\
          The op stays distinct from an addition, or LLVM would drop those arguments as unused.",
    attributes: &[integer("offset", 0, u32::MAX as i64)],
    result: Some(Constraint::Pointer(space::CONSTANT)),
    ..OpDef::BLANK
};

/// Where the implicit arguments of `kernel` start, if all its explicit ones have LLVM types.
pub fn implicit_args_offset(kernel: Op, os: Os) -> Option<u32> {
    let align = if os == Os::Hsa { 8 } else { 4 };
    let explicit = Abi::Amdgcn.arguments(kernel)?.end.checked_next_multiple_of(align)?;
    u32::try_from(explicit).ok()?.checked_add(os.explicit_args_offset())
}

pub static PACKED_ID: OpDef = OpDef {
    name: "amdgcn.packed_id",
    doc: "The bits of an id register that `mask` selects, shifted down.\n\n\
          The `workitem` register holds x, y and z in 10 bits each. The `workgroup` register holds y \
          and z in 16 bits each. The result is below `upper_bound`.",
    attributes: &[
        keyword("register", &["workitem", "workgroup"]),
        integer("mask", 1, u32::MAX as i64),
        integer("upper_bound", 1, 1 << 16),
    ],
    result: Some(Constraint::Checked("`i32` or `index`")),
    ..OpDef::BLANK
};

/// Whose position an [`Id`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Workitem,
    Workgroup,
}

/// A position along one axis of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id {
    pub level: Level,
    /// 0 for x.
    pub axis: usize,
}

const GPU_OPS: [&str; 2] = ["gpu.thread_id", "gpu.block_id"];
const ROCDL_OPS: [[&str; 3]; 2] = [
    ["rocdl.workitem.id.x", "rocdl.workitem.id.y", "rocdl.workitem.id.z"],
    ["rocdl.workgroup.id.x", "rocdl.workgroup.id.y", "rocdl.workgroup.id.z"],
];

impl Id {
    /// The ops that read an id, besides calls to intrinsics.
    pub const ROOTS: [&str; 8] = {
        let ([thread, block], [[a, b, c], [d, e, f]]) = (GPU_OPS, ROCDL_OPS);
        [thread, block, a, b, c, d, e, f]
    };

    pub fn all() -> impl Iterator<Item = Self> {
        let axes = |level| (0..3).map(move |axis| Self { level, axis });
        [Level::Workitem, Level::Workgroup].into_iter().flat_map(axes)
    }

    /// The id that an upstream op reads.
    pub fn read_by(ir: &Ir, op: Op) -> Option<Self> {
        if GPU_OPS.contains(&op.name().as_str()) {
            let axis = axis_of(ir, op)?;
            return Self::all().find(|id| op.is(GPU_OPS[id.level as usize]) && id.axis == axis);
        }
        let name = crate::intrinsics::name_of(ir, op)?;
        let id = Self::all().find(|id| id.rocdl_op().strip_prefix("rocdl.") == Some(name))?;
        (op.results().next()?.ty().kind() == TypeKind::Integer(32)).then_some(id)
    }

    /// The id that an `amdgcn.packed_id` reads, and its upper bound. `None` only if it is invalid.
    pub fn packed_in(op: Op) -> Option<(Self, i64)> {
        let [level, mask, bound] = attribute_values(&PACKED_ID, op)[..] else { return None };
        let is_read = |id: &Self| id.level as i64 == level && id.mask() == Some(mask as u32);
        Some((Self::all().find(is_read)?, bound))
    }

    /// Its bits in the packed register. A work-group's x always has a register of its own.
    pub fn mask(self) -> Option<u32> {
        match (self.level, self.axis) {
            (Level::Workitem, axis) => Some(0x3FF << (10 * axis)),
            (Level::Workgroup, 0) => None,
            (Level::Workgroup, axis) => Some(0xFFFF << (16 * (axis - 1))),
        }
    }

    pub fn rocdl_op(self) -> &'static str {
        ROCDL_OPS[self.level as usize][self.axis]
    }

    /// How many values fit its field of the packed register.
    pub fn field_size(self) -> i64 {
        1 << self.mask().map_or(32, u32::count_ones)
    }

    /// Builds the `gpu` op for this id. A bound that says nothing is left out: upstream would prefer it
    /// to a block size that it learns later, by inlining or outlining.
    pub fn build_gpu_op(self, builder: &Builder, upper_bound: i64) -> Value {
        let context = builder.ir.context();
        let index = Type::of_kind(context, TypeKind::Index);
        let dimension = builder.ir.parse_attribute(&format!("#gpu<dim {}>", AXES[self.axis]));
        let mut attributes = vec![("dimension", dimension)];
        if upper_bound < self.field_size() {
            attributes.push(("upper_bound", Attribute::number(index, upper_bound as u128)));
        }
        builder.build(GPU_OPS[self.level as usize], &[], &attributes, index)
    }
}

pub(crate) fn check_packed_id(op: Op) -> Result<(), String> {
    let ty = op.result(0).ty();
    if !matches!(ty.kind(), TypeKind::Integer(32) | TypeKind::Index) {
        return Err(format!("'result' must be i32 or index, but is {ty}"));
    }
    let Some((id, bound)) = Id::packed_in(op) else {
        let level = attribute_values(&PACKED_ID, op)[0];
        let masks = Id::all().filter(|id| id.level as i64 == level).filter_map(Id::mask);
        let masks: Vec<_> = masks.map(|mask| format!("{mask:#X}")).collect();
        return Err(format!("'mask' must select one id of the register: {}", masks.join(", ")));
    };
    let count = id.field_size();
    match bound <= count {
        true => Ok(()),
        false => Err(format!("'upper_bound' must be at most {count}, but is {bound}")),
    }
}
