//! Defining a pass. The C++ side is `bridge/Pass.cpp`.

use crate::handle::{elements, string_ref, text};
use crate::{Failed, Op, Outcome, Registry, ffi, panic::contain};
use mlir_sys::*;
use std::ffi::c_void;

/// How an option is written, and the text that the pass gets for it. Unset options are empty.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum OptionKind {
    /// `name`, giving `true`.
    Flag,
    /// `name=text`.
    Text,
    /// `name=a,b`, giving `a,b`.
    List,
}

/// One option of a pass.
#[derive(Clone, Copy)]
pub struct OptionDef {
    pub name: &'static str,
    pub kind: OptionKind,
    pub description: &'static str,
}

/// What all instances of a pass share.
pub trait PassHooks: Sync {
    /// The command-line flag.
    fn argument(&self) -> &'static str;
    fn summary(&self) -> &'static str;
    fn options(&self) -> &'static [OptionDef];
    /// Adds the dialects whose ops the pass may create.
    fn insert_dependencies(&self, registry: Registry);
    fn instantiate(&self) -> Box<dyn PassInstance>;
}

/// One pass in one pipeline.
pub trait PassInstance: Send {
    /// A copy for another thread.
    fn fork(&self) -> Box<dyn PassInstance>;
    /// `options` follows the order of [`PassHooks::options`].
    fn run(&self, root: Op, options: &[&str], manager: &Manager) -> Outcome;
}

/// The pass manager of a running pass.
pub struct Manager(*mut c_void);

impl Manager {
    /// Runs a textual pipeline on `op`, which is the pass's root or an isolated op inside it.
    pub fn run_pipeline(&self, op: Op, pipeline: &str) -> Outcome {
        let padded = format!("{pipeline}\0");
        let text = string_ref(&padded[..pipeline.len()]);
        unsafe { ffi::gpuOptRunPipeline(self.0, op.raw(), text) }.then_some(()).ok_or(Failed)
    }
}

/// Whether the process was started with LLVM's command-line option `--flag`.
pub fn command_line_has(flag: &str) -> bool {
    unsafe { ffi::gpuOptCommandLineHas(string_ref(flag)) }
}

#[repr(C)]
struct OptionTable {
    name: MlirStringRef,
    description: MlirStringRef,
    kind: OptionKind,
}

struct State {
    instance: Box<dyn PassInstance>,
    option_count: usize,
}

/// A pass as the bridge reads it. Its address is its identity in MLIR, so make one per process.
#[repr(C)]
pub struct PassTable {
    argument: MlirStringRef,
    summary: MlirStringRef,
    options: *const OptionTable,
    option_count: usize,
    insert_dependencies: unsafe extern "C" fn(&PassTable, MlirDialectRegistry),
    construct: unsafe extern "C" fn(&PassTable, Option<&State>) -> Box<State>,
    destruct: unsafe extern "C" fn(Box<State>),
    run: unsafe extern "C" fn(&State, *mut c_void, MlirOperation, *const MlirStringRef) -> bool,
    // C++ reads no further.
    hooks: Box<dyn PassHooks>,
    owned_options: Vec<OptionTable>,
}

// SAFETY: the pointers lead to immutable data that the table owns or that is static.
unsafe impl Send for PassTable {}
unsafe impl Sync for PassTable {}

impl PassTable {
    pub fn new(hooks: Box<dyn PassHooks>) -> Self {
        let table = |option: &OptionDef| OptionTable {
            name: string_ref(option.name),
            description: string_ref(option.description),
            kind: option.kind,
        };
        let owned_options: Vec<_> = hooks.options().iter().map(table).collect();
        Self {
            argument: string_ref(hooks.argument()),
            summary: string_ref(hooks.summary()),
            options: owned_options.as_ptr(),
            option_count: owned_options.len(),
            insert_dependencies,
            construct,
            destruct,
            run,
            hooks,
            owned_options,
        }
    }

    /// Adds the pass to MLIR's global registry, unless it is there. The registry has no lock.
    pub fn register(&'static self) {
        unsafe { ffi::gpuOptRegisterPass(self) }
    }

    /// A pass for a host's pass manager to own, with the text that `value_of` gives each option.
    /// `None` if MLIR refuses one of the texts.
    pub fn instantiate<'a>(&'static self, value_of: impl Fn(&str) -> &'a str) -> Option<MlirPass> {
        let texts = self.hooks.options().iter().map(|option| string_ref(value_of(option.name)));
        let pass = unsafe { ffi::gpuOptInstantiatePass(self, texts.collect::<Vec<_>>().as_ptr()) };
        (!pass.ptr.is_null()).then_some(pass)
    }
}

unsafe extern "C" fn insert_dependencies(table: &PassTable, registry: MlirDialectRegistry) {
    table.hooks.insert_dependencies(Registry::wrap(registry))
}

unsafe extern "C" fn construct(table: &PassTable, original: Option<&State>) -> Box<State> {
    let instance =
        original.map_or_else(|| table.hooks.instantiate(), |state| state.instance.fork());
    Box::new(State { instance, option_count: table.option_count })
}

unsafe extern "C" fn destruct(_state: Box<State>) {}

unsafe extern "C" fn run(
    state: &State,
    pass: *mut c_void,
    root: MlirOperation,
    options: *const MlirStringRef,
) -> bool {
    let root = Op::wrap(root);
    let run = || {
        let options = unsafe { elements(options, state.option_count) };
        let options: Option<Vec<_>> =
            options.iter().map(|&option| unsafe { text(option) }).collect();
        let options = options.ok_or_else(|| root.location().error("a pass option is not UTF-8"))?;
        state.instance.run(root, &options, &Manager(pass))
    };
    contain(root.location(), run).is_ok()
}
