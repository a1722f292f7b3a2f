#include "gltf/names.hpp"

#include "tween/editor.hpp"

namespace tweenc::gltf {

std::map<std::size_t, std::string> makeNames(const std::map<std::size_t, std::string>& given, NameKind kind,
                                             std::set<std::string>& taken) {
  const auto wanted = [&](std::size_t index, const std::string& name) {
    if (name.empty())
      return (kind == NameKind::kClip ? "clip" : kind == NameKind::kNode ? "node" : "material") + std::to_string(index);
    std::string legal = tween::editor::toName(name);
    return kind != NameKind::kClip && tween::editor::isReserved(legal) ? legal + "_" : legal;
  };

  // Names that need no change come first, then those that are free after it, so that a number never takes a name that
  // another has a better claim to.
  std::map<std::size_t, std::string> names;
  for (const bool changed : {false, true}) {
    for (const auto& [index, original] : given) {
      const std::string name = wanted(index, original);
      if ((name != original) == changed && taken.insert(name).second) names[index] = name;
    }
  }
  std::map<std::string, std::size_t> lastNumber;
  for (const auto& [index, original] : given) {
    const std::string stem = wanted(index, original);
    std::size_t& number = lastNumber.emplace(stem, 1).first->second;
    while (!names.contains(index)) {
      const std::string name = stem + "_" + std::to_string(++number);
      if (taken.insert(name).second) names[index] = name;
    }
  }
  return names;
}

}  // namespace tweenc::gltf
