#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

#include <nlohmann/json_fwd.hpp>

#include "gltf/clips.hpp"

namespace tweenc::gltf {

/// `items[index]`, for an index that comes from the file. `kind` names the list in the error: "accessor".
template <class T>
const T& itemAt(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    throw BadModel("there is no " + std::string(kind) + " " + std::to_string(index));
  }
  return items[index];
}

/// What a .gltf or .glb says about animation. Meshes, materials and buffers are read only as far as they are needed,
/// so nothing that a clip does not use can stop it from being imported.
class Document {
 public:
  /// `bytes` must outlive the document. The buffers' files are found relative to `folder`.
  Document(std::string_view bytes, std::filesystem::path folder);

  /// Has only the animations, the accessors, the buffer views and the nodes' names.
  [[nodiscard]] const tinygltf::Model& model() const { return model_; }
  std::span<const unsigned char> bytesOf(const tinygltf::BufferView& view);
  /// The files that its buffers and images name.
  [[nodiscard]] std::vector<std::string> files() const;

  // These take a JSON pointer into the whole file. The last two give nothing if it leads nowhere.

  [[nodiscard]] bool has(const std::string& place) const;
  /// Nothing too if it is no string.
  [[nodiscard]] std::optional<std::string> textAt(const std::string& place) const;
  /// Throws unless it is a number that a float can hold.
  [[nodiscard]] std::optional<float> numberAt(const std::string& place) const;

 private:
  struct BufferSource {
    std::string uri;
    std::size_t size = 0;
  };

  [[nodiscard]] std::vector<unsigned char> load(int buffer) const;

  std::shared_ptr<const nlohmann::json> whole_;
  std::filesystem::path folder_;
  std::string_view binaryChunk_;
  bool needsMeshopt_ = false;
  tinygltf::Model model_;
  std::vector<BufferSource> sources_;
  std::map<int, std::vector<unsigned char>> loaded_;
};

/// The number that up to four little-endian bytes stand for.
std::uint32_t littleEndian(std::span<const unsigned char> bytes);

}  // namespace tweenc::gltf
