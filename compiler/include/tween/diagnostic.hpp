#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tween {

enum class Severity : std::uint8_t { kError, kWarning };

/// A stretch of one line of a file. Lines and columns count from 1; columns and lengths count characters.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
  std::uint32_t length = 0;
  /// The line, or of a very long one the part around `column`. Empty if there is no text to show.
  std::string excerpt;
  std::uint32_t excerptColumn = 1;  ///< The column at which the excerpt begins.
};

/// Another place that a diagnostic is about.
struct Note {
  SourceLocation location;
  std::string message;
};

struct Diagnostic {
  Severity severity = Severity::kError;
  SourceLocation location;
  std::string message;
  /// What to do, if that is known: "did you mean 'quadOut'?".
  std::string fix;
  /// Text that an editor can put in place of `location` to carry out the fix.
  std::optional<std::string> replacement;
  std::vector<Note> notes;
};

struct RenderOptions {
  /// Add a terminal's escape codes.
  bool color = false;
};

/// `FILE:LINE:COLUMN: error: MESSAGE`, the line, carets with the fix, and the notes. Ends with a line end.
std::string render(const Diagnostic& diagnostic, const RenderOptions& options = {});

}  // namespace tween
