//! Upstream's `mlir-opt` driver, in steps, and its language server. The C++ side is
//! `bridge/Driver.cpp`.
//!
//! Every function here is generic or inline, so that only the executables that call it refer to all
//! of upstream. A host of the static library need not link that.

use crate::handle::elements;
use crate::{Failed, Outcome, Registry};
use mlir_sys::*;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::{env, io, mem::MaybeUninit, ptr::NonNull, ptr::null_mut};

#[repr(C)]
struct RawCommand {
    input: MlirStringRef,
    output: MlirStringRef,
    only_lists: bool,
}

unsafe extern "C" {
    fn gpuOptRegisterUpstream(registry: MlirDialectRegistry);
    fn gpuOptWithCommand(
        argc: c_int,
        argv: *mut *mut c_char,
        title: MlirStringRef,
        version: MlirStringRef,
        registry: MlirDialectRegistry,
        body: unsafe extern "C" fn(*mut c_void, &RawCommand) -> bool,
        state: *mut c_void,
    ) -> bool;
    fn gpuOptOpenInput(name: MlirStringRef, contents: *mut MlirStringRef) -> *mut c_void;
    fn gpuOptProcess(
        input: *mut c_void,
        registry: MlirDialectRegistry,
        write: MlirStringCallback,
        state: *mut c_void,
    ) -> bool;
    fn gpuOptRemoveOnSignal(path: MlirStringRef);
    fn gpuOptLanguageServer(c: c_int, v: *mut *mut c_char, registry: MlirDialectRegistry) -> bool;
}

/// This process's command line, parsed as `mlir-opt` parses it.
pub struct Command<'a> {
    /// `-` is standard input.
    pub input: &'a Path,
    /// `-` is standard output.
    pub output: &'a Path,
    registry: Registry,
}

/// Receives the output, piece by piece.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// The contents of the input file. Only [`Command::process`] frees them.
pub struct Input {
    buffer: NonNull<c_void>,
    contents: MlirStringRef,
}

// SAFETY: the buffer is immutable, and owned by this value alone.
unsafe impl Send for Input {}

impl Input {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        unsafe { bytes(self.contents) }
    }
}

impl Command<'_> {
    #[inline]
    pub fn open_input(&self) -> Outcome<Input> {
        let mut contents = MaybeUninit::uninit();
        let buffer = unsafe { gpuOptOpenInput(string(self.input), contents.as_mut_ptr()) };
        let buffer = NonNull::new(buffer).ok_or(Failed)?;
        Ok(Input { buffer, contents: unsafe { contents.assume_init() } })
    }

    /// Parses, runs the passes and prints, to `sink` or else to standard output.
    #[inline]
    pub fn process(&self, input: Input, mut sink: Option<Sink>) -> Outcome {
        unsafe extern "C" fn write(piece: MlirStringRef, sink: *mut c_void) {
            unsafe { (*sink.cast::<Sink>())(bytes(piece)) }
        }
        let (write, state): (MlirStringCallback, _) = match &mut sink {
            Some(sink) => (Some(write), (&raw mut *sink).cast()),
            None => (None, null_mut()),
        };
        outcome(unsafe { gpuOptProcess(input.buffer.as_ptr(), self.registry.raw(), write, state) })
    }
}

/// Parses this process's arguments, knowing all of upstream and what `register` adds, and hands
/// them to `body`. Options that only print, such as `--help` and `--show-dialects`, do not reach it.
pub fn with_command<Body: FnMut(&Command) -> Outcome>(
    title: &str,
    version: &str,
    register: impl FnOnce(Registry),
    body: Body,
) -> Outcome {
    unsafe extern "C" fn call<Body: FnMut(&Command) -> Outcome>(
        state: *mut c_void,
        raw: &RawCommand,
    ) -> bool {
        let (body, registry) = unsafe { &mut *state.cast::<(Body, Registry)>() };
        if raw.only_lists {
            return unsafe { gpuOptProcess(null_mut(), registry.raw(), None, null_mut()) };
        }
        let path = |name| Path::new(OsStr::from_bytes(unsafe { bytes(name) }));
        let (input, output) = (path(raw.input), path(raw.output));
        body(&Command { input, output, registry: *registry }).is_ok()
    }
    let ((argc, argv), registry) = (arguments(), full_registry(register));
    let mut state = (body, registry);
    let (title, version, state) = (string(title), string(version), (&raw mut state).cast());
    outcome(unsafe {
        gpuOptWithCommand(argc, argv, title, version, registry.raw(), call::<Body>, state)
    })
}

/// Serves the language server protocol on standard input and output, with all of upstream and what
/// `register` adds.
pub fn language_server(register: impl FnOnce(Registry)) -> Outcome {
    let (argc, argv) = arguments();
    outcome(unsafe { gpuOptLanguageServer(argc, argv, full_registry(register).raw()) })
}

/// Deletes `path` if the process crashes or is interrupted.
#[inline]
pub fn remove_on_signal(path: &Path) {
    unsafe { gpuOptRemoveOnSignal(string(path)) }
}

/// Sets the stack size of the threads that MLIR starts from now on, for which it has no setting.
#[inline]
pub fn set_worker_stack_size(size: usize) -> io::Result<()> {
    /// At least as large and as aligned as `pthread_attr_t`.
    type Attributes = [u64; 16];
    unsafe extern "C" {
        fn pthread_attr_init(attributes: &mut Attributes) -> c_int;
        fn pthread_attr_setstacksize(attributes: &mut Attributes, size: usize) -> c_int;
        fn pthread_setattr_default_np(attributes: &Attributes) -> c_int;
    }
    let check = |code| if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) };
    let mut attributes = Attributes::default();
    unsafe {
        check(pthread_attr_init(&mut attributes))?;
        check(pthread_attr_setstacksize(&mut attributes, size))?;
        check(pthread_setattr_default_np(&attributes))
    }
}

/// It lives as long as the process: command-line options refer to it.
fn full_registry(register: impl FnOnce(Registry)) -> Registry {
    let registry = Registry::wrap(unsafe { mlirDialectRegistryCreate() });
    unsafe { gpuOptRegisterUpstream(registry.raw()) };
    register(registry);
    registry
}

/// LLVM keeps pointers to the arguments until the process ends.
#[inline]
fn arguments() -> (c_int, *mut *mut c_char) {
    let to_c = |argument: OsString| CString::new(argument.into_vec()).ok().map(CString::into_raw);
    let argv = env::args_os().filter_map(to_c).chain([null_mut()]).collect::<Vec<_>>().leak();
    (argv.len() as c_int - 1, argv.as_mut_ptr())
}

fn string(text: &(impl AsRef<OsStr> + ?Sized)) -> MlirStringRef {
    let bytes = text.as_ref().as_bytes();
    MlirStringRef { data: bytes.as_ptr().cast(), length: bytes.len() }
}

/// # Safety
/// The bytes outlive `'a`.
#[inline]
unsafe fn bytes<'a>(string: MlirStringRef) -> &'a [u8] {
    unsafe { elements(string.data.cast(), string.length) }
}

#[inline]
fn outcome(succeeded: bool) -> Outcome {
    succeeded.then_some(()).ok_or(Failed)
}
