// The packed keys of clips: exact, to a tolerance, and damaged.

#include "format/keys.hpp"

#include <tween/sample.hpp>

#include "api/access.hpp"
#include "clip_maker.hpp"
#include "format/serialize.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

std::vector<float> poseOf(const Timeline& clip, Time time) {
  std::vector<float> values(clip.fields().size(), 0.5F);
  sample(clip, time, values, values).value();
  return values;
}

std::vector<std::uint32_t> bitsOf(const std::vector<float>& values) {
  std::vector<std::uint32_t> bits(values.size());
  std::ranges::transform(values, bits.begin(), [](float value) { return std::bit_cast<std::uint32_t>(value); });
  return bits;
}

TEST(Keys, NumbersOfEveryWidthAndOrderComeBack) {
  Random random(1);
  std::vector<std::pair<std::uint64_t, unsigned>> numbers;
  format::BitWriter writer;
  for (int i = 0; i < 5000; ++i) {
    numbers.emplace_back(random.next() >> (10 + random.below(54)), random.below(54));
    writer.number(numbers.back().first, numbers.back().second);
  }
  const std::vector<std::uint8_t> bytes = std::move(writer).finish();
  format::BitReader reader(bytes);
  for (const auto& [number, order] : numbers) {
    std::uint64_t read = 0;
    reader.number(read, order);
    ASSERT_EQ(read, number) << order;
  }
  EXPECT_TRUE(reader.finished());
}

TEST(Keys, KeepEveryBit) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    ClipMaker maker(seed);
    for (const char* name : {"a", "b"}) maker.add(name, {.gapMs = 40});
    const Program packed = programOf(maker.source);
    const Program plain = programOf(maker.unpackable);
    ASSERT_EQ(packed.bytes()[4], 3);
    for (const char* name : {"a", "b"}) {
      for (int ms = 0; ms <= 600; ms += 10)
        ASSERT_EQ(bitsOf(poseOf(packed.timeline(name), milliseconds(ms))),
                  bitsOf(poseOf(plain.timeline(name), milliseconds(ms))))
            << seed;
    }
  }
}

TEST(Keys, JumpsKeepTheirPlaceAmongEvents) {
  std::string source = "timeline t { keys alpha { 0s: 0";
  for (int i = 1; i <= 40; ++i) source += ", " + std::to_string(i) + "s: " + std::to_string(i);
  Rig rig(source + " }; step; emit before; set alpha -1; emit between; set alpha -2; emit after }");
  ASSERT_EQ(detail::moduleOf(rig.program).rigs.size(), 1);
  std::vector<float> seen;
  rig.vm.onEvent([&](const Event&) { seen.push_back(rig.things[0].a); });
  rig.play("t");
  rig.tick(50);
  EXPECT_THAT(seen, ::testing::ElementsAre(40, -1, -2));
}

TEST(Keys, OfASmallModelTakeLessThanItsFloats) {
  ClipMaker maker(1);
  maker.add("walk", {.gapMs = 30, .lengthMs = 900, .isPlain = true});
  EXPECT_LT(programOf(maker.source).bytes().size(), 31 * (1 + 3 * 10) * sizeof(float));
}

TEST(Keys, StayWithinATolerance) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const double tolerance = std::array{1e-5, 1e-3, 0.03, 2.0}[seed % 4];
    ClipMaker maker(seed);
    maker.add("clip", {.gapMs = seed % 3 == 0 ? 200 : 20, .lengthMs = 1000, .isPlain = seed % 2 == 0});
    const Program exact = programOf(maker.source);
    const Compilation compiled = compile(maker.source, {.tolerance = tolerance});
    const Program thinned = Program::load(compiled.bytes).value();
    EXPECT_LT(compiled.bytes.size(), exact.bytes().size()) << seed;
    EXPECT_LE(compiled.worstError, tolerance);

    double worst = 0;
    for (int ms = 0; ms < 1000; ++ms) {
      // At the keys, between them, and just before them.
      for (const Time time : {milliseconds(ms), milliseconds(ms + 1) - Time::fromFlicks(20)}) {
        const std::vector<float> wanted = poseOf(exact.timelineAt(0), time);
        const std::vector<float> found = poseOf(thinned.timelineAt(0), time);
        for (std::size_t i = 0; i < found.size(); ++i) worst = std::max(worst, std::abs(double{found[i]} - wanted[i]));
      }
    }
    EXPECT_LE(worst, compiled.worstError) << seed;
    EXPECT_GT(worst, compiled.worstError / 2) << seed;
    for (const Time end : {0, 1}) EXPECT_EQ(poseOf(thinned.timelineAt(0), end), poseOf(exact.timelineAt(0), end));
  }
}

TEST(Keys, ThatJumpAreExactWhateverTheTolerance) {
  for (const char* jump : {"2s: 0.3 steps(1)", "1.00001s: 0.3"}) {
    const std::string source = "timeline t { keys alpha { 0s: 0, 1s: 0.1, " + std::string(jump) + ", 3s: 0.2 } }";
    const Compilation compiled = compile(source, {.tolerance = 5});
    EXPECT_EQ(compiled.worstError, 0);
    for (const Time time : {1.0, 1.5, 2.0})
      EXPECT_EQ(poseOf(Program::load(compiled.bytes).value().timelineAt(0), time),
                poseOf(programOf(source).timelineAt(0), time));
  }
  EXPECT_THAT(compile("", {.tolerance = -1}).diagnostics.at(0).message, ::testing::HasSubstr("tolerance"));
}

TEST(Keys, WithAnyBitChangedAreRefusedOrUnpackToWhatTheVerifierAccepts) {
  const std::vector<std::uint8_t> bytes = readFile(TWEEN_SOURCE_DIR "/tests/vm/fixtures/v3/clips.twb");
  const format::Module whole = format::decode(bytes).value();
  std::array<int, 2> counts{};
  for (const format::Timeline& clip : whole.timelines) {
    for (std::size_t bit = 0; bit < 8 * clip.keys.size(); ++bit) {
      std::vector<std::uint8_t> keys(clip.keys.begin(), clip.keys.end());
      keys[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      format::Module module = whole;
      module.timelines = {clip};
      module.timelines[0].keys = keys;
      const bool isSound = format::verify(module).ok();
      ++counts[isSound ? 1 : 0];
      if (!isSound) continue;
      format::Unpacked unpacked = format::unpack(module, module.timelines[0]);
      module.timelines = {std::move(unpacked.timeline)};
      module.constants = std::move(unpacked.constants);
      const Result<> verified = format::verify(module);
      ASSERT_TRUE(verified) << verified.error().message();
    }
  }
  EXPECT_THAT(counts, ::testing::Each(::testing::Gt(1000)));
}

}  // namespace
}  // namespace tween::test
