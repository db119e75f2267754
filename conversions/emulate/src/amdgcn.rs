//! A model of the machine that one AMDGCN thread sees, for the ops that have no meaning without it.
//!
//! Its state is in globals named `amdgcn.*`. A module that defines one itself keeps its own, which is
//! how a test sets an id register.

mod buffer;
mod dispatch;
mod segments;

use crate::symbols::{Symbol, Symbols};
use gpu_opt_amdgcn::BufferAccess;
use gpu_opt_ir::{Builder, Flavor, Ir, PassRun};
use gpu_opt_mlir::{Attribute, Context, Op, Outcome, Type, Value};
use segments::Segments;

pub struct Machine {
    segments: Segments,
    pub symbols: Symbols,
}

/// The model, while one op is being replaced.
struct Emitter<'a> {
    machine: &'a Machine,
    builder: Builder<'a>,
}

impl Machine {
    pub fn new(run: &PassRun) -> Outcome<Self> {
        Ok(Self { segments: Segments::of(run)?, symbols: Symbols::new("internal") })
    }

    /// Rewrites `op` if it depends on the machine, answering whether it did.
    pub fn emulate(&self, ir: &Ir, op: Op) -> Outcome<bool> {
        let builder = Builder { flavor: Flavor::Llvm, ..ir.before(op).with_lanes(None) };
        let emitter = Emitter { machine: self, builder };
        let result = match BufferAccess::decode(ir, op) {
            Some(access) => access.and_then(|access| emitter.access_buffer(&access)),
            None => match emitter.value_of(op) {
                Some(value) => value.map(Some),
                None => return Ok(emitter.translate_addresses(op)),
            },
        };
        let result = result.map_err(|why| op.error(format_args!("cannot be emulated: {why}")))?;
        ir.record(op.name().as_str(), op);
        ir.replace(op, result.filter(|_| op.results().len() != 0).as_slice());
        Ok(true)
    }
}

/// No CPU has the calling convention that this attribute selects.
pub fn make_callable(function: Op) {
    if !function.is("gpu.func") && function.attribute("rocdl.kernel").is_some() {
        function.remove_attribute("rocdl.kernel");
    }
}

impl Emitter<'_> {
    fn context(&self) -> Context {
        self.builder.ir.context()
    }

    /// What `op` gives, if it is a pointer or dispatch op, or makes a resource.
    fn value_of(&self, op: Op) -> Option<Result<Value, String>> {
        let value = self.pointer_op(op).or_else(|| self.make_resource(op)).or_else(|| self.id(op));
        value.map(Ok).or_else(|| self.argument_pointer(op))
    }

    fn require(&self, name: &str, symbol: impl FnOnce() -> Symbol) -> Attribute {
        self.machine.symbols.require(self.builder.block, name, symbol)
    }

    /// The address of a global of the model.
    fn global(&self, name: &str, contents: impl FnOnce() -> Symbol) -> Value {
        let attributes = [("global_name", self.require(name, contents))];
        self.builder.build(
            "llvm.mlir.addressof",
            &[],
            &attributes,
            Type::pointer(self.context(), 0),
        )
    }

    fn load(&self, address: Value, ty: Type) -> Value {
        self.builder.build("llvm.load", &[address], &self.unaligned(), ty)
    }

    fn store(&self, value: Value, address: Value) {
        let store = self.builder.op("llvm.store");
        self.builder.create(store.operands(&[value, address]).attributes(&self.unaligned()));
    }

    fn unaligned(&self) -> [(&'static str, Attribute); 1] {
        [("alignment", Attribute::integer(self.context(), 64, 1))]
    }
}
