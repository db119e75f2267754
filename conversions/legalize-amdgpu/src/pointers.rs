//! Casts between address spaces, and tests of where a flat pointer points.

use crate::{CALLS, State, direct_access::Redirection, inputs};
use gpu_opt_amdgcn::{APERTURE, Cast, Features, Pointers, Segment, TO_FLAT, Target};
use gpu_opt_amdgcn::{memref_space, passthrough, space, space_of};
use gpu_opt_ir::{Builder, Ir, Legalization};
use gpu_opt_mlir::{Attribute, Op, Value};
use gpu_opt_semantics::{I32, I64, Scalar, Typed};

pub static TABLE: &[Legalization<State>] = &[
    Legalization {
        name: "address_space_cast",
        roots: &["llvm.addrspacecast", CALLS[0], CALLS[1]],
        is_illegal: |_, ir, op| {
            Cast::decode(ir, op).is_some_and(|cast| !keeps_its_bits(cast.from, cast.to))
        },
        rewrite: rewrite_cast,
    },
    // A memref has no pointer to rewrite yet, but one that cannot be cast is reported where it is.
    Legalization {
        name: "memory_space_cast",
        roots: &["memref.memory_space_cast"],
        is_illegal: |state, _, op| check_memref_cast(state.target, op).is_err(),
        rewrite: |state, _, op| check_memref_cast(state.target, op),
    },
    Legalization {
        name: "segment_test",
        roots: &CALLS,
        is_illegal: |state, ir, op| {
            Segment::tested_by(ir, op).is_some()
                && (ApertureSource::of(state.target).is_some()
                    || require_flat(state.target).is_err())
        },
        rewrite: rewrite_segment_test,
    },
];

fn is_64_bit(space: u32) -> bool {
    matches!(space, space::FLAT | space::GLOBAL | space::CONSTANT)
}

/// Whether there is nothing to compute. LLVM has passes of its own for the spaces of buffers.
fn keeps_its_bits(from: u32, to: u32) -> bool {
    is_64_bit(from) && is_64_bit(to) || from.max(to) > space::CONSTANT_32BIT
}

/// Whether a cast that changes bits has a meaning on `target`.
fn check_cast(target: Target, from: u32, to: u32) -> Result<(), String> {
    use space::{CONSTANT_32BIT, FLAT, LOCAL, PRIVATE};
    match (from, to) {
        (LOCAL | PRIVATE, FLAT) | (FLAT, LOCAL | PRIVATE) => require_flat(target),
        (CONSTANT_32BIT, other) | (other, CONSTANT_32BIT) if is_64_bit(other) => Ok(()),
        _ => Err(format!("a cast from address space {from} to {to} has no meaning")),
    }
}

fn check_memref_cast(target: Target, op: Op) -> Result<(), String> {
    match (memref_space(op.operand(0).ty()), memref_space(op.result(0).ty())) {
        (Some(from), Some(to)) if from != to && !keeps_its_bits(from, to) => {
            check_cast(target, from, to)
        }
        _ => Ok(()),
    }
}

