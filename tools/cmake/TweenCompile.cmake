# tween_compile(TARGET FILE... [TOLERANCE X])
#
# Compiles .tween files when TARGET is built, and again when they or their imports change. For door.tween, the target's
# code can `#include "door.tween.hpp"`, which holds the bytecode and its names in the namespace tweens::door.
# TOLERANCE is that of `tweenc compile`, for these files.
#
# When cross-compiling without an emulator, or with a VM-only build, set TWEEN_TWEENC to a tweenc that runs on the build
# machine, or have one on the PATH.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)  # Functions keep the policies that they were defined under; depfiles need CMP0116.

function(tween_compile target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" TOLERANCE "")
  if(NOT TARGET "${target}" OR NOT given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "tween_compile takes a target and then one or more .tween files, and perhaps TOLERANCE and "
                        "a number; it got: ${ARGV}")
  endif()
  set(options "")
  if(DEFINED given_TOLERANCE)
    set(options --tolerance "${given_TOLERANCE}")
  endif()
  set(emulator "")
  if(TARGET tween::tweenc)
    get_target_property(emulator tween::tweenc CROSSCOMPILING_EMULATOR)
  endif()
  if(NOT TWEEN_TWEENC AND TARGET tween::tweenc AND (emulator OR NOT CMAKE_CROSSCOMPILING))
    set(tweenc tween::tweenc)
  else()
    find_program(TWEEN_TWEENC tweenc NO_CMAKE_FIND_ROOT_PATH DOC "A tweenc that runs on the build machine")
    if(NOT TWEEN_TWEENC)
      message(FATAL_ERROR "tween_compile needs a tweenc that runs on this machine: set TWEEN_TWEENC to its path")
    endif()
    set(tweenc "${TWEEN_TWEENC}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.tweens")
  file(MAKE_DIRECTORY "${folder}")
  set(headers "")
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    get_property(names TARGET ${target} PROPERTY TWEEN_FILE_NAMES)
    if(name IN_LIST names)
      message(FATAL_ERROR "tween_compile: ${target} has two files called ${name}, which would share one header")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY TWEEN_FILE_NAMES "${name}")
    set(header "${folder}/${name}.hpp")
    add_custom_command(OUTPUT "${header}"
                       COMMAND "${tweenc}" compile "${source}" --header "${header}" --depfile "${header}.d"
                               ${options}
                       DEPENDS "${source}" "${tweenc}" DEPFILE "${header}.d" COMMENT "Compiling ${name}" VERBATIM)
    list(APPEND headers "${header}")
  endforeach()

  # A target of their own lets this be called from any directory, and more than once.
  list(LENGTH names earlier)
  add_custom_target(${target}-tweens-${earlier} DEPENDS ${headers})
  add_dependencies(${target} ${target}-tweens-${earlier})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

cmake_policy(POP)
