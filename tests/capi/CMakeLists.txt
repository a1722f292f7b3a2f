if(NOT TARGET tween::c_shared OR NOT TARGET tween::compiler)
  return()
endif()

tween_add_test(capi SOURCES capi_test.cpp checkpoint_test.cpp misuse_test.cpp motion_test.cpp gameplay_test.cpp LIBRARIES tween::c_shared)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_test(NAME CApi.ExportsTheHeadersFunctionsAndNothingElse
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:tween_c_shared>
                   -DHEADER=${PROJECT_SOURCE_DIR}/tools/capi/include/tween/tween.h
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
  set_tests_properties(CApi.ExportsTheHeadersFunctionsAndNothingElse PROPERTIES LABELS capi)
endif()
