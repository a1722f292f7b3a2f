#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tween/diagnostic.hpp"

// Making diagnostics, for the compiler and for formats that go with it, such as scenes.

namespace tween {

/// One line of decoded text, without its line end.
struct SourceLine {
  std::string_view file;
  std::uint32_t number = 1;
  std::string_view text;
};

/// An error about `size` bytes of the line, from the byte `offset`.
Diagnostic errorAt(const SourceLine& line, std::size_t offset, std::size_t size, std::string message,
                   std::string fix = {});

/// The candidate that `name` is most likely a slip for, if any is close enough.
std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> candidates);

/// The error for what stands at the byte `offset`, if it is a known slip: a curly quote, a Unicode minus or dash, `#`
/// or `--` as a comment, an invisible character, a terminal's colour code.
std::optional<Diagnostic> explainSlip(const SourceLine& line, std::size_t offset);

}  // namespace tween
