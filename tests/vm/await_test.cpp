#include <stdexcept>
#include <tween/await.hpp>

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;

struct Await : ::testing::Test, Rig {
  Await() : Rig("timeline walk { channel move; to translateX 100 from 0 over 1s; emit halfway after 0.5s }") {}

  void note(std::string_view word) {
    log.push_back(std::string(word) + '@' + std::to_string(vm.now().flicks() * 1000 / Time::kFlicksPerSecond));
  }
  template <class Target>
  Task waitFor(Target target) {
    note(nameOf(co_await ended(vm, target)));
  }
  Task listen(Handle handle, std::string name) {
    const bool isHeard = co_await event(vm, handle, name);
    note(isHeard ? "heard" : "missed");
  }
  Task cutscene() {
    const Handle walk = play("walk");
    co_await listen(walk, "halfway");
    co_await waitFor(walk);
    co_await after(vm, 0.25);
    play("walk", 0, {.tag = Tag{1}});
    play("walk", 1, {.delay = 0.125, .tag = Tag{1}});
    co_await waitFor(Tag{1});
  }
  Task failAfter(std::optional<Time> length) {
    if (length) co_await after(vm, *length);
    throw std::runtime_error("no");
  }

  std::vector<std::string> log;
};

TEST_F(Await, AChainLosesNoTimeAtAnyFrameRate) {
  for (const double dt : {1.0 / 144, 0.3, 10.0}) {
    vm = Vm();
    bind();
    log.clear();
    const Task task = cutscene();
    while (!task.done()) tick(dt);
    EXPECT_THAT(log, ElementsAre("heard@500", "finished@1000", "finished@2375"));
  }
}

TEST_F(Await, NothingWaitsForWhatIsGone) {
  const Handle kept = play("walk", 1, {.keep = true});
  const Handle gone = play("walk");
  const Task other = listen(gone, "other");
  tick(2);
  EXPECT_TRUE(waitFor(gone).done() && waitFor(kept).done() && listen(kept, "halfway").done() && waitFor(Tag{1}).done());
  EXPECT_THAT(log, ElementsAre("missed@1000", "cancelled@2000", "finished@2000", "missed@2000", "finished@2000"));
}

TEST_F(Await, WhatGoesWithAScopeOrARestoreIsCancelledInTheNextTick) {
  const Handle saved = play("walk");
  const Task before = waitFor(saved);
  Checkpoint checkpoint;
  vm.save(checkpoint).value();
  const Task since = waitFor(saved);
  const Task restored = waitFor(play("walk", 1, {.tag = Tag{1}}));
  const Task emptied = waitFor(Tag{1});
  vm.restore(checkpoint).value();
  auto scope = std::make_unique<Scope>(vm);
  const Task scoped = waitFor(play("walk", 2, {.tag = scope->tag()}));
  const Task tagged = waitFor(scope->tag());
  scope.reset();
  EXPECT_TRUE(log.empty());
  tick(1);
  vm.restore(checkpoint).value();
  tick(1);
  EXPECT_THAT(
      log, ElementsAre("cancelled@0", "cancelled@0", "cancelled@0", "cancelled@0", "finished@1000", "finished@1000"));
}

TEST_F(Await, ATaskMayGoWhileItWaitsAndItsTimerGoesToo) {
  Task task = cutscene();
  tick(1.1);
  EXPECT_TRUE(vm.isAnimating(kNoEntity));
  task = cutscene();
  EXPECT_FALSE(vm.isAnimating(kNoEntity));
  vm = Vm();
  EXPECT_FALSE(task.done());
}

TEST_F(Await, ATaskThatGoesWhileItRunsEndsAtItsNextWait) {
  Task task;
  const auto body = [&]() -> Task {
    co_await after(vm, 1);
    task = Task();
    note("on");
    co_await after(vm, 1);
    note("too far");
  };
  task = body();
  tick(5);
  EXPECT_THAT(log, ElementsAre("on@1000"));
}

TEST_F(Await, ALoopOfTimersThatAreRefusedGivesTheTickBack) {
  const auto body = [&]() -> Task {
    while (true) co_await after(vm, 0);
  };
  const Task task = body();
  EXPECT_EQ(tick(1).cutChains, 1);
  EXPECT_FALSE(vm.isIdle());
}

TEST_F(Await, AThrowGoesToTheAwaiterOrElseToWhateverResumedIt) {
  EXPECT_THROW(static_cast<void>(failAfter({})), std::runtime_error);
  const auto body = [&]() -> Task {
    try {
      co_await failAfter(1);
    } catch (const std::runtime_error&) {
      note("caught");
    }
    co_await failAfter(1);
  };
  const Task task = body();
  EXPECT_THROW(tick(5), std::runtime_error);
  EXPECT_THAT(log, ElementsAre("caught@1000"));
  EXPECT_TRUE(task.done());
}

TEST_F(Await, ATaskThatThrowsDestroysEachOfItsVariablesOnce) {
  const auto token = std::make_shared<int>();
  const std::vector spares(2, token);  // So that a count that falls too far shows, and frees nothing.
  const auto body = [&](std::shared_ptr<int> parameter) -> Task {
    const std::shared_ptr<int> variable = std::exchange(parameter, token);
    co_await after(vm, 1);
    throw std::runtime_error("on purpose");
  };
  {
    const Task task = body(token);
    EXPECT_EQ(token.use_count(), 5);
    EXPECT_THROW(tick(1), std::runtime_error);
  }
  EXPECT_EQ(token.use_count(), 3);
}

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

TEST_F(Await, WorksInAnyTypeOfCoroutine) {
  const auto body = [&]() -> Detached {
    co_await after(vm, 1);
    co_await waitFor(play("walk"));
    note("detached");
  };
  body();
  tick(5);
  EXPECT_THAT(log, ElementsAre("finished@2000", "detached@2000"));
}

}  // namespace
}  // namespace tween::test
