// What holds for a few playbacks on an entity holds for many, although the VM then takes care not to visit them all.

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kPileSource = R"(
  timeline lean(prey: entity) { additive; to translateX track prey over 1s }
  timeline ping { emit ping }
  timeline go { to translateX 64 from 0 over 1s }
  timeline drain { to translateX 0 over 8s }
  timeline sink { additive; to translateX 0 over 8s }
  timeline rise { to translateY 1 over 9s }
)";

/// So many layers on entity 0 are halfway to entity 1, which the host has just moved from 16 to 64.
struct Leaning : Rig {
  Leaning(Scheduler scheduler, int layers) : Rig(kPileSource, 4, {scheduler}) {
    things[1].x = 16;
    for (int i = 0; i < layers; ++i) vm.play(program.timeline("lean"), 0, {Value::fromEntity(1)}).value();
    tick(0.5);
    vm.settle(0);
    things[1].x = 64;
  }
};

template <class Check>
void forEachPile(Check check) {
  for (const Scheduler scheduler : {Scheduler::kPool, Scheduler::kLockstep, Scheduler::kMixer}) {
    for (const int layers : {1, 8, 9, 33}) {
      SCOPED_TRACE(::testing::Message() << Config{scheduler}.name() << ", layers: " << layers);
      Leaning rig(scheduler, layers);
      check(rig, layers);
    }
  }
}

TEST(PileUp, ACallbackAtTheBeginningOfATickSeesThatTheLayersHaveFollowedTheirTarget) {
  forEachPile([](Leaning& rig, int layers) {
    float seen = 0;
    rig.vm.onEvent([&](const Event&) { seen = rig.things[0].x; });
    rig.play("ping");
    rig.tick(0);
    EXPECT_EQ(seen, 32 * layers);
  });
}

TEST(PileUp, LayersThatArePausedAtTheBeginningOfATickShowTheTargetThatTheyHaveSeen) {
  forEachPile([](Leaning& rig, int layers) {
    rig.vm.onEvent([&](const Event&) { rig.vm.pauseAll(0); });
    rig.play("ping", 2);
    rig.tick(0);
    EXPECT_EQ(rig.things[0].x, 32 * layers);
  });
}

TEST(PileUp, APlaybackThatStartsAsALaterOneEndsReadsThatEndWhateverPlaysOnOtherFields) {
  for (const bool isAdditive : {false, true}) {
    for (const int bystanders : {0, 1, 9}) {
      Rig rig(kPileSource);
      for (int i = 0; i < bystanders; ++i) rig.play("rise", 0, {.delay = 1});
      rig.play(isAdditive ? "sink" : "drain", 0, {.delay = 1});
      // At 1 s the first of these is at 32, and the second, which stands, ends at 64.
      rig.play("go", 0, {.speed = 0.5});
      rig.play("go");
      rig.tick(5);
      EXPECT_EQ(rig.things[0].x, 32) << "additive " << isAdditive << ", bystanders " << bystanders;
    }
  }
}

}  // namespace
}  // namespace tween::test
