//! A context of our own, for tools that read files themselves.

use crate::{Context, Failed, Op, Outcome, Registry, handle::string_ref};
use mlir_sys::*;
use std::cell::RefCell;

/// A single-threaded context and the IR parsed in it. Diagnostics go to standard error.
pub struct OwnedContext {
    context: Context,
    modules: RefCell<Vec<Op>>,
}

impl OwnedContext {
    /// A context that can load every upstream dialect and those that `register` adds.
    pub fn new(register: impl FnOnce(Registry)) -> Self {
        unsafe {
            let registry = mlirDialectRegistryCreate();
            mlirRegisterAllDialects(registry);
            register(Registry::wrap(registry));
            let context = mlirContextCreateWithRegistry(registry, false);
            mlirContextSetAllowUnregisteredDialects(context, true);
            mlirDialectRegistryDestroy(registry);
            Self { context: Context::wrap(context), modules: RefCell::default() }
        }
    }

    pub fn context(&self) -> Context {
        self.context
    }

    /// Parses and verifies text or bytecode. Locations name the file `name`.
    pub fn parse(&self, name: &str, source: &[u8]) -> Outcome<Op> {
        let parsed = unsafe {
            let source = MlirStringRef { data: source.as_ptr().cast(), length: source.len() };
            Op::from_raw(crate::ffi::gpuOptParse(self.context.raw(), string_ref(name), source))
        };
        self.modules.borrow_mut().extend(parsed);
        parsed.ok_or(Failed)
    }
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        self.modules.take().into_iter().for_each(Op::destroy);
        unsafe { mlirContextDestroy(self.context.raw()) }
    }
}
