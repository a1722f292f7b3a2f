#include "tween/diagnose.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "format/names.hpp"
#include "syntax/unicode.hpp"

namespace tween {
namespace {

using syntax::Character;
using syntax::characterAt;
using syntax::countCharacters;
using syntax::skipCharacters;

constexpr std::size_t kMaxExcerpt = 160;  // Characters.
constexpr std::size_t kLeadIn = 60;       // Characters before the caret, where a line is cut.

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
  return format::nearestName(name, candidates);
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
