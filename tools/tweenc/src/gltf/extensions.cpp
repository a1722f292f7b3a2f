#include "gltf/extensions.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "gltf/clips.hpp"

namespace tweenc::gltf {
namespace {

using nlohmann::json;

/// The beginnings of the names of those that are read, or are about how a model looks.
constexpr std::array<std::string_view, 13> kKnown{"KHR_animation_pointer",
                                                  "KHR_meshopt_compression",
                                                  "EXT_meshopt_compression",
                                                  "KHR_draco_mesh_compression",
                                                  "KHR_mesh_quantization",
                                                  "EXT_mesh_gpu_instancing",
                                                  "KHR_node_visibility",
                                                  "KHR_materials_",
                                                  "KHR_texture_",
                                                  "EXT_texture_",
                                                  "KHR_lights_",
                                                  "EXT_lights_",
                                                  "KHR_xmp"};

/// Whether any object within a value has the extension.
bool uses(const json& value, const std::string& name) {
  for (std::vector<const json*> pending{&value}; !pending.empty();) {
    const json& it = *pending.back();
    pending.pop_back();
    if (!it.is_structured()) continue;
    if (it.contains("extensions") && it["extensions"].contains(name)) return true;
    for (const json& inner : it) pending.push_back(&inner);
  }
  return false;
}

}  // namespace

void checkRequiredExtension(const json& file, const std::string& name) {
  if (std::ranges::any_of(kKnown, [&](std::string_view known) { return name.starts_with(known); })) return;
  const auto isUsedIn = [&](std::initializer_list<const char*> lists) {
    return std::ranges::any_of(lists, [&](const char* list) { return file.contains(list) && uses(file[list], name); });
  };
  if (isUsedIn({"meshes", "materials", "textures", "images", "samplers", "cameras"}) &&
      !isUsedIn({"animations", "accessors", "bufferViews", "buffers", "nodes"}))
    return;
  throw BadModel("it requires the extension '" + name +
                 "', which is unknown and may affect its keys; export it without that");
}

}  // namespace tweenc::gltf
