option(TWEEN_BUILD_FUZZERS "Build the libFuzzer targets, with Clang; the preset 'fuzz' has the flags for them" OFF)

if(NOT TARGET tweenc_scene)
  return()
endif()

add_library(tween_fuzz STATIC examples.cpp forgery.cpp game.cpp targets.cpp)
tween_target_defaults(tween_fuzz)
# Altered bytes get past the checksum only in an envelope that the VM's own code has sealed.
target_include_directories(tween_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/vm/src)
target_compile_definitions(tween_fuzz PRIVATE TWEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(tween_fuzz PUBLIC tween_tooling tweenc_scene)

if(NOT MSVC AND NOT TWEEN_BUILD_FUZZERS)
  target_compile_options(tween_fuzz PRIVATE -O0)
endif()

tween_add_test(fuzz SOURCES damage_test.cpp replay_test.cpp LIBRARIES tween_fuzz)
target_include_directories(tween-test-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/vm/src)

add_executable(tween-fuzz-seeds make_seeds.cpp)
tween_target_defaults(tween-fuzz-seeds)
target_link_libraries(tween-fuzz-seeds PRIVATE tween_fuzz)

if(TWEEN_BUILD_FUZZERS)
  # Instrumented kernels are slow to compile, and only this CPU's would run.
  target_compile_options(tween_vm PRIVATE -march=native -DHWY_COMPILE_ONLY_STATIC)
  foreach(name IN ITEMS source editor scene bytecode snapshot)
    add_executable(tween-fuzz-${name} main.cpp)
    tween_target_defaults(tween-fuzz-${name})
    target_compile_definitions(tween-fuzz-${name} PRIVATE TWEEN_FUZZ_TARGET="${name}")
    target_link_libraries(tween-fuzz-${name} PRIVATE tween_fuzz -fsanitize=fuzzer)
  endforeach()
  set_property(TARGET tween-fuzz-bytecode tween-fuzz-snapshot APPEND PROPERTY COMPILE_DEFINITIONS TWEEN_FUZZ_FORGES)
else()
  # Every build compiles the entry points, so that they cannot rot.
  add_library(tween_fuzz_main OBJECT main.cpp)
  tween_target_defaults(tween_fuzz_main)
  target_compile_definitions(tween_fuzz_main PRIVATE TWEEN_FUZZ_TARGET="snapshot" TWEEN_FUZZ_FORGES)
endif()
