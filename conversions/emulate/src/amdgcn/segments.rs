//! Apertures, and the memory behind segment pointers.
//!
//! Pointers have the values that they would have on the GPU, and each access translates its address.
//! LDS is a global. A private pointer is the low word of an address on the CPU's stack.

use super::{Emitter, Symbol};
use gpu_opt_amdgcn::{APERTURE, CHIPS, Cast, IMPLICIT_ARGS, LdsVariable, Pointers, Segment};
use gpu_opt_amdgcn::{intrinsics, lay_out_lds, passthrough, space, space_of};
use gpu_opt_ir::{Ir, PassRun, address_operands, attribute_values};
use gpu_opt_mlir::{Op, Outcome, Type, Value};
use gpu_opt_semantics::{I32, I64, Scalar, Typed};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Mutex, PoisonError};

/// No CPU pointer has these upper words.
pub fn aperture(segment: Segment) -> u32 {
    [0x1_0000, 0x2_0000][segment as usize]
}

/// The modules whose addresses are translated, each with its LDS.
pub struct Segments(FxHashMap<Op, Lds>);

/// First comes room for a kernel that has placed its own variables, then the symbolic variables, then
/// room for dynamic ones.
struct Lds {
    offsets: FxHashMap<&'static str, u64>,
    bytes: u64,
}

impl Segments {
    /// Elsewhere, the CPU's own pointers serve for every address space.
    pub fn of(run: &PassRun) -> Outcome<Self> {
        let (root, modules) = (run.root, Mutex::new(FxHashSet::default()));
        run.each_function(|ir| {
            let function = ir.function().op;
            if function != root
                && (passthrough::get(function, passthrough::LDS_SIZE).is_some()
                    || ir.ops().into_iter().any(|op| sees_addresses(ir, op)))
            {
                modules.lock().unwrap_or_else(PoisonError::into_inner).extend(function.parent());
            }
            Ok(())
        })?;
        let modules = modules.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self(modules.into_iter().map(|module| (module, Lds::of(module))).collect()))
    }
}

fn sees_addresses(ir: &Ir, op: Op) -> bool {
    let is_segment_cast = |cast: Cast| {
        Segment::ALL.iter().any(|segment| [cast.from, cast.to].contains(&segment.space()))
    };
    !ir.spells_opcode(op)
        && (op.is(APERTURE.name)
            || op.is(IMPLICIT_ARGS.name)
            || Cast::decode(ir, op).is_some_and(is_segment_cast)
            || matches!(intrinsics::input_pointer(ir, op), Some("implicitarg.ptr" | "queue.ptr")))
}

impl Lds {
    fn of(module: Op) -> Self {
        let room = CHIPS.iter().map(|chip| u64::from(chip.lds_bytes)).max().unwrap_or_default();
        let members = module.body().into_iter().flat_map(|body| body.ops());
        let fits =
            |variable: &LdsVariable| variable.layout.is_some_and(|layout| layout.size <= room);
        let variables: Vec<_> = members.filter_map(LdsVariable::of).filter(fits).collect();
        let (offsets, end) = lay_out_lds(&variables).unwrap_or_default();
        let place = |(variable, at): (&LdsVariable, u64)| Some((variable.op.symbol()?, room + at));
        let offsets = variables.iter().zip(offsets).filter_map(place).collect();
        Self { offsets, bytes: room + end + room }
    }
}

impl Emitter<'_> {
    fn lds(&self) -> Option<&Lds> {
        self.machine.segments.0.get(&self.builder.ir.function().op.parent()?)
    }

    fn aperture(&self, segment: Segment) -> Value {
        self.builder.constant(Scalar::I32, aperture(segment).into())
    }

    /// What `op` gives, if that depends on an aperture or on the place of an LDS variable.
    pub(super) fn pointer_op(&self, op: Op) -> Option<Value> {
        let (builder, ir) = (&self.builder, self.builder.ir);
        let on = Pointers(builder);
        if op.is(APERTURE.name) {
            return Some(self.aperture(Segment::ALL[attribute_values(&APERTURE, op)[0] as usize]));
        } else if let Some(segment) = Segment::tested_by(ir, op) {
            return Some(builder.finish(on.is_in_aperture(op.operand(0), self.aperture(segment))));
        } else if op.is("llvm.mlir.addressof") {
            let offset =
                self.lds()?.offsets.get(op.attribute("global_name")?.as_symbol_path()?[0])?;
            return Some(on.pointer(I32::from_bits(builder, (*offset).into()), space::LOCAL));
        }
        let (cast, result) = (Cast::decode(ir, op)?, op.result(0).ty());
        let segment = Segment::of(cast.source.ty()).or(Segment::of(result))?;
        [cast.from, cast.to].contains(&space::FLAT).then_some(())?;
        Some(builder.per_lane(&[cast.source], result, |lane, values| match cast.to {
            space::FLAT => {
                Pointers(lane).segment_to_flat(values[0], self.aperture(segment), cast.nonnull)
            }
            _ => Pointers(lane).flat_to_segment(values[0], segment, cast.nonnull),
        }))
    }

    /// Makes an access use the CPU's addresses, answering whether `op` was one.
    pub(super) fn translate_addresses(&self, op: Op) -> bool {
        let Some(lds) = self.lds() else { return false };
        for &position in address_operands(op) {
            if let Some(address) = self.cpu_address(lds, op.operand(position)) {
                self.builder.ir.set_operand(op, position, address);
            }
        }
        !address_operands(op).is_empty()
    }

    fn cpu_address(&self, lds: &Lds, pointer: Value) -> Option<Value> {
        let (builder, on) = (&self.builder, Pointers(&self.builder));
        let segment = Segment::of(pointer.ty());
        (segment.is_some() || space_of(pointer.ty()) == Some(space::FLAT)).then_some(())?;
        let address: I64<_> = on.address(pointer);
        let within = |segment| match segment {
            Segment::Local => {
                let start = self.global("amdgcn.lds", || Symbol::Zeros(lds.bytes.div_ceil(4)));
                on.address::<I64<_>>(start) + address.low().as_unsigned::<64>()
            }
            Segment::Private => {
                let ty = Type::pointer(self.context(), space::FLAT);
                let top: I64<_> = on.address(builder.build("llvm.intr.stacksave", &[], &[], ty));
                top + (address.low() - top.low()).as_signed::<64>()
            }
        };
        let translated = segment.map(within).unwrap_or_else(|| {
            Segment::ALL.into_iter().fold(address, |otherwise, segment| {
                address.high().eq(i128::from(aperture(segment))).select(within(segment), otherwise)
            })
        });
        Some(on.pointer(translated, space::FLAT))
    }
}
