tween_require(hwy)

add_library(tween_vm STATIC
  src/api/basics.cpp
  src/api/command_buffer.cpp
  src/api/ease.cpp
  src/api/sample.cpp
  src/api/vm.cpp
  src/eval/arguments.cpp
  src/eval/chases.cpp
  src/eval/evaluate.cpp
  src/eval/events.cpp
  src/eval/kernels.cpp
  src/eval/locate.cpp
  src/eval/time.cpp
  src/format/archive.cpp
  src/format/serialize.cpp
  src/format/verify.cpp
  src/host/component.cpp
  src/host/ease_table.cpp
  src/host/links.cpp
  src/host/plain_link.cpp
  src/mix/fades.cpp
  src/mix/layers.cpp
  src/mix/membership.cpp
  src/mix/mixer.cpp
  src/mix/poser.cpp
  src/mix/reads.cpp
  src/playback/clocks.cpp
  src/playback/entity_index.cpp
  src/playback/image.cpp
  src/playback/parameters.cpp
  src/playback/playbacks.cpp
  src/playback/stage.cpp
  src/program/analyse.cpp
  src/program/program.cpp
  src/runtime/instants.cpp
  src/runtime/launcher.cpp
  src/runtime/lifecycle.cpp
  src/runtime/outbox.cpp
  src/runtime/reload.cpp
  src/runtime/runtime.cpp
  src/runtime/shortcuts.cpp
  src/runtime/snapshot.cpp
  src/runtime/snapshot_format.cpp
  src/runtime/sweep.cpp
  src/runtime/transport.cpp
  src/schedule/agenda.cpp
  src/schedule/block_plan.cpp
  src/schedule/page_addresses.cpp
  src/schedule/page_kernels.cpp
  src/schedule/poses.cpp
  src/schedule/refill.cpp
  src/schedule/segments.cpp
  src/schedule/store_plan.cpp
  src/schedule/table.cpp
  src/schedule/tables.cpp)
add_library(tween::vm ALIAS tween_vm)
tween_target_defaults(tween_vm)
target_include_directories(tween_vm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(tween_vm PRIVATE hwy::hwy)

# A playback's start and end pass through all of these, and cost half as much when the compiler sees them as one unit.
set(hot_sources
  src/api/vm.cpp src/eval/arguments.cpp src/eval/evaluate.cpp src/eval/events.cpp src/eval/locate.cpp src/eval/time.cpp
  src/mix/membership.cpp src/mix/mixer.cpp src/mix/reads.cpp src/playback/parameters.cpp src/playback/playbacks.cpp
  src/runtime/instants.cpp src/runtime/launcher.cpp src/runtime/lifecycle.cpp src/runtime/outbox.cpp
  src/runtime/runtime.cpp src/runtime/shortcuts.cpp src/schedule/agenda.cpp src/schedule/refill.cpp src/schedule/table.cpp)
tween_unite_folders(tween_vm)
set_source_files_properties(${hot_sources} PROPERTIES UNITY_GROUP hot)
set_target_properties(tween_vm PROPERTIES UNITY_BUILD ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In position-independent code GCC otherwise inlines no function that another library could replace; and by
  # its own measure, most of the small steps of a start or an end are too large to inline.
  target_compile_options(tween_vm PRIVATE -fno-semantic-interposition --param=max-inline-insns-auto=120 --param=inline-unit-growth=200)
endif()
if(TWEEN_OPTIMIZE_CORE AND NOT MSVC)
  # Clang 14 takes many minutes to optimise this one under AddressSanitizer.
  set_source_files_properties(src/eval/kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O0>)
endif()
