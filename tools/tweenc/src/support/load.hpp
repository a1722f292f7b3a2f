#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tween/diagnostic.hpp"
#include "tween/program.hpp"

namespace tweenc {

struct LoadedProgram {
  /// Empty if there was an error.
  std::optional<tween::Program> program;
  std::vector<tween::Diagnostic> diagnostics;
  /// The files that it imports, directly or not.
  std::vector<std::string> imports;
  double worstError = 0;
};

/// Whether this is, or is meant to be, a `.twb`.
bool isBytecode(std::string_view path, std::string_view bytes);

/// Compiles source or verifies bytecode, whichever the bytes of the file at `path` are. Throws Failure for bytecode
/// that is refused, which has no line to point at.
LoadedProgram loadProgram(const std::string& path, std::string_view bytes, double tolerance = 0);

}  // namespace tweenc
