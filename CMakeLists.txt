cmake_minimum_required(VERSION 3.22)
project(tween VERSION 0.1.0 DESCRIPTION "Animation timelines compiled to bytecode and played by a SIMD VM" LANGUAGES C CXX)

option(TWEEN_BUILD_COMPILER "Build the compiler library" ON)
option(TWEEN_BUILD_TWEENC "Build tweenc" ${TWEEN_BUILD_COMPILER})
option(TWEEN_BUILD_C_API "Build the C API, static and shared" ON)
option(TWEEN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TWEEN_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(TWEEN_BUILD_BENCHMARKS "Build tween-bench" ${PROJECT_IS_TOP_LEVEL})
option(TWEEN_BUILD_WEB "Build the WebAssembly of the npm package and the studio; the preset web sets this" OFF)
option(TWEEN_INSTALL "Make install rules and packages" ${PROJECT_IS_TOP_LEVEL})
option(TWEEN_WARNINGS_AS_ERRORS "Treat warnings as errors" OFF)
option(TWEEN_OPTIMIZE_CORE "Optimise the VM and the compiler lightly in a Debug build, with GCC or Clang" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(tools/cmake/Dependencies.cmake)
include(tools/cmake/TargetDefaults.cmake)
include(tools/cmake/CxxRuntime.cmake)
include(tools/cmake/Optional.cmake)
include(tools/cmake/TweenCompile.cmake)

add_subdirectory(vm)

if(TWEEN_BUILD_COMPILER)
  add_subdirectory(compiler)
endif()

if(TWEEN_BUILD_TWEENC AND TARGET tween::compiler)
  add_subdirectory(tools/tweenc)
endif()

if(TWEEN_BUILD_C_API)
  add_subdirectory(tools/capi)
endif()

if(TWEEN_BUILD_WEB)
  add_subdirectory(tools/web)
  add_subdirectory(tools/studio)
endif()

if(TWEEN_INSTALL)
  include(tools/cmake/Install.cmake)
endif()

if(TWEEN_BUILD_EXAMPLES AND TARGET tween::tweenc)
  add_subdirectory(examples)
endif()

if(TWEEN_BUILD_BENCHMARKS AND TWEEN_BUILD_COMPILER)
  add_subdirectory(tools/bench)
endif()

if(TWEEN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
