#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tween/compiler.hpp"
#include "tween/diagnostic.hpp"

// What tweenc's tools for writing source need of the compiler's front end. Every `source` is a file's bytes, as for
// compile.

namespace tween::editor {

struct Formatted {
  /// In UTF-8, with the line ends of the source. Empty if the source has syntax errors.
  std::optional<std::string> text;
  std::vector<Diagnostic> diagnostics;
};

/// Lays the source out in the one style. Imports are not read and names are not checked.
Formatted format(std::string_view source, const std::string& path);

/// As in SourceLocation: from 1, in characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

enum class SymbolKind : std::uint8_t {
  kImport,
  kComponent,
  kField,
  kProperty,
  kConstant,
  kEase,
  kTimeline,
  kParameter,
  kEvent,
  kChannel,
  kFunction,
  kType,
  kKeyword,
};

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::kKeyword;
  /// How it is declared or used, as source.
  std::string signature;
  /// Plain text: the comment of its declaration.
  std::string description;
  /// Its name where it is declared; nothing if it is built in. The file is named as diagnostics name it.
  std::optional<SourceLocation> location;
};

struct Mention {
  SourceLocation location;
  Symbol symbol;
};

// These three make what they can of source that has errors.

/// What may be written at the position, in place of the word there.
std::vector<Symbol> complete(std::string_view source, Position position, const CompileOptions& options);
/// What the word at the position stands for. An import stands for the start of its file.
std::optional<Mention> lookUp(std::string_view source, Position position, const CompileOptions& options);
/// The file's own imports and declarations, in order. An import is named by the file that it resolves to.
std::vector<Symbol> outline(std::string_view source, const CompileOptions& options);

/// The bytes [begin, end) of the text that decodeText gives.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

enum class Style : std::uint8_t { kComment, kString, kNumber, kKeyword, kType, kProperty, kTimeline, kEase, kEvent };

struct Highlight {
  Extent extent;
  Style style = Style::kComment;
};

/// The words of a part of decoded text that have a style, in order. It goes by their places, and reads no import.
std::vector<Highlight> highlight(std::string_view text, Extent part);

/// The text with `_` for each character that a name cannot have, and before a first one that it cannot begin with.
std::string toName(std::string_view text);
/// Whether a parameter of this name would be refused.
bool isReserved(std::string_view name);

}  // namespace tween::editor
