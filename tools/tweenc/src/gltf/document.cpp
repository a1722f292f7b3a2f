#include "gltf/document.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <utility>

#include <nlohmann/json.hpp>

#include "gltf/extensions.hpp"
#include "support/files.hpp"
#include "support/uri.hpp"

namespace tweenc::gltf {
namespace {

using nlohmann::json;

struct Chunks {
  std::string_view text;
  std::string_view binary;
};

std::uint32_t wordAt(std::string_view bytes, std::size_t offset) {
  return littleEndian({reinterpret_cast<const unsigned char*>(bytes.data()) + offset, 4});
}

// tinygltf 2.7 has a reader for .glb, but it reads past the end of a file whose last chunk is slightly too long.
Chunks splitGlb(std::string_view bytes) {
  constexpr std::size_t kFileHeader = 12;
  constexpr std::size_t kChunkHeader = 8;
  if (bytes.size() < kFileHeader) throw BadModel("the .glb is cut short");
  if (const auto version = wordAt(bytes, 4); version != 2) {
    throw BadModel("this .glb has version " + std::to_string(version) + ", and only 2 can be read");
  }
  const std::size_t length = wordAt(bytes, 8);
  if (length > bytes.size() || length < kFileHeader) {
    throw BadModel("the .glb says that it has " + std::to_string(length) + " bytes, but has " +
                   std::to_string(bytes.size()));
  }
  Chunks chunks;
  std::string_view rest = bytes.substr(kFileHeader, length - kFileHeader);
  for (int index = 0; !rest.empty(); ++index) {
    if (rest.size() < kChunkHeader || wordAt(rest, 0) > rest.size() - kChunkHeader) {
      throw BadModel("chunk " + std::to_string(index) + " of the .glb is cut short");
    }
    const std::string_view type = rest.substr(4, 4);
    const std::string_view data = rest.substr(kChunkHeader, wordAt(rest, 0));
    if (index == 0 && type == "JSON") chunks.text = data;
    if (index == 1 && type == std::string_view("BIN\0", 4)) chunks.binary = data;
    rest.remove_prefix(kChunkHeader + data.size());
  }
  if (chunks.text.empty()) throw BadModel("the .glb does not begin with a JSON chunk");
  return chunks;
}

// The parts of glTF that are read, each with a value of its type. tinygltf takes an optional member of the wrong type
// for an absent one, which would turn a damaged offset into a wrong animation, so types are checked here first.
constexpr std::string_view kShape = R"({
  "asset": {"version": "", "minVersion": ""},
  "extensionsRequired": [""],
  "nodes": [{"name": ""}],
  "buffers": [{"uri": "", "byteLength": 0}],
  "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 0, "byteStride": 0}],
  "accessors": [{
    "bufferView": 0, "byteOffset": 0, "componentType": 0, "normalized": false, "count": 0, "type": "",
    "sparse": {
      "count": 0,
      "indices": {"bufferView": 0, "byteOffset": 0, "componentType": 0},
      "values": {"bufferView": 0, "byteOffset": 0}}}],
  "animations": [{
    "name": "",
    "channels": [{"sampler": 0, "target": {"node": 0, "path": ""}}],
    "samplers": [{"input": 0, "output": 0, "interpolation": ""}]}]
})";

int wholeNumber(const json& value, const std::string& place) {
  constexpr int kMost = std::numeric_limits<int>::max();
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > kMost || number != std::floor(number)) {
    throw BadModel(place + " must be a whole number from 0 to " + std::to_string(kMost));
  }
  return static_cast<int>(number);
}

/// What `value` has of `shape`. `place` is its JSON pointer.
json pruned(const json& value, const json& shape, const std::string& place) {
  if (shape.is_number()) return wholeNumber(value, place);
  if (value.type() != shape.type()) throw BadModel(place + " must be a JSON " + shape.type_name());
  if (shape.is_primitive()) return value;
  json result(shape.type());
  if (shape.is_array()) {
    for (const json& item : value)
      result.push_back(pruned(item, shape[0], place + "/" + std::to_string(result.size())));
    return result;
  }
  for (const auto& member : shape.items()) {
    const auto found = value.find(member.key());
    if (found != value.end()) result[member.key()] = pruned(*found, member.value(), place + "/" + member.key());
  }
  return result;
}

void checkVersion(const json& root) {
  const json::json_pointer version("/asset/version");
  if (!root.contains(version) || !root[version].is_string())
    throw BadModel("this is not glTF: it has no asset.version");
  const auto number = root[version].get<std::string>();
  if (!number.starts_with("2.")) throw BadModel("this is glTF " + number + ", and only 2.0 can be read");
}

json parse(std::string_view text) {
  json root;
  try {
    root = json::parse(text);
  } catch (const json::parse_error& error) {
    throw BadModel("this is neither a .glb nor JSON: it goes wrong at byte " + std::to_string(error.byte));
  } catch (const json::out_of_range&) {
    throw BadModel("the JSON has a number that is too large");
  }
  checkVersion(root);
  return root;
}

json partsToRead(const json& whole) {
  json root = pruned(whole, json::parse(kShape), "");
  if (const std::string least = root["asset"].value("minVersion", "2.0"); least != "2.0") {
    throw BadModel("this file needs glTF " + least + ", and only 2.0 can be read");
  }
  return root;
}

