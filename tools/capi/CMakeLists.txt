set(compile_source src/no_compiler.cpp)
set(libraries tween_vm)
if(TARGET tween_compiler)
  set(compile_source src/compile.cpp)
  list(PREPEND libraries tween_compiler)
endif()

add_library(tween_c_objects OBJECT src/binding.cpp src/boundary.cpp src/convert.cpp src/events.cpp src/immediate.cpp
            src/playback.cpp src/program.cpp src/snapshot.cpp ${compile_source})
tween_target_defaults(tween_c_objects)
target_include_directories(tween_c_objects PRIVATE include)
target_compile_definitions(tween_c_objects PRIVATE TWEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(tween_c_objects PRIVATE ${libraries})
# The linker, not the compiler, picks what is exported: an enclosing project's preset must not hide it all.
set_target_properties(tween_c_objects PROPERTIES CXX_VISIBILITY_PRESET default)

# tween::c is static, and tween::c_shared is libtween. Neither asks its users for C++.
function(tween_add_c_library name kind)
  add_library(tween_${name} ${kind} $<TARGET_OBJECTS:tween_c_objects>)
  add_library(tween::${name} ALIAS tween_${name})
  target_include_directories(tween_${name} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(tween_${name} INTERFACE c_std_99)
  target_link_libraries(tween_${name} PRIVATE ${libraries})
endfunction()

tween_add_c_library(c STATIC)
tween_cxx_runtime(runtime)
foreach(library IN LISTS runtime)
  target_link_libraries(tween_c INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()

get_property(shared_is_possible GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(NOT shared_is_possible)
  return()
endif()

tween_add_c_library(c_shared SHARED)
set_target_properties(tween_c_shared PROPERTIES OUTPUT_NAME tween VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(tween_c_shared PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()
if(MINGW)
  # tween.dll, as other compilers name it and LuaJIT looks for it, which needs none of the compiler's DLLs.
  set_target_properties(tween_c_shared PROPERTIES PREFIX "")
  target_link_options(tween_c_shared PRIVATE -static)
endif()

# It exports the header's functions and nothing else.
if(WIN32)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/tween/tween.h)
  file(READ include/tween/tween.h header)
  string(REGEX MATCHALL "tween_[a-z_]+\\(" functions "${header}")
  string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
  file(CONFIGURE OUTPUT tween.def CONTENT "EXPORTS\n${functions}")
  target_sources(tween_c_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tween.def)
elseif(APPLE)
  target_link_options(tween_c_shared PRIVATE "LINKER:-exported_symbol,_tween_*")
else()
  target_link_options(tween_c_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(tween_c_shared PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
