# tween_require(NAME) makes a library's targets available: those that an enclosing project has already made, else the
# system's package, else a pinned release that it downloads.
#
#   NAME           TARGET
#   hwy            hwy::hwy
#   pegtl          taocpp::pegtl
#   FastFloat      FastFloat::fast_float
#   CLI11          CLI11::CLI11
#   spdlog         spdlog::spdlog
#   nlohmann_json  nlohmann_json::nlohmann_json
#   TinyGLTF       TinyGLTF::TinyGLTF
#   GTest          GTest::gtest_main, GTest::gmock
#
# -DFETCHCONTENT_SOURCE_DIR_<NAME>=DIR replaces a download with a folder, and -DCMAKE_DISABLE_FIND_PACKAGE_<NAME>=ON
# passes over the system's package.

function(tween_require name)
  if(name STREQUAL "hwy")
    tween_find_or_fetch(hwy 1.0.3 hwy::hwy google/highway 1.0.7
                        OFF HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS BUILD_TESTING)
  elseif(name STREQUAL "pegtl")
    tween_find_or_fetch(pegtl 3.2 taocpp::pegtl taocpp/PEGTL 3.2.7 OFF PEGTL_BUILD_TESTS PEGTL_BUILD_EXAMPLES)
  elseif(name STREQUAL "FastFloat")
    # Any version will do, and its package would refuse all but one major version if one were named.
    tween_find_or_fetch(FastFloat "" FastFloat::fast_float fastfloat/fast_float v3.9.0 OFF FASTFLOAT_INSTALL)
  elseif(name STREQUAL "CLI11")
    tween_find_or_fetch(CLI11 2.1 CLI11::CLI11 CLIUtils/CLI11 v2.1.2 OFF CLI11_BUILD_TESTS CLI11_BUILD_EXAMPLES)
  elseif(name STREQUAL "spdlog")
    tween_find_or_fetch(spdlog 1.10 spdlog::spdlog gabime/spdlog v1.12.0)
  elseif(name STREQUAL "nlohmann_json")
    tween_find_or_fetch(nlohmann_json 3.11 nlohmann_json::nlohmann_json nlohmann/json v3.11.2 OFF JSON_BuildTests)
  elseif(name STREQUAL "TinyGLTF")
    tween_find_or_fetch(TinyGLTF 2.7 TinyGLTF::TinyGLTF syoyo/tinygltf v2.7.0
                        OFF TINYGLTF_BUILD_LOADER_EXAMPLE TINYGLTF_INSTALL)
  elseif(name STREQUAL "GTest")
    set(gtest_force_shared_crt ON)
    tween_find_or_fetch(GTest 1.12 GTest::gmock google/googletest release-1.12.1 OFF INSTALL_GTEST)
  else()
    message(FATAL_ERROR "tween_require: there is no dependency called '${name}'")
  endif()
endfunction()

# The options after OFF are the library's own, switched off for a download.
function(tween_find_or_fetch name oldest target repository tag)
  if(NOT TARGET ${target})
    find_package(${name} ${oldest} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    return()
  endif()

  message(STATUS "tween: no suitable ${name} is installed; fetching ${repository} ${tag}")
  cmake_parse_arguments(PARSE_ARGV 5 arg "" "" OFF)
  # Plain variables, which the policy lets override option(), so that an enclosing project's cache is left alone.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  foreach(option IN LISTS arg_OFF)
    set(${option} OFF)
  endforeach()
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)  # CMake 4 refuses libraries that ask for an older one.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)

  include(FetchContent)
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
  FetchContent_MakeAvailable(${name})

  # Some libraries give their targets a namespace only when they are installed.
  if(NOT TARGET ${target})
    string(REGEX REPLACE ".*::" "" plain ${target})
    if(NOT TARGET ${plain})
      string(TOLOWER ${plain} plain)
    endif()
    add_library(${target} ALIAS ${plain})
  endif()
  # Their headers are not held to this project's warnings.
  get_target_property(plain ${target} ALIASED_TARGET)
  get_target_property(includes ${plain} INTERFACE_INCLUDE_DIRECTORIES)
  if(includes)
    set_property(TARGET ${plain} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}")
  endif()
endfunction()
