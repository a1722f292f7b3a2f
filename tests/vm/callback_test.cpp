// A playback's own callbacks, timers, tags and scopes.

#include <stdexcept>

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kCalls = R"(
  timeline slide { channel move; to translateX 100 from 0 over 1s; emit half after 0.5s; onComplete done }
  timeline spin { adjust rotation 1rad over 1s; loop }
)";
constexpr Tag kMenu = Tag::of("menu");

struct Calls : ::testing::Test, Rig {
  Calls() : Rig(kCalls) {}

  /// A callback that notes a word, and holds `token`.
  auto note(std::string word) {
    return [this, word = std::move(word), held = token](const auto&...) { log.push_back(word); };
  }
  [[nodiscard]] long holders() const { return token.use_count() - 1; }

  std::vector<std::string> log;
  std::shared_ptr<int> token = std::make_shared<int>();
};

TEST_F(Calls, RunInTheOrderGivenAndThenTheVmGetsEverything) {
  const Handle handle = play("slide", 0, {.tag = kMenu});
  vm.onEnd(kMenu, note("tag")).value();
  vm.onEnd(handle, note("end")).value();
  vm.onEvent(handle, [&](const Event& event) {
      log.push_back(std::string(event.name) + ' ' + std::to_string(std::lround(things[0].x)));
    }).value();
  vm.onFinish(handle, note("finish")).value();
  vm.onEnd(note("vm"));
  tick(5);
  EXPECT_THAT(log, ElementsAre("half 50", "done 100", "end", "finish", "vm", "tag"));
  EXPECT_THAT(eventNames(), ElementsAre("half", "done"));
  EXPECT_EQ(vm.events()[0].tag, kMenu);
  EXPECT_EQ(holders(), 1);
  EXPECT_TRUE(fails(vm.onFinish(handle, note("late")), ErrorCode::kStaleHandle));
  EXPECT_TRUE(fails(vm.onFinish(play("spin"), nullptr), ErrorCode::kInvalidArgument, "empty"));
}

TEST_F(Calls, OnFinishIsNotForACancelledPlayback) {
  const Handle handle = play("slide");
  vm.onFinish(handle, note("finish")).value();
  vm.onEnd(handle, [&](const End& end) { log.emplace_back(nameOf(end.state)); }).value();
  play("slide");
  tick(0);
  EXPECT_THAT(log, ElementsAre("cancelled"));
  EXPECT_EQ(holders(), 0);
}

TEST_F(Calls, OfAKeptPlaybackRunAtEachEndAndGoWhenItIsReleased) {
  const Handle handle = play("slide", 0, {.keep = true});
  vm.onFinish(handle, note("finish")).value();
  tick(2);
  vm.setSpeed(handle, -1).value();
  tick(2);
  EXPECT_EQ(log.size(), 2);
  EXPECT_EQ(holders(), 1);
  vm.release(handle).value();
  EXPECT_EQ(holders(), 0);
}

TEST_F(Calls, AfterOneThatThrowsRunInTheNextTick) {
  const Handle handle = play("slide", 0, {.tag = kMenu});
  const auto fail = [&](const auto&...) {
    log.emplace_back("throw");
    throw std::runtime_error("no");
  };
  vm.onEvent(handle, fail).value();
  vm.onEvent(handle, [&](const Event& event) { log.emplace_back(event.name); }).value();
  vm.onFinish(handle, fail).value();
  vm.onFinish(handle, note("finish")).value();
  vm.onEnd(kMenu, fail).value();
  vm.onEnd(kMenu, note("tag")).value();
  vm.onEvent(note("vm event"));
  vm.onEnd(note("vm end"));
  for (int i = 0; i < 4; ++i) {
    EXPECT_THROW(tick(5), std::runtime_error);
    EXPECT_FALSE(vm.isIdle());
  }
  tick(5);
  EXPECT_THAT(log, ElementsAre("throw", "half", "vm event", "throw", "done", "vm event", "throw", "finish", "vm end",
                               "throw", "tag"));
  EXPECT_EQ(vm.playbackCount(), 0);
  EXPECT_TRUE(vm.isIdle());
}

