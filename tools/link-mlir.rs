//! The build script of each product that links MLIR.
//!
//! Release executables take MLIR and LLVM from their archives, because they then start several times
//! sooner and need no LLVM beside them. `GPU_OPT_LINK=static` or `shared` overrides the profile.

use std::{env, path::Path};

fn main() {
    println!("cargo::rerun-if-env-changed=GPU_OPT_LINK");
    let wants_static = match env::var("GPU_OPT_LINK").as_deref() {
        Ok("static") => true,
        Ok("shared") => false,
        Ok(other) => return println!("cargo::error=GPU_OPT_LINK is static or shared, not {other}"),
        Err(_) => env::var("PROFILE").is_ok_and(|profile| profile == "release"),
    };
    let is_executable = Path::new("src/main.rs").exists();
    // Left to itself, as under `cargo install`, `mlir-sys` takes the archives.
    let is_left_alone = env::var("MLIR_SYS_LINK_SHARED").as_deref() != Ok("1");
    if (wants_static || is_left_alone)
        && is_executable
        && let Ok(stand_ins) = env::var("DEP_GPU_OPT_BRIDGE_STATIC")
    {
        println!("cargo::rustc-env=GPU_OPT_HOLDS_MLIR=1");
        println!("cargo::rustc-link-search={stand_ins}");
        // Relocating MLIR's tables would take much of a short run.
        println!("cargo::rustc-link-arg=-no-pie");
    }
    // So that what stays shared is found unaided.
    let libraries = env::var("DEP_GPU_OPT_BRIDGE_LIBDIR").expect("gpu-opt-mlir sets this");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
}
