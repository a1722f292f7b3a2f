#include "tween/diagnose.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "syntax/unicode.hpp"

namespace tween {
namespace {

using syntax::Character;
using syntax::characterAt;
using syntax::countCharacters;
using syntax::skipCharacters;

constexpr std::size_t kMaxExcerpt = 160;  // Characters.
constexpr std::size_t kLeadIn = 60;       // Characters before the caret, where a line is cut.

constexpr std::size_t kMaxCompared = 64;

/// A name that is compared with many others, whatever their case. It and they are at most kMaxCompared long.
class Pattern {
 public:
  explicit Pattern(std::string_view name) : size_(name.size()) {
    const std::string lower = syntax::lowerCase(name);
    for (std::size_t i = 0; i < size_; ++i) places_[static_cast<unsigned char>(lower[i])] |= std::uint64_t{1} << i;
    for (std::size_t i = 0; i < 26; ++i) places_['A' + i] = places_['a' + i];
  }

  /// A quick lower bound for `distance`: each character that the two do not share takes an edit.
  [[nodiscard]] std::size_t leastDistance(std::string_view other) const {
    std::size_t shared = 0;
    for (const char c : other) shared += placesOf(c) != 0 ? 1 : 0;
    return std::max(size_, other.size()) - std::min(shared, size_);
  }

  /// Insertions, deletions, replacements and swaps of neighbours, by Hyyrö's bit-parallel algorithm. A column of the
  /// usual table is held as the sets of rows in which it rises and falls.
  [[nodiscard]] std::size_t distance(std::string_view other) const {
    if (size_ == 0) return other.size();
    std::uint64_t rises = ~std::uint64_t{0};
    std::uint64_t falls = 0;
    std::uint64_t same = 0;  // As the cell diagonally before.
    std::uint64_t previous = 0;
    std::size_t result = size_;
    for (const char c : other) {
      const std::uint64_t matches = placesOf(c);
      const std::uint64_t swaps = (~same & matches) << 1 & std::exchange(previous, matches);
      same = (((matches & rises) + rises) ^ rises) | matches | falls | swaps;
      const std::uint64_t more = falls | ~(same | rises);  // Than in the column before.
      const std::uint64_t less = same & rises;
      result += static_cast<std::size_t>(more >> (size_ - 1) & 1);
      result -= static_cast<std::size_t>(less >> (size_ - 1) & 1);
      rises = less << 1 | ~(same | more << 1 | 1);
      falls = same & (more << 1 | 1);
    }
    return result;
  }

 private:
  [[nodiscard]] std::uint64_t placesOf(char c) const { return places_[static_cast<unsigned char>(c)]; }

  std::size_t size_;
  std::array<std::uint64_t, 256> places_{};  // By character: a bit for each place where the name has it.
};

std::string codeName(char32_t code) {
  std::string digits;
  for (; code != 0 || digits.size() < 4; code >>= 4) digits.insert(digits.begin(), "0123456789ABCDEF"[code & 15]);
  return "U+" + digits;
}

struct Slip {
  std::string message;
  std::string replacement;
  std::string fix = "write " + replacement;
};

std::optional<Slip> slipOf(char32_t code) {
  const std::string name = " (" + codeName(code) + ")";
  if (code >= 0x2018 && code <= 0x201F) return Slip{"this is a curly quote" + name, "\"", "write a straight quote: \""};
  if (code == '\'') return Slip{"a path goes in double quotes", "\""};
  if (code == 0x2212) return Slip{"this is a Unicode minus sign" + name, "-", "write the ASCII minus: -"};
  if (code >= 0x2010 && code <= 0x2015) {
    return Slip{"this is a Unicode dash" + name + ", not a minus sign", "-", "write the ASCII minus: -"};
  }
  if (code == 0xD7) return Slip{"this is a Unicode multiplication sign" + name, "*"};
  if (code == 0xB0) return Slip{"the degree sign is not a unit", "deg"};
  if (code > 0xFF00 && code < 0xFF5F) {
    return Slip{"this is a full-width character" + name, std::string(1, static_cast<char>(code - 0xFEE0))};
  }
  if (syntax::isInvisible(code)) return Slip{"there is an invisible character here" + name, "", "delete it"};
  if (code == '#') return Slip{"'#' does not begin a comment", "//"};
  return std::nullopt;
}

/// With its size in bytes.
std::pair<std::optional<Slip>, std::size_t> slipAtStartOf(std::string_view text) {
  if (text.starts_with("--")) return {Slip{"'--' does not begin a comment", "//"}, 2};
  if (text.starts_with("\x1B[")) {
    const std::size_t end = text.find_first_not_of("0123456789;", 2);
    if (end != std::string_view::npos && text[end] == 'm')
      return {Slip{"this is a terminal's colour code", "", "delete it, or save the text without colours"}, end + 1};
  }
  const Character first = characterAt(text, 0);
  return {first.size == 0 ? std::nullopt : slipOf(first.code), first.size};
}

}  // namespace

Diagnostic errorAt(const SourceLine& line, std::size_t offset, std::size_t size, std::string message, std::string fix) {
  offset = std::min(offset, line.text.size());
  const std::size_t before = countCharacters(line.text.substr(0, offset));
  const std::size_t skipped = before + kLeadIn > kMaxExcerpt ? before - kLeadIn : 0;
  std::size_t begin = offset;
  for (std::size_t kept = before - skipped; kept > 0; --begin)
    kept -= syntax::isContinuationByte(line.text[begin - 1]) ? 0 : 1;

  SourceLocation location;
  location.file = line.file;
  location.line = line.number;
  location.column = static_cast<std::uint32_t>(before + 1);
  location.length = static_cast<std::uint32_t>(countCharacters(line.text.substr(offset, size)));
  location.excerpt = line.text.substr(begin, skipCharacters(line.text, begin, kMaxExcerpt) - begin);
  location.excerptColumn = static_cast<std::uint32_t>(skipped + 1);
  return {Severity::kError, std::move(location), std::move(message), std::move(fix)};
}

std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kMaxCompared) return std::nullopt;
  const Pattern pattern(name);
  std::optional<std::string_view> best;
  std::size_t bound = std::min<std::size_t>(name.size() / 3, 3) + 1;  // What a candidate has to beat.
  for (const std::string_view candidate : candidates) {
    const std::size_t gap = std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size());
    if (gap >= bound || candidate.size() > kMaxCompared || pattern.leastDistance(candidate) >= bound) continue;
    const std::size_t distance = pattern.distance(candidate);
    if (distance < bound) {
      bound = distance;
      best = candidate;
    }
  }
  return best;
}

std::optional<Diagnostic> explainSlip(const SourceLine& line, std::size_t offset) {
  if (offset >= line.text.size()) return std::nullopt;
  const auto [slip, size] = slipAtStartOf(line.text.substr(offset));
  if (!slip) return std::nullopt;
  Diagnostic diagnostic = errorAt(line, offset, size, slip->message, slip->fix);
  diagnostic.replacement = slip->replacement;
  return diagnostic;
}

}  // namespace tween
