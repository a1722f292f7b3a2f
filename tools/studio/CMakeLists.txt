# What the studio needs of the compiler and of tweenc, beyond the package tween-vm, as one more WebAssembly module.

tween_require(nlohmann_json)
tween_require(TinyGLTF)

set(tweenc ${PROJECT_SOURCE_DIR}/tools/tweenc/src)
file(GLOB borrowed CONFIGURE_DEPENDS ${tweenc}/scene/*.cpp ${tweenc}/gltf/*.cpp)
list(APPEND borrowed ${tweenc}/embed/cpp_header.cpp ${tweenc}/embed/identifiers.cpp ${tweenc}/support/files.cpp
     ${tweenc}/support/format.cpp ${tweenc}/support/load.cpp ${tweenc}/support/terminal.cpp)

tween_add_wasm(tween_studio_tools tools ${borrowed} native/building.cpp native/editing.cpp native/exchange.cpp
               native/tiny_gltf.cpp)
set_target_properties(tween_studio_tools PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(tween_studio_tools PRIVATE ${tweenc})
target_compile_definitions(tween_studio_tools PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE
                           TINYGLTF_NO_INCLUDE_JSON)
target_link_libraries(tween_studio_tools PRIVATE tween_tooling nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF)
set_source_files_properties(native/tiny_gltf.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(tween_tooling PROPERTIES POSITION_INDEPENDENT_CODE OFF)
