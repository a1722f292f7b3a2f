#include "scene/line_reader.hpp"

#include <algorithm>
#include <charconv>

#include "support/format.hpp"
#include "tween/diagnose.hpp"

namespace tweenc {
namespace {

constexpr std::string_view kSpaces = " \t\f\v";

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isNameByte(const tween::SourceLine& line, std::size_t offset) {
  const auto byte = static_cast<unsigned char>(line.text[offset]);
  if (byte >= 0xC0) return !tween::explainSlip(line, offset);
  return byte >= 0x80 || byte == '_' || isDigit(line.text[offset]) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/// For messages, which should not repeat a whole enormous line.
std::string shortened(std::string_view text) {
  std::size_t size = 40;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace

std::string suggest(std::string_view name, std::span<const std::string_view> candidates, std::string otherwise) {
  const auto nearest = tween::nearestName(name, candidates);
  return nearest ? "did you mean " + quote(*nearest) + "?" : std::move(otherwise);
}

Word LineReader::rest() const {
  const std::size_t begin = line_.text.find_first_not_of(kSpaces, offset_);
  if (begin == std::string_view::npos) return {{}, std::min(offset_, line_.text.size())};
  return {line_.text.substr(begin, line_.text.find_last_not_of(kSpaces) + 1 - begin), begin};
}

void LineReader::expectEnd() const {
  if (!atEnd()) unexpected("the end of the line", rest().text[0] == ';' ? "a scene has one command a line" : "");
}

Word LineReader::peek() const {
  const Word left = rest();
  if (left.text.empty() || isDigit(left.text[0])) return {{}, left.offset};
  std::size_t size = 0;
  while (size < left.text.size() && isNameByte(line_, left.offset + size)) ++size;
  return {left.text.substr(0, size), left.offset};
}

bool LineReader::accept(std::string_view keyword) {
  const Word word = peek();
  if (word.text != keyword) return false;
  offset_ = word.offset + word.text.size();
  return true;
}

Word LineReader::name(std::string_view what) {
  const Word first = peek();
  if (first.text.empty()) unexpected(what);
  offset_ = first.offset + first.text.size();
  // `Transform.x` is one name.
  if (offset_ + 1 < line_.text.size() && line_.text[offset_] == '.' && !isDigit(line_.text[offset_ + 1])) {
    for (++offset_; offset_ < line_.text.size() && isNameByte(line_, offset_);) ++offset_;
  }
  return since(first);
}

std::size_t LineReader::keyword(std::span<const std::string_view> keywords, std::string_view what) {
  for (std::size_t i = 0; i < keywords.size(); ++i) {
    if (accept(keywords[i])) return i;
  }
  const Word word = peek();
  const auto sameLetter = [](char a, char b) { return (a | 0x20) == (b | 0x20); };
  std::string choices;
  for (const std::string_view keyword : keywords) {
    if (std::ranges::equal(word.text, keyword, sameLetter)) {
      fail(word, quote(word.text) + " is in the wrong case", "write " + quote(keyword));
    }
    choices.append(choices.empty() ? "one of: " : ", ").append(keyword);
  }
  unexpected(what, suggest(word.text, keywords, keywords.size() > 1 ? choices : ""));
}

Word LineReader::quoted(std::string_view what) {
  const Word left = rest();
  if (!left.text.starts_with('"')) unexpected(what, "write it between straight double quotes");
  const std::size_t close = left.text.find('"', 1);
  if (close == std::string_view::npos) {
    for (std::size_t i = 1; i < left.text.size(); ++i) {
      if (static_cast<unsigned char>(left.text[i]) < 0xC0) continue;
      if (auto slip = tween::explainSlip(line_, left.offset + i)) throw LineError({*std::move(slip)});
    }
    fail(left, "this quote is never closed");
  }
  offset_ = left.offset + close + 1;
  return {left.text.substr(1, close - 1), left.offset + 1};
}

std::uint64_t LineReader::wholeNumber(std::uint64_t least, std::uint64_t most, std::string_view what,
                                      std::string fixIfLarge) {
  const Word left = rest();
  const Word word{left.text.substr(0, left.text.find_first_of(kSpaces)), left.offset};
  const char* begin = word.text.data();
  const char* end = begin + word.text.size();
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(begin, end, number);
  if (error == std::errc::result_out_of_range || number > most)
    fail(word, std::string("this number is too large for ") + (most > UINT32_MAX ? "64" : "32") + " bits",
         std::move(fixIfLarge));
  if (error != std::errc() || stop != end || number < least) unexpected(what);
  offset_ = word.offset + word.text.size();
  return number;
}

std::int64_t LineReader::cycles() {
  if (accept("forever")) return tween::kForever;
  return static_cast<std::int64_t>(wholeNumber(1, tween::kForever - 1, "a whole number of cycles from 1, or 'forever'",
                                               "for no end, write 'forever'"));
}

double LineReader::number(const tween::ValueParser& values) {
  const Word first = rest();
  const float narrow = take(values.value(tween::Type::kFloat, line_, first.offset)).numbers()[0];
  // The language's numbers are floats, but a speed is a double: at 0.1f, one second would not take just ten.
  return parseNumber(since(first).text).value_or(parseNumber(exact(narrow)).value_or(narrow));
}

tween::Time LineReader::time(const tween::ValueParser& values) {
  return take(values.value(tween::Type::kTime, line_, rest().offset)).time();
}

tween::Time LineReader::nonNegativeTime(const tween::ValueParser& values) {
  const Word first = rest();
  const tween::Time read = time(values);
  if (read < tween::Time()) fail(since(first), "this time cannot be negative");
  return read;
}

Word LineReader::since(const Word& first) const {
  const std::string_view text = line_.text.substr(first.offset, offset_ - std::min(offset_, first.offset));
  return {text.substr(0, text.find_last_not_of(kSpaces) + 1), first.offset};
}

tween::Diagnostic LineReader::diagnose(const Word& word, std::string message, std::string fix) const {
  return tween::errorAt(line_, word.offset, word.text.size(), std::move(message), std::move(fix));
}

void LineReader::fail(const Word& word, std::string message, std::string fix) const {
  throw LineError({diagnose(word, std::move(message), std::move(fix))});
}

void LineReader::refuseDecimalComma(std::size_t offset) const {
  const std::string_view text = line_.text;
  if (offset == 0 || offset + 1 >= text.size() || text[offset] != ',') return;
  if (!isDigit(text[offset - 1]) || !isDigit(text[offset + 1])) return;
  fail({text.substr(offset, 1), offset}, "a number cannot have a decimal comma", "write '.' in its place");
}

void LineReader::unexpected(std::string_view what, std::string fix) const {
  const Word left = rest();
  if (left.text.empty()) fail(left, "expected " + std::string(what) + ", but the line ends", std::move(fix));
  if (auto slip = tween::explainSlip(line_, left.offset)) throw LineError({*std::move(slip)});
  const Word word{left.text.substr(0, left.text.find_first_of(kSpaces)), left.offset};
  fail(word, "expected " + std::string(what) + ", but found " + quote(shortened(word.text)), std::move(fix));
}

}  // namespace tweenc
