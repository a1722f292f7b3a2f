# Gives one of the project's own targets its language standard, warnings and floating-point rules.
function(tween_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Results must have the same bits everywhere, whatever flags an enclosing project has set: no fused multiply-add,
  # no reassociation.
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise /bigobj $<$<BOOL:${TWEEN_WARNINGS_AS_ERRORS}>:/WX>)
    # To clang-cl, /fp:precise allows fusing.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  else()
    # Option structs are made to be filled in part, which GCC would report as missing initialisers.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${TWEEN_WARNINGS_AS_ERRORS}>:-Werror>)
    # Clang warns if it is -fno-fast-math that ends an enclosing project's contraction, and may then turn it back on.
    target_compile_options(${target} PRIVATE "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off")
  endif()
  # On Windows GCC does not align the stack for AVX, yet stores vectors there as if it had (its bug 54412).
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  # GCC 12 imagines overlapping copies inside "literal" + std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  # Under a sanitizer these two run a hundred times slower unless optimised; the rest takes longer to optimise than to run.
  if(TWEEN_OPTIMIZE_CORE AND NOT MSVC AND target MATCHES "^tween_(vm|compiler)$")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Debug>:-O1>)
    # AddressSanitizer finds these faults too, and checking for them twice doubles the time to compile.
    if(target STREQUAL "tween_compiler")
      target_compile_options(${target} PRIVATE -fno-sanitize=null,object-size,pointer-overflow,vptr)
    endif()
  endif()
  if(CMAKE_UNITY_BUILD)
    tween_unite_folders(${target})
  endif()
endfunction()

# A unity build compiles each folder of a target as one unit, so the names that are local to a folder's files must
# differ. A Highway kernel includes itself once for each SIMD target, and stays a unit of its own.
function(tween_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^$]*\\.cpp$")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} kernel REGEX "foreach_target\\.h")
    if(NOT kernel)
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "in_${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
