#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

/// Makes small glTF files. A test may change `root` before it asks for the bytes.
class ModelMaker {
 public:
  using Json = nlohmann::json;
  static constexpr int kByte = 5120;
  static constexpr int kUnsignedByte = 5121;
  static constexpr int kShort = 5122;
  static constexpr int kUnsignedShort = 5123;
  static constexpr int kFloat = 5126;

  Json root = {{"asset", {{"version", "2.0"}}}};
  std::string buffer;

  template <class T>
  int view(const std::vector<T>& numbers) {
    const std::size_t size = numbers.size() * sizeof(T);
    const int index = add("bufferViews", {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}});
    buffer.append(reinterpret_cast<const char*>(numbers.data()), size);
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return index;
  }

  template <class T = float>
  int accessor(const std::vector<T>& numbers, std::size_t width, int componentType = kFloat) {
    return add("accessors", {{"bufferView", view(numbers)},
                             {"componentType", componentType},
                             {"normalized", componentType != kFloat},
                             {"count", numbers.size() / width},
                             {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}});
  }

  int node(const std::string& name = "") { return addNamed("nodes", name); }
  /// Later channels go into this animation.
  void animation(const std::string& name = "") { addNamed("animations", name); }

  void channel(int target, const std::string& path, const std::vector<float>& times, int output,
               const std::string& interpolation = "LINEAR") {
    const int input = accessor(times, 1);
    if (!root.contains("animations")) animation();
    Json& clip = root["animations"].back();
    clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", {{"node", target}, {"path", path}}}});
    clip["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
  }

  void pointer(const std::string& place, const std::vector<float>& times, int output) {
    channel(0, "pointer", times, output);
    root["animations"].back()["channels"].back()["target"] = {
        {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", place}}}}}};
  }

  /// Moves the node from the origin to (1, 2, 3) in a second.
  void slide(int target) { channel(target, "translation", {0, 1}, accessor({0, 0, 0, 1, 2, 3}, 3)); }

  [[nodiscard]] std::string gltf(const std::string& uri) const {
    Json whole = withBuffer();
    whole["buffers"][0]["uri"] = uri;
    return whole.dump();
  }

  [[nodiscard]] std::string glb(const std::string& moreChunks = "") const {
    std::string text = withBuffer().dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks = chunk("JSON", text) + chunk({"BIN\0", 4}, buffer) + moreChunks;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  static std::string chunk(const std::string& type, const std::string& data) { return word(data.size()) + type + data; }

 private:
  static std::string word(std::size_t number) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
    return bytes;
  }

  int add(const std::string& list, const Json& item) {
    root[list].push_back(item);
    return static_cast<int>(root[list].size()) - 1;
  }

  int addNamed(const std::string& list, const std::string& name) {
    return add(list, name.empty() ? Json::object() : Json{{"name", name}});
  }

  [[nodiscard]] Json withBuffer() const {
    Json whole = root;
    whole["buffers"][0].emplace("byteLength", buffer.size());
    return whole;
  }
};
