//! Bounds-checked buffers.
//!
//! A descriptor has the hardware's four words: a 48-bit base, a 14-bit stride, the number of records,
//! and flags, which the model ignores. A CPU pointer is too small for that, so an `!llvm.ptr<8>`
//! points to a descriptor on the heap, which is never freed.

use super::{Emitter, Symbol};
use gpu_opt_amdgcn::{Action, BufferAccess, Format, Pointers};
use gpu_opt_amdgcn::{intrinsics, lanes_and_bits, space, space_of};
use gpu_opt_ir::Builder;
use gpu_opt_mlir::{Attribute, Op, Type, TypeKind, Value};
use gpu_opt_semantics::{Bool, I32, I64, Int, Scalar, Typed};

/// The values of `llvm.atomicrmw`'s `bin_op`, in order, under the names of the buffer atomics.
const ATOMIC_RMW: [&str; 17] = [
    "swap", "add", "sub", "and", "nand", "or", "xor", "smax", "smin", "umax", "umin", "fadd",
    "fsub", "fmax", "fmin", "inc", "dec",
];
const MONOTONIC: i64 = 2;

/// Where some bytes of a buffer are on the CPU. Out of bounds, that is a place that nobody reads.
struct Place<'d, 'a> {
    pointer: Value,
    is_in_bounds: Bool<'d, Builder<'a>>,
}

impl<'a> Emitter<'a> {
    fn descriptor_type(&self) -> Type {
        Type::vector(&[4], self.builder.ty(Scalar::I32))
    }

    /// What `op` gives, if it makes a resource.
    pub(super) fn make_resource(&self, op: Op) -> Option<Value> {
        use TypeKind::{Integer, Pointer};
        let builder = &self.builder;
        (intrinsics::name_of(builder.ir, op)? == "make.buffer.rsrc").then_some(())?;
        let kinds: Vec<_> = op.operands().chain(op.results()).map(|v| v.ty().kind()).collect();
        let [Pointer(_), Integer(16), Integer(64), Integer(32), Pointer(space::BUFFER_RESOURCE)] =
            kinds[..]
        else {
            return None;
        };
        let word = |at| builder.typed::<Int<_>>(op.operand(at)).as_unsigned::<32>();
        let base: I64<_> = Pointers(builder).address(op.operand(0));
        let words = [base.low(), base.high() & 0xFFFF | word(1) << 16, word(2), word(3)];
        let insert = |vector, (lane, word)| builder.insert_lane(vector, lane, builder.finish(word));
        let descriptor =
            words.into_iter().enumerate().fold(builder.poison(self.descriptor_type()), insert);

        let attributes = [
            ("callee", self.require("malloc", || Symbol::Malloc)),
            ("op_bundle_sizes", Attribute::i32_array(self.context(), &[])),
            ("operandSegmentSizes", Attribute::i32_array(self.context(), &[1, 0])),
        ];
        let (size, flat) = (builder.constant(Scalar::I64, 16), Type::pointer(self.context(), 0));
        let memory = builder.build("llvm.call", &[size], &attributes, flat);
        self.store(descriptor, memory);
        Some(builder.build("llvm.addrspacecast", &[memory], &[], op.result(0).ty()))
    }

