#include <stdexcept>

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;

constexpr const char* kEventful = R"(
  timeline slide { to translateX 100 over 1s; emit quarter(1, 2) after 0.25s; onComplete done; onCancel dropped }
  timeline rise { to translateY 100 over 1s }
  timeline buzz { to translateX 1 from 0 over 1ms; emit buzz; loop }
  timeline nothing {}
)";

TEST(Events, ComeInTimeOrderAndTheOlderFirst) {
  Rig rig(kEventful);
  const Handle late = rig.play("slide", 0, {.delay = 0.125});
  const Handle older = rig.play("slide", 2);
  const Handle younger = rig.play("slide", 1);
  rig.tick(0.5);
  std::vector<std::pair<Handle, Time>> found;
  for (const Event& event : rig.vm.events()) found.emplace_back(event.handle, event.time);
  EXPECT_THAT(found,
              ElementsAre(std::pair(older, Time(0.25)), std::pair(younger, Time(0.25)), std::pair(late, Time(0.375))));
  EXPECT_THAT(rig.vm.events()[0].values, ElementsAre(1, 2, 0, 0));
  EXPECT_EQ(rig.vm.events()[0].valueCount, 2);
}

TEST(Events, StayInOrderInACrowd) {
  Rig rig(kEventful, 5000);
  Random random(3);
  for (Entity entity = 0; entity < 5000; ++entity)
    rig.play("slide", entity, {.delay = milliseconds(random.below(20'000))});
  rig.tick(30);
  ASSERT_EQ(rig.vm.events().size(), 10'000);
  EXPECT_TRUE(std::is_sorted(rig.vm.events().begin(), rig.vm.events().end(), [](const Event& a, const Event& b) {
    return std::tie(a.time, a.entity) < std::tie(b.time, b.entity);
  }));
}

TEST(Events, ACallbackSeesAndActsAtItsMoment) {
  Rig rig(kEventful);
  rig.play("rise");
  rig.play("slide");
  Thing seen;
  rig.vm.onEvent([&](const Event& event) {
    if (event.name != "quarter") return;
    seen = rig.things[0];
    EXPECT_EQ(rig.vm.now(), Time(0.25));
    EXPECT_EQ(rig.info(event.handle).elapsed, Time(0.25));
    rig.vm.cancel(event.handle).value();
    rig.play("rise", 1);
  });
  rig.tick(0.75);
  EXPECT_THAT((std::array{seen.x, seen.y}), ElementsAre(25, 25));
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].y, rig.things[1].y}), ElementsAre(25, 75, 50));
}

TEST(Events, EightMillionCyclesInOneTickAreCountedPastTheBound) {
  Rig rig(kEventful, 4, {.options = {.maxEventsPerTick = 1000}});
  rig.play("buzz");
  rig.play("slide", 1, {.delay = 5000});
  const TickReport report = rig.tick(8000.0005);
  EXPECT_EQ(rig.vm.events().size(), 1000);
  EXPECT_EQ(rig.vm.events().back().time, milliseconds(999));
  EXPECT_EQ(report.droppedEvents, 8'000'001 + 2 - 1000);
  EXPECT_EQ(rig.vm.ends().size(), 1);
  EXPECT_EQ(rig.things[0].x, 0.5);
  EXPECT_EQ(rig.tick(0.001).droppedEvents, 0);
  EXPECT_EQ(rig.vm.events().size(), 1);
}

TEST(Events, TheDefaultBoundHoldsFromBothSides) {
  Rig rig(kEventful);
  std::uint64_t delivered = 0;
  rig.vm.onEvent([&](const Event&) { ++delivered; });
  rig.play("buzz");
  EXPECT_EQ(rig.tick(milliseconds(1'048'575)).droppedEvents, 0);
  EXPECT_EQ(rig.tick(milliseconds(1'048'577)).droppedEvents, 1);
  EXPECT_EQ(delivered, 2 * 1'048'576);
}

TEST(Events, WhatFinishSkipsIsBoundedToo) {
  Rig rig(kEventful, 4, {.options = {.maxEventsPerTick = 10}});
  rig.vm.finish(rig.play("buzz", 0, {.times = 8'000'000})).value();
  EXPECT_EQ(rig.tick(0).droppedEvents, 8'000'000 - 10);
  EXPECT_EQ(rig.vm.playbackCount(), 0);
}

TEST(Events, ThoseOnADeadEntityAreBoundedToo) {
  for (const bool finishes : {false, true}) {
    Rig rig("timeline ping(other: entity) { emit ping on other; step 1ms }", 4, {.options = {.maxEventsPerTick = 10}});
    const Timeline ping = rig.program.timeline("ping");
    const Handle handle = rig.vm.play(ping, 0, {{"other", Value::fromEntity(1)}}, {.times = 8'000'000}).value();
    rig.vm.remove(1);
    if (finishes) rig.vm.finish(handle).value();
    EXPECT_EQ(rig.tick(8001).droppedEvents, 8'000'000 - 10);
    EXPECT_TRUE(rig.vm.events().empty());
    EXPECT_EQ(rig.vm.ends().size(), 1);
  }
}

TEST(Events, AChainIsCutAfter65536Links) {
  for (const int wanted : {65'536, 65'537, 1'000'000}) {
    Rig rig(kEventful);
    const Timeline nothing = rig.program.timeline("nothing");
    int links = 0;
    rig.vm.onEnd([&](const End&) { links += links < wanted && rig.vm.play(nothing, 0).ok() ? 1 : 0; });
    rig.play("nothing");
    EXPECT_EQ(rig.tick(1).cutChains, wanted > 65'536 ? 1 : 0);
    EXPECT_EQ(links, 65'536);
    EXPECT_TRUE(rig.vm.isIdle());
  }
}

TEST(Events, AChainThatForksIsCutToo) {
  Rig rig(kEventful);
  const Timeline nothing = rig.program.timeline("nothing");
  Entity next = 0;
  rig.vm.onEnd([&](const End&) {
    for (int i = 0; i < 2; ++i) static_cast<void>(rig.vm.play(nothing, ++next));
  });
  rig.play("nothing");
  EXPECT_GT(rig.tick(1).cutChains, 0);
  EXPECT_EQ(rig.vm.playbackCount(), 0);
}

TEST(Events, ManyShortChainsAreNotOneLongOne) {
  Rig rig(kEventful, 70'000);
  const Timeline rise = rig.program.timeline("rise");
  rig.vm.onEnd([&](const End& end) { rig.vm.play(rise, end.entity).value(); });
  for (Entity entity = 0; entity < 70'000; ++entity) rig.vm.play(rise, entity).value();
  EXPECT_EQ(rig.tick(3.5).cutChains, 0);
  EXPECT_EQ(rig.vm.playbackCount(), 70'000);
}

TEST(Events, ACallbackMayReplaceItself) {
  Rig rig(kEventful);
  std::vector<std::string> log;
  rig.vm.onEvent([&, name = std::string(100, 'a')](const Event&) {
    rig.vm.onEvent([&](const Event&) { log.emplace_back("second"); });
    log.push_back(name.substr(0, 1));
  });
  rig.play("slide");
  rig.tick(1);
  EXPECT_THAT(log, ElementsAre("a", "second"));
}

TEST(Events, TheNextTickGoesOnFromACallbackThatThrew) {
  Rig rig(kEventful);
  std::vector<std::string> log;
  rig.vm.onEvent([&](const Event& event) {
    log.emplace_back(event.name);
    throw std::runtime_error("from the host");
  });
  rig.play("slide");
  EXPECT_THROW(rig.tick(2), std::runtime_error);
  EXPECT_EQ(rig.vm.now(), Time(0.25));
  EXPECT_THROW(rig.tick(2), std::runtime_error);
  rig.tick(2);
  EXPECT_THAT(log, ElementsAre("quarter", "done"));
  EXPECT_EQ(rig.vm.ends().size(), 1);
  EXPECT_EQ(rig.things[0].x, 100);
  EXPECT_EQ(rig.vm.playbackCount(), 0);
}

TEST(Events, ASnapshotAfterAnEndCallbackThrewCanBeRestored) {
  for (const Scheduler scheduler : {Scheduler::kBest, Scheduler::kMixer}) {
    Rig rig("timeline slide { to translateX 100 over 1s }", 2, {scheduler});
    rig.vm.onEnd([](const End&) { throw std::runtime_error("from the host"); });
    rig.play("slide");
    rig.play("slide", 1, {.speed = 0.5});
    EXPECT_THROW(rig.tick(3), std::runtime_error);
    World other(2);
    other.vm.restore(rig.vm.save().value(), rig.program).value();
    other.vm.tick(1).value();
    ASSERT_EQ(other.vm.ends().size(), 1);
    EXPECT_EQ(other.vm.ends()[0].entity, 1);
  }
}

TEST(Events, AJumpIsMadeThoughARepeatBeginsInItsInstant) {
  for (const Config& config : everyConfig()) {
    Rig rig(R"(timeline late { adjust translateX 1 over 1s after 1s }
      timeline go { emit before; set translateX 41; emit behind; run late times 2 })",
            1, config);
    std::vector<float> seen;
    rig.vm.onEvent([&](const Event&) { seen.push_back(rig.things[0].x); });
    rig.play("go");
    rig.tick(0.5);
    EXPECT_THAT(seen, ElementsAre(0, 41));
    EXPECT_EQ(rig.things[0].x, 41);
  }
}

}  // namespace
}  // namespace tween::test
