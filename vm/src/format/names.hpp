#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tween::format {

/// The candidate that a name is most likely a slip for, if one is close.
std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> candidates);

/// For the end of a message: "; did you mean 'open'?", or nothing.
template <class Range, class NameOf>
std::string suggestion(std::string_view name, const Range& items, NameOf nameOf) {
  std::vector<std::string_view> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(nameOf, item));
  const std::optional<std::string_view> nearest = nearestName(name, names);
  return nearest ? "; did you mean '" + std::string(*nearest) + "'?" : "";
}

}  // namespace tween::format
