// A snapshot's bytes follow from what is playing, and not from what else the Vm has been through.

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kBurstSource = R"(
  timeline slow { to translateY 100 over 100s }
  timeline spark { channel c; to translateX 1 over 0.1s }
  timeline ember { channel c; to translateX 2 over 0.1s }
  timeline glow { additive; adjust translateX 1 over 0.1s }
)";
constexpr Entity kBurst = 5000;

enum class Ending : std::uint8_t { kFinish, kCancel, kRemove, kCrossfade, kLayer };
enum class Survivor : std::uint8_t { kBefore, kDuring, kAfter };

/// Leaves one playback, `slow` on entity 0, which began at the time that `survivor` says.
Handle playBurst(Rig& rig, Entity count, Ending ending, Survivor survivor) {
  Handle slow = survivor == Survivor::kBefore ? rig.play("slow") : Handle{};
  for (Entity entity = 1; entity <= count; ++entity) rig.play("spark", entity);
  rig.tick(0.05);
  for (Entity entity = 1; entity <= count; ++entity) {
    if (ending == Ending::kCancel) rig.vm.cancelAll(entity);
    if (ending == Ending::kRemove) rig.vm.remove(entity);
    if (ending == Ending::kCrossfade) rig.play("ember", entity, {.fade = 0.1});
    if (ending == Ending::kLayer) rig.play("glow", entity);
  }
  if (survivor == Survivor::kDuring) slow = rig.play("slow");
  rig.tick(1);
  if (survivor == Survivor::kAfter) slow = rig.play("slow");
  rig.tick(1);
  return slow;
}

TEST(SnapshotBytes, ABurstThatHasEndedTakesNoRoom) {
  for (const Ending ending : {Ending::kFinish, Ending::kCancel, Ending::kRemove, Ending::kCrossfade, Ending::kLayer}) {
    for (const Survivor survivor : {Survivor::kBefore, Survivor::kDuring, Survivor::kAfter}) {
      SCOPED_TRACE(::testing::Message() << "ending " << static_cast<int>(ending) << ", survivor "
                                        << static_cast<int>(survivor));
      Rig quiet(kBurstSource);
      playBurst(quiet, 0, ending, survivor);
      Rig rig(kBurstSource, kBurst + 1);
      const Handle slow = playBurst(rig, kBurst, ending, survivor);
      ASSERT_EQ(rig.vm.playbackCount(), 1);
      const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
      // Counters that have grown take a few more bytes.
      EXPECT_LE(snapshot.size(), quiet.vm.save()->size() + 32);

      World other;
      other.vm.restore(snapshot, rig.program).value();
      EXPECT_EQ(other.vm.info(slow)->elapsed, rig.info(slow).elapsed);
    }
  }
}

TEST(SnapshotBytes, AreTheSameWhetherOrNotTheVmWasRestoredOnTheWay) {
  const auto bytesAtTheEnd = [](bool restores) {
    Rig rig(kBurstSource, 1, {.options = {.handleSeed = 1}});
    rig.play("slow");
    const Handle layer = rig.play("glow");
    rig.tick(0.05);
    // Only the layer made the entity's playbacks meet. Those that are left have their fields to themselves.
    rig.vm.cancel(layer).value();
    if (restores) rig.vm.restore(rig.vm.save().value(), rig.program).value();
    rig.vm.finish(rig.play("spark")).value();
    return rig.vm.save().value();
  };
  EXPECT_EQ(bytesAtTheEnd(true), bytesAtTheEnd(false));
}

TEST(SnapshotBytes, AreTheSameAfterARestoreBesideAPlaybackThatIsPrimedAndWaiting) {
  const auto bytesAtTheEnd = [](bool restores) {
    Rig rig(kBurstSource + std::string("timeline late { to translateX 2 from 1 over 1s }"), 1,
            {.options = {.handleSeed = 1}});
    rig.play("late", 0, {.delay = 5, .prime = true});
    rig.tick(1);
    if (restores) rig.vm.restore(rig.vm.save().value(), rig.program).value();
    rig.vm.finish(rig.play("spark")).value();
    return rig.vm.save().value();
  };
  EXPECT_EQ(bytesAtTheEnd(true), bytesAtTheEnd(false));
}

TEST(SnapshotBytes, AClockThatWasAddedAfterTheSaveIsNotInTheNextAndStillWorks) {
  for (const bool isNested : {false, true}) {
    for (const bool hasRun : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "nested " << isNested << ", has run " << hasRun);
      Rig rig(kBurstSource);
      const Clock old = rig.vm.addClock().value();
      rig.vm.setRate(old, 2).value();
      rig.play("slow", 0, {.clock = old});
      rig.tick(1);
      const std::vector<std::uint8_t> first = rig.vm.save().value();

      const Clock added = rig.vm.addClock(isNested ? old : Clock{}).value();
      if (hasRun) {
        rig.vm.setRate(added, 3).value();
        rig.tick(1);
      }
      rig.vm.restore(first, rig.program).value();
      EXPECT_EQ(rig.vm.save().value(), first);

      EXPECT_NE(rig.vm.addClock().value(), added);
      rig.vm.setRate(added, 0.5).value();
      const Handle handle = rig.play("slow", 1, {.clock = added});
      rig.tick(4);
      EXPECT_EQ(rig.info(handle).elapsed, Time(isNested ? 4 : 2));

      // Now that it is in use, snapshots have it.
      World other;
      other.vm.restore(rig.vm.save().value(), rig.program).value();
      other.vm.tick(4).value();
      EXPECT_EQ(other.vm.info(handle)->elapsed, Time(isNested ? 8 : 4));
    }
  }
}

}  // namespace
}  // namespace tween::test
