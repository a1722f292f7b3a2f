if(NOT TARGET tween::tweenc)
  return()
endif()

# The card game but for its window, so that it can be played without one.
add_library(tween_card_game STATIC cards/game.cpp)
tween_target_defaults(tween_card_game)
target_include_directories(tween_card_game INTERFACE cards)
target_link_libraries(tween_card_game PUBLIC tween::vm)
tween_compile(tween_card_game cards/cards.tween)

tween_find_optional(SDL2 2.0.18)
tween_find_optional(SDL2_ttf)
tween_find_optional(TBB)
set(font_folders /usr/share/fonts /usr/local/share/fonts /System/Library/Fonts "$ENV{WINDIR}/Fonts")
set(font_families truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF Supplemental)
find_file(TWEEN_EXAMPLE_FONT NAMES DejaVuSans.ttf segoeui.ttf Arial.ttf
          PATHS ${font_folders} PATH_SUFFIXES ${font_families} NO_DEFAULT_PATH)
find_file(TWEEN_EXAMPLE_MONO_FONT NAMES DejaVuSansMono.ttf consola.ttf Menlo.ttc
          PATHS ${font_folders} PATH_SUFFIXES ${font_families} NO_DEFAULT_PATH)
if(NOT TARGET SDL2::SDL2 OR NOT TARGET SDL2_ttf::SDL2_ttf OR NOT TWEEN_EXAMPLE_FONT OR NOT TWEEN_EXAMPLE_MONO_FONT)
  tween_leave_out("the SDL2 examples" "SDL2, SDL2_ttf and a font (libsdl2-dev libsdl2-ttf-dev fonts-dejavu-core)")
  return()
endif()

add_library(tween_sdl_window STATIC window.cpp)
tween_target_defaults(tween_sdl_window)
target_link_libraries(tween_sdl_window PUBLIC SDL2::SDL2 PRIVATE SDL2_ttf::SDL2_ttf)
target_compile_definitions(tween_sdl_window PUBLIC SDL_MAIN_HANDLED
                           PRIVATE SANS_FONT="${TWEEN_EXAMPLE_FONT}" MONO_FONT="${TWEEN_EXAMPLE_MONO_FONT}")

function(add_sdl_example name)
  add_executable(tween-sdl-${name} ${ARGN})
  tween_target_defaults(tween-sdl-${name})
  target_link_libraries(tween-sdl-${name} PRIVATE tween_sdl_window tween::vm)
endfunction()

# The showcase compiles its file while it runs. The others embed theirs, and link the VM alone.
tween_find_imgui()
if(TARGET tween_imgui)
  add_sdl_example(showcase showcase.cpp showcase_drawing.cpp inspector.cpp)
  target_link_libraries(tween-sdl-showcase PRIVATE tween::compiler tween_imgui)
  target_compile_definitions(tween-sdl-showcase PRIVATE SHOWCASE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/showcase.tween")
else()
  tween_leave_out("the SDL2 showcase" "Dear ImGui (libimgui-dev)")
endif()

add_sdl_example(cards cards/main.cpp)
target_link_libraries(tween-sdl-cards PRIVATE tween_card_game)

add_sdl_example(chain chain.cpp)
tween_compile(tween-sdl-chain chain.tween)

if(TARGET TBB::tbb)
  add_sdl_example(swarm swarm.cpp)
  target_link_libraries(tween-sdl-swarm PRIVATE TBB::tbb)
  tween_compile(tween-sdl-swarm swarm.tween)
else()
  tween_leave_out("the SDL2 swarm" "oneTBB (libtbb-dev)")
endif()
