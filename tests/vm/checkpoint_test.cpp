// What only a checkpoint promises. That it restores what a snapshot does is a property, in property_test.cpp.

#include <optional>
#include <stdexcept>
#include <utility>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kRollbackSource = R"(
  extern ease custom
  timeline slide { channel c; to translateX 128 from 0 over 1s; emit half after 0.5s; onComplete done }
  timeline rest { channel c; to translateX 64 from 64 over 1s }
  timeline lift { additive; adjust translateX 16 over 1s }
  timeline eased(curve: ease) { to translateY 128 from 0 over 1s curve }
  timeline hosted { to translateY 128 from 0 over 1s custom }
)";

/// Entity 0 is a quarter of the way through `slide`, and that has been saved.
struct Saved : Rig {
  explicit Saved(Scheduler scheduler = Scheduler::kBest) : Rig(kRollbackSource, 4, {scheduler}), slide(play("slide")) {
    tick(0.25);
    save();
  }

  void save() {
    vm.save(checkpoint).value();
    memory = things;
  }
  void restore() {
    vm.restore(checkpoint).value();
    std::copy(memory.begin(), memory.end(), things.begin());
  }

  Handle slide;
  Checkpoint checkpoint;
  std::vector<Thing> memory;
};

class Checkpoints : public ::testing::TestWithParam<Scheduler> {};

INSTANTIATE_TEST_SUITE_P(Scheduler, Checkpoints,
                         ::testing::Values(Scheduler::kPool, Scheduler::kLockstep, Scheduler::kMixer));

TEST_P(Checkpoints, GoBackAnyNumberOfTimesWithTheSameEventIds) {
  Saved rig(GetParam());
  rig.tick(0.5);
  ASSERT_EQ(rig.vm.events().size(), 1);
  const std::uint64_t id = rig.vm.events()[0].id;
  for (int i = 0; i < 5; ++i) {
    rig.tick(i);
    const Handle later = rig.play("lift");
    rig.restore();
    EXPECT_EQ(rig.vm.now(), Time(0.25));
    EXPECT_EQ(rig.info(rig.slide).elapsed, Time(0.25));
    EXPECT_NE(rig.play("lift", 1), later);
    EXPECT_TRUE(fails(rig.vm.info(later), ErrorCode::kStaleHandle));
    rig.tick(0.5);
    EXPECT_EQ(rig.things[0].x, 96);
    ASSERT_EQ(rig.vm.events().size(), 1);
    EXPECT_EQ(rig.vm.events()[0].id, id);
  }
}

TEST_P(Checkpoints, GoForwardsAsWellAsBack) {
  Saved rig(GetParam());
  rig.play("rest", 1);
  rig.tick(0.25);
  Checkpoint later;
  rig.vm.save(later).value();
  rig.restore();
  EXPECT_EQ(rig.vm.playbackCount(), 1);
  rig.vm.restore(later).value();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 96);
  EXPECT_EQ(rig.things[1].x, 64);
}

TEST_P(Checkpoints, HoldLayersAndFades) {
  Saved rig(GetParam());
  rig.play("rest", 0, {.fade = 0.5});
  rig.play("lift");
  rig.tick(0.125);
  rig.save();
  rig.tick(0.125);
  const float midway = rig.things[0].x;
  // Both sides of the fade are at 64, and the layer has gone a quarter of its way.
  EXPECT_EQ(midway, 64 + 4);
  rig.tick(0.125);
  const float fading = rig.things[0].x;
  rig.vm.remove(0);
  rig.tick(5);
  rig.restore();
  rig.tick(0.125);
  EXPECT_EQ(rig.things[0].x, midway);
  rig.tick(0.125);
  EXPECT_EQ(rig.things[0].x, fading);
  rig.tick(0.375);
  EXPECT_EQ(rig.things[0].x, 64 + 12);
}

