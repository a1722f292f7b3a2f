// Small cases in which the frame rate or the scheduler could show in a field. Neither may.

#include <bit>

#include "rig.hpp"

namespace tween::test {
namespace {

/// Ways of cutting one second into ticks.
constexpr std::array kTickCounts{1, 2, 4, 10, 60};

void runASecond(Rig& rig, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) rig.tick(Time::fromFlicks(Time::kFlicksPerSecond / ticks));
}

/// Pauses `slide` at x = 5. Then `rival` writes 500, and at 0.6 s a callback resumes and stops `slide`.
float xAfterResumingAndStopping(const char* rival, bool isRivalLater, bool cancels, int ticks, Scheduler scheduler) {
  Rig rig(std::string("timeline slide { to translateX 10 over 1s }\n timeline bell { emit ring after 0.6s }\n") +
              "timeline rival { " + rival + "; step 9s }",
          2, {scheduler});
  if (!isRivalLater) rig.play("rival", 0, {.delay = 0.5});
  const Handle slide = rig.play("slide");
  rig.tick(0.5);
  rig.vm.pause(slide).value();
  if (isRivalLater) rig.play("rival");
  rig.vm.onEvent([&](const Event&) {
    rig.vm.resume(slide).value();
    (cancels ? rig.vm.cancel(slide) : rig.vm.pause(slide)).value();
  });
  rig.play("bell", 1);
  runASecond(rig, ticks);
  return rig.things[0].x;
}

TEST(SameBits, ResumingAndStoppingInOneMomentLeavesTheFieldsAsTheyStand) {
  for (const char* rival : {"set translateX 500 after 0.2s", "to translateX 500 over 0.2s"}) {
    for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kMixer}) {
      for (const int variant : {0, 1, 2, 3}) {
        for (const int ticks : kTickCounts) {
          ASSERT_EQ(xAfterResumingAndStopping(rival, variant % 2 == 0, variant < 2, ticks, scheduler), 500)
              << rival << ", variant " << variant << ", in " << ticks << " ticks";
        }
      }
    }
  }
}

TEST(SameBits, TheAdditiveOutputOfAnIntegerDoesNotDependOnTheTicks) {
  struct Body {
    int x = 0;
    float shake = 0;
  };
  std::vector<float> outputs;
  for (const int ticks : kTickCounts) {
    Rig rig(R"(timeline move { to translateX 0.4 over 0.2s; step 9s }
      timeline shake { additive; adjust translateX 0.001 over 2s })");
    std::array<Body, 1> bodies{};
    rig.vm.bind("Transform", bodies, {{"x", &Body::x, &Body::shake}}).value();
    rig.play("move");
    rig.play("shake");
    runASecond(rig, ticks);
    EXPECT_NEAR(bodies[0].shake, 0.0005F, 1e-6F);
    outputs.push_back(bodies[0].shake);
  }
  EXPECT_THAT(outputs, ::testing::Each(outputs[0]));
}

TEST(SameBits, ADoubleUnderALayerThatComesBackToNothingDoesNotDependOnTheTicks) {
  struct Body {
    double x = 7.7;
  };
  std::vector<double> values;
  for (const int ticks : kTickCounts) {
    Rig rig("timeline shake { additive; adjust translateX 1 over 0.5s; pingPong }");
    std::array<Body, 1> bodies{};
    rig.vm.bind("Transform", bodies, {{"x", &Body::x}}).value();
    rig.play("shake");
    runASecond(rig, ticks);
    EXPECT_NEAR(bodies[0].x, 7.7, 1e-6);
    values.push_back(bodies[0].x);
  }
  EXPECT_THAT(values, ::testing::Each(values[0]));
}

TEST(SameBits, WhereAPlaybackMeetsItselfATweenUnderWayStandsAgainstOneThatEnds) {
  for (const Config& config : everyConfig()) {
    for (const bool hasCompany : {false, true}) {
      for (const int ticks : kTickCounts) {
        Rig rig(R"(timeline spin { to rotation 1 over 9s }
          timeline twice(other: entity) { to translateX 8 from 0 over 2s; to translateX 50 over 1s on other })",
                1, config);
        if (hasCompany) rig.play("spin");
        rig.vm.play(rig.program.timeline("twice"), 0, {Value::fromEntity(0)}).value();
        runASecond(rig, ticks);
        ASSERT_EQ(rig.things[0].x, 4) << ticks << " ticks";
      }
    }
  }
}

TEST(SameBits, AKeptPlaybackThatNamesAnEntityTwiceOrdersItsWritesWhenItRunsAgain) {
  for (const Config& config : everyConfig()) {
    for (const int ticks : kTickCounts) {
      Rig rig(
          "timeline twice(other: entity) { to translateX 8 over 0.8s; to translateX 50 over 0.6s on other; step 1s }",
          1, config);
      const Handle twice =
          rig.vm.play(rig.program.timeline("twice"), 0, {Value::fromEntity(0)}, {.keep = true}).value();
      rig.tick(2);
      rig.vm.seek(twice, 0).value();
      runASecond(rig, ticks);
      ASSERT_EQ(rig.things[0].x, 8) << ticks << " ticks";
    }
  }
}

TEST(SameBits, AZeroHasOneSignUnderEveryScheduler) {
  // At 5 ms the ease crosses zero, and the sign of that zero decides the sign of the field's.
  std::vector<std::uint32_t> bits;
  for (const Config& config : everyConfig()) {
    Rig rig("timeline t(size: float) { to translateX -7 from -11 * size over 200ms elasticIn }", 1, config);
    rig.vm.play(rig.program.timeline("t"), 0, {0.0}).value();
    rig.tick(milliseconds(5));
    EXPECT_NEAR(rig.things[0].x, 0, 1e-5F);
    bits.push_back(std::bit_cast<std::uint32_t>(rig.things[0].x));
  }
  EXPECT_THAT(bits, ::testing::Each(bits[0]));
}

}  // namespace
}  // namespace tween::test
