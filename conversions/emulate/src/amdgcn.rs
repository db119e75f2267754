//! A model of the machine that one AMDGCN thread sees, for the ops that have no meaning without it.
//!
//! Its state is in globals named `amdgcn.*`. A module that defines one itself keeps its own, which is
//! how a test sets an id register.

mod buffer;
mod dispatch;
mod segments;

use gpu_opt_amdgcn::BufferAccess;
use gpu_opt_ir::{Builder, Flavor, Ir, PassRun};
use gpu_opt_mlir::{Attribute, Context, NewOp, Op, Outcome, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use segments::Segments;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// What a symbol of the model is.
enum Symbol {
    /// A global that starts with these 32-bit words.
    Words(Vec<u32>),
    /// A global of this many words of zero.
    Zeros(u64),
    Malloc,
}

pub struct Machine {
    segments: Segments,
    /// The symbols that each module has come to need.
    needed: Mutex<FxHashMap<Option<Op>, BTreeMap<String, Symbol>>>,
}

/// The model, while one op is being replaced.
struct Emitter<'a> {
    machine: &'a Machine,
    builder: Builder<'a>,
}

impl Machine {
    pub fn new(run: &PassRun) -> Outcome<Self> {
        Ok(Self { segments: Segments::of(run)?, needed: Mutex::default() })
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

    /// Adds the symbols that the rewritten functions refer to.
    pub fn define_symbols(self, root: Op) -> Outcome {
        for (module, symbols) in self.needed.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let body = crate::body_for_globals(module, root)?;
            let (defined, first) =
                (body.ops().filter_map(Op::symbol).collect::<FxHashSet<_>>(), body.first());
            for (name, symbol) in symbols.iter().filter(|(name, _)| !defined.contains(&name[..])) {
                body.insert(first, symbol.define(name, body.parent().unwrap_or(root)));
            }
        }
        Ok(())
    }
}

/// No CPU has the calling convention that this attribute selects.
pub fn make_callable(function: Op) {
    if !function.is("gpu.func") && function.attribute("rocdl.kernel").is_some() {
        function.remove_attribute("rocdl.kernel");
    }
}

impl Symbol {
    fn define(&self, name: &str, module: Op) -> Op {
        let context = module.context();
        let attribute = |text: &str| Attribute::parse(context, text).expect("the text is fixed");
        let mut attributes = vec![("sym_name", Attribute::string(context, name))];
        let contents = match self {
            Self::Words(words) => Some((format!("{words:?}"), words.len() as u64)),
            Self::Zeros(count) => Some(("0".into(), *count)),
            Self::Malloc => None,
        };
        attributes.extend(match &contents {
            Some((words, count)) => vec![
                ("global_type", attribute(&format!("!llvm.array<{count} x i32>"))),
                ("value", attribute(&format!("dense<{words}> : tensor<{count}xi32>"))),
                ("linkage", attribute("#llvm.linkage<internal>")),
                ("alignment", Attribute::integer(context, 64, 256)),
            ],
            None => vec![("function_type", attribute("!llvm.func<ptr (i64)>"))],
        });
        let name = if contents.is_some() { "llvm.mlir.global" } else { "llvm.func" };
        let name = context.op_name(name).expect("the llvm dialect is loaded");
        NewOp::named(name).attributes(&attributes).regions(1).create(module.location())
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
        let module = self.builder.block.parent().and_then(crate::module_around);
        let mut needed = self.machine.needed.lock().unwrap_or_else(PoisonError::into_inner);
        let module = needed.entry(module).or_default();
        module.entry(name.into()).or_insert_with(symbol);
        Attribute::symbol_reference(self.context(), name, &[])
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