TEST_P(Checkpoints, KeepAProgramThatTheHostHasDropped) {
  Saved rig(GetParam());
  rig.program = programOf("timeline other { to translateX 1 over 1s }");
  rig.tick(5);
  // Linking another program is when a Vm forgets those that nobody holds.
  rig.play("other");
  rig.tick(5);
  rig.restore();
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 96);
  EXPECT_EQ(rig.info(rig.slide).timeline, "slide");
  EXPECT_THAT(rig.eventNames(), ::testing::ElementsAre("half"));
}

TEST_P(Checkpoints, GoBackToTheProgramFromBeforeAReload) {
  Saved rig(GetParam());
  for (int i = 0; i < 3; ++i) {
    const Program edited = programOf("timeline slide { channel c; to translateX 1024 from 0 over 1s }");
    rig.vm.reload(std::exchange(rig.program, edited), edited).value();
    rig.tick(0.125);
  }
  EXPECT_EQ(rig.things[0].x, 640);
  rig.restore();
  rig.play("slide", 1);
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 96);
  EXPECT_EQ(rig.things[1].x, 512);
}

TEST_P(Checkpoints, PutRatesBackAndLeaveLaterClocksUsable) {
  Saved rig(GetParam());
  const Clock old = rig.vm.addClock().value();
  rig.vm.setRate(old, 0.5).value();
  rig.play("slide", 1, {.clock = old});
  rig.save();
  rig.vm.setRate(old, 3).value();
  const Clock added = rig.vm.addClock(old).value();
  rig.play("slide", 2, {.clock = added});
  rig.tick(0.125);

  rig.restore();
  EXPECT_EQ(rig.vm.rate(old).value(), 0.5);
  EXPECT_NE(rig.vm.addClock().value(), added);
  rig.vm.setRate(added, 0.25).value();
  rig.play("slide", 3, {.clock = added});
  rig.tick(1);
  EXPECT_EQ(rig.things[1].x, 64);
  EXPECT_EQ(rig.things[2].x, 0);
  EXPECT_EQ(rig.things[3].x, 16);
}

TEST_P(Checkpoints, WriteThroughTheBindingsOfTheTimeOfTheRestore) {
  Saved rig(GetParam());
  rig.play("slide", 1);
  rig.play("lift", 1);
  rig.tick(0.25);
  rig.save();
  const auto expectToGoOn = [&](const auto& xOf) {
    rig.tick(0.125);
    xOf(0) = rig.memory[0].x;
    xOf(1) = rig.memory[1].x;
    rig.vm.restore(rig.checkpoint).value();
    rig.tick(0.25);
    EXPECT_EQ(xOf(0), 96);
    EXPECT_EQ(xOf(1), 64 + 8);
  };

  std::vector<Thing> moved = rig.things;
  rig.vm.rebind("Transform", moved).value();
  expectToGoOn([&](Entity entity) -> float& { return moved[entity].x; });

  struct Wide {
    double y = 0, x = 0;
  };
  std::vector<Wide> wide(2);
  rig.vm.bind("Transform", wide, {{"y", &Wide::y}, {"x", &Wide::x}}).value();
  expectToGoOn([&](Entity entity) -> double& { return wide[entity].x; });

  std::array<float, 2> hidden{};
  const Accessors accessors{[&](Entity entity, std::size_t) { return std::optional(hidden.at(entity)); },
                            [&](Entity entity, std::size_t, float value) {
                              hidden.at(entity) = value;
                              return true;
                            }};
  rig.vm.bind("Transform", accessors, std::array<std::string_view, 1>{"x"}).value();
  expectToGoOn([&](Entity entity) -> float& { return hidden.at(entity); });
  EXPECT_EQ(rig.things[0].x, 64);
}

TEST_P(Checkpoints, EndThePlaybacksOfEntitiesThatTheArrayNoLongerHas) {
  Saved rig(GetParam());
  const Handle lost = rig.play("slide", 3);
  rig.tick(0.125);
  rig.save();
  rig.vm.remove(3);
  rig.vm.rebind("Transform", std::span(rig.things).first(2)).value();
  rig.tick(0.125);
  rig.restore();
  rig.tick(0.125);
  rig.tick(0);
  EXPECT_EQ(rig.things[0].x, 64);
  EXPECT_EQ(rig.things[3].x, 16);
  EXPECT_TRUE(fails(rig.vm.info(lost), ErrorCode::kStaleHandle));
}

