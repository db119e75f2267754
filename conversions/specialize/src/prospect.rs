//! A first look at a function, which decides in what modes it is worth rewriting.

use crate::rewrite::{Mode, divides};
use crate::signature;
use gpu_opt_ir::affine::{self, Node};
use gpu_opt_ir::{Ir, Query, is_kernel};
use gpu_opt_mlir::{Op, Trait, TypeKind, Value};
use rustc_hash::FxHashSet;

/// About the vector registers that a division without a magic number takes.
const SCRATCH_WORDS: u64 = 8;

/// A kernel with more ops does so much else that a third version would not repay its size.
const MOST_OPS_FOR_TIGHT: usize = 2000;

/// How many vector registers a division may take without raising the function's count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headroom {
    /// LLVM divides 32 bits in very few.
    None,
    /// It divides uniform 64-bit numbers mostly in scalar ones.
    Little,
    Ample,
}

pub struct Prospect {
    pub is_small: bool,
    pub divisions: Vec<Op>,
    has_wide_division: bool,
    /// Whether a dividend differs between threads, and may need 64 bits.
    has_costly_division: bool,
    /// Whether a divisor is the same throughout a block, and no constant.
    has_uniform_divisor: bool,
    /// Whether some op takes vectors that fill [`SCRATCH_WORDS`] registers anyway.
    has_large_vectors: bool,
    /// Whether it takes a memref whose strides the host could work out.
    has_dynamic_stride: bool,
}

impl Prospect {
    pub fn of(ir: &Ir) -> Self {
        let ops = ir.ops();
        let divisions: Vec<_> = ops.iter().copied().filter(|&op| divides(ir, op)).collect();
        let is_narrow = |op: &Op| {
            let ty = op.results().next().filter(|_| op.name().dialect() != "affine");
            ty.and_then(|x| ir.ty(x)).is_some_and(|ty| ty.scalar.at(64).width() <= 32)
        };
        let wide: Vec<_> =
            divisions.iter().filter(|op| !is_narrow(op) && !only_shifts(ir, **op)).collect();
        let per_thread =
            if wide.is_empty() { FxHashSet::default() } else { per_thread_values(ir, &ops, 3) };
        let is_costly = |x: Value| per_thread.contains(&x) && !fits_a_word(ir, x);
        let fills_registers =
            |op: &Op| op.operands().map(vector_words).sum::<u64>() >= SCRATCH_WORDS;
        Self {
            is_small: ops.len() <= MOST_OPS_FOR_TIGHT,
            has_wide_division: !wide.is_empty(),
            has_costly_division: wide.iter().any(|op| op.operands().any(is_costly)),
            has_uniform_divisor: divisions.iter().any(|op| {
                op.operands().nth(1).is_some_and(|d| ir.constant(d).is_none() && ir.is_uniform(d))
            }),
            has_large_vectors: !divisions.is_empty() && ops.iter().any(fills_registers),
            has_dynamic_stride: signature::arguments(ir.function().op)
                .into_iter()
                .any(has_dynamic_stride),
            divisions,
        }
    }

    pub fn headroom(&self) -> Headroom {
        match (self.has_wide_division, self.has_costly_division, self.has_large_vectors) {
            (_, true, _) | (false, _, true) => Headroom::Ample,
            (true, ..) => Headroom::Little,
            _ => Headroom::None,
        }
    }

    /// The modes to try, best first.
    pub fn modes(&self, is_launched: bool, is_kernel: bool) -> Vec<Mode> {
        let host_helps =
            self.has_dynamic_stride || self.has_wide_division || self.has_uniform_divisor;
        let modes = [
            (Mode::Host, is_launched && host_helps),
            (Mode::Kernel, is_kernel && self.has_wide_division),
            (Mode::Unguarded, self.headroom() != Headroom::None),
        ];
        modes.into_iter().filter_map(|(mode, may_gain)| may_gain.then_some(mode)).collect()
    }
}

pub fn has_dynamic_stride(value: Value) -> bool {
    let memref = Some(value.ty()).filter(|ty| ty.kind() == TypeKind::MemRef);
    memref.and_then(|ty| ty.strided_layout()).is_some_and(|it| it.strides.contains(&None))
}

/// Whether each divisor in `op` is a constant power of two.
fn only_shifts(ir: &Ir, op: Op) -> bool {
    let Some(map) = op.attribute("map").and_then(|map| map.as_affine_map()) else {
        let divisor = op.operands().nth(1).filter(|_| op.name().dialect() != "affine");
        return divisor.and_then(|d| ir.constant(d)).is_some_and(u128::is_power_of_two);
    };
    let is_power_of_two = |node: Node<bool>| match node {
        Node::Constant(value) => Some(value.count_ones() == 1),
        Node::Binary(opcode, _, false) if opcode.is_division() => None,
        _ => Some(false),
    };
    map.results().all(|expr| affine::evaluate(map, expr, is_power_of_two).is_some())
}

/// The registers that `value` fills, if it is a vector.
fn vector_words(value: Value) -> u64 {
    let ty = Some(value.ty()).filter(|ty| ty.kind() == TypeKind::Vector);
    let bits = ty.and_then(|ty| {
        let lanes = ty.shape()?.into_iter().fold(1u64, |all, size| all.saturating_mul(size as u64));
        Some(lanes.saturating_mul(ty.element().bit_width()?.into()))
    });
    bits.unwrap_or(0) / 32
}

/// Whether LLVM can see that `value` is below 2^32.
pub fn fits_a_word(ir: &Ir, value: Value) -> bool {
    ir.ty(value).is_some_and(|ty| ty.scalar.is_integer()) && {
        let facts = ir.facts(value);
        facts.smin() >= 0 && facts.smax() <= u32::MAX.into()
    }
}

/// Roughly the values that depend on a thread's id along one of the first `axes`. Any argument of a
/// helper function may.
pub fn per_thread_values(ir: &Ir, ops: &[Op], axes: usize) -> FxHashSet<Value> {
    let function = ir.function().op;
    let is_id = |op: &&Op| {
        op.is("gpu.global_id")
            || matches!(Query::of(ir, **op), Some((Query::ThreadId | Query::LaneId, axis)) if axis < axes)
    };
    let mut pending: Vec<_> = ops.iter().filter(is_id).flat_map(|op| op.results()).collect();
    if !is_kernel(function) {
        pending.extend(signature::arguments(function));
    }
    let (mut found, mut reached) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        for at in value.uses() {
            let user = at.user();
            if user.successors().len() != 0 {
                pending.extend(user.receiver_of(at.position()));
                continue;
            }
            let owner = if user.has(Trait::Terminator) { user.parent() } else { Some(user) };
            if let Some(owner) = owner.filter(|&op| op != function && reached.insert(op)) {
                pending.extend(owner.results());
                pending.extend(
                    owner.regions().filter_map(|it| it.entry()).flat_map(|it| it.arguments()),
                );
            }
        }
    }
    found
}
