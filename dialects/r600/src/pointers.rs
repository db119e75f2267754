//! Building the LLVM ops on pointers that the R600 passes share.

use gpu_opt_ir::{Builder, Mixed, gep::Step};
use gpu_opt_mlir::{Attribute, Op, Type, Value};
use gpu_opt_semantics::{I32, I64, Scalar, Typed, sign_extend};

/// Each result is right for pointers of 32 bits and, once emulated, of 64.
pub trait Pointers: gpu_opt_semantics::Domain + Sized {
    /// `pointer` plus `count` times the size of `element`.
    fn elements_after(&self, pointer: Value, element: Scalar, count: I32<Self>) -> Value;

    fn bytes_after(&self, pointer: Value, bytes: I32<Self>) -> Value {
        self.elements_after(pointer, Scalar::Int(8), bytes)
    }

    /// The address on the chip. On a CPU only its low bits mean something.
    fn address(&self, pointer: Value) -> I32<'_, Self>;

    /// The pointer whose address is `change` of the address of `pointer`.
    fn map_address<'d>(
        &'d self,
        pointer: Value,
        change: impl FnOnce(I64<'d, Self>) -> I64<'d, Self>,
    ) -> Value;

    /// Loads at the natural alignment of `ty`.
    fn load(&self, pointer: Value, ty: Type, is_volatile: bool) -> Value;

    /// Stores at the natural alignment of `value`.
    fn store(&self, pointer: Value, value: Value, is_volatile: bool) -> Op;
}

impl Pointers for Builder<'_> {
    fn elements_after(&self, pointer: Value, element: Scalar, count: I32<Self>) -> Value {
        let index = match count.term().bits() {
            Some(0) => return pointer,
            Some(bits) => Mixed::Constant(sign_extend(bits, 32) as i64),
            None => Mixed::Varying(self.value(count.term())),
        };
        Step::new(pointer, index, self.with_lanes(None).ty(element)).build(self)
    }

    fn address(&self, pointer: Value) -> I32<'_, Self> {
        self.typed(self.build("llvm.ptrtoint", &[pointer], &[], self.ty(Scalar::I32)))
    }

    fn map_address<'d>(
        &'d self,
        pointer: Value,
        change: impl FnOnce(I64<'d, Self>) -> I64<'d, Self>,
    ) -> Value {
        let address =
            self.typed(self.build("llvm.ptrtoint", &[pointer], &[], self.ty(Scalar::I64)));
        self.build("llvm.inttoptr", &[self.finish(change(address))], &[], pointer.ty())
    }

    fn load(&self, pointer: Value, ty: Type, is_volatile: bool) -> Value {
        self.build("llvm.load", &[pointer], volatility(self, is_volatile).as_slice(), ty)
    }

    fn store(&self, pointer: Value, value: Value, is_volatile: bool) -> Op {
        let attribute = volatility(self, is_volatile);
        self.create(
            self.op("llvm.store").operands(&[value, pointer]).attributes(attribute.as_slice()),
        )
    }
}

fn volatility(builder: &Builder, is_volatile: bool) -> Option<(&'static str, Attribute)> {
    is_volatile.then(|| ("volatile_", Attribute::unit(builder.ir.context())))
}

/// Copies what an `llvm.store` says to help the optimizer. The op that stands for the store carries
/// it along as discardable attributes.
pub fn copy_access_hints(from: Op, to: Op) {
    for name in
        ["alignment", "alias_scopes", "noalias_scopes", "tbaa", "access_groups", "nontemporal"]
    {
        if let Some(hint) = from.attribute(name) {
            to.set_attribute(name, hint);
        }
    }
}
