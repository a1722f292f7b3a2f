#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace tweenc::gltf {

enum class NameKind : std::uint8_t { kClip, kNode, kMaterial };

/// Distinct names in the language for the file's own, which may be empty. Both are keyed by index in the file.
std::map<std::size_t, std::string> makeNames(const std::map<std::size_t, std::string>& given, NameKind kind,
                                             std::set<std::string>& taken);

}  // namespace tweenc::gltf
