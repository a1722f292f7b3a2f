#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lsp/document.hpp"
#include "support/files.hpp"
#include "tween/compiler.hpp"

namespace tweenc::lsp {

struct OpenFile {
  /// What the compiler calls it: its path, or its URI if it has none.
  std::string path;
  Document document;
  std::int64_t version = 0;

  /// Whether it, or a file that it imports, has changed since `diagnostics` were found.
  bool stale = true;
  /// All located in this file.
  std::vector<tween::Diagnostic> diagnostics;
  /// By path, as they were when they were read, or were found to be missing.
  std::map<std::string, FileStamp> imports;
};

struct Location {
  std::string uri;
  Range range;
};

/// The files that the editor has open. Their text stands in for what is on disk, for importers too.
class Workspace {
 public:
  /// By URI.
  std::map<std::string, OpenFile>& files() { return files_; }

  void open(const std::string& uri, std::string text, std::int64_t version);
  void close(const std::string& uri);
  /// Marks a file and its importers as stale.
  void touch(const std::string& uri);
  /// Marks as stale the importers of files that have changed on disk and are not open.
  void lookAtDisk();
  /// Brings the file's diagnostics up to date.
  void check(OpenFile& file) const;

  [[nodiscard]] tween::CompileOptions optionsFor(const OpenFile& file) const;
  /// Nothing if the file cannot be shown.
  [[nodiscard]] std::optional<Location> locate(const tween::SourceLocation& location) const;

 private:
  using Entry = std::map<std::string, OpenFile>::value_type;

  [[nodiscard]] const Entry* find(const std::string& path) const;
  [[nodiscard]] tween::Diagnostic bringHome(tween::Diagnostic diagnostic, const OpenFile& file) const;

  std::map<std::string, OpenFile> files_;
};

}  // namespace tweenc::lsp
