//! Compiles the C++ bridge against the LLVM that `mlir-sys` links.

use anyhow::{Context, Result, ensure};
use std::{env, fs, path::Path, path::PathBuf, process::Command};

const PREFIX: &str = "MLIR_SYS_220_PREFIX";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=bridge");
    println!("cargo::rerun-if-env-changed={PREFIX}");
    println!("cargo::rerun-if-env-changed=MLIR_SYS_LINK_SHARED");

    let mut bridge = cc::Build::new();
    bridge.cpp(true).opt_level(2).debug(false).flag("-fvisibility=hidden");
    bridge.flag("-isystem").flag(llvm_config("--includedir")?);
    for flag in llvm_config("--cxxflags")?.split_whitespace().filter(|f| !f.starts_with("-I")) {
        bridge.flag(flag);
    }
    if llvm_config("--assertion-mode")? == "OFF" {
        bridge.define("NDEBUG", None);
    }
    let mut sources = files_in(Path::new("bridge"))?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    bridge.files(sources).try_compile("gpu_opt_bridge")?;

    let libraries = PathBuf::from(llvm_config("--libdir")?);
    // Executables read this as DEP_GPU_OPT_BRIDGE_LIBDIR to set their rpath.
    println!("cargo::metadata=libdir={}", libraries.display());
    if !libraries.join("libMLIR-C.so").exists() {
        write_c_api_linker_script(&libraries)?;
    }
    Ok(())
}

/// Debian ships the C API as archives only, while a shared `mlir-sys` asks for `-lMLIR-C`.
fn write_c_api_linker_script(libraries: &Path) -> Result<()> {
    let archives: String = files_in(libraries)?
        .iter()
        .filter_map(|path| path.file_name()?.to_str())
        .filter(|name| name.starts_with("libMLIRCAPI") && name.ends_with(".a"))
        .map(|name| format!("-l:{name} "))
        .collect();
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("libMLIR-C.so"), format!("GROUP({archives}-lMLIR)\n"))?;
    println!("cargo::rustc-link-search={}", out.display());
    Ok(())
}

fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn llvm_config(query: &str) -> Result<String> {
    let bin = env::var_os(PREFIX).map(|prefix| Path::new(&prefix).join("bin")).unwrap_or_default();
    let output = Command::new(bin.join("llvm-config")).arg(query).output().with_context(|| {
        format!(
            "llvm-config was not found: install LLVM and MLIR 22 (Debian: libmlir-22-dev and \
             llvm-22-dev) and set {PREFIX} to their prefix, such as /usr/lib/llvm-22"
        )
    })?;
    ensure!(output.status.success(), "`llvm-config {query}` failed");
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
