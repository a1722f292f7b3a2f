# The golden scene as a project of its own, with the VM alone, for .ci/stages/60-portability to build in other ways.
cmake_minimum_required(VERSION 3.22)
project(tween-golden LANGUAGES C CXX)

set(TWEEN_BUILD_COMPILER OFF)
set(TWEEN_BUILD_C_API OFF)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
add_subdirectory(${root} tween)
find_package(Threads REQUIRED)
tween_require(hwy)

add_library(world STATIC ../world.cpp)
target_include_directories(world PUBLIC .. PRIVATE ${root}/vm/src)
target_link_libraries(world PUBLIC tween::vm Threads::Threads PRIVATE hwy::hwy)

add_executable(tween-golden main.cpp ../golden_scene.cpp)
target_link_libraries(tween-golden PRIVATE world)

# The tests of threads use the compiler on one thread only, so another build's will do.
if(TWEEN_COMPILER_LIBRARY)
  tween_require(GTest)
  add_executable(tween-threads ../thread_test.cpp ../random_program.cpp)
  target_include_directories(tween-threads PRIVATE ${root}/compiler/include)
  target_link_libraries(tween-threads PRIVATE ${TWEEN_COMPILER_LIBRARY} world GTest::gmock GTest::gtest_main)
endif()
