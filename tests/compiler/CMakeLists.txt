if(NOT TARGET tween_compiler)
  return()
endif()

tween_add_test(compiler LIBRARIES tween_tooling SOURCES
  builder_test.cpp
  curves_test.cpp
  diagnostics_test.cpp
  disassembly_test.cpp
  expansion_test.cpp
  limits_test.cpp
  meaning_test.cpp
  naive_timeline.cpp
  support.cpp
  text_test.cpp
  value_parser_test.cpp)
