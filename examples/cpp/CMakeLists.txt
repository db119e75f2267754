cmake_minimum_required(VERSION 3.21)
project(TinyCompiler LANGUAGES C CXX)

find_package(GpuOpt 0.1 REQUIRED)

add_library(compiler OBJECT compiler.cpp)
target_link_libraries(compiler PRIVATE GpuOpt::GpuOpt)
target_compile_definitions(compiler PRIVATE LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(compiler PRIVATE -fno-rtti)
endif()

# The same compiler twice: on MLIR's component libraries, and on its shared library.
add_executable(tiny-compiler $<TARGET_OBJECTS:compiler>)
target_link_libraries(tiny-compiler PRIVATE GpuOpt::GpuOpt MLIRRegisterAllDialects
  MLIRRegisterAllExtensions MLIRRegisterAllPasses MLIRToLLVMIRTranslationRegistration)

if(TARGET GpuOpt::SharedMLIR)
  add_executable(tiny-compiler-shared $<TARGET_OBJECTS:compiler>)
  target_link_libraries(tiny-compiler-shared PRIVATE GpuOpt::SharedMLIR)
endif()
