#include "command.hpp"
#include "gltf/clips.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/log.hpp"
#include "tween/compiler.hpp"

namespace tweenc {
namespace {

constexpr std::size_t kMaxModelBytes = std::size_t{2047} << 20;

gltf::Imported readClips(const std::string& input, const gltf::ImportOptions& options) {
  gltf::Imported imported = gltf::importClips(readFile(input, kMaxModelBytes), toPath(input).parent_path(), options);
  // A clip can pass a limit of the language, and the time to hear of it is now.
  for (const tween::Diagnostic& diagnostic : tween::compile(imported.source).diagnostics) {
    if (diagnostic.severity == tween::Severity::kError) throw gltf::BadModel(diagnostic.message);
  }
  return imported;
}

int importModel(const Arguments& arguments) {
  const std::string input = arguments.value("MODEL");
  // No file is written unless it is named, since MODEL.tween may well be the work of a person.
  const std::string output = outputPath(arguments.value("--output", "-"), input, ".tween");
  const std::string map = arguments.has("--map") ? outputPath(arguments.value("--map"), input, ".json") : "";
  if (isSameFile(map, output)) throw UsageError("-o and --map must each name a different file");
  try {
    const gltf::Imported imported = readClips(input, {arguments.values("--timeline"), arguments.has("--rig")});
    refuseToOverwrite(imported.files, {output, map});
    for (const std::string& warning : imported.warnings) logWarning(displayName(input) + ": " + warning);
    if (!map.empty()) writeFile(map, imported.map);
    writeFile(output, imported.source);
    logDebug("wrote " + output + ": " + counted(imported.source.size(), "byte"));
  } catch (const gltf::BadModel& error) {
    throw Failure("cannot import " + displayName(input) + ": " + error.what());
  }
  return kSuccess;
}

}  // namespace

Command importCommand() {
  return {
      .name = "import",
      .summary = "Turn the animations of a glTF model into source",
      .options = {positional("MODEL", "A .gltf or .glb file"),
                  option("-o,--output", "OUT.tween", "Default: standard output"),
                  repeatable("--timeline", "NAME", "Only this animation, by the name of its timeline"),
                  flag("--rig", "Give every timeline the same parameters, and add one called rest with the rest pose"),
                  option("--map", "OUT.json", "Write the node index and the original name of each parameter")},
      .examples = {"tweenc import hero.glb -o hero.tween", "tweenc import hero.gltf --timeline Walk -o walk.tween",
                   "tweenc import hero.glb --rig --map hero.json -o hero.tween"},
      .run = importModel};
}

}  // namespace tweenc
