# Compiles a multiply and an add with clang-cl, which needs no Windows SDK for that: plainly, and with tween's flags.
cmake_minimum_required(VERSION 3.22)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_CXX_COMPILER_WORKS ON)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(clang-cl LANGUAGES CXX)
include(../../../tools/cmake/TargetDefaults.cmake)

file(CONFIGURE OUTPUT sum.cpp CONTENT "float sum(float a, float b, float c) { return a * b + c; }\n")
foreach(target plain tween)
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/sum.cpp)
  target_compile_options(${target} PRIVATE --target=x86_64-pc-windows-msvc /arch:AVX2 /fp:precise /FA /Fa${target}.asm)
endforeach()
tween_target_defaults(tween)
