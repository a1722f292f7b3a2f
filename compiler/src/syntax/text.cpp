#include "tween/text.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <fstream>

#include "syntax/unicode.hpp"

namespace tween {
namespace {

using syntax::appendUtf8;
using syntax::Character;
using syntax::characterAt;

Error invalid(std::string message) { return Error(ErrorCode::kInvalidData, std::move(message)); }
Error tooLarge() { return Error(ErrorCode::kLimit, "it is larger than the limit of 16 MiB for a source file"); }

Result<std::string> fromUtf16(std::string_view bytes, bool bigEndian) {
  if (bytes.size() % 2 != 0) return invalid("it is UTF-16 that stops in the middle of a character");
  const auto unitAt = [&](std::size_t at) -> char32_t {
    if (at >= bytes.size()) return 0;
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return bigEndian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unitAt(at);
    if (code >> 10 == 0xD800 >> 10 && unitAt(at + 2) >> 10 == 0xDC00 >> 10) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unitAt(at) & 0x3FF));
    }
    appendUtf8(text, code >= 0xD800 && code < 0xE000 ? 0xFFFD : code);
  }
  return text;
}

char32_t fromWindows1252(unsigned char byte) {
  constexpr std::array<char16_t, 32> kFrom80{0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021,
                                             0x2C6,  0x2030, 0x160,  0x2039, 0x152,  0x8D,   0x17D,  0x8F,
                                             0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                             0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
  return byte < 0xA0 ? kFrom80[byte - 0x80] : byte;
}

bool isOtherSpace(char32_t code) {
  return code == '\f' || code == '\v' || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
         code == 0x202F || code == 0x205F || code == 0x3000;
}

Result<std::string> normalise(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    return invalid("it holds zero bytes, so it is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
  }
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // The end-of-file mark of old Windows tools.

  std::string text;
  text.reserve(bytes.size());
  bool quoted = false;
  for (std::size_t at = 0; at < bytes.size();) {
    if (bytes[at] >= ' ' && bytes[at] <= '~' && bytes[at] != '"') {
      text += bytes[at++];
      continue;
    }
    Character next = characterAt(bytes, at);
    if (next.size == 0) next = {fromWindows1252(static_cast<unsigned char>(bytes[at])), 1};
    if (next.code == '\r') next = {'\n', bytes.substr(at, 2) == "\r\n" ? 2U : 1U};
    at += next.size;
    // Joining files leaves byte order marks at the beginnings of lines.
    if (next.code == 0xFEFF && (text.empty() || text.back() == '\n')) continue;
    if (next.code == '"') quoted = !quoted;
    if (next.code == '\n') quoted = false;
    appendUtf8(text, !quoted && isOtherSpace(next.code) ? U' ' : next.code);
  }
  return text;
}

}  // namespace

Result<std::string> readSource(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found)
    return Error(ErrorCode::kNotFound, "there is no such file");
  if (error) return invalid(error.message());
  if (std::filesystem::is_directory(status)) return invalid("it is a folder");

  std::ifstream file(path, std::ios::binary);
  if (!file) return invalid("it cannot be opened for reading");
  std::string bytes;
  std::string chunk(std::size_t{1} << 16, '\0');
  while (file) {
    file.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
    bytes.append(chunk, 0, static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > kMaxSourceBytes) return tooLarge();
  }
  if (file.bad()) return invalid("reading it failed");
  return bytes;
}

Result<std::string> decodeText(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.size() > kMaxSourceBytes) return tooLarge();
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    return invalid("it is UTF-32; save it as UTF-8");
  }
  const bool bigEndian = bytes.starts_with("\xFE\xFF");
  if (!bigEndian && !bytes.starts_with("\xFF\xFE")) return normalise(bytes);
  const Result<std::string> text = fromUtf16(bytes, bigEndian);
  return text ? normalise(*text) : text;
}

// The std::from_chars of libc++ reads only integers.
std::optional<double> readNumber(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace tween
