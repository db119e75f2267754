# find_package(GpuOpt) defines the libraries of GpuOptTargets.cmake, and:
#
#   GpuOpt::gpu-opt    the tool
#   GpuOpt::Plugin     the plugin for mlir-opt
#   GpuOpt_LIT_CONFIG  the file for a lit suite to load

get_filename_component(GpuOpt_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(GpuOpt_LIT_CONFIG "${GpuOpt_PREFIX}/share/gpu-opt/lit.cfg.py")

include("${CMAKE_CURRENT_LIST_DIR}/GpuOptTargets.cmake")
gpu_opt_find_mlir()

if(NOT TARGET GpuOpt::GpuOpt)
  gpu_opt_define_targets("${GpuOpt_PREFIX}/lib/libGpuOpt.a" "${GpuOpt_PREFIX}/include")

  add_executable(GpuOpt::gpu-opt IMPORTED GLOBAL)
  set_property(TARGET GpuOpt::gpu-opt PROPERTY IMPORTED_LOCATION "${GpuOpt_PREFIX}/bin/gpu-opt")
  add_library(GpuOpt::Plugin MODULE IMPORTED GLOBAL)
  set_property(TARGET GpuOpt::Plugin
    PROPERTY IMPORTED_LOCATION "${GpuOpt_PREFIX}/lib/libGpuOptPlugin.so")
endif()
