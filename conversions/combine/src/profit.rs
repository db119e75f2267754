//! Which choices of instructions the target gains by.

use crate::combiner::Combiner;
use gpu_opt_amdgcn::{Features, Target};
use gpu_opt_ir::Inst;
use gpu_opt_mlir::Op;
use gpu_opt_rules::Choice;
use gpu_opt_semantics::Scalar;

impl Combiner<'_> {
    /// The AMD GPUs that `op` may run on; `None` on the host, or if another vendor's may run it.
    pub fn device(&self, op: Op) -> Option<Target> {
        self.target.filter(|_| self.ir.is_device_code(op))
    }

    pub fn pays(&self, choice: Choice, ty: Scalar, root: &Inst) -> bool {
        let on_device = |holds: &dyn Fn(Target) -> bool| self.device(root.op).is_some_and(holds);
        let spans_registers = matches!(ty, Scalar::Int(33..)) && !root.ty.is_vector;
        let is_native_float = matches!(ty, Scalar::F16 | Scalar::F32 | Scalar::F64);
        match choice {
            Choice::NarrowType => root.ty.is_vector || matches!(ty, Scalar::Int(8 | 16 | 32 | 64)),
            Choice::HalfRegister => spans_registers && on_device(&|_| true),
            Choice::HalfRegisterAnywhere => spans_registers && on_device(&|gpu| gpu.is_named),
            // The low half of a register pair is free.
            Choice::FewerTruncations => !spans_registers || root.ty.scalar != Scalar::I32,
            // `v_alignbit_b32` is the only one.
            Choice::FunnelShift => ty == Scalar::I32 || !on_device(&|gpu| gpu.is_named),
            // Most chips before gfx900 fuse at a quarter of the rate, but for f64.
            Choice::FusedMultiplyAdd => {
                is_native_float
                    && on_device(&|gpu| {
                        ty == Scalar::F64 || gpu.chips.all(|chip| chip.generation >= 9)
                    })
            }
            Choice::MixedMultiplyAdd => {
                (ty, root.ty.scalar) == (Scalar::F16, Scalar::F32)
                    && on_device(&|gpu| gpu.chips.have(Features::FMA_MIX))
            }
            Choice::MinNum => is_native_float && on_device(&|_| true),
            Choice::Minimum => {
                ty == Scalar::F32 && on_device(&|gpu| gpu.chips.have(Features::MINIMUM_MAXIMUM))
            }
        }
    }
}
