//! A first look at a function, which decides in what modes it is worth rewriting.

use crate::rewrite::{Mode, divides};
use crate::signature;
use gpu_opt_ir::Ir;
use gpu_opt_mlir::{Op, TypeKind, Value};

/// About the vector registers that a division without a magic number takes.
const SCRATCH_WORDS: u64 = 8;

/// A kernel with more ops does so much else that a third version would not repay its size.
const MOST_OPS_FOR_TIGHT: usize = 2000;

pub struct Prospect {
    pub is_small: bool,
    pub divisions: Vec<Op>,
    has_wide_division: bool,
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
        let fills_registers =
            |op: &Op| op.operands().map(vector_words).sum::<u64>() >= SCRATCH_WORDS;
        let has_dynamic_stride = |argument: Value| {
            let layout = (argument.ty().kind() == TypeKind::MemRef).then(|| argument.ty());
            layout.and_then(|ty| ty.strided_layout()).is_some_and(|it| it.strides.contains(&None))
        };
        Self {
            is_small: ops.len() <= MOST_OPS_FOR_TIGHT,
            has_wide_division: !divisions.iter().all(is_narrow),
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

    /// LLVM's 64-bit division takes more registers than what replaces it. Its 32-bit one does not.
    pub fn has_spare_registers(&self) -> bool {
        self.has_wide_division || self.has_large_vectors
    }

    /// The modes to try, best first.
    pub fn modes(&self, is_launched: bool, is_kernel: bool) -> Vec<Mode> {
        let host_helps =
            self.has_dynamic_stride || self.has_wide_division || self.has_uniform_divisor;
        let modes = [
            (Mode::Host, is_launched && host_helps),
            (Mode::Kernel, is_kernel && self.has_wide_division),
            (Mode::Unguarded, self.has_spare_registers()),
        ];
        modes.into_iter().filter_map(|(mode, may_gain)| may_gain.then_some(mode)).collect()
    }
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
