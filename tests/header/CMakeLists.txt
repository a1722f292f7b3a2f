if(NOT TARGET tween::tweenc)
  return()
endif()

tween_add_test(header SOURCES header_test.cpp ${PROJECT_SOURCE_DIR}/tools/tweenc/src/embed/depfile.cpp
               ${PROJECT_SOURCE_DIR}/tools/tweenc/src/embed/identifiers.cpp LIBRARIES tweenc_support)
tween_add_script_tests(header test_command.py)
tween_compile(tween-test-header switch.tween)
tween_compile(tween-test-header "2d effects.tween" TOLERANCE 0.001)
