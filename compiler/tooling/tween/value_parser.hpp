#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tween/diagnose.hpp"
#include "tween/program.hpp"
#include "tween/value.hpp"

namespace tween {

template <class T>
struct Parsed {
  /// Empty if there was an error.
  std::optional<T> value;
  /// The byte of the line after the last one that was used. What follows is the caller's to read or to refuse.
  std::size_t end = 0;
  std::vector<Diagnostic> diagnostics;
};

struct ParsedArgument {
  /// The parameter's name, even if the argument was given by position.
  std::string name;
  Value value;
  /// For an entity parameter: the name that was written, for the caller to resolve. `value` is then not used.
  std::string entity;
};

/// Reads values written as in the language, for scenes and command lines. They may use the constants and
/// eases of the program's source. Each call begins at a byte of the line, skips spaces, and reads as much as it can.
class ValueParser {
 public:
  /// With an empty program it knows just the language's own names.
  explicit ValueParser(Program program = {});

  /// Any type but kEntity. The numbers come in the type's full width; a time may be negative.
  [[nodiscard]] Parsed<Value> value(Type type, const SourceLine& line, std::size_t offset = 0) const;
  /// A value for the property, with one number for each of its fields.
  [[nodiscard]] Parsed<Value> value(const PropertyInfo& property, const SourceLine& line, std::size_t offset = 0) const;
  /// `(100, ease: quadOut)`; no arguments if no `(` comes next. Whether all that are needed are there is left to
  /// `play`.
  [[nodiscard]] Parsed<std::vector<ParsedArgument>> arguments(const Timeline& timeline, const SourceLine& line,
                                                              std::size_t offset = 0) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tween
