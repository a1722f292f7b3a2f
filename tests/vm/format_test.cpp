// What users have stored must open in every later version, and give the same bits.

#include <set>

#include "api/access.hpp"
#include "format/archive.hpp"
#include "golden_scene.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;

std::vector<std::uint8_t> fixture(const char* name) {
  return readFile(std::string(TWEEN_SOURCE_DIR "/tests/vm/fixtures/") + name);
}
Program everything() { return Program::load(fixture("v1/everything.twb")).value(); }

Program motion() { return Program::load(fixture("v2/motion.twb")).value(); }

template <class Table>
std::vector<std::string_view> namesIn(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const format::Description& entry : table) names.push_back(entry.name);
  return names;
}

TEST(Format, KeepsItsNumbers) {
  EXPECT_THAT(namesIn(format::kOpcodes),
              ElementsAre("tween", "repeat", "slerp", "cubic", "cubicQuat", "oklab", "path", "extern", "premultiplied",
                          "oklabPremultiplied", "turn", "facing", "facingPath", "spring", "springQuat", "follow"));
  EXPECT_THAT(namesIn(format::kOperators),
              ElementsAre("add", "sub", "mul", "div", "min", "max", "abs", "sqrt", "sin", "cos", "atan2", "ifZero",
                          "orElse", "nearest", "cycle", "cycleAngle", "floor", "round", "pow", "random", "period"));
  EXPECT_THAT(namesIn(format::kCurveKinds), ElementsAre("named", "power", "back", "elastic", "bezier", "steps",
                                                        "spring", "linear", "crossFade", "parameter", "extern"));
  std::uint32_t code = 0;
  EXPECT_EQ(detail::namedEaseName(code), "linear");
  for (const std::string family :
       {"quad", "cubic", "quart", "quint", "sine", "expo", "back", "elastic", "bounce", "circ"}) {
    for (const char* direction : {"In", "Out", "InOut", "OutIn"})
      EXPECT_EQ(detail::namedEaseName(++code), family + direction);
  }
}

TEST(Format, TheGoldenScenesUseEveryNumber) {
  std::set<std::string_view> opcodes;
  std::set<std::string_view> operators;
  std::set<std::string_view> curves;
  for (const Program& program : {everything(), motion()}) {
    const format::Module& module = detail::moduleOf(program);
    for (const format::Timeline& timeline : module.timelines) {
      for (const format::Instruction& instruction : timeline.instructions)
        opcodes.insert(describe(instruction.opcode).name);
      for (const format::Operation& operation : timeline.code) operators.insert(describe(operation.op).name);
    }
    for (const format::Curve& curve : module.curves) curves.insert(describe(curve.kind).name);
  }
  EXPECT_THAT(opcodes, ::testing::UnorderedElementsAreArray(namesIn(format::kOpcodes)));
  EXPECT_THAT(operators, ::testing::UnorderedElementsAreArray(namesIn(format::kOperators)));
  EXPECT_THAT(curves, ::testing::UnorderedElementsAreArray(namesIn(format::kCurveKinds)));
}

TEST(Golden, EverySchedulerAndTargetGivesTheHash) {
  for (const Config& config : everyConfig()) {
    EXPECT_EQ(GoldenScene(everything(), config).playTo(GoldenScene::kFrames), kGoldenHash) << config.name();
  }
}

TEST(Golden, SeveralThreadsGiveTheHash) {
  EXPECT_EQ(GoldenScene(everything(), {.threads = 3}).playTo(GoldenScene::kFrames), kGoldenHash);
}

TEST(Golden, TheSourceOfVersion1GivesTheHash) {
  const std::vector<std::uint8_t> source = fixture("v1/everything.tween");
  EXPECT_EQ(GoldenScene(programOf({source.begin(), source.end()}), {}).playTo(GoldenScene::kFrames), kGoldenHash);
}

TEST(Golden, Version2GivesItsHashOnEverySchedulerAndTargetAndFromItsSource) {
  ASSERT_EQ(motion().bytes()[4], 2);
  for (const Config& config : everyConfig())
    EXPECT_EQ(playMotion(motion(), config), kGoldenMotionHash) << config.name();
  const std::vector<std::uint8_t> source = fixture("v2/motion.tween");
  EXPECT_EQ(playMotion(programOf({source.begin(), source.end()}), {}), kGoldenMotionHash);
}

