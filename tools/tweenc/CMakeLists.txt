tween_require(CLI11)
tween_require(spdlog)

# Files, streams, logs and number formats, which every command uses.
add_library(tweenc_support STATIC
  src/support/files.cpp
  src/support/format.cpp
  src/support/load.cpp
  src/support/log.cpp
  src/support/terminal.cpp)
tween_target_defaults(tweenc_support)
target_include_directories(tweenc_support PUBLIC src)
target_link_libraries(tweenc_support PUBLIC tween_tooling PRIVATE spdlog::spdlog)
target_compile_definitions(tweenc_support PRIVATE $<$<BOOL:${WIN32}>:_CRT_SECURE_NO_WARNINGS NOMINMAX WIN32_LEAN_AND_MEAN>)

# Scenes: their parser, and the host that plays them on the VM.
add_library(tweenc_scene STATIC
  src/scene/action_reader.cpp
  src/scene/builder.cpp
  src/scene/host.cpp
  src/scene/line_reader.cpp
  src/scene/lines.cpp
  src/scene/parser.cpp
  src/scene/runner.cpp
  src/scene/traces.cpp
  src/scene/world.cpp)
tween_target_defaults(tweenc_scene)
target_link_libraries(tweenc_scene PUBLIC tweenc_support)

# The commands that run a scene, and the forms in which they show it.
add_library(tweenc_simulation STATIC
  src/commands/plot.cpp
  src/commands/preview.cpp
  src/commands/simulate.cpp
  src/plot/chart.cpp
  src/plot/recording.cpp
  src/plot/svg.cpp
  src/preview/page.cpp
  src/report/csv.cpp
  src/report/json.cpp
  src/report/sparkline.cpp
  src/report/table.cpp
  src/simulation.cpp)
tween_target_defaults(tweenc_simulation)
target_link_libraries(tweenc_simulation PUBLIC tweenc_scene)

# The preview's page goes into the program as arrays, since MSVC limits the length of a string.
set(assets "#pragma once\n")
set(names kPageHtml kPageCss kPageJs kStageJs)
set(files page.html page.css page.js stage.js)
foreach(name file IN ZIP_LISTS names files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/preview/${file})
  file(READ src/preview/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND assets "inline constexpr unsigned char ${name}[] = {${bytes}};\n")
endforeach()
file(CONFIGURE OUTPUT generated/preview_assets.hpp CONTENT "${assets}")
target_include_directories(tweenc_simulation PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_subdirectory(src/gltf)
add_subdirectory(src/lsp)

add_executable(tweenc
  src/commands/check.cpp
  src/commands/compile.cpp
  src/commands/fmt.cpp
  src/commands/import.cpp
  src/commands/inspect.cpp
  src/commands/lsp.cpp
  src/embed/cpp_header.cpp
  src/embed/depfile.cpp
  src/embed/identifiers.cpp
  src/main.cpp)
add_executable(tween::tweenc ALIAS tweenc)
tween_target_defaults(tweenc)
target_link_libraries(tweenc PRIVATE tweenc_simulation tweenc_gltf tweenc_lsp CLI11::CLI11)
if(MINGW)
  # It begins at wmain, and needs none of the compiler's DLLs.
  target_link_options(tweenc PRIVATE -municode -static)
endif()
set_property(SOURCE src/main.cpp PROPERTY COMPILE_DEFINITIONS TWEEN_VERSION="${PROJECT_VERSION}")
