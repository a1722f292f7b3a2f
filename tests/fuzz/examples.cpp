#include "examples.hpp"

#include <filesystem>
#include <set>

#include "format/archive.hpp"
#include "game.hpp"
#include "targets.hpp"
#include "tween/compiler.hpp"
#include "tween/text.hpp"

namespace tween::fuzz {
namespace {

std::set<std::filesystem::path> filesEndingIn(std::string_view extension) {
  std::set<std::filesystem::path> paths;
  for (const char* folder :
       {"/examples", "/stdlib/std", "/tests/fuzz/seeds", "/tests/language/control", "/tests/language/curves",
        "/tests/language/layers", "/tests/language/timelines", "/tests/vm/fixtures/v3"}) {
    for (const auto& entry : std::filesystem::directory_iterator(std::string(TWEEN_SOURCE_DIR) + folder)) {
      if (entry.path().extension() == extension) paths.insert(entry.path());
    }
  }
  return paths;
}

std::string contentsOf(Bytes sealed) {
  return std::string(
      asText(sealed.subspan(format::kHeaderSize, sealed.size() - format::kHeaderSize - format::kChecksumSize)));
}

std::string snapshotOf(const Program& program, unsigned seed) {
  Game game(program, seed);
  const std::vector<Timeline> timelines = program.timelines();
  for (std::size_t i = 0; i < 2 && !timelines.empty(); ++i) {
    game.start(timelines[(seed + i) * 7 % timelines.size()]);
    game.act(1);
  }
  return contentsOf(game.vm().save().value());
}

/// Snapshots of version 2, as far as the program can give them: after a burst, and after an onComplete has thrown.
std::vector<std::string> rareSnapshotsOf(const Program& program, unsigned seed) {
  std::vector<std::string> found;
  const auto take = [&](Game& game) {
    std::string contents = contentsOf(game.vm().save().value());
    if (snapshotVersionOf(asBytes(contents)) == 1) return false;
    found.push_back(std::move(contents));
    return true;
  };
  const std::vector<Timeline> timelines = program.timelines();
  if (timelines.empty()) return found;
  Game sparse(program, seed);
  const Timeline& chosen = timelines[seed % timelines.size()];
  sparse.burst(chosen);
  sparse.start(chosen);
  sparse.vm().tick(0.05).value();
  take(sparse);

  Game interrupted(program, seed);
  for (const Timeline& timeline : timelines) interrupted.start(timeline);
  for (int i = 0; i < 20; ++i) {
    if (!interrupted.tickUntilEvent(10) || take(interrupted)) break;
  }
  return found;
}

}  // namespace

const std::map<std::string, Program>& examplePrograms() {
  static const std::map<std::string, Program> programs = [] {
    std::map<std::string, Program> compiled;
    for (const auto& path : filesEndingIn(".tween"))
      compiled[path.filename().string()] = Program::load(compileFile(path).bytes).value();
    const std::string clips = TWEEN_SOURCE_DIR "/tests/vm/fixtures/v3/clips.tween";
    compiled["thinned.tween"] = Program::load(compileFile(clips, {.tolerance = 0.01}).bytes).value();
    return compiled;
  }();
  return programs;
}

std::vector<std::string> seedsFor(std::string_view target) {
  std::vector<std::string> seeds;
  if (target == "source" || target == "editor" || target == "scene") {
    for (const auto& path : filesEndingIn(target == "scene" ? ".scene" : ".tween"))
      seeds.push_back(readSource(path).value());
  }
  for (const auto& example : examplePrograms()) {
    const Program& program = example.second;
    if (target == "bytecode") seeds.push_back(contentsOf(program.bytes()));
    for (int i = 0; target == "snapshot" && i < 2; ++i) {
      seeds.push_back(std::string(asText(program.bytes())) + snapshotOf(program, static_cast<unsigned>(seeds.size())));
    }
    if (target != "snapshot") continue;
    for (const std::string& contents : rareSnapshotsOf(program, static_cast<unsigned>(seeds.size())))
      seeds.push_back(std::string(asText(program.bytes())) + contents);
  }
  return seeds;
}

}  // namespace tween::fuzz
