#include "command.hpp"
#include "commands/each_file.hpp"
#include "scene/scene.hpp"
#include "support/files.hpp"
#include "support/load.hpp"
#include "support/log.hpp"

namespace tweenc {
namespace {

bool isSound(const std::string& path) {
  logDebug("checking " + displayName(path));
  const std::string bytes = readFile(path);
  if (isScene(path, bytes)) {
    const ParsedScene parsed = parseScene(bytes, path);
    logDiagnostics(parsed.diagnostics);
    return parsed.scene.has_value();
  }
  const LoadedProgram loaded = loadProgram(path, bytes);
  logDiagnostics(loaded.diagnostics);
  return loaded.program.has_value();
}

int check(const Arguments& arguments) { return forEachFile(arguments, isSound); }

}  // namespace

Command checkCommand() {
  return {.name = "check",
          .summary = "Report errors and warnings, and write nothing",
          .options = {positionals("FILE", ".tween, .twb or .scene files")},
          .examples = {"tweenc check door.tween menu.tween", "tweenc check - < door.tween"},
          .run = check};
}

}  // namespace tweenc
