// Snapshots and hot reload. property_test.cpp has both over random scenes.

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;

constexpr const char* kSaved = R"(
  timeline slide(goal: float = 100) { to translateX goal over 1s; emit half after 0.5s; onCancel dropped }
  timeline rise { to translateY 100 over 1s }
)";

TEST(Snapshot, OldHandlesWorkAgainAndLaterOnesAreStale) {
  Rig rig(kSaved);
  const Handle old = rig.play("slide");
  const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
  rig.tick(2);
  const Handle later = rig.play("rise");
  rig.vm.restore(snapshot, rig.program).value();
  EXPECT_EQ(rig.info(old).timeline, "slide");
  EXPECT_EQ(rig.vm.now(), Time());
  rig.tick(2);
  EXPECT_NE(rig.play("rise"), later);
  EXPECT_TRUE(fails(rig.vm.pause(later), ErrorCode::kStaleHandle));
}

TEST(Snapshot, AnEventHasTheSameIdentityOnReplay) {
  Rig rig(kSaved);
  const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
  std::vector<std::uint64_t> ids;
  for (int round = 0; round < 2; ++round) {
    rig.vm.restore(snapshot, rig.program).value();
    rig.play("slide");
    rig.play("slide");
    rig.tick(1);
    for (const Event& event : rig.vm.events()) ids.push_back(event.id);
  }
  ASSERT_EQ(ids.size(), 4);
  EXPECT_NE(ids[0], ids[1]);
  EXPECT_THAT(ids, ElementsAre(ids[0], ids[1], ids[0], ids[1]));
}

TEST(Snapshot, HasTheSameBytesFromRunToRunGivenASeed) {
  std::vector<std::vector<std::uint8_t>> snapshots;
  for (const Scheduler scheduler : {Scheduler::kPool, Scheduler::kLockstep}) {
    Rig rig(kSaved, 4, {.scheduler = scheduler, .options = {.handleSeed = 5}});
    rig.play("slide");
    rig.tick(0.75);
    snapshots.push_back(rig.vm.save().value());
  }
  EXPECT_EQ(snapshots[0], snapshots[1]);
}

TEST(Snapshot, EveryTruncationAndBitFlipIsRefusedAndChangesNothing) {
  Rig rig(kSaved);
  rig.play("slide");
  std::vector<std::uint8_t> snapshot = rig.vm.save().value();
  rig.tick(0.25);
  const std::vector<std::uint8_t> before = rig.vm.save().value();
  for (std::size_t size = 0; size < snapshot.size(); ++size)
    EXPECT_FALSE(rig.vm.restore(std::span(snapshot).first(size), rig.program));
  for (std::size_t bit = 0; bit < 8 * snapshot.size(); ++bit) {
    snapshot[bit / 8] ^= 1U << bit % 8;
    EXPECT_FALSE(rig.vm.restore(snapshot, rig.program));
    snapshot[bit / 8] ^= 1U << bit % 8;
  }
  EXPECT_EQ(rig.vm.save().value(), before);
}

TEST(Snapshot, NeedsItsBytecodeAndItsBindings) {
  Rig rig(kSaved);
  rig.play("slide");
  const std::vector<std::uint8_t> snapshot = rig.vm.save().value();
  const Program other = programOf("timeline slide {}");
  EXPECT_TRUE(fails(rig.vm.restore(snapshot, other), ErrorCode::kInvalidData, "other bytecode"));
  EXPECT_TRUE(rig.vm.restore(snapshot, std::array{other, programOf(kSaved)}));
  EXPECT_TRUE(fails(Vm().restore(snapshot, rig.program), ErrorCode::kUnbound, "'Transform.x'"));
}

