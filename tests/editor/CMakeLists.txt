if(NOT TARGET tween_tooling)
  return()
endif()

tween_add_test(editor SOURCES format_test.cpp highlight_test.cpp sheet_test.cpp symbols_test.cpp LIBRARIES tween_tooling)
tween_add_script_tests(editor test_fmt.py)
