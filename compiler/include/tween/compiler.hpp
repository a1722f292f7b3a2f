#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tween/diagnostic.hpp"
#include "tween/result.hpp"

namespace tween {

struct CompileOptions {
  /// In UTF-8. Names the text in diagnostics, and imports are found relative to it. It does not affect the bytecode.
  std::string path = "<source>";
  /// Gives the bytes of an imported file, for sources that are not on disk. It gets the import joined to the importer's
  /// folder, in UTF-8 with `/`, and is not asked for the standard library.
  std::function<Result<std::string>(const std::string& path)> readImport{};
  /// Above 0, keys of clips are dropped and rounded, so long as no field is ever further than this from its exact
  /// value.
  double tolerance = 0;
};

struct Compilation {
  /// A `.twb`, for Program::load. Empty if there was an error.
  std::vector<std::uint8_t> bytes;
  /// Errors and warnings, file by file in source order.
  std::vector<Diagnostic> diagnostics;
  /// The files that it read or tried to read, directly or not, as given to `readImport`. A build should depend on them.
  std::vector<std::string> imports;
  /// No field is ever further than this from its exact value. It is within CompileOptions::tolerance.
  double worstError = 0;

  [[nodiscard]] bool ok() const { return !bytes.empty(); }
  explicit operator bool() const { return ok(); }
};

/// Compiles a file's bytes: UTF-8, or UTF-16 with a byte order mark. The same source gives the same bytecode. Any
/// thread may call this.
Compilation compile(std::string_view source, const CompileOptions& options = {});

/// Reads the file and compiles it; `options.path` is not used. A file that cannot be read gives a diagnostic.
Compilation compileFile(const std::filesystem::path& path, const CompileOptions& options = {});

}  // namespace tween
