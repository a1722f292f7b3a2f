tween_require(pegtl)
tween_require(FastFloat)

include(EmbedStdlib.cmake)
tween_embed_stdlib(${PROJECT_SOURCE_DIR}/stdlib ${CMAKE_CURRENT_BINARY_DIR}/generated/stdlib_files.inc)

add_library(tween_compiler STATIC
  src/builder.cpp
  src/check/builtins.cpp
  src/check/checker.cpp
  src/check/declarations.cpp
  src/check/dependency_order.cpp
  src/check/eases.cpp
  src/check/expression.cpp
  src/check/functions.cpp
  src/check/loader.cpp
  src/check/model.cpp
  src/check/motions.cpp
  src/check/name_table.cpp
  src/check/springs.cpp
  src/check/terms.cpp
  src/check/timeline_checker.cpp
  src/compiler.cpp
  src/encode/module_writer.cpp
  src/encode/packer.cpp
  src/encode/thinning.cpp
  src/encode/timeline_encoder.cpp
  src/flatten/algebra.cpp
  src/flatten/carry.cpp
  src/flatten/events.cpp
  src/flatten/flatten.cpp
  src/flatten/frame.cpp
  src/flatten/graph.cpp
  src/flatten/holds.cpp
  src/flatten/instants.cpp
  src/flatten/path.cpp
  src/flatten/schedule.cpp
  src/flatten/standing_still.cpp
  src/flatten/times.cpp
  src/flatten/track_writer.cpp
  src/flatten/tracks.cpp
  src/spelling.cpp
  src/stdlib.cpp
  src/syntax/diagnose.cpp
  src/syntax/parser.cpp
  src/syntax/render.cpp
  src/syntax/source.cpp
  src/syntax/syntax_error.cpp
  src/syntax/text.cpp
  src/syntax/tree_builder.cpp
  src/syntax/unicode.cpp)
add_library(tween::compiler ALIAS tween_compiler)
tween_target_defaults(tween_compiler)
# The compiler shares the VM's description of the bytecode format and its arithmetic, and nothing else of its insides.
target_include_directories(tween_compiler PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE src tooling ${PROJECT_SOURCE_DIR}/vm/src ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(tween_compiler PUBLIC tween::vm
                      PRIVATE $<BUILD_INTERFACE:taocpp::pegtl> $<BUILD_INTERFACE:FastFloat::fast_float>)

# What tweenc needs of the compiler beyond its public headers. Neither this library nor its headers, in tooling/, are
# installed, and both may change in any version.
add_library(tween_tooling STATIC EXCLUDE_FROM_ALL
  src/editor/candidates.cpp
  src/editor/context.cpp
  src/editor/format.cpp
  src/editor/highlight.cpp
  src/editor/index.cpp
  src/editor/sheet.cpp
  src/editor/symbols.cpp
  src/editor/tokens.cpp
  src/editor/words.cpp
  src/encode/disassemble.cpp
  src/value_parser.cpp)
tween_target_defaults(tween_tooling)
target_include_directories(tween_tooling PUBLIC tooling PRIVATE src ${PROJECT_SOURCE_DIR}/vm/src)
target_link_libraries(tween_tooling PUBLIC tween_compiler)
