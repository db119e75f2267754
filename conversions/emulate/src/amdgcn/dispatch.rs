//! Id registers, a kernel's argument segment and the queue, for a launch of one thread.

use super::{Emitter, Symbol, segments::aperture};
use gpu_opt_amdgcn::{IMPLICIT_ARGS, Id, Level, Os, PACKED_ID, Pointers, Segment, Target};
use gpu_opt_amdgcn::{implicit_args_offset, intrinsics, space};
use gpu_opt_ir::{Builder, Flavor, attribute_values, is_kernel, layout::Abi};
use gpu_opt_mlir::{Op, Type, Value};
use gpu_opt_semantics::{I32, Int, Scalar, Typed};

/// The bits of the work-item register that hold no id.
const JUNK: u32 = 0xC000_0000;

fn with_apertures(mut words: Vec<u32>, offset: fn(Segment) -> u32) -> Vec<u32> {
    for segment in Segment::ALL {
        words[offset(segment) as usize / 4] = aperture(segment);
    }
    words
}

/// The 256 bytes of code object version 5: one group of one thread, and the apertures.
fn implicit_arguments() -> Vec<u32> {
    let mut words = vec![1, 1, 1, 0x0001_0001, 1];
    words.resize(64, 0);
    with_apertures(words, Segment::implicit_argument_offset)
}

impl Emitter<'_> {
    /// What `op` gives, if it reads an id register. The `gpu` ops are portable already.
    pub(super) fn id(&self, op: Op) -> Option<Value> {
        let builder = &self.builder;
        let id = match op.is(PACKED_ID.name) {
            true => Id::packed_in(op)?.0,
            false => Id::read_by(builder.ir, op).filter(|_| op.name().dialect() != "gpu")?,
        };
        let (scalar, mask) = (builder.ir.ty(op.result(0))?.scalar, id.mask().unwrap_or(u32::MAX));
        let builder = &Builder { flavor: builder.ir.flavor_of(op), ..*builder };
        let register: I32<_> = builder.typed(match (scalar, id.level, id.axis) {
            (Scalar::Index, level, _) => pack_gpu_ids(builder, level),
            (_, Level::Workitem, _) => self.register("amdgcn.workitem_ids", JUNK),
            (_, Level::Workgroup, 0) => self.register("amdgcn.workgroup_id_x", 0),
            (_, Level::Workgroup, _) => self.register("amdgcn.workgroup_ids", 0),
        });
        let shift = mask.trailing_zeros();
        let field = register.lshr(i128::from(shift)) & i128::from(mask >> shift);
        Some(builder.finish(field.resize(scalar, false)))
    }

    fn register(&self, name: &str, initial: u32) -> Value {
        self.load(self.global(name, || Symbol::Words(vec![initial])), self.builder.ty(Scalar::I32))
    }

    /// What `op` gives, if that is a pointer to arguments or to the queue.
    pub(super) fn argument_pointer(&self, op: Op) -> Option<Result<Value, String>> {
        let (ir, on) = (self.builder.ir, Pointers(&self.builder));
        let constant = Type::pointer(self.context(), space::CONSTANT);
        let in_kernel = is_kernel(ir.function().op);
        let pointer = match intrinsics::input_pointer(ir, op) {
            None if op.is(IMPLICIT_ARGS.name) => {
                let offset = attribute_values(&IMPLICIT_ARGS, op)[0];
                self.argument_segment().map(|segment| on.offset(segment, offset as i32))
            }
            Some("kernarg.segment.ptr") if in_kernel => self.argument_segment(),
            Some("kernarg.segment.ptr") => {
                return Some(Ok(self.builder.build("llvm.mlir.zero", &[], &[], constant)));
            }
            Some("implicitarg.ptr") => Ok(match self.implicit_offset().filter(|_| in_kernel) {
                Some((_, offset)) => on.offset(self.argument_segment().ok()?, offset as i32),
                None => self.global("amdgcn.implicit_args", || Symbol::Words(implicit_arguments())),
            }),
            Some("queue.ptr") => Ok(self.global("amdgcn.queue", || {
                Symbol::Words(with_apertures(vec![0; 64], Segment::queue_offset))
            })),
            _ => return None,
        };
        Some(pointer.map(|flat| self.builder.build("llvm.addrspacecast", &[flat], &[], constant)))
    }

    fn implicit_offset(&self) -> Option<(Os, u32)> {
        let kernel = self.builder.ir.function().op;
        let os = Target::around(self.builder.ir, None).ok()??.os?;
        Some((os, implicit_args_offset(kernel, os)?))
    }

    /// This kernel's segment, with the arguments of the current call written to it.
    fn argument_segment(&self) -> Result<Value, String> {
        let kernel = self.builder.ir.function().op;
        let by_reference = kernel.attribute("arg_attrs").and_then(|all| all.as_array());
        let by_reference =
            by_reference.into_iter().flatten().any(|a| a.entry("llvm.byref").is_some());
        let layout = self.implicit_offset().zip(Abi::Amdgcn.arguments(kernel)).zip(kernel.body());
        let Some((((os, implicit), record), body)) = layout.filter(|_| !by_reference) else {
            return Err("the kernel's arguments must be values of LLVM types".into());
        };
        let name = format!("amdgcn.arguments.{}", kernel.symbol().unwrap_or_default());
        let words = || [vec![0; implicit as usize / 4], implicit_arguments()].concat();
        let (segment, on) =
            (self.global(&name, || Symbol::Words(words())), Pointers(&self.builder));
        for (argument, offset) in body.arguments().zip(record.offsets) {
            // The CPU would store 8 bytes for any pointer.
            let value = match Segment::of(argument.ty()).filter(|_| argument.ty().shape().is_none())
            {
                Some(_) => self.builder.finish(on.address::<I32<_>>(argument)),
                None => argument,
            };
            self.store(
                value,
                on.offset(segment, (offset as u32 + os.explicit_args_offset()) as i32),
            );
        }
        Ok(segment)
    }
}

/// The register as the hardware would fill it, from the ids that the `gpu` dialect gives.
fn pack_gpu_ids(builder: &Builder, level: Level) -> Value {
    let builder = &Builder { flavor: Flavor::Arith, ..*builder };
    let fields = Id::all().filter(|id| id.level == level).filter_map(|id| Some((id, id.mask()?)));
    let start = I32::from_bits(builder, if level == Level::Workitem { JUNK.into() } else { 0 });
    builder.finish(fields.fold(start, |register, (id, mask)| {
        let value: Int<_> = builder.typed(id.build_gpu_op(builder, id.field_size()));
        register | value.as_unsigned::<32>() << i128::from(mask.trailing_zeros())
    }))
}
