if(NOT MINGW OR NOT CMAKE_CROSSCOMPILING_EMULATOR OR NOT TARGET tweenc OR NOT TARGET tween_c_shared OR NOT Python3_FOUND)
  return()
endif()

tween_add_script_tests(windows test_wine.py)
set_property(TEST windows.wine APPEND PROPERTY ENVIRONMENT OBJDUMP=${CMAKE_OBJDUMP} BIN=$<TARGET_FILE_DIR:tweenc>)
