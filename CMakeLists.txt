# For add_subdirectory and FetchContent: has Cargo build libGpuOpt.a against the host's MLIR, and
# defines the targets of cmake/GpuOptTargets.cmake. To work on gpu-opt itself, use ./x.
#
# Corrosion is not worth a download for one archive, whose link line must not come from Cargo.
cmake_minimum_required(VERSION 3.21)
project(GpuOpt LANGUAGES C CXX)

include(cmake/GpuOptTargets.cmake)
gpu_opt_find_mlir()

find_program(GPU_OPT_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT GPU_OPT_CARGO)
  message(FATAL_ERROR "gpu-opt needs Rust 1.90 or later: install it, or set GPU_OPT_CARGO.")
endif()
set(GPU_OPT_DEBUG OFF CACHE BOOL "Build gpu-opt without optimization, and with its assertions")
if(GPU_OPT_DEBUG)
  set(profile dev)
  set(archive "${PROJECT_BINARY_DIR}/debug/libgpu_opt_c_api.a")
else()
  set(profile release)
  set(archive "${PROJECT_BINARY_DIR}/release/libgpu_opt_c_api.a")
endif()

configure_file(cmake/llvm-config.in llvm/bin/llvm-config @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
string(JOIN " " compiler ${CMAKE_CXX_COMPILER_LAUNCHER} "${CMAKE_CXX_COMPILER}"
       ${CMAKE_CXX_COMPILER_ARG1})

# It always runs: Cargo knows what is out of date.
add_custom_target(gpu-opt-cargo
  COMMAND "${CMAKE_COMMAND}" -E env "CXX=${compiler}" MLIR_SYS_LINK_SHARED=1
          "MLIR_SYS_220_PREFIX=${PROJECT_BINARY_DIR}/llvm"
          "${GPU_OPT_CARGO}" build --locked --package gpu-opt-c-api --profile ${profile}
          --target-dir "${PROJECT_BINARY_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  BYPRODUCTS "${archive}"
  USES_TERMINAL VERBATIM)

gpu_opt_define_targets("${archive}" "${PROJECT_SOURCE_DIR}/include")
foreach(library GpuOpt::GpuOpt GpuOpt::SharedMLIR)
  if(TARGET ${library})
    add_dependencies(${library} gpu-opt-cargo)
  endif()
endforeach()
