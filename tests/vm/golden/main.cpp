// Usage: tween-golden FIXTURES [midway|interrupted SNAPSHOT]
//
// Checks the golden hashes in every configuration. With SNAPSHOT it first saves the scene there, which is how the
// fixture of a new format version is made: `midway` gave v1/midway.tws, and `interrupted` gave v2/interrupted.tws.

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <utility>

#include "golden_scene.hpp"

namespace {

using tween::test::GoldenScene;

bool check(const std::string& name, std::uint64_t hash, std::uint64_t expected) {
  std::printf("%016" PRIX64 " %s  %s\n", hash, hash == expected ? "ok   " : "WRONG", name.c_str());
  return hash == expected;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tween::test;
  const std::string point = argc == 4 ? argv[2] : "";
  if (argc != 2 && point != "midway" && point != "interrupted") return 2;
  const std::string folder = argv[1];
  const tween::Program program = tween::Program::load(readFile(folder + "/v1/everything.twb")).value();
  if (argc == 4) {
    GoldenScene scene(program, {}, GoldenScene::kFew);
    if (point == "midway") {
      scene.playTo(GoldenScene::kMidway);
    } else {
      scene.playToInterruption();
    }
    std::ofstream file(argv[3], std::ios::binary);
    for (const std::uint8_t byte : scene.save()) file.put(static_cast<char>(byte));
  }

  const tween::Program motion = tween::Program::load(readFile(folder + "/v2/motion.twb")).value();
  const tween::Program clips = tween::Program::load(readFile(folder + "/v3/clips.twb")).value();
  std::vector<Config> configs = everyConfig();
  configs.push_back({.threads = 3});
  bool isRight = true;
  for (const Config& config : configs) {
    GoldenScene scene(program, config);
    isRight = check(config.name(), scene.playTo(GoldenScene::kFrames), kGoldenHash) && isRight;
    isRight = check("motion, " + config.name(), playMotion(motion, config), kGoldenMotionHash) && isRight;
    isRight = check("clips, " + config.name(), playClips(clips, config), kGoldenClipsHash) && isRight;
  }
  for (const auto& [name, hash] : {std::pair{"v1/midway.tws", kGoldenHashFromMidway},
                                   std::pair{"v2/interrupted.tws", kGoldenHashFromInterruption}}) {
    GoldenScene restored(program, {}, GoldenScene::kFew);
    restored.restoreMidway(readFile(folder + "/" + name));
    isRight = check(std::string("from ") + name, restored.playTo(GoldenScene::kFrames), hash) && isRight;
  }
  return isRight ? 0 : 1;
}
