// Lengths, `index`, `count` and `random`.

#include <algorithm>
#include <numeric>
#include <set>
#include <tween/sample.hpp>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kHop = R"(
  timeline hop(length: time = 1s) { adjust translateY 8 over length / 3 quadOut; emit top after length / 3; pingPong 1 }
)";

/// A body that uses `a`, `b` and `reach` in every place that takes a time.
constexpr const char* kBody = R"({
  to translateX reach over reach / 200 * 1s sineIn
  keys alpha over a + b { 0%: 0, 30%: 1, 100%: 0.5 }
  run hop(a) times 3 for max(a, b) after b / 7
  step b emit there
  label back
  to translateX 0 with spring(a, 0.25)
  loop 1
})";

TEST(Lengths, PlayAsIfTheyHadBeenWrittenInTheSource) {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    const int a = 1 + random.below(2000);
    const int b = random.below(2000);
    const int reach = random.below(500);
    Rig given(std::string(kHop) + "timeline t(a: time = 1s, b: time = 2s, reach: float = 9)" + kBody);
    Rig written(std::string(kHop) + "const a = " + std::to_string(a) + "ms\nconst b = " + std::to_string(b) +
                "ms\nconst reach = " + std::to_string(reach) + "\ntimeline t" + kBody);
    const Handle first =
        given.vm.play(given.program.timeline("t"), 0, {a / 1e3, Value::fromTime(b / 1e3), reach * 1.0}).value();
    const Handle second = written.play("t");
    ASSERT_EQ(given.info(first).length, written.info(second).length);
    ASSERT_EQ(given.info(first).labels[0].time, written.info(second).labels[0].time);
    for (const Time dt = given.info(first).length.seconds() / 37; !given.vm.isIdle();) {
      given.tick(dt);
      written.tick(dt);
      ASSERT_EQ(given.hash(), written.hash()) << a << ' ' << b << ' ' << reach;
      ASSERT_TRUE(std::ranges::equal(given.vm.events(), written.vm.events(), {}, &Event::time, &Event::time));
    }
  }
}

TEST(Lengths, ThatKeepChangingInACrowdGiveTheBitsOfTheScalarMixer) {
  constexpr const char* kBeats = R"(
    timeline beat(a: time = 1s, b: time = 0s) {
      channel move
      to translateXY (9, 5) from (0, 0) over a quadInOut after b
      to alpha 0 from 1 over a / 2
      emit half after a / 2
      emit late after b
      step
      to alpha 1 over b
    }
    timeline chase(a: time = 1s, b: time = 0s, prey: entity) { channel move; to translateX track prey over a after b }
    timeline clash(a: time = 0.1s, b: time = 0s) { channel move; to alpha 0 over a; to alpha 1 over b after 0.3s })";
  constexpr std::size_t kMany = 200;
  const auto run = [&](Scheduler scheduler) {
    Rig rig(kBeats, kMany + 1, {scheduler});
    Random random(5);
    Checkpoint checkpoint;
    std::vector<std::uint64_t> seen;
    for (int frame = 0; frame < 120; ++frame) {
      for (int i = 0; i < 20; ++i) {
        const char* const name = std::array{"beat", "beat", "chase", "clash"}[random.below(4)];
        std::vector<Argument> arguments{(1 + random.below(600)) / 1e3, random.below(3) * random.below(200) / 1e3};
        if (name == std::string_view("chase")) arguments.emplace_back(Value::fromEntity(kMany));
        const PlayOptions options{.times = 1 + random.below(3), .pingPong = random.below(2) == 0};
        seen.push_back(rig.vm.play(rig.program.timeline(name), random.below(kMany), arguments, options).ok());
      }
      rig.things[kMany].x += 1;
      if (frame == 20) rig.vm.save(checkpoint).value();
      if (frame == 90) rig.vm.restore(checkpoint).value();
      rig.tick(0.025);
      seen.push_back(rig.hash());
      for (const Event& event : rig.vm.events()) seen.push_back(event.time.flicks() + event.name[0]);
    }
    return seen;
  };
  const std::vector<std::uint64_t> expected = run(Scheduler::kMixer);
  EXPECT_GT(std::ranges::count(expected, 0), 100) << "too few plays were refused";
  for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kPool, Scheduler::kLockstep})
    EXPECT_EQ(run(scheduler), expected);
}

TEST(Lengths, ThatWouldHaveBeenAnErrorInTheSourceAreRefused) {
  Rig rig(R"(timeline t(a: time = 1s) { to alpha 0 over a; to alpha 1 over 1s after 1s }
             timeline counted(a: time = 1s) { adjust alpha 1 over 1s; loop a / 1s })");
  const Timeline t = rig.program.timeline("t");
  EXPECT_TRUE(rig.vm.play(t, 0, {0.5}));
  EXPECT_TRUE(fails(rig.vm.play(t, 0, {-0.5}), ErrorCode::kInvalidArgument, "negative"));
  EXPECT_TRUE(fails(rig.vm.play(t, 0, {1.5}), ErrorCode::kInvalidArgument, "overlap"));
  EXPECT_TRUE(fails(rig.vm.play(t, 0, {1e9}), ErrorCode::kInvalidArgument, "100 days"));
  EXPECT_TRUE(fails(rig.vm.play(t, 0, {Value(1, 2)}), ErrorCode::kInvalidArgument, "wrong type"));
  EXPECT_TRUE(fails(rig.vm.setArgument(rig.play("t"), "a", 0.5), ErrorCode::kNotAllowed));
  EXPECT_TRUE(rig.vm.play(rig.program.timeline("counted"), 0, {1}));
  EXPECT_TRUE(fails(rig.vm.play(rig.program.timeline("counted"), 0, {2}), ErrorCode::kInvalidArgument, "fixed"));
}

