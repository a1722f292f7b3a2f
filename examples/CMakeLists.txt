# A program that links the VM alone, with any further files compiled into it.
function(tween_add_example name source)
  add_executable(tween-example-${name} ${source})
  tween_target_defaults(tween-example-${name})
  target_link_libraries(tween-example-${name} PRIVATE tween::vm)
  if(ARGN)
    tween_compile(tween-example-${name} ${ARGN})
  endif()
endfunction()

tween_add_example(first embed/first.cpp)
tween_add_example(embed embed/embed.cpp move_and_fade.tween)
tween_add_example(immediate immediate/chain.cpp chain.tween)
tween_add_example(rollback rollback/rollback.cpp rollback/fighter.tween)

# Each of these returns early if it lacks a library.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