fn require_flat(target: Target) -> Result<(), String> {
    match target.chip_without(|chip| chip.has(Features::FLAT)) {
        Some(chip) => Err(format!("{chip} has no flat address space")),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ApertureSource {
    Register,
    Queue,
    ImplicitArguments,
}

impl ApertureSource {
    /// `None` if the candidates disagree.
    fn of(target: Target) -> Option<Self> {
        if target.chips.have(Features::APERTURE_REGISTERS) {
            return Some(Self::Register);
        }
        target.chips.all(|chip| !chip.has(Features::APERTURE_REGISTERS)).then_some(())?;
        Some(if target.abi? < 500 { Self::Queue } else { Self::ImplicitArguments })
    }

    fn read(self, target: Target, builder: &Builder, segment: Segment) -> Value {
        let (context, word) = (builder.ir.context(), builder.ty(Scalar::I32));
        let (base, offset) = match self {
            Self::Register => {
                return builder.target(&APERTURE, &[], &[segment as i64], Some(word)).result(0);
            }
            Self::Queue => (Pointers(builder).input("queue.ptr"), segment.queue_offset()),
            Self::ImplicitArguments => {
                (inputs::implicit_arguments(target, builder), segment.implicit_argument_offset())
            }
        };
        let attributes = [
            ("invariant", Attribute::unit(context)),
            ("alignment", Attribute::integer(context, 64, 4)),
        ];
        let address = Pointers(builder).offset(base, offset as i32);
        builder.build("llvm.load", &[address], &attributes, word)
    }
}

fn rewrite_cast(state: &State, ir: &Ir, op: Op) -> Result<(), String> {
    let cast = Cast::decode(ir, op).expect("the op is a cast");
    check_cast(state.target, cast.from, cast.to)?;
    let (builder, result) = (ir.before(op).with_lanes(None), op.result(0).ty());
    let each_lane = |convert: &dyn Fn(Pointers, Value) -> Value| {
        builder.per_lane(&[cast.source], result, |lane, values| convert(Pointers(lane), values[0]))
    };
    let value = match (cast.from, cast.to, Segment::of(cast.source.ty()), Segment::of(result)) {
        (_, space::FLAT, Some(segment), _) => {
            rewrite_to_flat(state.target, builder, op, cast, segment);
            return Ok(());
        }
        (space::FLAT, _, _, Some(segment)) => {
            let nonnull = cast.nonnull || is_never_null(ir, cast.source);
            origin_in_segment(ir, cast.source)
                .filter(|origin| origin.ty() == result)
                .unwrap_or_else(|| {
                    each_lane(&|on, flat| on.flat_to_segment(flat, segment, nonnull))
                })
        }
        (_, space::CONSTANT_32BIT, ..) => {
            each_lane(&|on, wide| on.pointer(on.address::<I64<_>>(wide).low(), cast.to))
        }
        (_, to, ..) => {
            let high = passthrough::high_bits(ir.function().op)?;
            each_lane(&|on, narrow| {
                let high = I32::from_bits(on.0, high.into());
                on.pointer(I64::from_halves(high, on.address(narrow)), to)
            })
        }
    };
    ir.replace(op, &[value]);
    Ok(())
}

/// Accesses go straight to the segment. What else uses the flat pointer gets integer arithmetic,
/// unless LLVM might yet trace it to an access, after inlining or through a loop.
fn rewrite_to_flat(target: Target, builder: Builder, op: Op, cast: Cast, segment: Segment) {
    let (ir, result) = (builder.ir, op.result(0));
    let redirection = Redirection::apply(ir, result, cast.source);
    // Outside a kernel, `llc` 22 takes the offset among the implicit arguments for an address.
    let llc_is_wrong =
        |source| source == ApertureSource::ImplicitArguments && !inputs::in_kernel(ir, op);
    // LLVM traces nothing through the `nonnull` intrinsic.
    let is_traceable = redirection.may_reach_more_accesses && !cast.nonnull;
    let flat = match ApertureSource::of(target).filter(|&from| !is_traceable || llc_is_wrong(from))
    {
        Some(source) => {
            let aperture = source.read(target, &builder, segment);
            let nonnull = cast.nonnull || is_never_null(ir, cast.source);
            builder.per_lane(&[cast.source], result.ty(), |lane, values| {
                Pointers(lane).segment_to_flat(values[0], aperture, nonnull)
            })
        }
        None => builder.target(&TO_FLAT, &[cast.source], &[], Some(result.ty())).result(0),
    };
    ir.replace(op, &[flat]);
    redirection.sweep(ir, flat);
}

/// The segment pointer that `flat` was cast from.
fn origin_in_segment(ir: &Ir, flat: Value) -> Option<Value> {
    let cast = Cast::decode(ir, flat.defining_op()?)?;
    Segment::of(cast.source.ty()).map(|_| cast.source)
}

/// Whether a flat or segment pointer differs from the null of its own space.
fn is_never_null(ir: &Ir, pointer: Value) -> bool {
    let Some(op) = pointer.defining_op() else { return false };
    let is_flat = space_of(pointer.ty()) == Some(space::FLAT);
    match op.name().as_str() {
        "llvm.alloca" | "llvm.mlir.addressof" | "llvm.mlir.zero" => !is_flat,
        "llvm.inttoptr" if ir.ty(op.operand(0)).is_some() => {
            let address = ir.facts(op.operand(0));
            match is_flat {
                true => address.width() <= 64 && address.umin() > 0,
                false => address.umax() < u32::MAX.into() || address.zeros() as u32 != 0,
            }
        }
        _ => false,
    }
}

fn rewrite_segment_test(state: &State, ir: &Ir, op: Op) -> Result<(), String> {
    require_flat(state.target)?;
    let segment = Segment::tested_by(ir, op).expect("the op is a segment test");
    let (builder, flat) = (ir.before(op), op.operand(0));
    let on = Pointers(&builder);
    let answer = match origin_in_segment(ir, flat) {
        Some(origin) if Segment::of(origin.ty()) != Some(segment) => {
            builder.constant(Scalar::BOOL, 0)
        }
        Some(origin) if is_never_null(ir, origin) => builder.constant(Scalar::BOOL, 1),
        Some(origin) => builder.finish(on.address::<I32<_>>(origin).ne(Segment::NULL)),
        None => {
            let source = ApertureSource::of(state.target).expect("the test is illegal");
            builder.finish(on.is_in_aperture(flat, source.read(state.target, &builder, segment)))
        }
    };
    ir.replace(op, &[answer]);
    Ok(())
}
