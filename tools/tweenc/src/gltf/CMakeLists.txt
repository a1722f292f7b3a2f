tween_require(nlohmann_json)
tween_require(TinyGLTF)

add_library(tweenc_gltf STATIC accessor.cpp clips.cpp document.cpp extensions.cpp keys.cpp names.cpp targets.cpp writer.cpp)
tween_target_defaults(tweenc_gltf)
target_link_libraries(tweenc_gltf PUBLIC tweenc_support
                      PRIVATE TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json)
