#include "lsp/workspace.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/uri.hpp"
#include "tween/text.hpp"

namespace tweenc::lsp {
namespace {

namespace fs = std::filesystem;

std::string normal(const std::string& path) { return fromPath(toPath(path).lexically_normal()); }

std::string pathOf(const std::string& uri) {
  constexpr std::string_view kScheme = "file:";
  if (!uri.starts_with(kScheme)) return uri;
  std::string path = percentDecoded(std::string_view(uri).substr(kScheme.size()));
  if (path.starts_with("///")) path.erase(0, 2);
#ifdef _WIN32
  if (path.size() > 2 && path[2] == ':') path.erase(0, 1);
#endif
  return normal(path);
}

std::string uriOf(const fs::path& path) {
  std::error_code ignored;
  const std::string text = percentEncoded(fromPath(fs::absolute(path, ignored).lexically_normal()));
  return (text.starts_with("//") ? "file:" : text.starts_with('/') ? "file://" : "file:///") + text;
}

std::optional<fs::path> cacheFolder() {
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", "tween"), std::pair("LOCALAPPDATA", "tween"), std::pair("HOME", ".cache/tween")}) {
    if (const fs::path folder = environmentPath(variable); !folder.empty()) return folder / below / TWEEN_VERSION;
  }
  return std::nullopt;
}

/// The standard library is inside tweenc, and an editor can only show files.
std::optional<fs::path> copyOut(const std::string& file, std::string_view text) {
  const auto folder = cacheFolder();
  if (!folder) return std::nullopt;
  fs::path path = (*folder / file).replace_extension(".tween");
  if (const auto old = tween::readSource(path); old && *old == text) return path;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  try {
    writeFile(fromPath(path), text);
  } catch (const Failure& failure) {
    logWarning(failure.what());
    return std::nullopt;
  }
  return path;
}

}  // namespace

void Workspace::open(const std::string& uri, std::string text, std::int64_t version) {
  files_[uri] = {.path = pathOf(uri), .document = Document(std::move(text)), .version = version};
  touch(uri);
}

void Workspace::close(const std::string& uri) {
  files_.erase(uri);
  touch(uri);
}

void Workspace::touch(const std::string& uri) {
  const std::string path = pathOf(uri);
  for (auto& entry : files_) {
    OpenFile& file = entry.second;
    file.stale |= file.path == path || file.imports.contains(path);
  }
}

void Workspace::lookAtDisk() {
  for (auto& entry : files_) {
    OpenFile& file = entry.second;
    for (const auto& [path, stamp] : file.imports) file.stale |= find(path) == nullptr && stampOf(path) != stamp;
  }
}

void Workspace::check(OpenFile& file) const {
  if (!file.stale) return;
  file.stale = false;
  file.imports.clear();
  tween::CompileOptions options = optionsFor(file);
  // The stamp comes before the reading, so that a save between the two is not missed.
  options.readImport = [&file, read = options.readImport](const std::string& path) {
    file.imports[normal(path)] = stampOf(path);
    return read(path);
  };
  tween::Compilation compilation = tween::compile(file.document.text(), options);
  file.diagnostics.clear();
  for (tween::Diagnostic& diagnostic : compilation.diagnostics) {
    if (diagnostic.location.file == file.path) {
      file.diagnostics.push_back(std::move(diagnostic));
    } else if (diagnostic.severity == tween::Severity::kError) {
      file.diagnostics.push_back(bringHome(std::move(diagnostic), file));
    }
  }
}

/// Moves an error in another file to the place in this one that brought it about.
tween::Diagnostic Workspace::bringHome(tween::Diagnostic diagnostic, const OpenFile& file) const {
  std::optional<tween::SourceLocation> home;
  for (const tween::Note& note : diagnostic.notes) {
    if (!home && note.location.file == file.path) home = note.location;
  }
  if (!home) {
    for (const auto& symbol : tween::editor::outline(file.document.text(), optionsFor(file))) {
      if (symbol.kind != tween::editor::SymbolKind::kImport) continue;
      if (!home || symbol.name == diagnostic.location.file) home = symbol.location;
    }
  }
  diagnostic.notes.insert(diagnostic.notes.begin(), {diagnostic.location, diagnostic.message});
  diagnostic.message = "in " + fromPath(toPath(diagnostic.location.file).filename()) + ": " + diagnostic.message;
  diagnostic.location = home.value_or(tween::SourceLocation{.file = file.path});
  diagnostic.replacement.reset();
  return diagnostic;
}

const Workspace::Entry* Workspace::find(const std::string& path) const {
  const std::string wanted = normal(path);
  const auto found = std::find_if(files_.begin(), files_.end(), [&](const Entry& entry) {
    return entry.second.path == path || entry.second.path == wanted;
  });
  return found == files_.end() ? nullptr : &*found;
}

tween::CompileOptions Workspace::optionsFor(const OpenFile& file) const {
  return {.path = file.path, .readImport = [this](const std::string& path) -> tween::Result<std::string> {
            if (const Entry* entry = find(path)) return entry->second.document.text();
            // Reading a pipe or a terminal, such as the client's own, could wait for ever.
            std::error_code ignored;
            if (!fs::is_other(toPath(path), ignored)) return tween::readSource(toPath(path));
            return tween::Error(tween::ErrorCode::kInvalidData, "it is not a regular file");
          }};
}

std::optional<Location> Workspace::locate(const tween::SourceLocation& location) const {
  if (const Entry* entry = find(location.file)) return Location{entry->first, entry->second.document.rangeOf(location)};
  std::optional<fs::path> path = toPath(location.file);
  if (const auto text = tween::standardSource(location.file); !text.empty()) path = copyOut(location.file, text);
  if (!path) return std::nullopt;
  const auto bytes = tween::readSource(*path);
  const auto text = bytes ? tween::decodeText(*bytes) : bytes;
  if (!text) return std::nullopt;
  return Location{uriOf(*path), Document(*text).rangeOf(location)};
}

}  // namespace tweenc::lsp
