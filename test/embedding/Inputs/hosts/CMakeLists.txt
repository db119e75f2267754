cmake_minimum_required(VERSION 3.21)
project(Hosts LANGUAGES C CXX)

find_package(GpuOpt REQUIRED)
# A project's directories may each ask.
find_package(GpuOpt REQUIRED)

add_compile_options(-Wall -Wextra -Werror -pedantic)

function(add_host name source library)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE GpuOpt::${library})
endfunction()

add_host(api-static api.c GpuOpt)
add_host(api-shared api.c SharedMLIR)
add_host(contexts contexts.c GpuOpt)
add_host(time-pass-static time_pass.c GpuOpt)
add_host(time-pass-shared time_pass.c SharedMLIR)
