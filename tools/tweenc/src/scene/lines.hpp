#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tweenc {

struct Lines {
  /// Comments are spaces here, one for each character, so that columns stay as they were.
  std::vector<std::string> texts{1};
  /// The line and byte of a `/*` without its end.
  std::optional<std::pair<std::size_t, std::size_t>> openComment;
};

/// Takes text as decodeText gives it.
Lines splitLines(std::string_view text);

}  // namespace tweenc
