// After a reload a playback drives the fields of its new timeline, and loses nothing that it knew of the others.

#include "rig.hpp"

namespace tween::test {
namespace {

TEST(ReloadFields, ALayerThatHadNotBegunAddsItsOffsetIfNowItHas) {
  Rig rig("timeline shake { additive; adjust translateX 8 over 1s after 1s }");
  rig.things[0].x = 100;
  const Handle shake = rig.play("shake");
  rig.tick(0.25);
  rig.vm.reload(rig.program, programOf("timeline shake { additive; adjust translateX 8 over 1s }")).value();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 104);
  rig.vm.cancel(shake).value();
  EXPECT_EQ(rig.things[0].x, 100);
}

TEST(ReloadFields, AFieldThatIsNewToAPlaybackIsReadWithoutTheOffsetsOfLayers) {
  const std::string lift = "timeline lift { additive; adjust translateX 50 over 0.1s; step 9s }\n";
  Rig rig(lift + "timeline move { to alpha 0 over 1s }");
  rig.play("lift");
  rig.play("move");
  rig.tick(0.25);
  rig.vm.reload(rig.program, programOf(lift + "timeline move { adjust translateX 8 over 1s }")).value();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 4 + 50);
}

TEST(ReloadFields, APlaybackKeptAtItsBeginningDrivesItsNewFieldsWhenItTurnsRound) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline panel { to translateX 8 over 1s }", 1, config);
    const Handle panel = rig.play("panel", 0, {.speed = -1, .keep = true});
    rig.tick(2);
    rig.vm.reload(rig.program, programOf("timeline panel { to translateY 8 over 1s }")).value();
    rig.tick(1);
    rig.vm.setSpeed(panel, 1).value();
    rig.tick(0);
    rig.tick(0.5);
    ASSERT_EQ(rig.things[0].y, 4) << config.name();
  }
}

TEST(ReloadFields, APlaybackKeptAtItsBeginningKnowsWhereItsNewFieldsStandWhenItGoesOnBelowZero) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline panel { to translateX 8 over 1s }", 1, config);
    rig.things[0].y = 3;
    const Handle panel = rig.play("panel", 0, {.speed = -1, .keep = true});
    rig.tick(2);
    rig.vm.reload(rig.program, programOf("timeline panel { adjust translateY 8 over 1s }")).value();
    rig.vm.setTimes(panel, kForever).value();
    rig.tick(0);
    ASSERT_EQ(rig.things[0].y, 3) << config.name();
    rig.tick(0.5);
    ASSERT_EQ(rig.things[0].y, 3 - 4) << config.name();
  }
}

TEST(ReloadFields, AFieldThatComesToBeSharedStaysWithThePlaybackPlayedLater) {
  const std::string others = "timeline later { to translateX 8 over 1s }\n timeline bell { emit ring }\n";
  for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kMixer}) {
    Rig rig(others + "timeline earlier { to alpha 0 over 1s }", 1, {scheduler});
    rig.play("earlier");
    rig.play("later");
    rig.tick(0.25);
    const Program edited = programOf(others + "timeline earlier { to translateX 500 over 1s }");
    rig.vm.reload(std::exchange(rig.program, edited), edited).value();
    std::vector<float> seen;
    rig.vm.onEvent([&](const Event&) { seen.push_back(rig.things[0].x); });
    rig.play("bell");
    rig.tick(0);
    EXPECT_THAT(seen, ::testing::ElementsAre(2)) << Config{scheduler}.name();
    EXPECT_EQ(rig.things[0].x, 2);
  }
}

TEST(ReloadFields, AnIntegerUnderALayerKeepsItsFraction) {
  struct Pixel {
    int x = 0;
  };
  for (const bool reloads : {false, true}) {
    Rig rig(R"(timeline place { set translateX 10.4 after 0.1s }
      timeline nudge { additive; adjust translateX 0.6 over 1s })");
    std::array<Pixel, 1> pixels{};
    rig.vm.bind("Transform", pixels, {{"x", &Pixel::x}}).value();
    rig.play("nudge");
    rig.play("place");
    rig.tick(0.25);
    if (reloads) rig.vm.reload(rig.program, Program::load(rig.program.bytes()).value()).value();
    rig.tick(0.25);
    // 10.4 + 0.3, rounded.
    EXPECT_EQ(pixels[0].x, 11) << (reloads ? "with" : "without") << " a reload";
  }
}

}  // namespace
}  // namespace tween::test
