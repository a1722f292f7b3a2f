#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Numbers and text for output. None of it depends on the locale.

namespace tweenc {

/// The shortest text that reads back to the same number, also for a reader that goes through a double.
std::string exact(float number);
std::string exact(double number);
/// As the language writes a number or a vector: "2", "(1, 0.5)".
std::string valueText(std::span<const float> numbers);
/// With just this many decimals. Never "-0.00".
std::string fixed(double number, int decimals);
/// With at most this many decimals.
std::string rounded(double number, int decimals);
/// The finite number that the whole text spells.
std::optional<double> parseNumber(std::string_view text);
/// `'text'`, as messages give a name.
std::string quote(std::string_view text);
/// "1 event", "2 events".
std::string counted(std::size_t count, std::string_view noun);

/// What `describe` says of each item, with separators between.
template <class Range, class Describe>
std::string join(const Range& items, const Describe& describe, std::string_view separator = ", ") {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(describe(item));
  return text;
}

/// `exact`, or null for what JSON cannot spell.
std::string jsonNumber(float number);
/// In quotes, and safe inside an HTML script element too.
std::string jsonString(std::string_view text);
/// For the text and the attributes of HTML and SVG.
std::string escapeXml(std::string_view text);
std::string csvCell(std::string_view text);

/// Characters, not bytes.
std::size_t widthOf(std::string_view text);
std::string padLeft(std::string_view text, std::size_t width);
std::string padRight(std::string_view text, std::size_t width);

}  // namespace tweenc
