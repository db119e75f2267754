//! The functions of `include/gpu-opt-c/GpuOpt.h`, which documents them and what makes them safe.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use gpu_opt_mlir::pattern::{PatternSet, take_outcome};
use gpu_opt_mlir::sys::{MlirLogicalResult, MlirPass, MlirStringCallback, MlirStringRef};
use gpu_opt_mlir::{Context, Registry};
use gpu_opt_registry::{self as registry, Error};
use std::ffi::{c_char, c_void};
use std::{borrow::Cow, ptr::null_mut, slice};

#[repr(C)]
pub struct GpuOptOption {
    name: MlirStringRef,
    value: MlirStringRef,
}

#[unsafe(no_mangle)]
pub extern "C" fn gpuOptVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn gpuOptInsertDialects(dialects: Registry) {
    registry::insert_dialects(dialects);
}

#[unsafe(no_mangle)]
pub extern "C" fn gpuOptLoadDialects(context: Context) {
    registry::load_dialects(context);
}

#[unsafe(no_mangle)]
pub extern "C" fn gpuOptRegisterPasses() {
    start_logging();
    registry::register_passes();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuOptCreatePass(
    name: MlirStringRef,
    option_count: isize,
    options: *const GpuOptOption,
    on_error: MlirStringCallback,
    state: *mut c_void,
) -> MlirPass {
    let pass =
        unsafe { serve(name, option_count, options, on_error, state, registry::create_pass) };
    pass.unwrap_or(MlirPass { ptr: null_mut() })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpuOptPopulatePatterns(
    context: Context,
    patterns: PatternSet,
    name: MlirStringRef,
    option_count: isize,
    options: *const GpuOptOption,
    on_error: MlirStringCallback,
    state: *mut c_void,
) -> MlirLogicalResult {
    let added = unsafe {
        serve(name, option_count, options, on_error, state, |name, options| {
            registry::populate_patterns(context, patterns, name, options)
        })
    };
    MlirLogicalResult { value: added.is_some().into() }
}

#[unsafe(no_mangle)]
pub extern "C" fn gpuOptCheckPatterns() -> MlirLogicalResult {
    MlirLogicalResult { value: take_outcome().is_ok().into() }
}

/// The `log` crate in this library is its own, so no host can have a use for its one logger.
fn start_logging() {
    let _ = env_logger::try_init();
}

/// Hands a pass's name and options to `action`, and its error to `on_error`.
unsafe fn serve<T>(
    name: MlirStringRef,
    option_count: isize,
    options: *const GpuOptOption,
    on_error: MlirStringCallback,
    state: *mut c_void,
    action: impl FnOnce(&str, &[(&str, &str)]) -> Result<T, Error>,
) -> Option<T> {
    start_logging();
    let read = |index| unsafe {
        let option = &*options.offset(index);
        (text(option.name), text(option.value))
    };
    let texts: Vec<_> = (0..option_count).map(read).collect();
    let options: Vec<_> = texts.iter().map(|(name, value)| (&**name, &**value)).collect();
    let report = |error: Error| {
        let message = error.to_string();
        let message = MlirStringRef { data: message.as_ptr().cast(), length: message.len() };
        if let Some(on_error) = on_error {
            unsafe { on_error(message, state) }
        }
    };
    action(&unsafe { text(name) }, &options).map_err(report).ok()
}

unsafe fn text<'a>(string: MlirStringRef) -> Cow<'a, str> {
    if string.length == 0 {
        return Cow::default();
    }
    String::from_utf8_lossy(unsafe { slice::from_raw_parts(string.data.cast(), string.length) })
}
