# Libraries that only some examples and tests need. They are never downloaded: what lacks one is left out, with a note.

# Where .ci/stages/05-optional-packages puts what Debian does not have.
set(TWEEN_OPTIONAL_PREFIX "${PROJECT_SOURCE_DIR}/build-deps")

# tween_find_optional(NAME [VERSION]) sets NAME_FOUND.
macro(tween_find_optional name)
  find_package(${name} ${ARGN} CONFIG QUIET HINTS "${TWEEN_OPTIONAL_PREFIX}")
endmacro()

function(tween_leave_out what need)
  message(STATUS "tween: leaving out ${what}, for want of ${need}")
endfunction()

# Makes the target tween_imgui, if Dear ImGui is installed. Debian's needs its stb library too.
function(tween_find_imgui)
  find_path(TWEEN_IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui)
  find_library(TWEEN_IMGUI_LIBRARY imgui)
  find_library(TWEEN_STB_LIBRARY stb)
  if(TWEEN_IMGUI_INCLUDE AND TWEEN_IMGUI_LIBRARY AND NOT TARGET tween_imgui)
    add_library(tween_imgui INTERFACE IMPORTED GLOBAL)
    target_include_directories(tween_imgui INTERFACE ${TWEEN_IMGUI_INCLUDE})
    target_link_libraries(tween_imgui INTERFACE ${TWEEN_IMGUI_LIBRARY} $<$<BOOL:${TWEEN_STB_LIBRARY}>:${TWEEN_STB_LIBRARY}>)
  endif()
endfunction()