TEST_F(Calls, AreNotNeededByATickThatStopsAtEachMoment) {
  play("slide", 0);
  const Handle second = play("slide", 1, {.delay = 0.25});
  vm.beginTick(1.125).value();
  EXPECT_TRUE(fails(vm.tick(1), ErrorCode::kNotAllowed));
  while (vm.continueTick()) {
    for (const Event& event : vm.events()) {
      log.push_back(std::string(event.name) + ' ' + std::to_string(std::lround(things[event.entity].x)));
      if (event.handle == second) vm.cancel(second).value();
    }
    for (const End& end : vm.ends()) {
      log.emplace_back(nameOf(end.state));
      if (end.entity == 0) play("spin");
    }
  }
  EXPECT_THAT(log, ElementsAre("half 50", "half 50", "cancelled", "done 100", "finished"));
  EXPECT_EQ(std::tuple(things[0].rotation, things[1].x, vm.now()), std::tuple(0.125, 50, Time(1.125)));
  EXPECT_FALSE(vm.continueTick());
}

TEST_F(Calls, OfTimersChainWithoutLosingTime) {
  std::vector<Time> times;
  const std::function<void()> again = [&] {
    times.push_back(vm.now());
    vm.after(0.3, again).value();
  };
  const Handle first = vm.after(0.3, again).value();
  EXPECT_EQ(std::tuple(info(first).entity, info(first).length, info(first).timeline),
            std::tuple(kNoEntity, Time(0.3), "after"));
  tick(1);
  EXPECT_THAT(times, ElementsAre(Time(0.3), Time(0.6), Time(0.9)));
  EXPECT_EQ(vm.ends()[0].entity, kNoEntity);
  EXPECT_EQ(vm.cancelAll(kNoEntity), 1);
  EXPECT_TRUE(fails(vm.after(-1, again), ErrorCode::kInvalidArgument, "negative"));
}

TEST_F(Calls, OfATimerOfNoLengthThatStartsItselfAreCut) {
  const std::function<void()> again = [&] { static_cast<void>(vm.after(0, again)); };
  again();
  EXPECT_EQ(tick(1).cutChains, 1);
}

TEST_F(Calls, OfATimerWaitForItsClock) {
  const Clock game = vm.addClock().value();
  vm.after(1, note("timer"), {.clock = game}).value();
  vm.setRate(game, 0.5).value();
  tick(1.5);
  EXPECT_THAT(log, IsEmpty());
  tick(0.5);
  EXPECT_EQ(log.size(), 1);
}

TEST_F(Calls, TagsAreControlledAsOne) {
  const std::array<Entity, 2> buttons{0, 1};
  std::array<Handle, 2> handles;
  vm.playMany(program.timeline("slide"), buttons, 0.25, {}, {.tag = kMenu}, handles).value();
  const Handle spin = play("spin", 0, {.tag = kMenu});
  const Handle other = play("slide", 2, {.tag = Tag{42}});
  EXPECT_THAT(vm.handles(kMenu), ElementsAre(handles[0], handles[1], spin));
  EXPECT_THAT(vm.handles(0), ElementsAre(handles[0], spin));
  EXPECT_THAT(vm.handles(), ElementsAre(handles[0], handles[1], spin, other));
  EXPECT_THAT(vm.handles(Tag()), IsEmpty());
  EXPECT_EQ(info(other).tag, Tag{42});
  vm.onEnd(kMenu, note("menu")).value();
  EXPECT_EQ(vm.pauseAll(kMenu), 3);
  tick(2);
  EXPECT_EQ(std::tie(things[0].x, things[2].x), std::tuple(0, 100));
  EXPECT_EQ(vm.resumeAll(kMenu), 3);
  EXPECT_EQ(vm.finishAll(kMenu), 2);
  tick(0);
  EXPECT_TRUE(vm.isAnimating(kMenu));
  EXPECT_THAT(log, IsEmpty());
  EXPECT_EQ(vm.cancelAll(kMenu), 1);
  EXPECT_FALSE(vm.isAnimating(kMenu));
  tick(0);
  EXPECT_EQ(vm.ends()[0].tag, kMenu);
  play("slide", 0, {.tag = kMenu});
  tick(2);
  EXPECT_THAT(log, ElementsAre("menu"));
}

