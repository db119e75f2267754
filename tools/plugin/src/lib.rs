//! The entry points that `mlir-opt --load-dialect-plugin` and `--load-pass-plugin` look for.
#![allow(unsafe_code)]

use gpu_opt_mlir::Registry;
use std::ffi::c_char;

/// `DialectPluginLibraryInfo` and `PassPluginLibraryInfo`, which differ only in their callback.
#[repr(C)]
pub struct PluginInfo<Callback> {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: Callback,
}

fn info<Callback>(register: Callback) -> PluginInfo<Callback> {
    // The second entry point finds the logger of the first.
    let _ = env_logger::try_init();
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast();
    PluginInfo { api_version: 1, name: c"gpu-opt".as_ptr(), version, register }
}

#[unsafe(no_mangle)]
pub extern "C" fn mlirGetDialectPluginInfo() -> PluginInfo<extern "C" fn(Registry)> {
    extern "C" fn register(registry: Registry) {
        gpu_opt_registry::insert_dialects(registry);
    }
    info(register)
}

#[unsafe(no_mangle)]
pub extern "C" fn mlirGetPassPluginInfo() -> PluginInfo<extern "C" fn()> {
    extern "C" fn register() {
        gpu_opt_registry::register_passes();
    }
    info(register)
}
