// Usage: tween-golden FIXTURES [midway|interrupted SNAPSHOT]
//        tween-golden FIXTURES save|resume FOLDER
//
// Checks the golden hashes in every configuration. With SNAPSHOT it first saves the scene there, which is how the
// fixture of a new format version is made: `midway` gave v1/midway.tws, and `interrupted` gave v2/interrupted.tws.
//
// `save` only writes those two snapshots, and `resume` only checks the hashes from them on, so that the builds for two
// platforms can exchange them. To save `interrupted`, a callback throws, so the VM must be built with exceptions.

#include <cinttypes>
#include <cstdio>
#include <fstream>

#include "golden_scene.hpp"

namespace tween::test {
namespace {

bool check(const std::string& name, std::uint64_t hash, std::uint64_t expected) {
  std::printf("%016" PRIX64 " %s  %s\n", hash, hash == expected ? "ok   " : "WRONG", name.c_str());
  return hash == expected;
}

bool save(const Program& program, bool isMidway, const std::string& path) {
  GoldenScene scene(program, {}, GoldenScene::kFew);
  if (isMidway) {
    scene.playTo(GoldenScene::kMidway);
  } else {
    scene.playToInterruption();
  }
  std::ofstream file(path, std::ios::binary);
  for (const std::uint8_t byte : scene.save()) file.put(static_cast<char>(byte));
  if (!file.flush()) std::printf("cannot write %s\n", path.c_str());
  return file.good();
}

bool resume(const Program& program, const std::string& path, std::uint64_t hash) {
  GoldenScene restored(program, {}, GoldenScene::kFew);
  restored.restoreMidway(readFile(path));
  return check("from " + path, restored.playTo(GoldenScene::kFrames), hash);
}

bool checkAll(const Program& program, const std::string& folder) {
  const Program motion = Program::load(readFile(folder + "/v2/motion.twb")).value();
  const Program clips = Program::load(readFile(folder + "/v3/clips.twb")).value();
  std::vector<Config> configs = everyConfig();
#ifndef __EMSCRIPTEN__
  configs.push_back({.threads = 3});
#endif
  bool isRight = true;
  for (const Config& config : configs) {
    GoldenScene scene(program, config);
    isRight = check(config.name(), scene.playTo(GoldenScene::kFrames), kGoldenHash) && isRight;
    isRight = check("motion, " + config.name(), playMotion(motion, config), kGoldenMotionHash) && isRight;
    isRight = check("clips, " + config.name(), playClips(clips, config), kGoldenClipsHash) && isRight;
  }
  isRight = resume(program, folder + "/v1/midway.tws", kGoldenHashFromMidway) && isRight;
  return resume(program, folder + "/v2/interrupted.tws", kGoldenHashFromInterruption) && isRight;
}

}  // namespace
}  // namespace tween::test

int main(int argc, char** argv) {
  using namespace tween::test;
  const std::string mode = argc == 4 ? argv[2] : "";
  const bool isExchange = mode == "save" || mode == "resume";
  if (argc != 2 && !isExchange && mode != "midway" && mode != "interrupted") return 2;
  const std::string folder = argv[1];
  const tween::Program program = tween::Program::load(readFile(folder + "/v1/everything.twb")).value();
  if (isExchange) {
    const std::string midway = argv[3] + std::string("/midway.tws");
    const std::string interrupted = argv[3] + std::string("/interrupted.tws");
    if (mode == "save") return save(program, true, midway) && save(program, false, interrupted) ? 0 : 1;
    const bool isRight = resume(program, midway, kGoldenHashFromSaved);
    return resume(program, interrupted, kGoldenHashFromInterruption) && isRight ? 0 : 1;
  }
  if (argc == 4 && !save(program, mode == "midway", argv[3])) return 1;
  return checkAll(program, folder) ? 0 : 1;
}
