//! What a kernel or shader is given: ids, the parameter buffer and input registers.

use crate::{shader::REGISTER, space};
use gpu_opt_ir::layout::{Abi, Record, argument_attributes};
use gpu_opt_ir::{AXES, Ir, shorthand::integer};
use gpu_opt_mlir::{Block, Op, TypeKind, Value};
use gpu_opt_semantics::{AttributeDef, AttributeKind, Constraint, OpDef, Scalar};

/// The explicit arguments follow three sizes of three words each.
pub const ARGUMENTS_START: u64 = 36;
pub const IMPLICIT_ARGUMENTS_INTRINSIC: &str = "llvm.r600.implicitarg.ptr";

/// A value of the dispatch that has three axes. The sizes are in the order of the parameter buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    GroupCount,
    GlobalSize,
    LocalSize,
    GroupId,
    ThreadId,
}

impl Dispatch {
    pub const ALL: [Self; 5] =
        [Self::GroupCount, Self::GlobalSize, Self::LocalSize, Self::GroupId, Self::ThreadId];

    fn stem(self) -> &'static str {
        ["ngroups", "global.size", "local.size", "tgid", "tidig"][self as usize]
    }

    pub fn intrinsic(self, axis: usize) -> String {
        format!("llvm.r600.read.{}.{}", self.stem(), AXES[axis])
    }

    /// The value and axis that `op` reads, if it calls one of the intrinsics.
    pub fn of_call(ir: &Ir, op: Op) -> Option<(Self, usize)> {
        let (stem, axis) = ir.intrinsic(op)?.strip_prefix("llvm.r600.read.")?.rsplit_once('.')?;
        op.results().map(|result| result.ty().kind()).eq([TypeKind::Integer(32)]).then_some(())?;
        let value = Self::ALL.into_iter().find(|value| value.stem() == stem)?;
        Some((value, AXES.iter().position(|&name| name == axis)?))
    }

    /// The op that reads it, and that op's one attribute.
    pub fn op(self, axis: usize) -> (&'static OpDef, i64) {
        match self {
            Self::ThreadId => (&THREAD_ID, axis as i64),
            Self::GroupId => (&GROUP_ID, axis as i64),
            _ => (&PARAMETER, 4 * (3 * self as i64 + axis as i64)),
        }
    }

    /// The inverse of [`op`](Self::op).
    pub fn of_op(definition: &OpDef, attribute: i64) -> Option<(Self, usize)> {
        let mut all = Self::ALL.into_iter().flat_map(|value| (0..3).map(move |axis| (value, axis)));
        all.find(|&(value, axis)| value.op(axis) == (definition, attribute))
    }
}

/// Where the arguments of a kernel lie in the parameter buffer.
pub struct Parameters {
    /// The arguments passed by value with their addresses, ascending. The list stops at the first
    /// argument, such as a memref, whose size a later lowering decides.
    pub arguments: Vec<(u64, Value)>,
    /// The address of the implicit arguments, if the list did not stop early.
    pub implicit: Option<u64>,
}

impl Parameters {
    pub fn of(kernel: Op) -> Self {
        let values: Vec<_> = kernel.body().into_iter().flat_map(Block::arguments).collect();
        let layouts = values
            .iter()
            .zip(argument_attributes(kernel))
            .map(|(value, attributes)| Abi::R600.argument(value.ty(), attributes));
        let known: Vec<_> = layouts.take_while(Option::is_some).collect();
        let Some(record) = Record::of(known.iter().copied()) else {
            return Self { arguments: Vec::new(), implicit: None };
        };
        let by_value = argument_attributes(kernel)
            .map(|attributes| attributes.and_then(|own| own.entry("llvm.byref")).is_none());
        let addresses = record.offsets.iter().map(|offset| offset.saturating_add(ARGUMENTS_START));
        let placed = addresses.zip(values.iter().copied()).zip(by_value);
        Self {
            arguments: placed.filter_map(|(argument, keep)| keep.then_some(argument)).collect(),
            implicit: (known.len() == values.len())
                .then(|| record.end.checked_next_multiple_of(4)?.checked_add(ARGUMENTS_START))
                .flatten(),
        }
    }

    /// The argument that starts at `address`.
    pub fn at(&self, address: u64) -> Option<Value> {
        // An argument of size zero shares its address with the next.
        let after = self.arguments.partition_point(|&(start, _)| start <= address);
        self.arguments[..after].last().filter(|last| last.0 == address).map(|last| last.1)
    }
}

// LLVM's numbers for the calling conventions of vertex, geometry and compute shaders.
const AMDGPU_VS: u32 = 87;
const AMDGPU_GS: u32 = 88;
const AMDGPU_CS: u32 = 90;

/// Whether `function` is a stage of the graphics pipeline, whose arguments are whole registers.
pub fn is_shader(function: Op) -> bool {
    let stages = [AMDGPU_VS, AMDGPU_GS, AMDGPU_CS];
    stages.into_iter().any(|stage| gpu_opt_ir::has_convention(function, stage))
}

const AXIS: &[AttributeDef] = &[AttributeDef { name: "axis", kind: AttributeKind::Keyword(&AXES) }];

pub static THREAD_ID: OpDef = OpDef {
    name: "r600.thread_id",
    doc: "The id of the work-item in its group: a channel of register T0.",
    attributes: AXIS,
    result: Some(Constraint::Scalar(Scalar::I32)),
    ..OpDef::BLANK
};

pub static GROUP_ID: OpDef = OpDef {
    name: "r600.group_id",
    doc: "The id of the work-group: a channel of register T1.",
    ..THREAD_ID
};

pub static PARAMETER: OpDef = OpDef {
    name: "r600.parameter",
    doc: "Reads the parameter buffer at a constant byte address.\n\n\
          Words 0 to 2 are the group counts, 3 to 5 the global sizes and 6 to 8 the group sizes. \
          The kernel's arguments follow from byte 36, aligned as if that were byte 0.",
    attributes: &[integer("address", 0, u32::MAX as i64)],
    result: Some(Constraint::Checked("an i32 below byte 36, else the type of the argument there")),
    ..OpDef::BLANK
};

pub static IMPLICIT_ARGUMENTS: OpDef = OpDef {
    name: "r600.implicit_arguments",
    doc: "The constant address of the first word after the kernel's explicit arguments.",
    attributes: &[integer("address", ARGUMENTS_START as i64, u32::MAX as i64)],
    result: Some(Constraint::Pointer(space::PARAMETERS)),
    ..OpDef::BLANK
};

pub static SHADER_INPUT: OpDef = OpDef {
    name: "r600.shader_input",
    doc: "The register that holds an argument of a shader: T0 for the first, and so on.",
    attributes: &[integer("register", 0, 127)],
    result: Some(REGISTER),
    ..OpDef::BLANK
};
