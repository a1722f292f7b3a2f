// Vm::to and Vm::spring.

#include <cmath>
#include <set>

#include "rig.hpp"
#include "runtime/variables.inc"

namespace tween::test {
namespace {

struct Pair {
  float across = 0;
  float down = 0;
};

TEST(Variable, TheBuiltInBytecodeIsThatOfItsSource) {
  const Compilation compiled = compileFile(TWEEN_SOURCE_DIR "/vm/src/runtime/variables.tween");
  EXPECT_TRUE(std::ranges::equal(compiled.bytes, tweens::variables::kBytes))
      << "its first lines say how to make it anew";
}

TEST(Variable, MovesAsATimelineWould) {
  Vm vm;
  float volume = 1;
  Pair place;
  std::array<float, 4> colour{};
  const Handle handle = vm.to(&volume, 0, 0.5, {.ease = ease::quadOut, .delay = 0.25}).value();
  vm.to(&place, {10, 20}, 1.0).value();
  vm.to(&colour, {1, 2, 3, 4}, std::chrono::seconds(2), {.ease = +[](float t) { return t * t; }}).value();
  vm.tick(0.5).value();
  EXPECT_EQ(std::tie(volume, place.across, place.down, colour[3]), std::tuple(0.25F, 5, 10, 0.25F));
  const PlaybackInfo info = vm.info(handle).value();
  EXPECT_EQ(std::tie(info.entity, info.timeline, info.elapsed, info.length, info.speed, info.endsAt),
            std::tuple(kNoEntity, "to", Time(0.25), Time(0.5), 1, Time(0.75)));
  vm.seek(handle, 0.125).value();
  EXPECT_EQ(volume, 1 - ease::quadOut(0.25F));
  vm.setSpeed(handle, 3).value();
  EXPECT_EQ(vm.info(handle)->endsAt, Time(0.625));
  vm.tick(2).value();
  EXPECT_EQ(volume, 0);
  EXPECT_EQ(vm.ends()[0].entity, kNoEntity);
  EXPECT_TRUE(vm.isIdle());
}

TEST(Variable, RepeatsFromWhereItBegan) {
  Vm vm;
  float looped = 2;
  float mirrored = 2;
  float instant = 2;
  const Handle handle = vm.to(&looped, 4, 0.3, {.times = 3}).value();
  vm.to(&mirrored, 4, 0.3, {.pingPong = true}).value();
  vm.to(&instant, 4, 0).value();
  vm.tick(0.375).value();
  EXPECT_EQ(std::tie(looped, mirrored, instant), std::tuple(2.5, 3.5, 4));
  EXPECT_EQ(vm.info(handle)->endsAt, Time(0.9));
  vm.tick(600).value();
  EXPECT_EQ(std::tie(looped, mirrored), std::tuple(4, 3.5));
}

TEST(Variable, BadCallsSayWhy) {
  Vm vm;
  float single = 0;
  double wide = 0;
  EXPECT_TRUE(fails(vm.to(static_cast<float*>(nullptr), 1, 1), ErrorCode::kInvalidArgument, "null"));
  EXPECT_TRUE(fails(vm.to(&single, 1, -1), ErrorCode::kInvalidArgument, "length"));
  EXPECT_TRUE(fails(vm.to(&single, NAN, 1), ErrorCode::kInvalidArgument, "not finite"));
  EXPECT_TRUE(fails(vm.to(&wide, INFINITY, 1), ErrorCode::kInvalidArgument, "not finite"));
  EXPECT_TRUE(fails(vm.to(&single, 1, 1, {.times = 0}), ErrorCode::kInvalidArgument, "times"));
  EXPECT_TRUE(fails(vm.to(&single, 1, 0, {.pingPong = true}), ErrorCode::kNotAllowed, "no length"));
  EXPECT_TRUE(fails(vm.spring(&single, 1, {.bounce = 1}), ErrorCode::kInvalidArgument, "bounce"));
  EXPECT_TRUE(fails(vm.spring(&single, 1, {.period = 0}), ErrorCode::kInvalidArgument, "period"));
  EXPECT_EQ(vm.playbackCount(), 0);
}

template <class T>
void expectEachNumberBetween(T from, T to) {
  Vm vm;
  T score = from;
  std::set<T> seen;
  vm.to(&score, to, 1).value();
  for (vm.tick(0).value(); seen.insert(score), !vm.isIdle();) vm.tick(0.01).value();
  EXPECT_THAT(seen, ::testing::ElementsAre(std::min(from, to), T(std::min(from, to) + 1), T(std::min(from, to) + 2),
                                           std::max(from, to)));
  EXPECT_EQ(score, to);
}

TEST(Variable, AnIntegerGoesThroughEachNumber) {
  expectEachNumberBetween(20'000'000, 20'000'003);
  expectEachNumberBetween<std::int8_t>(1, -2);
  expectEachNumberBetween(UINT64_MAX, UINT64_MAX - 3);
  expectEachNumberBetween(INT64_MIN, INT64_MIN + 3);
}

TEST(Variable, BothEndsOfALongWayAreExactAndAnOvershootSaturates) {
  Vm vm;
  std::int64_t score = 1;
  double distance = 0.1;
  std::uint8_t byte = 0;
  vm.to(&score, INT64_MAX - 1, 1, {.times = 2, .pingPong = true}).value();
  vm.to(&distance, 1e12 + 0.3, 1).value();
  vm.to(&byte, 250, 1, {.ease = ease::backOut}).value();
  vm.tick(0).value();
  EXPECT_EQ(std::tie(score, distance), std::tuple(1, 0.1));
  vm.tick(0.6).value();
  EXPECT_EQ(byte, 255);
  vm.tick(0.4).value();
  EXPECT_EQ(std::tie(score, distance, byte), std::tuple(INT64_MAX - 1, 1e12 + 0.3, 250));
  vm.tick(1).value();
  EXPECT_EQ(score, 1);
}

TEST(Variable, ASecondPlayCancelsTheFirstAndASpringKeepsItsVelocity) {
  Rig rig(R"(timeline go { channel move; to translateX 1000 over 1s }
             timeline back(place: float) { channel move; to translateX place with spring(0.4s, 0.2) })");
  Vm& vm = rig.vm;
  float single = 0;
  double wide = 1e9;
  int whole = 0;
  rig.play("go");
  const Handle first = vm.to(&single, 1000, 1).value();
  vm.to(&wide, 1e9 + 1000, 1).value();
  vm.to(&whole, 1000, 1).value();
  for (const int place : {-50, 700}) {
    rig.tick(0.1);
    vm.play(rig.program.timeline("back"), 0, {place * 1.0}).value();
    vm.spring(&single, static_cast<float>(place), {.period = 0.4, .bounce = 0.2}).value();
    vm.spring(&wide, 1e9 + place, {.period = 0.4, .bounce = 0.2}).value();
    vm.spring(&whole, place, {.period = 0.4, .bounce = 0.2}).value();
    rig.tick(0.02);
    EXPECT_FALSE(vm.info(first));
    EXPECT_FLOAT_EQ(single, rig.things[0].x);
    EXPECT_NEAR(wide - 1e9, single, 1e-3);
    EXPECT_NEAR(whole, single, 1);
  }
  rig.tick(5);
  EXPECT_EQ(std::tie(single, wide, whole), std::tuple(700, 1e9 + 700, 700));
}

TEST(Variable, IsSettledForACallback) {
  Vm vm;
  float volume = 0;
  float seen = 0;
  vm.to(&volume, 8, 1).value();
  vm.after(0.25, [&] { vm.settle(&volume), seen = volume; }).value();
  vm.tick(1).value();
  EXPECT_EQ(seen, 2);
}

TEST(Variable, RunsOnThroughTheRestoreOfASnapshotWithItsHandleAndCallbacks) {
  // Both number their handles alike.
  Rig rig("timeline t { to translateX 8 over 8s }", 4, {.options = {.handleSeed = 1}});
  Rig other("timeline t { to translateX 8 over 8s }", 4, {.options = {.handleSeed = 1}});
  Vm& vm = rig.vm;
  const Handle theirs = other.play("t");
  other.tick(1);
  const std::vector<std::uint8_t> snapshot = other.vm.save().value();
  int score = 0;
  float volume = 0;
  std::vector<Time> ends;
  vm.onFinish(vm.to(&score, 16, 16).value(), [&] { ends.push_back(vm.now()); }).value();
  const Handle paused = vm.to(&volume, 16, 16).value();
  const Handle timer = vm.after(1, [&] { ends.push_back(vm.now()); }, {.delay = 5}).value();
  rig.tick(4);
  vm.pause(paused).value();
  vm.restore(snapshot, other.program).value();
  EXPECT_EQ(vm.save().value().size(), snapshot.size());
  EXPECT_EQ(rig.info(theirs).timeline, "t");
  EXPECT_EQ(rig.info(timer).endsAt, Time(3));
  vm.resume(paused).value();
  rig.tick(3);
  EXPECT_EQ(std::tie(score, volume, rig.things[0].x), std::tuple(7, 7, 4));
  rig.tick(20);
  EXPECT_THAT(ends, ::testing::ElementsAre(Time(3), Time(13)));
}

TEST(Variable, ACheckpointHoldsThePlaybackAndNotTheVariable) {
  Vm vm;
  double height = 0;
  vm.to(&height, 8, 1).value();
  vm.tick(0.25).value();
  Checkpoint checkpoint;
  vm.save(checkpoint).value();
  vm.to(&height, -1, 0.5).value();
  vm.tick(1).value();
  vm.restore(checkpoint).value();
  EXPECT_EQ(height, -1);
  vm.tick(0.25).value();
  EXPECT_EQ(height, 4);
}

}  // namespace
}  // namespace tween::test
