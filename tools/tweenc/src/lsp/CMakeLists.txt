tween_require(nlohmann_json)
find_package(Threads REQUIRED)

add_library(tweenc_lsp STATIC document.cpp server.cpp transport.cpp workspace.cpp)
tween_target_defaults(tweenc_lsp)
target_link_libraries(tweenc_lsp PRIVATE tweenc_support nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(tweenc_lsp PRIVATE TWEEN_VERSION="${PROJECT_VERSION}")