TEST(Reload, CarriesOnAtTheSameTimeWithWhatWasRead) {
  Rig rig(kSaved);
  rig.things[0].x = 20;
  const Handle slide = rig.play("slide");
  rig.vm.play(rig.program.timeline("slide"), 1, {{"goal", 40}}).value();
  rig.tick(0.25);
  const Program next = programOf(
      "timeline slide(goal: float = 220) { to translateX goal over 2s; to alpha 0 over 1s; emit late after 0.3s }");
  EXPECT_TRUE(rig.vm.reload(rig.program, next)->cancelled.empty());
  rig.tick(0.25);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[0].a, rig.things[1].x}), ElementsAre(70, 0.5, 10));
  EXPECT_THAT(rig.eventNames(), ElementsAre("late", "late"));
  EXPECT_EQ(rig.info(slide).length, Time(2));
}

TEST(Reload, LeavesAPrimedFieldItsTurn) {
  Rig rig("timeline go { to translateX 5 from -10 over 1s after 1s; pingPong }");
  const Handle handle = rig.play("go", 0, {.prime = true});
  rig.tick(0.5);
  rig.vm.setSpeed(handle, -1).value();
  rig.things[0].x = 77;
  rig.vm.reload(rig.program, Program::load(rig.program.bytes()).value()).value();
  // Below 0 lies the far side of every statement, so the field is written on the way there.
  rig.tick(0.75);
  EXPECT_EQ(rig.things[0].x, -10);
}

TEST(Reload, ReadsNothingEarlyForOneThatIsPausedAtAnEvent) {
  Rig rig("timeline go { step 1s; emit here; adjust translateX 2 over 1s }");
  rig.vm.onEvent([&](const Event& event) { rig.vm.pause(event.handle).value(); });
  const Handle handle = rig.play("go");
  rig.tick(2);
  rig.vm.reload(rig.program, Program::load(rig.program.bytes()).value()).value();
  rig.things[0].x = 40;
  rig.vm.resume(handle).value();
  rig.tick(1);
  EXPECT_EQ(rig.things[0].x, 42);
}

TEST(Reload, EndsAPlaybackThatIsPastItsNewEnd) {
  Rig rig(kSaved);
  rig.play("rise");
  rig.tick(0.75);
  rig.vm.reload(rig.program, programOf("timeline rise { to translateY 7 over 0.5s }")).value();
  rig.tick(0);
  EXPECT_EQ(rig.things[0].y, 7);
  EXPECT_EQ(rig.vm.ends()[0].state, State::kFinished);
}

TEST(Reload, CancelsAndReportsWhatIsGoneOrNoLongerFits) {
  const std::pair<const char*, const char*> cases[]{
      {"timeline other {}", "no timeline called 'slide'"},
      {"timeline slide(goal: float, more: float) {}", "'more'"},
      {"timeline slide(goal: entity) {}", "'goal'"},
      {"component C { a }\ntimeline slide { to C.a 1 over 1s }", "'C.a'"},
      {"timeline slide { additive; to translateX 1 over 1s }", "additive"},
  };
  for (const auto& [source, reason] : cases) {
    Rig rig(kSaved);
    const Handle slide = rig.play("slide");
    rig.tick(0.25);
    const ReloadReport report = rig.vm.reload(rig.program, programOf(source)).value();
    ASSERT_EQ(report.cancelled.size(), 1) << source;
    EXPECT_EQ(report.cancelled[0].handle, slide);
    EXPECT_THAT(report.cancelled[0].reason.message(), ::testing::HasSubstr(reason));
    rig.tick(0.5);
    EXPECT_THAT(rig.eventNames(), ElementsAre("dropped"));
    EXPECT_EQ(rig.things[0].x, 25);
  }
}

TEST(Reload, LeavesTheOldProgramRunningIfThereIsNoNewOne) {
  Rig rig(kSaved);
  rig.play("rise");
  EXPECT_TRUE(fails(rig.vm.reload(rig.program, Program()), ErrorCode::kInvalidArgument));
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].y, 50);
}

}  // namespace
}  // namespace tween::test
