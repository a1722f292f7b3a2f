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
    # An installed tween needs Highway in its prefix.
    set(HWY_ENABLE_INSTALL ${TWEEN_INSTALL})
    tween_find_or_fetch(hwy 1.0.3 hwy::hwy google/highway 1.2.0
                        OFF HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS BUILD_TESTING)
  elseif(name STREQUAL "pegtl")
    tween_find_or_fetch(pegtl 3.2 taocpp::pegtl taocpp/PEGTL 3.2.7 HEADERS include)
  elseif(name STREQUAL "FastFloat")
    # Any version will do, and its package would refuse all but one major version if one were named.
    tween_find_or_fetch(FastFloat "" FastFloat::fast_float fastfloat/fast_float v3.9.0 HEADERS include)
  elseif(name STREQUAL "CLI11")
    tween_find_or_fetch(CLI11 2.1 CLI11::CLI11 CLIUtils/CLI11 v2.1.2 HEADERS include)
  elseif(name STREQUAL "spdlog")
    find_package(Threads REQUIRED)
    tween_find_or_fetch(spdlog 1.10 spdlog::spdlog gabime/spdlog v1.17.0 HEADERS include Threads::Threads)
  elseif(name STREQUAL "nlohmann_json")
    tween_find_or_fetch(nlohmann_json 3.11 nlohmann_json::nlohmann_json nlohmann/json v3.11.2 HEADERS include)
  elseif(name STREQUAL "TinyGLTF")
    tween_find_or_fetch(TinyGLTF 2.7 TinyGLTF::TinyGLTF syoyo/tinygltf v2.7.0 HEADERS .)
  elseif(name STREQUAL "GTest")
    set(gtest_force_shared_crt ON)
    tween_find_or_fetch(GTest 1.12 GTest::gmock google/googletest release-1.12.1 OFF INSTALL_GTEST)
  else()
    message(FATAL_ERROR "tween_require: there is no dependency called '${name}'")
  endif()
endfunction()

# What follows the tag is for tween_fetch_headers if it begins with HEADERS, and else for tween_fetch_project.
function(tween_find_or_fetch name oldest target repository tag kind)
  if(NOT TARGET ${target})
    find_package(${name} ${oldest} CONFIG QUIET)
  endif()
  if(TARGET ${target})
    return()
  endif()

  message(STATUS "tween: no suitable ${name} is installed; fetching ${repository} ${tag}")
  include(FetchContent)
  # A project goes by its usual name, and so is added once. Headers go by a name of tween's own, so that an enclosing
  # project can still add the whole library.
  cmake_path(GET repository FILENAME content)
  if(kind STREQUAL "HEADERS")
    string(PREPEND content tween_)
  endif()
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${name} given)
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${content} heeded)
  if(${given})
    set(${heeded} "${${given}}")
  endif()

  set(origin GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
  if(kind STREQUAL "HEADERS")
    tween_fetch_headers(${content} ${target} "${origin}" ${ARGN})
  else()
    tween_fetch_project(${content} ${target} "${origin}" ${ARGN})
  endif()
endfunction()

# The library's own CMake files are not run, since they would set an enclosing project's build type, add to what it
# installs, and take the names of its targets. The target is seen only in the calling folder, like a package's.
# The arguments after `folder` are targets that the headers need.
function(tween_fetch_headers name target origin folder)
  FetchContent_Declare(${name} ${origin} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)

  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${source}/${folder}")
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

# The arguments after `origin` are options of the library's own, to switch off.
function(tween_fetch_project name target origin)
  string(REGEX REPLACE ".*::" "" plain ${target})
  if(NOT TARGET ${plain})  # Else an enclosing project has added the library itself.
    FetchContent_Declare(${name} ${origin})
    # Plain variables, which the policies let override option(), so that an enclosing project's cache is left alone.
    foreach(policy CMP0077 CMP0102 CMP0126)
      set(CMAKE_POLICY_DEFAULT_${policy} NEW)
    endforeach()
    foreach(option IN LISTS ARGN ITEMS BUILD_SHARED_LIBS CMAKE_UNITY_BUILD CMAKE_EXPORT_COMPILE_COMMANDS)
      set(${option} OFF)
    endforeach()
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)  # CMake 4 refuses libraries that ask for an older one.
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    FetchContent_MakeAvailable(${name})

    # Its headers are not held to this project's warnings.
    get_target_property(includes ${plain} INTERFACE_INCLUDE_DIRECTORIES)
    set_property(TARGET ${plain} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}")
  endif()
  # Highway gives its target a namespace only when it is installed.
  if(NOT TARGET ${target})
    add_library(${target} ALIAS ${plain})
  endif()
endfunction()
