#include "stdlib.hpp"

#include <array>

#include "tween/text.hpp"

namespace tween {
namespace {

struct StandardFile {
  std::string_view name;
  std::string_view text;
};

#include "stdlib_files.inc"

}  // namespace

std::vector<std::string_view> standardNames() {
  std::vector<std::string_view> names;
  names.reserve(kFiles.size());
  for (const StandardFile& file : kFiles) names.push_back(file.name);
  return names;
}

std::string_view standardSource(std::string_view name) {
  for (const StandardFile& file : kFiles) {
    if (file.name == name) return file.text;
  }
  return {};
}

}  // namespace tween