TEST_F(Calls, OfAnEmptyTagRunInTheNextTickUnlessItIsUsedByThen) {
  vm.onEnd(Tag{1}, note("empty")).value();
  vm.onEnd(Tag{2}, note("used")).value();
  EXPECT_FALSE(vm.isIdle());
  play("slide", 0, {.tag = Tag{2}});
  tick(0);
  EXPECT_THAT(log, ElementsAre("empty"));
  tick(1);
  EXPECT_THAT(log, ElementsAre("empty", "used"));
}

TEST_F(Calls, ASnapshotKeepsTagsAndItsRestoreKeepsTheCallbacksOfItsPlaybacks) {
  const Handle saved = play("slide", 0, {.tag = kMenu});
  const std::vector<std::uint8_t> snapshot = vm.save().value();
  vm.onFinish(saved, note("saved")).value();
  vm.onFinish(play("slide", 1, {.tag = Tag{1}}), note("lost")).value();
  vm.onEnd(kMenu, note("menu")).value();
  vm.onEnd(Tag{1}, note("emptied")).value();
  tick(0.5);
  vm.restore(snapshot, program).value();
  EXPECT_EQ(holders(), 3);
  vm.reload(program, programOf(kCalls)).value();
  EXPECT_EQ(info(saved).tag, kMenu);
  tick(2);
  EXPECT_THAT(log, ElementsAre("emptied", "saved", "menu"));
}

TEST_F(Calls, ACheckpointBringsBackThoseThatItHad) {
  const Handle handle = play("slide", 0, {.tag = kMenu});
  vm.onFinish(handle, note("finish")).value();
  vm.after(1.5, note("timer")).value();
  vm.onEnd(kMenu, note("menu")).value();
  {
    Checkpoint checkpoint;
    vm.save(checkpoint).value();
    vm.onFinish(handle, note("since")).value();
    vm.restore(checkpoint).value();
    tick(2);
    EXPECT_EQ(holders(), 3);
    vm.restore(checkpoint).value();
  }
  tick(2);
  EXPECT_THAT(log, ElementsAre("finish", "menu", "timer", "finish", "menu", "timer"));
  EXPECT_EQ(holders(), 0);
}

TEST_F(Calls, OfAScopeNeverRunOnceItHasGoneEvenFromInsideOne) {
  auto scope = std::make_unique<Scope>(vm);
  const Tag tag = scope->tag();
  auto volume = std::make_unique<float>();
  const Handle first = play("slide", 0, {.tag = tag});
  vm.onFinish(first, [&] { scope.reset(), volume.reset(); }).value();
  vm.onFinish(first, note("same playback")).value();
  vm.onEnd(vm.to(volume.get(), 1, 3, {.tag = tag}).value(), note("variable")).value();
  vm.onEnd(tag, note("tag")).value();
  const Handle kept = play("slide", 1, {.speed = 2, .keep = true, .tag = tag});
  tick(0.25);
  Checkpoint checkpoint;
  vm.save(checkpoint).value();
  const std::vector<std::uint8_t> snapshot = vm.save().value();
  tick(1);
  EXPECT_FALSE(vm.info(kept));
  for (const bool isSnapshot : {false, true}) {
    (isSnapshot ? vm.restore(snapshot, program) : vm.restore(checkpoint)).value();
    EXPECT_FALSE(vm.isAnimating(tag));
    tick(5);
    EXPECT_EQ(vm.playbackCount(), 0);
  }
  EXPECT_THAT(log, IsEmpty());
  EXPECT_TRUE(fails(vm.play(program.timeline("spin"), 0, {.tag = tag}), ErrorCode::kNotAllowed, "Scope"));
}

TEST_F(Calls, AndScopesAndCheckpointsMayOutliveTheVmOrBeHeldByIt) {
  Scope scope(vm);
  EXPECT_NE(Scope(vm).tag(), scope.tag());
  vm.after(1, note("timer"), {.tag = scope.tag()}).value();
  vm.after(1, [inner = std::make_shared<Scope>(vm)] {}).value();
  Checkpoint checkpoint;
  vm.save(checkpoint).value();
  vm = Vm();
  EXPECT_EQ(holders(), 1);
  checkpoint = Checkpoint();
  EXPECT_EQ(holders(), 0);
}

}  // namespace
}  // namespace tween::test