TEST(Lengths, LastThroughAReloadAndReachImmediateMode) {
  Rig rig("timeline t(a: time = 1s) { to translateX 100 from 0 over a }");
  rig.vm.play(rig.program.timeline("t"), 0, {4}).value();
  rig.tick(1);
  const Program edited = programOf("timeline t(a: time = 1s) { to translateX 100 from 0 over a * 2 }");
  EXPECT_TRUE(rig.vm.reload(rig.program, edited).value().cancelled.empty());
  rig.tick(1);
  EXPECT_EQ(rig.things[0].x, 25);

  std::array values{0.0F};
  sample(edited.timeline("t"), 2, {}, values, std::array{Argument(4)}).value();
  EXPECT_EQ(values[0], 25);
}

std::vector<Entity> everyone(const Rig& rig) {
  std::vector<Entity> entities(rig.things.size());
  std::iota(entities.begin(), entities.end(), 0);
  return entities;
}

TEST(Place, IsThatOfAPlayMany) {
  Rig rig("timeline t { set translateXY (index, count) after index * 1s }", 3);
  rig.vm.playMany(rig.program.timeline("t"), std::array<Entity, 3>{2, 0, 1}).value();
  rig.tick(1);
  EXPECT_EQ(std::tie(rig.things[0].x, rig.things[0].y, rig.things[1].y, rig.things[2].y), std::tuple(1, 3, 0, 3));
}

TEST(RandomDraws, AreUniformAndTheirPartsIndependent) {
  constexpr int kCount = 8000;
  Rig rig("timeline t { set translateXY random((0, 10), (4, 14)) }", kCount);
  rig.vm.playMany(rig.program.timeline("t"), everyone(rig)).value();
  rig.tick(0);
  std::array<int, 16> cells{};
  for (const Thing& thing : rig.things)
    ++cells.at(static_cast<std::size_t>(thing.x) * 4 + static_cast<std::size_t>(thing.y - 10));
  // Four standard deviations.
  for (const int count : cells) EXPECT_NEAR(count, kCount / 16.0, 87);
}

TEST(RandomDraws, DifferByPlayAndComeAgainWithASeedOrASnapshot) {
  const auto draw = [](Rig& rig, const PlayOptions& options = {}) {
    rig.play("t", 0, options);
    rig.tick(0);
    return rig.things[0].x;
  };
  constexpr const char* kDraws = "timeline t { set translateX random(0, 1) }";
  Rig rig(kDraws);
  Rig same(kDraws);
  Rig other(kDraws, 4, {.options = {.seed = 1}});
  const float first = draw(rig);
  EXPECT_EQ(draw(same), first);
  EXPECT_NE(draw(other), first);
  const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
  const float second = draw(rig);
  EXPECT_NE(second, first);
  other.vm.restore(snapshot, other.program).value();
  EXPECT_EQ(draw(other), second);
  const float seeded = draw(rig, {.seed = 7});
  EXPECT_EQ(draw(other, {.seed = 7}), seeded);
  EXPECT_NE(draw(rig, {.index = 1, .seed = 7}), seeded);

  std::array values{0.0F};
  sample(rig.program.timeline("t"), 0, {}, values, {}, {.seed = 7}).value();
  EXPECT_EQ(values[0], seeded);
}

TEST(RandomDraws, DifferByPlaceAndCycleButAMirroredCycleHasItsForwardOnes) {
  const Program program = programOf(R"(
    timeline one { to translateX random(0, 1) from random(0, 1) over 1s }
    timeline nested { run one times 2; step; run one; loop }
    timeline mirrored { run one; pingPong })");
  const auto at = [&](const char* name, double time) {
    std::array values{0.0F};
    sample(program.timeline(name), time, {}, values).value();
    return values[0];
  };
  std::set<float> seen;
  for (int i = 0; i < 12; ++i) seen.insert(at("nested", i + 0.25));
  EXPECT_EQ(seen.size(), 12);
  EXPECT_EQ(at("mirrored", 0.25), at("mirrored", 1.75));
  EXPECT_EQ(at("mirrored", 2.25), at("mirrored", 3.75));
}

TEST(RandomDraws, CannotBeSummedByARepeatGivenAtPlay) {
  Rig rig("timeline t { adjust translateX random(1, 2) over 1s }");
  EXPECT_TRUE(fails(rig.vm.play(rig.program.timeline("t"), 0, {.times = 2}), ErrorCode::kNotAllowed, "random"));
  EXPECT_TRUE(fails(rig.vm.setTimes(rig.play("t"), 2), ErrorCode::kNotAllowed, "random"));
}

}  // namespace
}  // namespace tween::test
