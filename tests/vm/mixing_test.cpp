#include <numbers>

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;

constexpr const char* kMixed = R"(
  timeline slow { to translateX 100 from 0 over 4s }
  timeline quick { to translateX -10 from -20 over 1s }
  timeline nudge { adjust translateX 8 over 1s }
  timeline shake { additive; channel shake; adjust translateX 8 over 1s }
  timeline tilt { additive; channel shake; adjust translateY 4 over 1s }
  timeline idle { channel body; to translateX 10 from 10 over 1s; to translateY 20 from 20 over 1s; emit breath after 0.5s; loop }
  timeline walk { channel body; to translateX 50 from 50 over 2s; loop }
  timeline run { channel body; to translateX 90 from 90 over 1s; loop }
  timeline left { channel body; set rotate3D axisAngle((0, 0, 1), 0deg); step 9s }
  timeline right { channel body; set rotate3D axisAngle((0, 0, 1), 120deg); step 9s }
)";

TEST(Conflicts, TheWriteForTheLaterMomentStandsAndOnATieTheLaterPlayback) {
  Rig rig(kMixed);
  rig.play("slow");
  rig.play("quick");
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, -15);
  rig.tick(0.5);
  rig.tick(0);
  EXPECT_EQ(rig.things[0].x, -10);
  rig.tick(1);
  EXPECT_EQ(rig.things[0].x, 50);
}

TEST(Conflicts, ASeekShowsEvenAtTheMomentThatALaterPlaybacksTweenEnded) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline old { to translateX 8 from 0 over 8s }\ntimeline later { to translateX 50 over 1s; step 5s }", 1,
            config);
    const Handle old = rig.play("old");
    rig.tick(1);
    rig.vm.pause(old).value();
    rig.play("later");
    rig.tick(1);
    rig.vm.seek(old, 2).value();
    EXPECT_EQ(rig.things[0].x, 2) << config.name();
  }
}

TEST(Conflicts, LeavingATweenBackwardsWritesJustAfterItsBeginning) {
  for (const bool cutsThere : {false, true}) {
    Rig rig("timeline back { to translateX 8 from 4 over 1s after 1s }\ntimeline later { to translateX 50 over 1s }");
    rig.things[0].x = 3;
    rig.play("back", 0, {.speed = -1});
    rig.play("later");
    if (cutsThere) rig.tick(1);
    rig.tick(cutsThere ? 0.5 : 1.5);
    EXPECT_EQ(rig.things[0].x, 3);
  }
}

TEST(Conflicts, AFirstReadSeesWhatATickEndingThenWouldHaveLeft) {
  Rig rig(kMixed);
  rig.play("slow");
  rig.play("nudge", 0, {.delay = 1});
  rig.tick(1.5);
  EXPECT_EQ(rig.things[0].x, 25 + 4);
}

TEST(Layers, AddToAnotherPlaybackAndToTheHostsWrites) {
  Rig rig(kMixed);
  rig.play("shake");
  rig.play("slow", 1);
  rig.play("shake", 1);
  rig.tick(0.5);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[1].x}), ElementsAre(4, 12.5 + 4));
  rig.things[0].x = 1000;
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 1006);
}

TEST(Layers, AreFoldedInAtTheirEndAndTakenOutIfCancelled) {
  Rig rig(kMixed);
  rig.things[0].x = rig.things[1].x = 3;
  rig.play("shake", 0);
  const Handle cancelled = rig.play("shake", 1);
  rig.tick(0.5);
  rig.vm.cancel(cancelled).value();
  rig.tick(5);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[1].x}), ElementsAre(11, 3));
}

TEST(Layers, ARevivedOneDoesNotCountTwice) {
  Rig rig(kMixed);
  const Handle shake = rig.play("shake", 0, {.keep = true});
  rig.tick(2);
  rig.vm.seek(shake, 0.25).value();
  EXPECT_EQ(rig.things[0].x, 2);
}