TEST_P(Checkpoints, KeepTheEasesThatWereArguments) {
  Saved rig(GetParam());
  const Timeline eased = rig.program.timeline("eased");
  const Handle handle = rig.vm.play(eased, 1, {Value(*Ease::smoothStart(2))}).value();
  rig.tick(0.25);
  rig.save();
  for (int i = 0; i < 3; ++i) {
    rig.vm.setArgument(handle, "curve", *Ease::spring(0.5F)).value();
    rig.vm.play(eased, 2, {Value(*Ease::smoothStart(5))}).value();
    rig.tick(i);
    rig.restore();
    rig.vm.play(eased, 3, {Value(*Ease::smoothStart(3))}).value();
    rig.tick(0.25);
    EXPECT_NEAR(rig.things[1].y, 128 * 0.5 * 0.5, 1e-3);
    EXPECT_EQ(rig.things[2].y, 0);
    EXPECT_NEAR(rig.things[3].y, 128 * 0.25 * 0.25 * 0.25, 1e-3);
  }
}

TEST_P(Checkpoints, UseTheExternEaseOfTheTimeOfTheRestore) {
  Saved rig(GetParam());
  rig.vm.registerEase("custom", [](float t) { return t; }).value();
  rig.play("hosted", 1);
  rig.tick(0.25);
  rig.save();
  rig.vm.registerEase("custom", [](float t) { return t * t; }).value();
  rig.restore();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[1].y, 32);
}

TEST(Checkpoint, AnotherVmRefusesItEvenAtTheSameAddress) {
  Saved rig;
  World other;
  EXPECT_TRUE(fails(other.vm.restore(rig.checkpoint), ErrorCode::kInvalidArgument, "another Vm"));

  // An allocator is likely to give each the memory of the last, too.
  std::optional<Vm> vm;
  Checkpoint checkpoint;
  vm.emplace(VmOptions{.handleSeed = 1});
  for (int i = 0; i < 8; ++i) {
    vm->save(checkpoint).value();
    vm.emplace(VmOptions{.handleSeed = 1});
    EXPECT_TRUE(fails(vm->restore(checkpoint), ErrorCode::kInvalidArgument, "another Vm"));
  }
}

TEST(Checkpoint, BelongsToTheVmThatSavedLast) {
  Saved first;
  Saved second;
  second.tick(0.25);
  second.vm.save(first.checkpoint).value();
  EXPECT_TRUE(fails(first.vm.restore(first.checkpoint), ErrorCode::kInvalidArgument, "another Vm"));
  second.tick(5);
  second.vm.restore(first.checkpoint).value();
  second.tick(0.25);
  EXPECT_EQ(second.things[0].x, 96);
}

TEST(Checkpoint, FollowsAVmThatIsMoved) {
  Saved rig;
  Vm moved(std::move(rig.vm));
  moved.tick(5).value();
  moved.restore(rig.checkpoint).value();
  EXPECT_EQ(moved.now(), Time(0.25));

  rig.vm = Vm();
  EXPECT_TRUE(fails(rig.vm.restore(rig.checkpoint), ErrorCode::kInvalidArgument, "another Vm"));
  rig.vm = std::move(moved);
  rig.restore();
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 96);
}

