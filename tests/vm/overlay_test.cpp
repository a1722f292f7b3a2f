// What the scenes of tests/language/layers cannot show: other kinds of field, errors, reload and immediate mode.

#include <tween/sample.hpp>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kOverlays = R"(
  timeline slide { to translateX 100 from 0 over 1s }
  timeline double { overlay; set translateX start * 2; step 1s }
  timeline lift { additive; adjust translateX 3 over 0s; step 2s }
  timeline both { to translateX 10 from 10 over 1s; overlay adjust translateX 4 over 1s }
)";

TEST(Overlay, LeavesEveryBitOfADoubleAndOfALargeInteger) {
  struct Wide {
    double x = 0.1;
    std::int64_t y = (std::int64_t{1} << 60) + 1;
  };
  const Program program = programOf("timeline t { overlay; to translateXY start * 0.5 over 1s }");
  for (const bool isCancelled : {false, true}) {
    std::vector<Wide> wides(1);
    Vm vm;
    vm.bind("Transform", wides, {{"x", &Wide::x}, {"y", &Wide::y}}).value();
    const Handle handle = vm.play(program.timeline("t"), 0).value();
    vm.tick(0.5).value();
    EXPECT_NEAR(wides[0].x, 0.075, 1e-7);
    EXPECT_EQ(wides[0].y, std::int64_t{3} << 58);
    if (isCancelled) vm.cancel(handle).value();
    vm.tick(isCancelled ? 0 : 1).value();
    EXPECT_EQ(std::tie(wides[0].x, wides[0].y), std::tuple(Wide().x, Wide().y));
  }
}

TEST(Overlay, GoesToAnAdditiveOutputWhileTheFieldKeepsTheBase) {
  struct Body {
    float x = 5;
    float shown = 0;
  };
  const Program program = programOf(kOverlays);
  std::vector<Body> bodies(1);
  Vm vm;
  vm.bind("Transform", bodies, {{"x", &Body::x, &Body::shown}}).value();
  vm.play(program.timeline("double"), 0).value();
  vm.play(program.timeline("lift"), 0).value();
  vm.tick(0.25).value();
  EXPECT_EQ(std::tie(bodies[0].x, bodies[0].shown), std::tuple(5.0F, 11.0F));
  bodies[0].x = 7;
  vm.tick(0.25).value();
  EXPECT_EQ(std::tie(bodies[0].x, bodies[0].shown), std::tuple(7.0F, 13.0F));
  vm.tick(1).value();
  EXPECT_EQ(std::tie(bodies[0].x, bodies[0].shown), std::tuple(7.0F, 3.0F));
}

TEST(Overlay, CountsAsThePlaybacksOneRead) {
  Rig rig("timeline t { overlay set translateX start + 1; step 1s; adjust translateX 10 over 0s; step 1s }");
  rig.things[0].x = 5;
  rig.play("t");
  rig.tick(0.5);
  rig.things[0].x = 50;
  rig.tick(2);
  EXPECT_EQ(rig.things[0].x, 15);
}

TEST(Overlay, GoesOnThroughAReloadOverTheSameBase) {
  Rig rig(kOverlays);
  rig.things[0].x = 5;
  rig.play("double");
  rig.play("slide", 1, {.weight = 0.5});
  rig.tick(0.5);
  const Program edited = programOf(R"(timeline double { overlay; set translateX start * 3; step 1s }
                                      timeline slide { to translateX 200 from 0 over 1s })");
  EXPECT_TRUE(rig.vm.reload(rig.program, edited).value().cancelled.empty());
  rig.tick(0.25);
  EXPECT_EQ(std::tie(rig.things[0].x, rig.things[1].x), std::tuple(15.0F, 75.0F));
  rig.tick(1);
  EXPECT_EQ(std::tie(rig.things[0].x, rig.things[1].x), std::tuple(5.0F, 0.0F));
}

TEST(Overlay, KeptShowsUntilItIsReleased) {
  Rig rig(kOverlays);
  rig.things[0].x = 5;
  const Handle kept = rig.play("double", 0, {.keep = true});
  rig.tick(3);
  EXPECT_EQ(rig.things[0].x, 10);
  rig.vm.release(kept).value();
  rig.tick(0);
  EXPECT_EQ(rig.things[0].x, 5);
}

TEST(Weight, MovesLinearlyEvenWhilePaused) {
  Rig rig(kOverlays);
  const Handle slide = rig.play("slide", 0, {.weight = 1});
  rig.tick(0.5);
  rig.vm.pause(slide).value();
  rig.vm.setWeight(slide, 0, 2).value();
  rig.tick(0.5);
  EXPECT_EQ(rig.info(slide).weight, 0.75);
  EXPECT_EQ(rig.things[0].x, 37.5);
}

TEST(Weight, IsRefusedWhereItHasNoMeaning) {
  Rig rig(kOverlays);
  for (const char* name : {"slide", "both"})
    EXPECT_TRUE(fails(rig.vm.setWeight(rig.play(name), 0.5), ErrorCode::kNotAllowed, "plain statements"));
  const Handle overlay = rig.play("double");
  EXPECT_TRUE(rig.vm.setWeight(overlay, -1000));
  EXPECT_TRUE(fails(rig.vm.setWeight(overlay, 1001), ErrorCode::kInvalidArgument, "1000"));
  EXPECT_TRUE(fails(rig.vm.setWeight(overlay, 1, -1), ErrorCode::kInvalidArgument));
  EXPECT_TRUE(fails(rig.vm.play(rig.program.timeline("slide"), 0, {.weight = NAN}), ErrorCode::kInvalidArgument));
}

TEST(Overlay, InImmediateModeLiesOverTheFirstValues) {
  const Program program = programOf(kOverlays);
  const auto at = [&](const char* name, double time, const SampleOptions& options = {}) {
    std::array values{6.0F};
    sample(program.timeline(name), time, values, values, {}, options).value();
    return values[0];
  };
  EXPECT_EQ(at("double", 0.5), 12);
  EXPECT_EQ(at("double", 1), 6);
  EXPECT_EQ(at("both", 0.5), 12);
  EXPECT_EQ(at("slide", 0.5, {.weight = 0.25}), 17);
}

TEST(Overlay, APrimedOneThatIsTurnedRoundWhileItWaitsShowsItsEnd) {
  Rig rig("timeline t { overlay; to translateX 9 from 2 over 1s }");
  const Handle handle = rig.play("t", 0, {.delay = 5, .prime = true});
  rig.vm.tick(0.25).value();
  EXPECT_EQ(rig.things[0].x, 2);
  rig.vm.setSpeed(handle, -1).value();
  rig.vm.tick(0.25).value();
  EXPECT_EQ(rig.things[0].x, 9);
}

}  // namespace
}  // namespace tween::test