    /// Performs `access`, giving the result of its op.
    pub(super) fn access_buffer(&self, access: &BufferAccess) -> Result<Option<Value>, String> {
        let (builder, ty) = (&self.builder, access.ty);
        let bits = lanes_and_bits(ty).and_then(|(lanes, bits)| lanes.checked_mul(bits));
        let bytes = match bits.filter(|bits| bits % 8 == 0).map(|bits| bits / 8) {
            _ if access.format != Format::Unformatted => {
                return Err("formats are not modelled".into());
            }
            _ if space_of(ty).is_some() => return Err("it moves pointers".into()),
            Some(bytes @ 1..=1024) => bytes,
            _ => return Err(format!("it moves {ty}")),
        };
        let descriptor = match access.resource.ty().kind() {
            TypeKind::Vector => access.resource,
            _ => self.load(access.resource, self.descriptor_type()),
        };
        let place = |start, bytes| self.place(access, descriptor, start, bytes);
        if let Action::Atomic(_) | Action::CompareSwap = access.action {
            let place = place(0, bytes);
            return Ok(Some(
                self.zero_unless(place.is_in_bounds, self.atomic(access, place.pointer)),
            ));
        }

        // The hardware checks each word of a wide access on its own.
        let unit_bytes = 1 << bytes.trailing_zeros().min(2);
        let unit = Type::integer(self.context(), 8 * unit_bytes);
        let units = Type::vector(&[(bytes / unit_bytes).into()], unit);
        let places = (0..bytes / unit_bytes).map(|lane| place(lane * unit_bytes, unit_bytes));
        if let Some(&data) = access.data.first() {
            let data = builder.reinterpret(self.resized(data, ty), units);
            for (lane, place) in places.enumerate() {
                self.store(builder.extract_lane(data, lane), place.pointer);
            }
            return Ok(None);
        }
        let loaded = places.enumerate().fold(builder.poison(units), |vector, (lane, place)| {
            let value = self.zero_unless(place.is_in_bounds, self.load(place.pointer, unit));
            builder.insert_lane(vector, lane, value)
        });
        Ok(Some(self.resized(builder.reinterpret(loaded, ty), access.op.result(0).ty())))
    }

    /// Moves narrow data into or out of their word.
    fn resized(&self, value: Value, ty: Type) -> Value {
        let builder = &self.builder;
        match builder.ir.view_type(ty).filter(|_| value.ty() != ty) {
            Some(to) => builder.finish(builder.typed::<Int<_>>(value).resize(to.scalar, false)),
            None => value,
        }
    }

    fn zero_unless(&self, condition: Bool<Builder<'a>>, value: Value) -> Value {
        let zero = self.builder.build("llvm.mlir.zero", &[], &[], value.ty());
        let operands = [self.builder.value(condition.term()), value, zero];
        self.builder.build("llvm.select", &operands, &[], value.ty())
    }

    fn place(
        &self,
        access: &BufferAccess,
        descriptor: Value,
        start: u32,
        bytes: u32,
    ) -> Place<'_, 'a> {
        let (builder, on) = (&self.builder, Pointers(&self.builder));
        let wide = |value| builder.typed::<I32<_>>(value).as_unsigned::<64>();
        let [low, high, records] =
            [0, 1, 2].map(|lane| wide(builder.extract_lane(descriptor, lane)));
        let (base, stride) = ((high & 0xFFFF) << 32 | low, high.lshr(16) & 0x3FFF);
        // In 64 bits, so that a split of a wrapping sum shows as an access out of bounds.
        let offset = wide(access.voffset) + i128::from(access.imm + start);
        let mut is_in_bounds = (offset + i128::from(bytes)).ule(records);
        let mut address = base + offset + wide(access.soffset);
        if let Some(index) = access.vindex.map(wide) {
            is_in_bounds = stride.ne(0).select(index.ult(records), is_in_bounds);
            address = address + index * stride;
        }
        let nowhere: I64<_> = on.address(self.global("amdgcn.nowhere", || Symbol::Zeros(2)));
        Place {
            pointer: on.pointer(is_in_bounds.select(address, nowhere), space::FLAT),
            is_in_bounds,
        }
    }

    fn atomic(&self, access: &BufferAccess, pointer: Value) -> Value {
        let (builder, context) = (&self.builder, self.context());
        let number = |value| Attribute::integer(context, 64, value);
        if let Action::Atomic(kind) = access.action {
            let operation =
                ATOMIC_RMW.iter().position(|name| *name == kind).expect("all are listed");
            let attributes =
                [("bin_op", number(operation as i64)), ("ordering", number(MONOTONIC))];
            return builder.build(
                "llvm.atomicrmw",
                &[pointer, access.data[0]],
                &attributes,
                access.ty,
            );
        }
        let pair = Type::parse(context, &format!("!llvm.struct<({}, i1)>", access.ty));
        let orderings =
            ["success_ordering", "failure_ordering"].map(|name| (name, number(MONOTONIC)));
        let operands = [pointer, access.data[1], access.data[0]];
        let pair =
            builder.build("llvm.cmpxchg", &operands, &orderings, pair.expect("it is a type"));
        let first = [("position", Attribute::i64_array(context, &[0]))];
        builder.build("llvm.extractvalue", &[pair], &first, access.ty)
    }
}