// A channel need not have a node, but tinygltf 2.7 drops one that has none.
void fillInMissingNodes(json& root) {
  for (json& animation : root["animations"]) {
    for (json& channel : animation["channels"]) channel["target"].emplace("node", -1);
  }
}

std::vector<unsigned char> readStart(const std::filesystem::path& path, std::size_t most) {
  std::error_code error;
  // Fails for what is not a regular file, so a pipe or a device is never waited for.
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw BadModel(error.message());
  std::vector<unsigned char> bytes(std::min<std::uintmax_t>(size, most));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()))) {
    throw BadModel("it cannot be read");
  }
  return bytes;
}

}  // namespace

std::uint32_t littleEndian(std::span<const unsigned char> bytes) {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) number |= std::uint32_t{bytes[i]} << (8 * i);
  return number;
}

Document::Document(std::string_view bytes, std::filesystem::path folder) : folder_(std::move(folder)) {
  const Chunks chunks = bytes.starts_with("glTF") ? splitGlb(bytes) : Chunks{.text = bytes};
  binaryChunk_ = chunks.binary;
  whole_ = std::make_shared<const json>(parse(chunks.text));
  json root = partsToRead(*whole_);
  for (const json& name : root["extensionsRequired"]) {
    checkRequiredExtension(*whole_, name.get<std::string>());
    needsMeshopt_ |= name.get<std::string>().ends_with("_meshopt_compression");
  }
  for (const json& buffer : root["buffers"]) {
    sources_.push_back({buffer.value("uri", ""), buffer.value("byteLength", std::size_t{0})});
  }
  root.erase("buffers");
  fillInMissingNodes(root);

  const std::string text = root.dump();
  std::string errors;
  std::string warnings;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &errors, &warnings, text.data(),
                                                               static_cast<unsigned>(text.size()), "");
  // It can succeed and still report a channel that it has dropped.
  if (!loaded || !errors.empty()) throw BadModel("this is not valid glTF: " + errors.substr(0, errors.find('\n')));
}

bool Document::has(const std::string& place) const { return whole_->contains(json::json_pointer(place)); }

std::optional<std::string> Document::textAt(const std::string& place) const {
  if (!has(place)) return {};
  const json& found = (*whole_)[json::json_pointer(place)];
  return found.is_string() ? std::optional(found.get<std::string>()) : std::nullopt;
}

std::optional<float> Document::numberAt(const std::string& place) const {
  if (!has(place)) return {};
  const json& found = (*whole_)[json::json_pointer(place)];
  if (!found.is_number() || std::abs(found.get<double>()) > std::numeric_limits<float>::max())
    throw BadModel(place + " must be a number that a float can hold");
  return found.get<float>();
}

std::span<const unsigned char> Document::bytesOf(const tinygltf::BufferView& view) {
  auto found = loaded_.find(view.buffer);
  if (found == loaded_.end()) found = loaded_.emplace(view.buffer, load(view.buffer)).first;
  const std::span<const unsigned char> buffer = found->second;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    throw BadModel("its buffer view reaches past the end of buffer " + std::to_string(view.buffer));
  }
  return buffer.subspan(view.byteOffset, view.byteLength);
}

std::vector<std::string> Document::files() const {
  std::vector<std::string> paths;
  for (const std::string list : {"/buffers/", "/images/"}) {
    for (std::size_t i = 0; has(list + std::to_string(i)); ++i) {
      const std::optional<std::string> uri = textAt(list + std::to_string(i) + "/uri");
      if (uri && !uri->starts_with("data:")) paths.push_back(fromPath(folder_ / toPath(percentDecoded(*uri))));
    }
  }
  return paths;
}

std::vector<unsigned char> Document::load(int buffer) const {
  const BufferSource& source = itemAt(sources_, buffer, "buffer");
  std::string name = "buffer " + std::to_string(buffer);
  std::vector<unsigned char> bytes;
  if (source.uri.empty() && buffer == 0 && !binaryChunk_.empty()) {
    bytes.assign(binaryChunk_.begin(), binaryChunk_.end());
  } else if (source.uri.empty()) {
    throw BadModel(name +
                   (needsMeshopt_ ? " is compressed with meshopt; export the model without that" : " has no data"));
  } else if (source.uri.starts_with("data:")) {
    std::string mediaType;
    if (!tinygltf::DecodeDataURI(&bytes, mediaType, source.uri, 0, false))
      throw BadModel(name + " is not valid base64");
  } else if (source.uri.find("://") != std::string::npos) {
    throw BadModel(name + " is at '" + source.uri + "', and only local files are read");
  } else {
    const std::string path = percentDecoded(source.uri);
    name += " ('" + path + "')";
    bytes = within(name, [&] { return readStart(folder_ / toPath(path), source.size); });
  }
  if (bytes.size() < source.size) {
    throw BadModel(name + " should have " + std::to_string(source.size) + " bytes, but has " +
                   std::to_string(bytes.size()));
  }
  bytes.resize(source.size);
  return bytes;
}

}  // namespace tweenc::gltf