TEST(Format, IsVersion1UnlessAProgramNeedsMore) {
  EXPECT_EQ(programOf("timeline t(x: float) { channel a; to alpha sin(x) over 1s quadIn }").bytes()[4], 1);
  for (const char* body : {"takeOver", "channel a fade 1s", "set alpha floor(x)", "to alpha 1 over 1s circIn",
                           "to alpha 1 over 1s steps(2, jumpBoth)", "to color 1 over 1s in premultiplied"})
    EXPECT_EQ(programOf(std::string("timeline t(x: float) {") + body + "}").bytes()[4], 2) << body;
}

TEST(Golden, TheClipsOfVersion3GiveTheSameBitsEverywhere) {
  const Program clips = Program::load(fixture("v3/clips.twb")).value();
  ASSERT_EQ(clips.bytes()[4], 3);
  for (const Config& config : everyConfig()) EXPECT_EQ(playClips(clips, config), kGoldenClipsHash) << config.name();
}

TEST(Golden, TheSnapshotOfVersion1GoesOn) {
  GoldenScene scene(everything(), {}, GoldenScene::kFew);
  scene.restoreMidway(fixture("v1/midway.tws"));
  EXPECT_EQ(scene.playTo(GoldenScene::kFrames), kGoldenHashFromMidway);
}

TEST(Golden, TheSnapshotOfVersion2GoesOn) {
  const std::vector<std::uint8_t> snapshot = fixture("v2/interrupted.tws");
  ASSERT_EQ(snapshot.at(4), 2);
  for (const Config& config : everyConfig()) {
    GoldenScene scene(everything(), config, GoldenScene::kFew);
    scene.restoreMidway(snapshot);
    EXPECT_EQ(scene.playTo(GoldenScene::kFrames), kGoldenHashFromInterruption) << config.name();
  }
}

TEST(Golden, TheSnapshotOfVersion2KeepsItsHandlesAndOwesOneEnd) {
  // A host may have stored these beside the snapshot. Each has its id above its generation, and follows the burst.
  constexpr Handle kNamed{std::uint64_t{1000} << 32 | 1001};
  constexpr Handle kCurves{std::uint64_t{1001} << 32 | 1002};
  GoldenScene scene(everything(), {}, GoldenScene::kFew);
  scene.restoreMidway(fixture("v2/interrupted.tws"));
  Vm& vm = scene.world().vm;
  EXPECT_EQ(vm.now(), milliseconds(900));
  EXPECT_EQ(vm.info(kNamed).value().timeline, "named");
  EXPECT_EQ(vm.info(kNamed).value().elapsed, milliseconds(900));

  vm.tick(milliseconds(100)).value();
  EXPECT_TRUE(vm.events().empty());
  ASSERT_EQ(vm.ends().size(), 1);
  const End end = vm.ends()[0];
  EXPECT_EQ(std::tie(end.handle, end.entity, end.time, end.state),
            std::tuple(kCurves, Entity{1}, milliseconds(900), State::kFinished));
  // `named` is 0.3 s into its mirrored cycle. `shake` is back at its start.
  EXPECT_NEAR(scene.world().things[0].x, -7 + 307 * 0.4 / 0.7, 1e-3);
  EXPECT_EQ(vm.playbackCount(), 3);
}

std::vector<std::uint8_t> fromVersion(std::uint32_t version, const std::vector<std::uint8_t>& bytes) {
  const format::Envelope envelope{{bytes[0], bytes[1], bytes[2], bytes[3]}, version, ""};
  return format::seal(envelope, std::span(bytes).subspan(format::kHeaderSize,
                                                         bytes.size() - format::kHeaderSize - format::kChecksumSize));
}

TEST(Format, RefusesTwoParametersOfOneName) {
  const Program program = programOf("timeline t(a: float, b: float) { to alpha a from b over 1s }");
  format::Module module = format::decode(program.bytes()).value();
  module.timelines[0].parameters[1].name = "a";
  EXPECT_TRUE(fails(Program::load(format::encode(module)), ErrorCode::kInvalidData, "two parameters"));
}

TEST(Format, AFileFromANewerVersionSaysSo) {
  const Program program = programOf("timeline nothing {}");
  EXPECT_TRUE(fails(Program::load(fromVersion(4, {program.bytes().begin(), program.bytes().end()})),
                    ErrorCode::kNewerVersion, "newer"));
  Vm vm;
  EXPECT_TRUE(fails(vm.restore(fromVersion(3, *vm.save()), program), ErrorCode::kNewerVersion, "newer"));
}

}  // namespace
}  // namespace tween::test
