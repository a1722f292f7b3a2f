find_package(Threads REQUIRED)
tween_require(hwy)
add_library(tween-test-world STATIC golden_scene.cpp world.cpp)
tween_target_defaults(tween-test-world)
target_include_directories(tween-test-world PRIVATE ${PROJECT_SOURCE_DIR}/vm/src)
target_link_libraries(tween-test-world PUBLIC tween::vm Threads::Threads PRIVATE hwy::hwy)
target_compile_options(tween-test-world PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_executable(tween-golden golden/main.cpp)
tween_target_defaults(tween-golden)
target_include_directories(tween-golden PRIVATE .)
target_link_libraries(tween-golden PRIVATE tween-test-world)

if(NOT TARGET tween::compiler)
  return()
endif()

tween_add_test(vm
  SOURCES binding_test.cpp checkpoint_test.cpp control_test.cpp ease_test.cpp event_test.cpp folders_test.cpp
          format_test.cpp mixing_test.cpp misuse_test.cpp pile_up_test.cpp property_test.cpp state_test.cpp thread_test.cpp
          random_program.cpp random_scene.cpp scene_director.cpp scene_host.cpp scene_log.cpp
          endless_spin_test.cpp reload_channel_test.cpp reload_fields_test.cpp same_bits_test.cpp snapshot_bytes_test.cpp
          throwing_callback_test.cpp track_test.cpp overlay_test.cpp spring_test.cpp known_at_play_test.cpp
          arrays_test.cpp await_test.cpp callback_test.cpp clip_test.cpp keys_test.cpp lifetimes_test.cpp variable_test.cpp
  LIBRARIES tween-test-world tween::compiler)
target_include_directories(tween-test-vm PRIVATE ${PROJECT_SOURCE_DIR}/vm/src)

# Apart, because it replaces the allocator.
tween_add_test(memory SOURCES memory_test.cpp ${PROJECT_SOURCE_DIR}/tools/bench/heap.cpp LIBRARIES tween-test-world tween::compiler)
target_include_directories(tween-test-memory PRIVATE ${PROJECT_SOURCE_DIR}/tools/bench)

# Apart too, because its allocator can run out.
tween_add_test(reserve SOURCES reserve_test.cpp budget_heap.cpp LIBRARIES tween-test-world tween::compiler)

if(TARGET tween-bench)
  # Not timed: it fails if a workload gives a wrong value. CTest goes by the pattern and not by the exit status, so
  # the pattern ends with the brace that follows the last workload.
  add_test(NAME bench.values COMMAND tween-bench --json --seconds 0)
  set_tests_properties(bench.values PROPERTIES LABELS bench
                       PASS_REGULAR_EXPRESSION "\"long\": {\"vm\": [0-9.]+, \"bytes\": [0-9]+.*\"plain\": [0-9.]+}}")
endif()
