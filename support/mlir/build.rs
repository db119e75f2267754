//! Compiles the C++ bridge against the LLVM that `mlir-sys` links.

use anyhow::Result;
use gpu_opt_llvm_config::llvm_config;
use std::{env, fs, path::Path, path::PathBuf};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=bridge");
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
    // Metadata reaches tools/link-mlir.rs as DEP_GPU_OPT_BRIDGE_*.
    println!("cargo::metadata=libdir={}", libraries.display());
    let archives = |prefix: &str| -> Result<String> {
        let paths = files_in(&libraries)?;
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        let wanted = names.filter(|name| name.starts_with(prefix) && name.ends_with(".a"));
        Ok(wanted.map(|name| format!("-l:{name} ")).collect())
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if !libraries.join("libMLIR-C.so").exists() {
        // Debian ships the C API as archives only, while a shared `mlir-sys` asks for `-lMLIR-C`.
        write_linker_script(&out, "libMLIR-C.so", &(archives("libMLIRCAPI")? + "-lMLIR"))?;
        println!("cargo::rustc-link-search={}", out.display());
    }
    if libraries.join("libMLIRIR.a").exists() && libraries.join("libLLVMSupport.a").exists() {
        // An executable that searches here first gets archives where it asks for shared libraries.
        // That takes one more link, where a static `mlir-sys` would take a second build.
        let stand_ins = out.join("static");
        let llvm = llvm_config("--link-static --libs --system-libs")?;
        write_linker_script(&stand_ins, "libLLVM-22.so", &format!("AS_NEEDED({llvm})"))?;
        write_linker_script(&stand_ins, "libMLIR.so", &(archives("libMLIR")? + "-lLLVM-22"))?;
        write_linker_script(&stand_ins, "libMLIR-C.so", "-lMLIR")?;
        // Binding MLIR's tables to a shared C++ library would dirty hundreds of pages at each start.
        let runtime =
            bridge.get_compiler().to_command().arg("-print-file-name=libstdc++.a").output()?;
        let runtime = String::from_utf8(runtime.stdout)?;
        if Path::new(runtime.trim()).is_absolute() {
            write_linker_script(&stand_ins, "libstdc++.so", &format!("\"{}\"", runtime.trim()))?;
        }
        println!("cargo::metadata=static={}", stand_ins.display());
    }
    Ok(())
}

fn write_linker_script(directory: &Path, name: &str, inputs: &str) -> Result<()> {
    fs::create_dir_all(directory)?;
    Ok(fs::write(directory.join(name), format!("GROUP({inputs})\n"))?)
}

fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
