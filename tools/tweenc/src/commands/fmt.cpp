#include "command.hpp"
#include "commands/each_file.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/terminal.hpp"
#include "tween/editor.hpp"
#include "tween/text.hpp"

namespace tweenc {
namespace {

bool formatFile(const std::string& path, bool onlyCheck) {
  if (hasExtension(path, ".scene") || hasExtension(path, ".twb")) {
    throw Failure("cannot format " + path + ": it is not .tween source");
  }
  const std::string source = readFile(path, tween::kMaxSourceBytes);
  const tween::editor::Formatted formatted = tween::editor::format(source, displayName(path));
  logDiagnostics(formatted.diagnostics);
  if (!formatted.text) return false;

  const bool changed = *formatted.text != source;
  if (onlyCheck) {
    if (changed) writeOutput(displayName(path) + "\n");
    return !changed;
  }
  // A file that is right keeps its time stamp, so that builds and watchers are not woken.
  if (changed || path == "-") writeFile(path, *formatted.text);
  if (changed) logDebug("formatted " + displayName(path));
  return true;
}

int format(const Arguments& arguments) {
  return forEachFile(arguments, [&](const std::string& path) { return formatFile(path, arguments.has("--check")); });
}

}  // namespace

Command fmtCommand() {
  return {
      .name = "fmt",
      .summary = "Format source files in place",
      .options = {positionals("FILE", ".tween files"),
                  flag("--check", "Change nothing; list the files that would change, and fail if there are any")},
      .examples = {"tweenc fmt door.tween menu.tween", "tweenc fmt --check door.tween", "tweenc fmt - < door.tween"},
      .run = format};
}

}  // namespace tweenc
