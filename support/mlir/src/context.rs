//! Contexts, dialect registries, locations and diagnostics.

use crate::{OpName, ffi, handle::string_ref};
use mlir_sys::*;
use std::{ffi::c_void, fmt::Display};

/// Says that a diagnostic has already told the user what went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// The result of a step that reports its own errors.
pub type Outcome<T = ()> = Result<T, Failed>;

handle!(
    /// Owns the types, attributes and op names of some IR.
    Context(MlirContext)
);
handle!(
    /// The dialects that a context may load.
    Registry(MlirDialectRegistry)
);
handle!(
    /// An interned attribute name.
    Identifier(MlirIdentifier)
);
handle!(
    /// A source location.
    Location(MlirLocation),
    mlirLocationPrint
);

impl Context {
    /// The op called `name`, if its dialect is loaded.
    pub fn op_name(self, name: &str) -> Option<OpName> {
        unsafe { ffi::gpuOptLookUpName(self.raw(), string_ref(name)) }
    }

    pub fn identifier(self, name: &str) -> Identifier {
        Identifier::wrap(unsafe { mlirIdentifierGet(self.raw(), string_ref(name)) })
    }

    /// Loads the dialects that `insert` puts in a registry and names in `load`.
    pub fn load_dialects(self, insert: impl FnOnce(Registry), load: &[&str]) {
        unsafe {
            let registry = mlirDialectRegistryCreate();
            insert(Registry::wrap(registry));
            mlirContextAppendDialectRegistry(self.raw(), registry);
            mlirDialectRegistryDestroy(registry);
            for name in load {
                mlirContextGetOrLoadDialect(self.raw(), string_ref(name));
            }
        }
    }

    /// Runs `task` on each item on the context's thread pool. Diagnostics keep the items' order,
    /// and a panic becomes an error at the item's `location`.
    pub fn in_parallel<T: Sync>(
        self,
        items: &[T],
        location: impl Fn(&T) -> Location + Sync,
        task: impl Fn(&T) -> Outcome + Sync,
    ) -> Outcome {
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        type Task<'a> = &'a (dyn Fn(usize) + Sync);
        unsafe extern "C" fn call(task: *mut c_void, index: usize) {
            unsafe { (*task.cast::<Task>())(index) }
        }
        // MLIR takes a lock for each task, and neighbours in the source are neighbours in memory.
        const MOST_TASKS: usize = 256;
        let batches: Vec<_> = items.chunks(items.len().div_ceil(MOST_TASKS).max(1)).collect();
        let failed = AtomicBool::new(false);
        let mut guarded: Task = &|index| {
            for item in batches[index] {
                if crate::panic::contain(location(item), || task(item)).is_err() {
                    failed.store(true, Relaxed);
                }
            }
        };
        let state = (&raw mut guarded).cast();
        unsafe { ffi::gpuOptParallelFor(self.raw(), batches.len(), call, state) };
        if failed.into_inner() { Err(Failed) } else { Ok(()) }
    }
}

/// The upstream dialects that passes may ask for. cmake/GpuOptTargets.cmake links each one's C API.
const UPSTREAM: &[(&str, unsafe extern "C" fn() -> MlirDialectHandle)] = &[
    ("affine", mlirGetDialectHandle__affine__),
    ("arith", mlirGetDialectHandle__arith__),
    ("cf", mlirGetDialectHandle__cf__),
    ("func", mlirGetDialectHandle__func__),
    ("gpu", mlirGetDialectHandle__gpu__),
    ("index", mlirGetDialectHandle__index__),
    ("llvm", mlirGetDialectHandle__llvm__),
    ("math", mlirGetDialectHandle__math__),
    ("memref", mlirGetDialectHandle__memref__),
    ("rocdl", mlirGetDialectHandle__rocdl__),
    ("scf", mlirGetDialectHandle__scf__),
    ("ub", mlirGetDialectHandle__ub__),
    ("vector", mlirGetDialectHandle__vector__),
];

impl Registry {
    /// The names that [`Self::insert_upstream`] knows.
    pub fn upstream_names() -> impl Iterator<Item = &'static str> {
        UPSTREAM.iter().map(|(name, _)| *name)
    }

    /// Adds an upstream dialect.
    ///
    /// # Panics
    /// If `name` is not one of [`Self::upstream_names`].
    pub fn insert_upstream(self, name: &str) {
        let found = UPSTREAM.iter().find(|(known, _)| *known == name);
        let (_, handle) = found.unwrap_or_else(|| panic!("no handle for the dialect `{name}`"));
        unsafe { mlirDialectHandleInsertDialect(handle(), self.raw()) }
    }
}

impl Location {
    #[inline]
    pub fn context(self) -> Context {
        Context::wrap(unsafe { mlirLocationGetContext(self.raw()) })
    }

    pub fn error(self, message: impl Display) -> Failed {
        unsafe { ffi::gpuOptDiagnose(self.raw(), true, string_ref(&message.to_string())) };
        Failed
    }

    pub fn remark(self, message: impl Display) {
        unsafe { ffi::gpuOptDiagnose(self.raw(), false, string_ref(&message.to_string())) }
    }
}
