tween_require(GTest)
include(GoogleTest)

# tween_add_test(NAME SOURCES file... [LIBRARIES target...])
#
# One GoogleTest executable, tween-test-NAME, whose tests ctest lists one by one under the label NAME. Its code may use
# TWEEN_SOURCE_DIR, the root of the checkout as a string.
function(tween_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(target tween-test-${name})
  add_executable(${target} ${arg_SOURCES} ${arg_UNPARSED_ARGUMENTS})
  tween_target_defaults(${target})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${target} PRIVATE TWEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising the expansions of test macros takes far longer than it saves.
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -O0)
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

# tween_add_script_tests(LABEL FILE...)
#
# One test for each file of Python unittest cases that drive tweenc as a user would. They may import tests/python.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(TARGET tweenc AND NOT Python3_FOUND)
  message(STATUS "tween: leaving out the tests of tweenc, the examples and the docs, for want of Python 3.10")
endif()
set(tweenc_command $<TARGET_FILE:tweenc>)
if(TARGET tweenc AND CMAKE_CROSSCOMPILING_EMULATOR)
  # A script stands in for a tweenc that needs an emulator.
  set(tweenc_command ${PROJECT_BINARY_DIR}/emulated/tweenc)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${tweenc_command} CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:tweenc>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
function(tween_add_script_tests label)
  if(NOT TARGET tweenc OR NOT Python3_FOUND)
    return()
  endif()
  foreach(file IN LISTS ARGN)
    string(REGEX REPLACE "^test_(.*)\\.py$" "${label}.\\1" name ${file})
    # By its path: a target would be run in the emulator, and Wine drops a native program's exit status.
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT
      "TWEENC=${tweenc_command};TWEENC_SYSTEM=${CMAKE_SYSTEM_NAME};CXX=${CMAKE_CXX_COMPILER}")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/python PYTHONUTF8=1)
  endforeach()
endfunction()

# Each folder registers its own tests, and returns early if what it tests is not being built.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
