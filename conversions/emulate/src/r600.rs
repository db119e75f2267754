//! The r600 ops that have no meaning of their own, and the intrinsics that they convert to.
//!
//! The ops are first converted as for `llc`, but in source order: a store then no longer sees the
//! ops that shifted its data and address, so that arithmetic really runs. What the hardware would
//! supply or receive lies in weak globals, which a test can fill and read.

use crate::symbols::{Symbol, Symbols};
use gpu_opt_ir::{Builder, Flavor, Ir, PassRun};
use gpu_opt_mlir::{Attribute, Op, Outcome, Type, Value};
use gpu_opt_r600::{BUFFER_BYTES, Dispatch, EXPORT, IMPLICIT_ARGUMENTS_INTRINSIC, Pointers};
use gpu_opt_r600::{REGISTER_LOAD, REGISTER_STORE, ShaderCall, TEXTURE_KIND, space, space_of};
use gpu_opt_r600_to_llvm::{Lowering, all_ops, definition_of};
use gpu_opt_semantics::{F32, I32, I64, Scalar, Typed};

/// A global array of `i32`.
#[derive(Clone, Copy)]
struct Global {
    name: &'static str,
    words: u32,
    /// How many words at its start are 1 and not 0.
    ones: u32,
}

impl Global {
    fn contents(self) -> Symbol {
        match self.ones {
            0 => Symbol::Zeros(self.words.into()),
            ones => Symbol::Words((0..self.words).map(|word| u32::from(word < ones)).collect()),
        }
    }
}

/// Three axes each of the values of [`Dispatch`]: one group of one work-item.
const DISPATCH: Global = Global { name: "r600_dispatch", words: 15, ones: 9 };
const IMPLICIT_ARGUMENTS: Global = Global { name: "r600_implicit_arguments", words: 64, ones: 0 };
const BUFFERS: Global =
    Global { name: "r600_constant_buffers", words: 16 * BUFFER_BYTES / 4, ones: 0 };
/// Four lanes for each type within each base.
const EXPORTS: Global = Global { name: "r600_exports", words: 8192 * 3 * 4, ones: 0 };

pub fn emulate(run: &PassRun) -> Outcome {
    let symbols = Symbols::new("weak");
    run.each_function(|ir| {
        let lowering = Lowering::new(ir);
        each_op(ir, |op| match definition_of(ir, op) {
            Some(access)
                if [&REGISTER_LOAD, &REGISTER_STORE].contains(&access) && moves_pointer(op) =>
            {
                Err(op.error("cannot be emulated: a pointer of the CPU does not fit a register"))
            }
            Some(definition) if definition.meaning.is_none() => lowering.lower(op),
            _ => Ok(()),
        })?;
        each_op(ir, |op| {
            let block = op.block().expect("the op is not erased");
            if let Some(global) = intrinsic(ir, op)?.or_else(|| buffer_load(ir, op)) {
                symbols.require(block, global.name, || global.contents());
            }
            Ok(())
        })
    })?;
    symbols.define(run.root)
}

fn each_op(ir: &Ir, mut visit: impl FnMut(Op) -> Outcome) -> Outcome {
    let mut outcome = Ok(());
    for op in all_ops(ir).into_iter().filter(|&op| !ir.is_erased(op)) {
        outcome = outcome.and(visit(op));
    }
    outcome
}

fn moves_pointer(access: Op) -> bool {
    access.results().chain(access.operands().skip(2)).any(|value| space_of(value.ty()).is_some())
}

fn builder_before<'a>(ir: &'a Ir, op: Op) -> Builder<'a> {
    Builder { flavor: Flavor::Llvm, ..ir.before(op).with_lanes(None) }
}

/// A pointer to word `index` of `global`.
fn word_of(builder: &Builder, global: Global, index: u32) -> Value {
    let context = builder.ir.context();
    let name = [("global_name", Attribute::symbol_reference(context, global.name, &[]))];
    let start = builder.build("llvm.mlir.addressof", &[], &name, Type::pointer(context, 0));
    builder.elements_after(start, Scalar::I32, I32::from_bits(builder, index.into()))
}

