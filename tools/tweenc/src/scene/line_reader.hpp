#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tween/diagnose.hpp"
#include "tween/value_parser.hpp"

namespace tweenc {

/// Gives up on one line. The others are still read.
struct LineError : std::exception {
  explicit LineError(std::vector<tween::Diagnostic> found) : diagnostics(std::move(found)) {}
  std::vector<tween::Diagnostic> diagnostics;
};

struct Word {
  std::string_view text;
  std::size_t offset = 0;
};

/// "did you mean 'x'?", or `otherwise`.
std::string suggest(std::string_view name, std::span<const std::string_view> candidates, std::string otherwise = {});

/// A place in one line of a scene. Whatever finds something other than it wants throws LineError.
class LineReader {
 public:
  explicit LineReader(const tween::SourceLine& line) : line_(line) {}

  [[nodiscard]] const tween::SourceLine& line() const { return line_; }
  /// All that is left of the line, without the spaces around it.
  [[nodiscard]] Word rest() const;
  [[nodiscard]] bool atEnd() const { return rest().text.empty(); }
  void expectEnd() const;
  void skipTo(std::size_t offset) { offset_ = offset; }

  /// The name that comes next, or an empty word.
  [[nodiscard]] Word peek() const;
  bool accept(std::string_view keyword);
  /// `what` completes "expected …".
  Word name(std::string_view what);
  /// One of `keywords`, as its index.
  std::size_t keyword(std::span<const std::string_view> keywords, std::string_view what);
  /// Text in quotes.
  Word quoted(std::string_view what);
  /// A whole number from 1, or `forever`.
  std::int64_t cycles();
  /// A whole number from 0.
  template <class Unsigned>
  Unsigned whole() {
    return static_cast<Unsigned>(wholeNumber(0, std::numeric_limits<Unsigned>::max(), "a whole number"));
  }
  double number(const tween::ValueParser& values);
  tween::Time time(const tween::ValueParser& values);
  tween::Time nonNegativeTime(const tween::ValueParser& values);

  /// Moves past what a ValueParser read from rest().offset.
  template <class T>
  T take(tween::Parsed<T> parsed) {
    refuseDecimalComma(parsed.end);
    if (!parsed.value) throw LineError(std::move(parsed.diagnostics));
    offset_ = parsed.end;
    return *std::move(parsed.value);
  }
  /// From the start of `first` to the reader's place.
  [[nodiscard]] Word since(const Word& first) const;

  [[nodiscard]] tween::Diagnostic diagnose(const Word& word, std::string message, std::string fix = {}) const;
  [[noreturn]] void fail(const Word& word, std::string message, std::string fix = {}) const;
  /// Fails at what comes next.
  [[noreturn]] void unexpected(std::string_view what, std::string fix = {}) const;

 private:
  /// `what` completes "expected …".
  std::uint64_t wholeNumber(std::uint64_t least, std::uint64_t most, std::string_view what,
                            std::string fixIfLarge = {});
  /// A comma between two digits ends a value early, and whatever else looks wrong then follows from it.
  void refuseDecimalComma(std::size_t offset) const;

  tween::SourceLine line_;
  std::size_t offset_ = 0;
};

}  // namespace tweenc
