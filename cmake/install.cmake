# Lays out the package: cmake -D BUILD=<cargo's output> -D PREFIX=<destination> -D VERSION=<x.y.z>
#                             -D Z3=<executable> -P install.cmake

get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
set(package "${PREFIX}/lib/cmake/GpuOpt")

file(REMOVE_RECURSE "${PREFIX}")
file(MAKE_DIRECTORY "${PREFIX}/bin" "${package}")

# The names of MLIR's functions alone are a quarter of each executable.
foreach(program gpu-opt gpu-lsp-server gpu-verify)
  execute_process(COMMAND llvm-strip "${BUILD}/${program}" -o "${PREFIX}/bin/${program}"
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(COPY_FILE "${BUILD}/libgpu_opt_plugin.so" "${PREFIX}/lib/libGpuOptPlugin.so")
file(COPY_FILE "${BUILD}/libgpu_opt_c_api.a" "${PREFIX}/lib/libGpuOpt.a")
file(COPY "${Z3}" DESTINATION "${PREFIX}/libexec/gpu-opt")
file(COPY "${source}/include" DESTINATION "${PREFIX}")
file(COPY "${source}/cmake/lit.cfg.py" "${source}/LICENSE" DESTINATION "${PREFIX}/share/gpu-opt")
file(COPY "${source}/cmake/GpuOptConfig.cmake" "${source}/cmake/GpuOptTargets.cmake"
     DESTINATION "${package}")

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package}/GpuOptConfigVersion.cmake"
  VERSION "${VERSION}" COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
