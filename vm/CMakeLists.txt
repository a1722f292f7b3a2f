tween_require(hwy)

# Each folder includes only those before it.
add_library(tween_vm STATIC
  src/format/archive.cpp src/format/keys.cpp src/format/names.cpp src/format/serialize.cpp src/format/verify.cpp
  src/kernels/kernels.cpp src/kernels/power.cpp
  src/timeline/analyse.cpp src/timeline/arguments.cpp src/timeline/evaluate.cpp src/timeline/events.cpp
  src/timeline/locate.cpp src/timeline/poses.cpp src/timeline/time.cpp src/timeline/timing.cpp src/timeline/trackers.cpp
  src/host/component.cpp src/host/ease_table.cpp
  src/plan/links.cpp src/plan/lockstep_plan.cpp src/plan/segments.cpp src/plan/store_plan.cpp src/plan/timetable.cpp
  src/playback/agenda.cpp src/playback/clocks.cpp src/playback/hooks.cpp src/playback/parameters.cpp
  src/playback/playbacks.cpp src/playback/table.cpp src/playback/tables.cpp src/playback/tags.cpp
  src/sweep/clips.cpp src/sweep/page_kernels.cpp src/sweep/refill.cpp src/sweep/sweep.cpp
  src/mix/combiner.cpp src/mix/fades.cpp src/mix/membership.cpp src/mix/mixer.cpp src/mix/offsets.cpp
  src/mix/overlay_kernel.cpp src/mix/overlays.cpp src/mix/pose_fades.cpp src/mix/recipe.cpp src/mix/recipe_kernel.cpp
  src/mix/stacks.cpp src/mix/takeovers.cpp src/mix/velocities.cpp
  src/runtime/controls.cpp src/runtime/dispatcher.cpp src/runtime/launcher.cpp src/runtime/lifecycle.cpp
  src/runtime/outbox.cpp src/runtime/reserve.cpp src/runtime/runtime.cpp src/runtime/variables.cpp
  src/persist/checkpoint.cpp src/persist/reload.cpp src/persist/saved_playback.cpp src/persist/snapshot.cpp
  src/persist/snapshot_format.cpp src/persist/survivors.cpp
  src/api/basics.cpp src/api/command_buffer.cpp src/api/ease.cpp src/api/gameplay.cpp src/api/program.cpp
  src/api/sample.cpp src/api/vm.cpp)
add_library(tween::vm ALIAS tween_vm)
tween_target_defaults(tween_vm)
target_include_directories(tween_vm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(tween_vm PRIVATE hwy::hwy)

# A playback's start and end pass through all of these, and cost half as much when the compiler sees them as one unit.
set(hot_sources
  src/timeline/arguments.cpp src/timeline/evaluate.cpp src/timeline/events.cpp src/timeline/locate.cpp
  src/timeline/time.cpp src/playback/agenda.cpp src/playback/parameters.cpp src/playback/playbacks.cpp
  src/playback/table.cpp src/sweep/refill.cpp src/mix/membership.cpp src/mix/mixer.cpp src/runtime/controls.cpp
  src/runtime/dispatcher.cpp src/runtime/launcher.cpp src/runtime/lifecycle.cpp src/runtime/outbox.cpp
  src/runtime/runtime.cpp src/runtime/variables.cpp src/api/gameplay.cpp src/api/vm.cpp)
tween_unite_folders(tween_vm)
set_source_files_properties(${hot_sources} PROPERTIES UNITY_GROUP hot)
set_target_properties(tween_vm PROPERTIES UNITY_BUILD ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In position-independent code GCC otherwise inlines no function that another library could replace; and by
  # its own measure, most of the small steps of a start or an end are too large to inline. It also joins neighbouring
  # loads, and a wide load of what narrow stores have just written stalls.
  target_compile_options(tween_vm PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize
    --param=max-inline-insns-auto=120 --param=inline-unit-growth=200)
endif()
if(TWEEN_OPTIMIZE_CORE AND NOT MSVC)
  # Clang 14 takes many minutes to optimise this one under AddressSanitizer.
  set_source_files_properties(src/kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-O0>)
endif()
