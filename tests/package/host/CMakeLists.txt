# A game whose build has ways of its own, which tween must leave as they are: a unity build, no build type, Qt, targets
# named like the libraries that tween fetches, and one thing to install. It lets tween find no library of the system's.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES C CXX)

foreach(name tinygltf spdlog fmt nlohmann_json CLI11 pegtl fast_float uninstall)
  add_library(${name} INTERFACE)
endforeach()
foreach(package hwy pegtl FastFloat CLI11 spdlog nlohmann_json TinyGLTF)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
add_subdirectory(${root} tween)

foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_STANDARD BUILD_SHARED_LIBS BUILD_TESTING)
  if(NOT "${${setting}}" STREQUAL "")
    message(FATAL_ERROR "Adding tween set ${setting} to ${${setting}}")
  endif()
endforeach()

find_package(Qt5 REQUIRED COMPONENTS Core)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE tween::compiler Qt5::Core)
tween_compile(game ../consumer/door.tween)
install(TARGETS game)

enable_testing()
add_test(NAME plays COMMAND game)
set_tests_properties(plays PROPERTIES PASS_REGULAR_EXPRESSION "^x = 100, then opened\nx = 30, then built\n$")

add_test(NAME installs_only_its_own COMMAND ${CMAKE_COMMAND} --install . --prefix installed)
set_tests_properties(installs_only_its_own PROPERTIES
                     PASS_REGULAR_EXPRESSION "^-- Install configuration: \"\"\n[^\n]*/bin/game\n$")

# Between them these use every library that was fetched.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(test cli/test_commands.py editor/test_fmt.py gltf/test_import.py)
  add_test(NAME ${test} COMMAND Python3::Interpreter -B ${root}/tests/${test})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "TWEENC=$<TARGET_FILE:tween::tweenc>;PYTHONPATH=${root}/tests/python")
endforeach()
