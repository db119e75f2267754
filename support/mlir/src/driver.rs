//! Upstream's `mlir-opt` driver. The C++ side is `bridge/Driver.cpp`.

use crate::{Failed, Outcome, Registry, ffi, handle::string_ref};
use mlir_sys::*;
use std::{env, ffi::CString, os::unix::ffi::OsStringExt, ptr::null_mut};

/// Runs `mlir-opt` on this process's arguments, with all of upstream and what `register` adds.
pub fn opt_main(title: &str, register: impl FnOnce(Registry)) -> Outcome {
    let to_c =
        |argument: std::ffi::OsString| CString::new(argument.into_vec()).map(CString::into_raw);
    // LLVM keeps pointers to the arguments until the process ends.
    let arguments = env::args_os().filter_map(|argument| to_c(argument).ok());
    let argv = arguments.chain([null_mut()]).collect::<Vec<_>>().leak();
    unsafe {
        let registry = mlirDialectRegistryCreate();
        ffi::gpuOptRegisterUpstream(registry);
        register(Registry::wrap(registry));
        let argc = argv.len() as i32 - 1;
        let succeeded = ffi::gpuOptOptMain(argc, argv.as_mut_ptr(), string_ref(title), registry);
        mlirDialectRegistryDestroy(registry);
        succeeded.then_some(()).ok_or(Failed)
    }
}
