//! The build script of each product that loads the shared MLIR, so that it finds it unaided.

fn main() {
    let libraries = std::env::var("DEP_GPU_OPT_BRIDGE_LIBDIR").expect("gpu-opt-mlir sets this");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
}