TEST(Layers, CanGoToAnOutputOfTheirOwn) {
  Rig rig(kMixed);
  rig.vm.bind("Transform", rig.things, {{"x", &Thing::x, &Thing::rotation}}).value();
  rig.play("shake");
  for (int i = 0; i < 2; ++i) {
    rig.things[0].x += 10;
    rig.tick(0.25);
  }
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].rotation}), ElementsAre(20, 4));
  rig.tick(1);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].rotation}), ElementsAre(28, 0));
}

TEST(Layers, FadeOutAndIn) {
  Rig rig(kMixed);
  rig.play("shake");
  rig.tick(0.25);
  rig.play("tilt", 0, {.fade = 0.5});
  rig.tick(0.25);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y}), ElementsAre(4 * 0.5, 1 * 0.5));
  rig.tick(5);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y}), ElementsAre(0, 4));
  EXPECT_TRUE(rig.vm.isIdle());
}

TEST(Crossfade, BlendsBothSidesAndReturnsAFieldToWhatWasRead) {
  Rig rig(kMixed);
  rig.things[0].y = 4;
  const Handle idle = rig.play("idle");
  rig.tick(0.25);
  rig.play("walk", 0, {.fade = 1});
  rig.tick(0.5);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y}), ElementsAre(30, 12));
  EXPECT_TRUE(rig.vm.events().empty());
  EXPECT_EQ(rig.vm.ends()[0].handle, idle);
  rig.tick(7);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y}), ElementsAre(50, 4));
}

TEST(Crossfade, AnInterruptionFreezesTheBlendedPose) {
  Rig rig(kMixed);
  rig.play("idle");
  rig.tick(0.25);
  rig.play("walk", 0, {.fade = 1});
  rig.tick(0.5);
  rig.play("run", 0, {.fade = 1});
  rig.tick(0);
  EXPECT_EQ(rig.things[0].x, 30);
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 60);
}

TEST(Crossfade, GoesOnAcrossAReserve) {
  Rig rig(R"(timeline still { channel c; to translateX 0 over 9s }
    timeline rise { channel c; to translateX 8 from 0 over 8s }
    timeline wide { to translateX 1 over 1s; to translateY 1 over 2s; to alpha 0 over 3s })");
  rig.play("still");
  rig.tick(1);
  rig.play("rise", 0, {.fade = 4});
  rig.tick(1);
  rig.vm.reserve(rig.program.timeline("wide"), 1, {.fades = 1}).value();
  rig.tick(1);
  EXPECT_EQ(rig.things[0].x, 1);
}

TEST(Crossfade, IsHeldByPause) {
  Rig rig(kMixed);
  rig.play("idle");
  rig.tick(0.25);
  const Handle walk = rig.play("walk", 0, {.fade = 1});
  rig.tick(0.25);
  rig.vm.pause(walk).value();
  rig.tick(3);
  rig.vm.resume(walk).value();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 30);
}

TEST(Crossfade, SyncKeepsThePhaseAndTheSameTimelineIsLeftAlone) {
  Rig rig(kMixed);
  rig.play("run");
  rig.tick(3.25);
  const Handle walk = rig.play("walk", 0, {.fade = 0.5, .sync = true});
  EXPECT_EQ(rig.info(walk).elapsed, Time(0.5));
  EXPECT_EQ(rig.play("walk", 0, {.fade = 0.5}), walk);
}

TEST(Crossfade, TurnsRotationsAtAnEvenSpeed) {
  Rig rig(kMixed);
  rig.play("left");
  rig.tick(0.25);
  rig.play("right", 0, {.fade = 1});
  rig.tick(0.25);
  EXPECT_NEAR(rig.things[0].quat[2], std::sin(std::numbers::pi / 12), 1e-6);
  EXPECT_NEAR(rig.things[0].quat[3], std::cos(std::numbers::pi / 12), 1e-6);
}

TEST(Crossfade, LeavesARemovedEntityAlone) {
  Rig rig(kMixed);
  rig.play("idle");
  rig.tick(0.25);
  rig.play("walk", 0, {.fade = 1});
  rig.tick(0.5);
  rig.vm.remove(0);
  rig.things[0] = {};
  rig.tick(0.25);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y}), ElementsAre(0, 0));
  EXPECT_EQ(rig.vm.playbackCount(), 0);
}

}  // namespace
}  // namespace tween::test