TEST(Checkpoint, IsEmptyAtFirstAndWhenMovedFromAndCanThenBeFilled) {
  Saved rig;
  EXPECT_TRUE(fails(rig.vm.restore(Checkpoint()), ErrorCode::kInvalidArgument, "nothing has been saved"));
  Checkpoint constructed(std::move(rig.checkpoint));
  EXPECT_TRUE(fails(rig.vm.restore(rig.checkpoint), ErrorCode::kInvalidArgument, "nothing has been saved"));

  rig.tick(0.25);
  rig.save();
  rig.vm.restore(constructed).value();
  EXPECT_EQ(rig.vm.now(), Time(0.25));
  constructed = std::move(rig.checkpoint);
  EXPECT_TRUE(fails(rig.vm.restore(rig.checkpoint), ErrorCode::kInvalidArgument, "nothing has been saved"));
  rig.vm.restore(constructed).value();
  EXPECT_EQ(rig.vm.now(), Time(0.5));
}

TEST(Checkpoint, OutlivesItsVmAndServesTheNext) {
  Checkpoint checkpoint;
  {
    Saved gone;
    gone.play("rest", 0, {.fade = 1});
    gone.play("lift");
    gone.vm.play(gone.program.timeline("eased"), 1, {Value(*Ease::spring(0.5F))}).value();
    gone.tick(0.125);
    gone.vm.save(checkpoint).value();
  }
  Saved rig;
  EXPECT_TRUE(fails(rig.vm.restore(checkpoint), ErrorCode::kInvalidArgument, "another Vm"));
  rig.vm.save(checkpoint).value();
  rig.tick(5);
  rig.vm.restore(checkpoint).value();
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 96);
  EXPECT_EQ(rig.vm.playbackCount(), 1);
}

TEST(Checkpoint, ACallbackCanNeitherSaveNorRestore) {
  Saved rig;
  int calls = 0;
  const auto tryBoth = [&](const auto&) {
    ++calls;
    EXPECT_TRUE(fails(rig.vm.save(rig.checkpoint), ErrorCode::kNotAllowed, "save"));
    EXPECT_TRUE(fails(rig.vm.restore(rig.checkpoint), ErrorCode::kNotAllowed, "restore"));
  };
  rig.vm.onEvent(tryBoth);
  rig.vm.onEnd(tryBoth);
  rig.tick(5);
  EXPECT_EQ(calls, 3);
  EXPECT_EQ(rig.things[0].x, 128);
  rig.restore();
  EXPECT_EQ(rig.info(rig.slide).elapsed, Time(0.25));
}

TEST(Checkpoint, HoldsTheEndThatIsOwedAfterOnCompleteHasThrown) {
  Saved rig;
  rig.tick(0.5);
  rig.vm.onEvent([](const Event&) { throw std::runtime_error("done"); });
  EXPECT_THROW(rig.tick(1), std::runtime_error);
  rig.save();
  for (int i = 0; i < 2; ++i) {
    rig.tick(1);
    ASSERT_EQ(rig.vm.ends().size(), 1);
    EXPECT_EQ(rig.vm.ends()[0].handle, rig.slide);
    EXPECT_EQ(rig.vm.ends()[0].time, Time(1));
    rig.restore();
  }
}

TEST(Checkpoint, ARefusedRestoreChangesNothing) {
  Saved rig;
  const Saved other;
  rig.tick(5);
  rig.vm.bind("Transform", rig.things, {{"y", &Thing::y}}).value();
  rig.vm.play(rig.program.timeline("eased"), 1, {Value(*Ease::named("linear"))}).value();
  rig.tick(0.25);
  const std::vector<std::uint8_t> before = rig.vm.save().value();
  EXPECT_TRUE(fails(rig.vm.restore(rig.checkpoint), ErrorCode::kUnbound, "Transform"));
  EXPECT_TRUE(fails(rig.vm.restore(other.checkpoint), ErrorCode::kInvalidArgument));
  EXPECT_TRUE(fails(rig.vm.restore(Checkpoint()), ErrorCode::kInvalidArgument));
  EXPECT_EQ(rig.vm.save().value(), before);
  rig.tick(0.25);
  EXPECT_EQ(rig.things[1].y, 64);

  // Nor does it harm the checkpoint.
  rig.bind();
  rig.restore();
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 96);
}

}  // namespace
}  // namespace tween::test
