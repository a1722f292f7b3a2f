tween_require(nlohmann_json)
tween_require(TinyGLTF)

add_library(tweenc_gltf STATIC accessor.cpp clips.cpp document.cpp extensions.cpp keys.cpp names.cpp targets.cpp writer.cpp)
tween_target_defaults(tweenc_gltf)
target_link_libraries(tweenc_gltf PUBLIC tweenc_support
                      PRIVATE TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json)

# Debian's tinygltf is a library. One that was fetched is a header, whose body is compiled here.
get_target_property(kind TinyGLTF::TinyGLTF TYPE)
if(kind STREQUAL "INTERFACE_LIBRARY")
  file(CONFIGURE OUTPUT tiny_gltf.cpp CONTENT
       "#define TINYGLTF_IMPLEMENTATION\n#include <fstream>\n#include <nlohmann/json.hpp>\n#include <tiny_gltf.h>\n")
  target_sources(tweenc_gltf PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tiny_gltf.cpp)
  target_compile_definitions(tweenc_gltf PRIVATE TINYGLTF_NO_INCLUDE_JSON TINYGLTF_NO_STB_IMAGE
                             TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_FS)
endif()
