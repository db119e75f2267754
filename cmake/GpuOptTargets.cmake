# Defines the targets that hosts link, once MLIR has been found. libGpuOpt.a holds no MLIR, so each
# target adds the host's own:
#
#   GpuOpt::GpuOpt      for a host that links MLIR's component libraries, such as MLIRIR
#   GpuOpt::SharedMLIR  for a host that links the shared library MLIR
function(gpu_opt_define_targets archive include_dir)
  if(NOT LLVM_VERSION_MAJOR EQUAL 22)
    message(FATAL_ERROR "gpu-opt needs MLIR 22, but this project uses ${LLVM_PACKAGE_VERSION}. "
                        "Set MLIR_DIR to a directory such as /usr/lib/llvm-22/lib/cmake/mlir.")
  endif()

  # Each comes before those that it uses.
  set(c_api Affine Arith ControlFlow Func GPU Index LLVM Math MemRef ROCDL SCF UB Vector Transforms IR)
  list(TRANSFORM c_api PREPEND MLIRCAPI)
  set(system ${CMAKE_DL_LIBS} m pthread)

  function(define_target name)
    add_library(${name} STATIC IMPORTED GLOBAL)
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${archive}"
      IMPORTED_LINK_INTERFACE_LANGUAGES CXX
      INTERFACE_COMPILE_FEATURES cxx_std_17
      INTERFACE_INCLUDE_DIRECTORIES "${include_dir};${MLIR_INCLUDE_DIRS};${LLVM_INCLUDE_DIRS}"
      INTERFACE_LINK_LIBRARIES "${ARGN};${system}")
  endfunction()

  define_target(GpuOpt::GpuOpt ${c_api})
  if(TARGET MLIR)
    # The shared library lacks the C API, whose targets would bring a second copy of the rest.
    list(TRANSFORM c_api REPLACE ".+" "$<TARGET_FILE:\\0>")
    define_target(GpuOpt::SharedMLIR ${c_api} MLIR LLVM)
  endif()
endfunction()

# Finds MLIR, unless the host has.
macro(gpu_opt_find_mlir)
  if(NOT TARGET MLIRIR)
    find_package(MLIR 22.1 CONFIG QUIET HINTS "$ENV{MLIR_SYS_220_PREFIX}" /usr/lib/llvm-22)
    if(NOT MLIR_FOUND)
      message(FATAL_ERROR "gpu-opt needs MLIR 22. Install it (Debian: libmlir-22-dev, llvm-22-dev "
                          "and mlir-22-tools), or set MLIR_DIR to its lib/cmake/mlir.")
    endif()
  endif()
endmacro()
