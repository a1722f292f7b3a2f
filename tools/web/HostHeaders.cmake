# Of the libraries that the WebAssembly build needs, headers are enough, and those are the same on every platform. So
# where the machine that builds has them, they stand in for a download. The preset `web` includes this.

function(tween_borrow_headers target probe)
  find_path(folder ${probe} PATHS ${CMAKE_BINARY_DIR}/highway /usr/local /usr /opt/homebrew PATH_SUFFIXES include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT folder)
    return()
  endif()
  # Only these may be seen, and not the machine's C library beside them.
  set(links ${CMAKE_BINARY_DIR}/host-headers)
  file(MAKE_DIRECTORY ${links})
  string(REGEX REPLACE "/.*" "" top ${probe})
  file(CREATE_LINK ${folder}/${top} ${links}/${top} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${links})
endfunction()

# That header came with Highway 1.2. Debian 12's 1.0.3 has no vectors of doubles for WebAssembly.
tween_borrow_headers(hwy::hwy hwy/abort.h)
tween_borrow_headers(taocpp::pegtl tao/pegtl.hpp)
tween_borrow_headers(FastFloat::fast_float fast_float/fast_float.h)
tween_borrow_headers(nlohmann_json::nlohmann_json nlohmann/json.hpp)
tween_borrow_headers(TinyGLTF::TinyGLTF tiny_gltf.h)
