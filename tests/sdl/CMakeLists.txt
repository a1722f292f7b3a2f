if(TARGET tween_card_game)
  tween_add_test(cards SOURCES cards_test.cpp LIBRARIES tween_card_game)
endif()

tween_find_imgui()
if(NOT TARGET tween_imgui)
  tween_leave_out("the test of the Dear ImGui window" "Dear ImGui (libimgui-dev)")
elseif(TARGET tween::compiler)
  tween_add_test(imgui SOURCES inspector_test.cpp LIBRARIES tween::compiler tween::vm tween_imgui)
endif()

if(NOT TARGET tween-sdl-chain OR CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(TWEEN_XVFB Xvfb)
find_program(TWEEN_XDOTOOL xdotool)
if(NOT TWEEN_XVFB OR NOT TWEEN_XDOTOOL)
  tween_leave_out("the tests of the SDL2 examples" "an X server to run them in (xvfb xdotool)")
  return()
endif()

foreach(example showcase chain swarm)
  if(TARGET tween-sdl-${example})
    add_test(NAME Sdl.${example} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${example} $<TARGET_FILE:tween-sdl-${example}>)
    # The libraries of X keep memory until the process ends.
    set_tests_properties(Sdl.${example} PROPERTIES LABELS sdl TIMEOUT 300 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endif()
endforeach()
