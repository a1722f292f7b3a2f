#include <algorithm>

#include "syntax/unicode.hpp"
#include "tween/diagnostic.hpp"

namespace tween {
namespace {

using syntax::characterAt;
using syntax::skipCharacters;

/// The terminal cells that a character takes, near enough to put a caret under it.
std::size_t cellsOf(char32_t code) {
  if ((code >= 0x300 && code < 0x370) || (code >= 0xFE00 && code < 0xFE10)) return 0;
  const bool wide = (code >= 0x1100 && code < 0x1160) || (code >= 0x2E80 && code < 0xA4D0) ||
                    (code >= 0xAC00 && code < 0xD7A4) || (code >= 0xF900 && code < 0xFB00) ||
                    (code >= 0xFF00 && code < 0xFF61) || (code >= 0x1F300 && code < 0x1FB00) ||
                    (code >= 0x20000 && code < 0x40000);
  return wide ? 2 : 1;
}

/// Keeps a file's control characters from acting on the terminal. Each character stays one character.
std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const syntax::Character next = characterAt(text, at);
    const bool hidden = next.size == 0 || next.code == '\n' || syntax::isInvisible(next.code);
    syntax::appendUtf8(result, hidden ? U'\uFFFD' : (next.code == '\t' ? U' ' : next.code));
    at += std::max<std::size_t>(next.size, 1);
  }
  return result;
}

std::size_t cellsOf(std::string_view text) {
  std::size_t cells = 0;
  for (std::size_t at = 0; at < text.size(); at = skipCharacters(text, at, 1))
    cells += cellsOf(characterAt(text, at).code);
  return cells;
}

struct Style {
  std::string_view label;
  std::string_view escape;
};

std::string renderPart(const SourceLocation& location, Style style, std::string_view message, std::string_view fix,
                       bool color) {
  std::string out;
  const auto paint = [&](std::string_view escape, std::string_view text) {
    out.append(color ? escape : "").append(text).append(color ? "\x1B[0m" : "");
  };
  const std::string number = std::to_string(location.line);
  paint("\x1B[1m", printable(location.file) + ":" + number + ":" + std::to_string(location.column) + ": ");
  paint(style.escape, style.label);
  out.append(printable(message)).append("\n");

  const std::size_t gutter = std::max<std::size_t>(number.size() + 1, 4);
  if (location.excerpt.empty()) {
    if (!fix.empty()) out.append(gutter, ' ').append(" | ").append(printable(fix)).append("\n");
    return out;
  }
  const std::string line = printable(location.excerpt);
  const std::string_view cut = location.excerptColumn > 1 ? "..." : "";
  const std::size_t begin =
      skipCharacters(line, 0, location.column - std::min(location.column, location.excerptColumn));
  const std::size_t end = skipCharacters(line, begin, location.length);
  out.append(gutter - number.size(), ' ').append(number).append(" | ").append(cut).append(line).append("\n");
  out.append(gutter, ' ').append(" | ").append(cut.size() + cellsOf(line.substr(0, begin)), ' ');
  paint(style.escape, std::string(std::max<std::size_t>(cellsOf(line.substr(begin, end - begin)), 1), '^'));
  if (!fix.empty()) out.append(" ").append(printable(fix));
  return out.append("\n");
}

}  // namespace

std::string render(const Diagnostic& diagnostic, const RenderOptions& options) {
  const Style style =
      diagnostic.severity == Severity::kError ? Style{"error: ", "\x1B[1;31m"} : Style{"warning: ", "\x1B[1;33m"};
  std::string out = renderPart(diagnostic.location, style, diagnostic.message, diagnostic.fix, options.color);
  for (const Note& note : diagnostic.notes) {
    out += renderPart(note.location, {"note: ", "\x1B[1;36m"}, note.message, {}, options.color);
  }
  return out;
}

}  // namespace tween