fn cast(builder: &Builder, pointer: Value, ty: Type) -> Value {
    builder.build("llvm.addrspacecast", &[pointer], &[], ty)
}

/// Replaces `op` if it calls an intrinsic, answering which global that took.
fn intrinsic(ir: &Ir, op: Op) -> Outcome<Option<Global>> {
    let Some(name) = ir.intrinsic(op) else { return Ok(None) };
    let builder = &builder_before(ir, op);
    let result_type = op.results().next().map(Value::ty);
    let call = ShaderCall::of(ir, op).transpose();
    let (result, global) =
        match call.map_err(|why| op.error(format_args!("cannot be emulated: {why}")))? {
            Some(ShaderCall::Dot4(a, b)) => (Some(dot4(builder, a, b)), None),
            Some(ShaderCall::Swizzled(definition, attributes)) if *definition == EXPORT => {
                let slot = 4 * (3 * attributes[4] + attributes[5]) as u32;
                builder.store(word_of(builder, EXPORTS, slot), op.operand(0), false);
                (None, Some(EXPORTS))
            }
            Some(ShaderCall::Swizzled(_, attributes)) => {
                (Some(sample(builder, op.operand(0), &attributes[4..=TEXTURE_KIND])), None)
            }
            None => match (Dispatch::of_call(ir, op), result_type) {
                (Some((value, axis)), Some(ty)) => {
                    let word = word_of(builder, DISPATCH, 3 * value as u32 + axis as u32);
                    (Some(builder.load(word, ty, false)), Some(DISPATCH))
                }
                (_, Some(ty))
                    if name == IMPLICIT_ARGUMENTS_INTRINSIC
                        && space_of(ty) == Some(space::PARAMETERS) =>
                {
                    (
                        Some(cast(builder, word_of(builder, IMPLICIT_ARGUMENTS, 0), ty)),
                        Some(IMPLICIT_ARGUMENTS),
                    )
                }
                _ => return Ok(None),
            },
        };
    ir.replace(op, result.as_slice());
    Ok(global)
}

/// The products, each zero if a factor is, summed from the first to the last.
fn dot4(builder: &Builder, a: Value, b: Value) -> Value {
    let product = |lane| {
        let [a, b] =
            [a, b].map(|vector| builder.typed::<F32<_>>(builder.extract_lane(vector, lane)));
        (a.oeq(0.0) | b.oeq(0.0)).select(a.literal(0.0), a * b)
    };
    builder.finish((1..4).fold(product(0), |sum, lane| sum + product(lane)))
}

/// A stand-in for a texture, in which every input shows: the coordinates, with a digest of the
/// other operands flipping low bits. It is the identity if those are all zero.
fn sample(builder: &Builder, coordinates: Value, settings: &[i64]) -> Value {
    let digest =
        settings.iter().fold(0, |digest, &setting| (digest * 31 + setting).rem_euclid(65521));
    builder.per_lane(&[coordinates], coordinates.ty(), |lane, operands| {
        let bits = lane.typed::<F32<_>>(operands[0]).bitcast::<I32<_>>() ^ i128::from(digest);
        lane.finish(bits.bitcast::<F32<_>>())
    })
}

/// Redirects a load from a constant buffer. An address inside the buffer reads the global; any other
/// is taken for a pointer of the CPU, which a test can pass as an argument.
fn buffer_load(ir: &Ir, op: Op) -> Option<Global> {
    let pointer = (!ir.is_erased(op) && op.is("llvm.load")).then(|| op.operand(0))?;
    let buffer = space_of(pointer.ty()).filter(|space| space::BUFFERS.contains(space))?
        - space::BUFFERS.start;
    let builder = &builder_before(ir, op);
    let start = word_of(builder, BUFFERS, buffer * BUFFER_BYTES / 4);
    let start: I64<_> =
        builder.typed(builder.build("llvm.ptrtoint", &[start], &[], builder.ty(Scalar::I64)));
    let redirected = builder.map_address(pointer, |address| {
        address.ult(i128::from(BUFFER_BYTES)).select(start + address, address)
    });
    ir.set_operand(op, 0, redirected);
    Some(BUFFERS)
}
