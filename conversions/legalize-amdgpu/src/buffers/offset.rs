//! Moving the constant part of a buffer offset into the instruction.
//!
//! Whether the hardware wraps `voffset + imm` before its bounds check is unknown, so only sums that
//! cannot wrap are taken apart. Nothing moves to or from `soffset`, which that check treats
//! differently.

use crate::State;
use gpu_opt_amdgcn::{Access, BufferAccess};
use gpu_opt_ir::{Builder, Ir};
use gpu_opt_mlir::{Block, Value};
use gpu_opt_semantics::{Flags, I32, Opcode, Scalar, Typed};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// How many nested additions are taken apart, so that a long chain costs linear time.
const MAX_DEPTH: usize = 16;

/// The sums built so far in each block, for neighbouring accesses to share.
#[derive(Default)]
pub struct SharedOffsets(RefCell<FxHashMap<(Block, Value, u32), Value>>);

/// `variable + constant`, which does not wrap.
#[derive(Clone, Copy)]
pub struct Offset {
    variable: Option<Value>,
    constant: u32,
    /// The sum, if the IR has it already.
    whole: Option<Value>,
}

impl Offset {
    pub fn of(ir: &Ir, whole: Value) -> Self {
        if let Some(constant) = ir.constant(whole) {
            return Self { variable: None, constant: constant as u32, whole: Some(whole) };
        }
        let peel = |&(variable, constant): &(Value, u32)| {
            let (rest, more) = constant_addend(ir, variable)?;
            Some((rest, constant.checked_add(more)?))
        };
        let steps = std::iter::successors(Some((whole, 0)), peel).take(MAX_DEPTH + 1);
        let (variable, constant) = steps.last().unwrap_or((whole, 0));
        Self { variable: Some(variable), constant, whole: Some(whole) }
    }

    /// An offset to which less than `bytes` can be added. One that is nearer the top than that is out
    /// of bounds, as kernels intend when they mask an access with -1, and must not wrap into them.
    pub fn with_room(self, builder: &Builder, bytes: u32) -> Self {
        let (whole, limit) = (self.whole.expect("nothing was added"), bytes.wrapping_neg());
        if builder.ir.facts(whole).umax() <= limit.into() {
            return self;
        }
        let clamped = builder.typed::<I32<_>>(whole).umin(i128::from(limit));
        Self::of(builder.ir, builder.finish(clamped))
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self {
            constant: self.constant.wrapping_add(bytes),
            whole: self.whole.filter(|_| bytes == 0),
            ..self
        }
    }

    /// `access` at this offset. What the field cannot hold is a multiple of its size.
    pub fn split(self, state: &State, builder: &Builder, access: BufferAccess) -> BufferAccess {
        let field = *state.target.chips.offset_field(Access::Buffer).end() as u32;
        // The rest of a negative constant would be negative too.
        let imm = if (self.constant as i32) < 0 { 0 } else { self.constant & field };
        let rest = self.constant - imm;
        let voffset = match (self.whole.filter(|_| imm == 0), self.variable) {
            (Some(whole), _) => whole,
            (_, None) => builder.constant(Scalar::I32, rest.into()),
            (_, Some(variable)) if rest == 0 => variable,
            (_, Some(variable)) => state.offsets.sum(builder, variable, rest),
        };
        BufferAccess { voffset, imm, ..access }
    }
}

impl SharedOffsets {
    fn sum(&self, builder: &Builder, variable: Value, constant: u32) -> Value {
        let (sums, key) = (&mut *self.0.borrow_mut(), (builder.block, variable, constant));
        if let Some(&sum) = sums.get(&key).filter(|sum| sum.block().is_some()) {
            return sum;
        }
        let variable: I32<_> = builder.typed(variable);
        let sum = builder.finish(variable.binary(Opcode::Add, Flags::NUW, i128::from(constant)));
        sums.insert(key, sum);
        sum
    }
}

/// `value` as another plus a constant, if that sum does not wrap.
fn constant_addend(ir: &Ir, value: Value) -> Option<(Value, u32)> {
    let inst = ir.inst(value).filter(|inst| matches!(inst.opcode, Opcode::Add | Opcode::Or))?;
    let &[left, right] = inst.operands() else { return None };
    let with_constant = |(other, constant)| Some((other, ir.constant(constant)?));
    let (other, constant) = [(left, right), (right, left)].into_iter().find_map(with_constant)?;
    let is_exact = inst.flags.intersects(Flags::NUW | Flags::DISJOINT)
        || match inst.opcode {
            Opcode::Add => ir.facts(other).umax() + constant <= u32::MAX.into(),
            _ => ir.facts(other).zeros() & constant == constant,
        };
    is_exact.then_some((other, constant as u32))
}
