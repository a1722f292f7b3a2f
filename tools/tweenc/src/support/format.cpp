#include "support/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "tween/text.hpp"

namespace tweenc {
namespace {

template <class... Arguments>
std::string toText(Arguments... arguments) {
  std::array<char, 400> buffer;  // The largest double has 309 digits.
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

bool isControl(char c) { return static_cast<unsigned char>(c) < 0x20; }

std::string padding(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, widthOf(text)), ' ');
}

}  // namespace

std::string exact(float number) {
  if (number == 0 && std::signbit(number)) return "-0.0";  // Many readers take "-0" for an integer, and lose the sign.
  std::string text = toText(number);
  // Rounding twice, to a double and then to a float, can land on a neighbour.
  const std::optional<double> back = parseNumber(text);
  return !back || static_cast<float>(*back) == number ? text : toText(static_cast<double>(number));
}

std::string exact(double number) { return toText(number); }

std::string valueText(std::span<const float> numbers) {
  const std::string parts = join(numbers, [](float number) { return exact(number); });
  return numbers.size() == 1 ? parts : "(" + parts + ")";
}

std::string fixed(double number, int decimals) {
  std::string text = toText(number, std::chars_format::fixed, decimals);
  if (text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos) text.erase(0, 1);
  return text;
}

std::string rounded(double number, int decimals) {
  std::string text = fixed(number, decimals);
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::optional<double> parseNumber(std::string_view text) {
  const std::optional<double> number = tween::readNumber(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string quote(std::string_view text) { return "'" + std::string(text) + "'"; }

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string jsonNumber(float number) { return std::isfinite(number) ? exact(number) : "null"; }

std::string jsonString(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string out = "\"";
  for (const char c : text) {
    if (isControl(c) || c == '<') {
      out += {'\\', 'u', '0', '0', kHex[c >> 4], kHex[c & 15]};
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

std::string escapeXml(std::string_view text) {
  std::string out;
  for (const char c : text) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      default: out += isControl(c) && c != '\n' ? ' ' : c;
    }
  }
  return out;
}

std::string csvCell(std::string_view text) {
  // A spreadsheet would run a cell that begins like a formula.
  std::string cell = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(text);
  if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
  std::string out = "\"";
  for (const char c : cell) out.append(c == '"' ? 2 : 1, c);
  return out + '"';
}

std::size_t widthOf(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string padLeft(std::string_view text, std::size_t width) { return padding(text, width).append(text); }

std::string padRight(std::string_view text, std::size_t width) { return std::string(text) + padding(text, width); }

}  // namespace tweenc
