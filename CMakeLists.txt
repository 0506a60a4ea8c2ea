cmake_minimum_required(VERSION 3.25)
project(softshade VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Runs 2D fragment shaders on the CPU, with the same bytes on every machine")

option(SOFTSHADE_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SOFTSHADE_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(SOFTSHADE_KERNEL_FLAGS "" CACHE STRING "More flags for kernels compiled at run time")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

foreach(folder core shader effects ref simd gpu_check render video inspect golden cli)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(package)

if(SOFTSHADE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
