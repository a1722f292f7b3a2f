// An entity has one playback on each channel, also when a reload has changed the channels.

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Three timelines on fields of their own. An empty name is no channel.
std::string sourceWith(const std::string& a, const std::string& b, const std::string& c = "") {
  const auto channel = [](const std::string& name) { return name.empty() ? name : "channel " + name + "; "; };
  return "timeline a { " + channel(a) + "to translateX 8 over 1s; onCancel dropped }\n" +  //
         "timeline b { " + channel(b) + "to translateY 8 over 1s; onCancel dropped }\n" +  //
         "timeline c { " + channel(c) + "to alpha 0 over 1s }";
}

std::vector<Handle> casualtiesOf(Rig& rig, const std::string& source) {
  const Program edited = programOf(source);
  const ReloadReport report = rig.vm.reload(std::exchange(rig.program, edited), edited).value();
  std::vector<Handle> handles;
  handles.reserve(report.cancelled.size());
  for (const ReloadReport::Casualty& it : report.cancelled) handles.push_back(it.handle);
  return handles;
}

TEST(ReloadChannel, OfTwoPlaybacksThatComeToShareOneTheLaterStays) {
  for (const std::string& before :
       {sourceWith("", ""), sourceWith("one", ""), sourceWith("", "one"), sourceWith("two", "three")}) {
    SCOPED_TRACE(before);
    Rig rig(before);
    const Handle earlier = rig.play("b");
    const Handle later = rig.play("a");
    rig.tick(0.25);
    ASSERT_THAT(casualtiesOf(rig, sourceWith("one", "one")), ElementsAre(earlier));

    rig.tick(0.25);
    EXPECT_THAT(rig.eventNames(), ElementsAre("dropped"));
    ASSERT_EQ(rig.vm.ends().size(), 1);
    EXPECT_EQ(rig.vm.ends()[0].handle, earlier);
    EXPECT_EQ(rig.vm.ends()[0].state, State::kCancelled);
    EXPECT_EQ(rig.things[0].y, 2);
    EXPECT_EQ(rig.things[0].x, 4);

    rig.play("b");
    EXPECT_EQ(rig.info(later).state, State::kCancelled);
  }
}

TEST(ReloadChannel, OfThreeOnlyTheLastStays) {
  Rig rig(sourceWith("", ""));
  const Handle first = rig.play("c");
  const Handle second = rig.play("a");
  rig.play("b");
  rig.tick(0.25);
  EXPECT_THAT(casualtiesOf(rig, sourceWith("one", "one", "one")), ::testing::UnorderedElementsAre(first, second));
}

TEST(ReloadChannel, PlaybacksThatWaitOrArePausedHoldOneToo) {
  for (const bool isEarlierPaused : {false, true}) {
    Rig rig(sourceWith("", ""));
    const Handle earlier = rig.play("a", 0, {.delay = isEarlierPaused ? 0 : 5});
    const Handle later = rig.play("b", 0, {.delay = isEarlierPaused ? 5 : 0});
    rig.tick(0.25);
    rig.vm.pause(isEarlierPaused ? earlier : later).value();
    EXPECT_THAT(casualtiesOf(rig, sourceWith("one", "one")), ElementsAre(earlier));
  }
}

TEST(ReloadChannel, APlaybackOfAnotherProgramCounts) {
  const Timeline stranger = programOf("timeline s { channel one; to scaleX 2 over 1s }").timeline("s");
  for (const bool isStrangerEarlier : {false, true}) {
    Rig rig(sourceWith("", ""));
    const Handle earlier = rig.vm.play(isStrangerEarlier ? stranger : rig.program.timeline("a"), 0).value();
    rig.vm.play(isStrangerEarlier ? rig.program.timeline("a") : stranger, 0).value();
    rig.tick(0.25);
    EXPECT_THAT(casualtiesOf(rig, sourceWith("one", "")), ElementsAre(earlier));
  }
}

TEST(ReloadChannel, ALaterPlaybackWhoseTimelineIsGoneDisplacesNothing) {
  Rig rig(sourceWith("", "one"));
  rig.play("a");
  const Handle later = rig.play("b");
  rig.tick(0.25);
  EXPECT_THAT(casualtiesOf(rig, "timeline a { channel one; to translateX 8 over 1s }"), ElementsAre(later));
}

TEST(ReloadChannel, TimelinesMaySwapTheirs) {
  Rig rig(sourceWith("one", "two"));
  rig.play("a");
  rig.play("b");
  rig.tick(0.25);
  EXPECT_THAT(casualtiesOf(rig, sourceWith("two", "one")), IsEmpty());
}

TEST(ReloadChannel, OtherEntitiesKeptPlaybacksAndTheOutgoingSideOfAFadeDoNotCount) {
  Rig rig(sourceWith("two", "two"));
  rig.play("a", 0);
  rig.play("b", 1);
  rig.play("c", 0, {.speed = 10, .keep = true});
  rig.play("a", 2);
  rig.tick(0.25);
  rig.play("b", 2, {.fade = 0.5});
  rig.tick(0.25);
  EXPECT_THAT(casualtiesOf(rig, sourceWith("one", "one", "one")), IsEmpty());
}

}  // namespace
}  // namespace tween::test
