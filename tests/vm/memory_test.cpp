#include <tween/sample.hpp>

#include "clip_maker.hpp"
#include "heap.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kSource = R"(
  timeline hop(goal: vec2 = 5, curve: ease = quadOut) { channel body; to translateXY goal over 0.3s curve; emit land after 0.2s; onComplete done }
  timeline walk { channel body; to translateX 9 from 0 over 0.4s; step emit foot; adjust rotate3D euler(1, 0, 0) over 0.1s; loop }
  timeline shake { additive; channel shake; adjust translateX 3 over 0.1s sineOut; pingPong 3 }
  timeline tug { to translateX -4 over 0.25s }
  timeline chase(prey: entity) { channel chase; to translateY track prey over 0.5s }
)";

template <class Work>
std::size_t allocationsOf(Work work) {
  const std::size_t before = bench::heapAllocations();
  work();
  return bench::heapAllocations() - before;
}

TEST(Memory, TheCounterCounts) {
  EXPECT_GT(allocationsOf([] { World(1).vm.tick(1).value(); }), 0);
}

TEST(Memory, AProgramOfClipsTakesAtMostTwiceItsFile) {
  ClipMaker maker(1);
  for (int i = 0; i < 12; ++i) maker.add("clip" + std::to_string(i), {.joints = 20, .gapMs = 30, .isPlain = true});
  const std::vector<std::uint8_t> bytes = compile(maker.source, {.tolerance = 0.001}).bytes;
  const std::size_t before = bench::liveHeapBytes();
  const Program program = Program::load(bytes).value();
  for (const Timeline& clip : program.timelines()) EXPECT_EQ(clip.parameters().size(), 20);
  EXPECT_LT(bench::liveHeapBytes() - before, 2 * bytes.size());
}

TEST(Memory, ReservedClipsCrossfadeWithoutAllocating) {
  ClipMaker maker(1);
  for (const char* name : {"walk", "run"}) maker.add(name, {.isPlain = true});
  Rig rig(maker.source, 30);
  const std::vector<Timeline> clips = rig.program.timelines();
  for (const Timeline& clip : clips) rig.vm.reserve(clip, 20, {.fades = 10}).value();
  const auto frames = [&] {
    for (Entity i = 0; i < 100; ++i) {
      const Entity first = i % 10 * 3;
      rig.vm
          .play(clips[i / 10 % 2], first,
                {Value::fromEntity(first), Value::fromEntity(first + 1), Value::fromEntity(first + 2)},
                {.times = kForever, .fade = 0.25})
          .value();
      rig.tick(0.05);
    }
  };
  EXPECT_EQ(allocationsOf(frames), 0);
}

TEST(Memory, OnceWarmACallbackOfTwoPointersAllocatesNothing) {
  struct Hopper {
    void hop(float* variable) {
      const Handle handle = vm.to(variable, 1 - *variable, 0.1, {.ease = ease::quadOut, .tag = Tag{++hops}}).value();
      vm.onFinish(handle, [this, variable] { hop(variable); }).value();
      vm.onEnd(Tag{hops}, [this, variable] {
          vm.after(0.05, [this, variable] { vm.settle(variable); }).value();
        }).value();
    }
    Vm vm;
    std::uint64_t hops = 0;
  } hopper;
  std::array<float, 100> variables{};
  for (float& variable : variables) hopper.hop(&variable);
  Checkpoint checkpoint;
  const auto frames = [&] {
    for (int frame = 0; frame < 60; ++frame) {
      hopper.vm.save(checkpoint).value();
      hopper.vm.tick(0.03).value();
      hopper.vm.restore(checkpoint).value();
      hopper.vm.tick(0.03).value();
    }
  };
  frames();
  EXPECT_EQ(allocationsOf(frames), 0);
}

TEST(Memory, AStreamOfNewLengthsStopsAllocating) {
  Rig rig("timeline t(a: time = 1s) { channel move; to alpha 0 over a; emit half after a / 2 }", 100);
  const Timeline timeline = rig.program.timeline("t");
  std::int64_t length = Time::kFlicksPerSecond;
  const auto stream = [&] {
    for (Entity entity = 0; entity < 3000; ++entity) {
      rig.vm.play(timeline, entity % 100, {Value::fromTime(Time::fromFlicks(++length))}).value();
      if (entity % 10 == 0) rig.tick(0.01);
    }
  };
  stream();
  EXPECT_EQ(allocationsOf(stream), 0);
}

TEST(Memory, TickAndPlayAllocateNothingAfterReserve) {
  constexpr int kCount = 3000;
  for (const bool usesCallbacks : {false, true}) {
    Rig rig(kSource, kCount);
    rig.bind({.listChanges = true});
    const std::vector<Timeline> timelines = rig.program.timelines();
    const Value spring = *Ease::spring(0.5F);
    Random random(5);
    if (usesCallbacks) {
      rig.vm.onEvent([&](const Event& event) {
        if (event.name == "done") rig.vm.play(timelines[0], event.entity).value();
      });
      rig.vm.onEnd([](const End&) {});
    }
    // A playback that is displaced stays until the tick that delivers its end.
    for (const Timeline& timeline : timelines) rig.vm.reserve(timeline, 2 * kCount, {.fades = kCount}).value();

    const auto playOne = [&](Entity entity) {
      const Timeline& timeline = timelines[static_cast<std::size_t>(random.below(5))];
      const PlayOptions options{.speed = random.pick({1.0, 2.0, -1.0}),
                                .delay = random.pick({0.0, 0.1}),
                                .fade = random.pick({0.0, 0.2}),
                                .prime = random.oneIn(4)};
      if (timeline.name() == "chase") return rig.vm.play(timeline, entity, {Value::fromEntity(0)}, options).ok();
      if (timeline.name() == "hop") return rig.vm.play(timeline, entity, {{"curve", spring}}, options).ok();
      return rig.vm.play(timeline, entity, options).ok();
    };
    int failures = 0;
    const auto playAll = [&] {
      for (int frame = 0; frame < 60; ++frame) {
        for (Entity entity = 0; entity < kCount; ++entity)
          failures += (frame == 0 || random.oneIn(10)) && !playOne(entity) ? 1 : 0;
        rig.tick(0.05);
      }
    };
    EXPECT_EQ(allocationsOf(playAll), 0);
    EXPECT_EQ(failures, 0);
  }
}

TEST(Memory, OverlaysSpringsAndWeightsAllocateNothingAfterReserve) {
  constexpr Entity kCount = 500;
  Rig rig(R"(timeline go { channel move; to translateXY random((0, 0), (9, 9)) with spring(0.2s, 0.3) }
    timeline follow(goal: float = 4) { channel follow; to rotation track goal with spring(0.3s) }
    timeline flash { channel flash fade 0.1s; overlay; to translateX start * 2 over 0.3s }
    timeline wave { channel wave; to rotation 1 over 0.4s })",
          kCount);
  const std::vector<Timeline> timelines = rig.program.timelines();
  for (const Timeline& timeline : timelines)
    rig.vm.reserve(timeline, 3 * kCount, {.weighted = timeline.name() == "wave"}).value();
  Random random(6);
  const auto playAll = [&] {
    for (int frame = 0; frame < 40; ++frame) {
      for (Entity entity = 0; entity < kCount; ++entity) {
        const auto kind = static_cast<std::size_t>(random.below(12));
        const PlayOptions options{.weight = kind == 3 ? std::optional(0.5) : std::nullopt};
        if (kind < timelines.size()) rig.vm.play(timelines[kind], entity, options).value();
      }
      rig.tick(0.05);
    }
  };
  EXPECT_EQ(allocationsOf(playAll), 0);
}

TEST(Memory, LengthsThatAreNoLongerPlayedAreForgotten) {
  Rig rig("timeline t(length: time = 1s) { channel c; to translateX 1 over length }");
  int frame = 0;
  const auto playFrames = [&] {
    for (const int end = frame + 2000; frame < end; ++frame) {
      rig.vm.play(rig.program.timeline("t"), 0, {Value::fromTime(milliseconds(frame))}).value();
      rig.tick(0.01);
    }
    return bench::liveHeapBytes();
  };
  const std::size_t first = playFrames();
  playFrames();
  playFrames();
  EXPECT_LT(playFrames(), first + 1'000'000);
}

TEST(Memory, RoomAddsUpOverTimelinesInAnyOrder) {
  constexpr Entity kEach = 100;
  Rig rig(R"(timeline a { channel c; to translateX 1 over 9s }
    timeline b { channel c; to translateX 1 over 9s; to translateY 1 over 8s; to scaleX 2 over 7s }
    timeline c { to translateY 1 over 9s }
    timeline d { to translateY 1 over 9s }
    timeline e { to translateY 1 over 9s })",
          5 * kEach);
  rig.bind({.listChanges = true});
  const std::vector<Timeline> timelines = rig.program.timelines();
  for (const Timeline& timeline : timelines)
    rig.vm.reserve(timeline, kEach + 1, {.fades = timeline.name() == "a" ? 1U : 0U}).value();
  const auto playAll = [&] {
    for (Entity entity = 0; entity < 5 * kEach; ++entity) rig.vm.play(timelines[entity / kEach], entity).value();
    rig.tick(1);
    rig.vm.play(timelines[1], 0, {.fade = 2}).value();
    rig.tick(1);
  };
  EXPECT_EQ(allocationsOf(playAll), 0);
}

TEST(Memory, ARingOfCheckpointsAllocatesNothingOnceWarm) {
  constexpr Entity kCount = 200;
  Rig rig(kSource, kCount + 1);
  const Timeline hop = rig.program.timeline("hop");
  const Timeline chase = rig.program.timeline("chase");
  const std::array<Value, 2> curves{*Ease::spring(0.5F), *Ease::smoothStart(2.5F)};
  const Clock clock = rig.vm.addClock().value();
  for (const Timeline& timeline : rig.program.timelines())
    rig.vm.reserve(timeline, 2 * kCount, {.fades = kCount}).value();

  // The game repeats itself every twelve frames.
  const auto playFrame = [&](std::size_t frame) {
    for (Entity entity = 0; entity < kCount; ++entity) {
      switch ((frame + entity) % 12) {
        case 0: rig.vm.play(hop, entity, {{"curve", curves[entity % 2]}}, {.fade = 0.2}).value(); break;
        case 2: rig.play("shake", entity); break;
        case 5: rig.play("walk", entity, {.fade = 0.2, .clock = clock}); break;
        case 7: rig.play("tug", entity); break;
        case 9: rig.vm.play(chase, entity, {Value::fromEntity(kCount)}).value(); break;
        default: break;
      }
    }
    rig.tick(0.05);
  };
  std::array<Checkpoint, 8> ring;
  std::size_t frame = 0;
  const auto playFrames = [&] {
    for (const std::size_t end = frame + 96; frame < end; ++frame) {
      rig.vm.save(ring[frame % ring.size()]).value();
      playFrame(frame);
      if (frame < 3 || frame % 4 != 0) continue;
      rig.vm.restore(ring[(frame - 3) % ring.size()]).value();
      for (std::size_t again = frame - 3; again <= frame; ++again) {
        rig.vm.save(ring[again % ring.size()]).value();
        playFrame(again);
      }
    }
  };
  EXPECT_GT(allocationsOf(playFrames), 0);
  EXPECT_EQ(allocationsOf(playFrames), 0);
  EXPECT_EQ(rig.vm.now(), milliseconds(2 * 96 * 50));
  EXPECT_GT(rig.vm.playbackCount(), 2 * kCount);
}

TEST(Memory, ACheckpointLetsGoOfAProgramWhenItIsFilledAgain) {
  Rig rig(kSource);
  rig.play("walk");
  Checkpoint checkpoint;
  const auto reloadAndSave = [&] {
    for (int i = 0; i < 50; ++i) {
      const Program same = Program::load(rig.program.bytes()).value();
      rig.vm.reload(std::exchange(rig.program, same), same).value();
      rig.tick(0.05);
      rig.vm.save(checkpoint).value();
    }
    return bench::liveHeapBytes();
  };
  const std::size_t warm = reloadAndSave();
  EXPECT_LT(reloadAndSave(), warm + rig.program.bytes().size());
}

TEST(Memory, ImmediateModeAllocatesNothing) {
  const Timeline walk = programOf(kSource).timeline("walk");
  std::array<float, 5> values{};
  std::array<Event, 4> events{};
  EXPECT_EQ(allocationsOf([&] {
              sample(walk, 100.2, {}, values).value();
              eventsBetween(walk, 0, 100, events).value();
            }),
            0);
  EXPECT_EQ(values[0], 4.5);
}

TEST(Soak, ADayOfRandomCommandsEndsWithFlatMemoryAndNoDrift) {
  constexpr int kCount = 24;
  Rig rig(kSource, kCount + 1);
  const Handle steady = rig.play("walk", kCount, {.speed = 0.75});
  const Clock clock = *rig.vm.addClock();
  std::array<Handle, 64> handles{};
  std::uint64_t steps = 0;
  rig.vm.onEvent([&](const Event& event) { steps += event.handle == steady ? 1 : 0; });
  Random random(6);

  const auto command = [&] {
    Handle& handle = handles[static_cast<std::size_t>(random.below(64))];
    const auto entity = static_cast<Entity>(random.below(kCount));
    const double number = random.pick({0.0, 0.3, 1.0, 1.7});
    switch (random.below(12)) {
      case 0: return static_cast<void>(rig.vm.pause(handle));
      case 1: return static_cast<void>(rig.vm.resume(handle));
      case 2: return static_cast<void>(rig.vm.finish(handle));
      case 3: return static_cast<void>(rig.vm.seek(handle, number));
      case 4: return static_cast<void>(rig.vm.setSpeed(handle, number - 0.3));
      case 5: return rig.vm.setRate(clock, number).value();
      case 6: return rig.vm.remove(entity);
      default:
        static_cast<void>(rig.vm.cancel(handle));
        handle = *rig.vm.play(rig.program.timelineAt(static_cast<std::size_t>(random.below(4))), entity,
                              {.fade = number, .keep = random.oneIn(4), .clock = random.oneIn(2) ? clock : Clock{}});
    }
  };
  std::vector<std::size_t> bytesByHour;
  bytesByHour.reserve(24);
  for (int hour = 1; hour <= 24; ++hour) {
    for (const Time end = hour * 3600.0; rig.vm.now() < end;) {
      command();
      rig.tick(std::min(Time::fromFlicks(random.below(1'000'000'000)), end - rig.vm.now()));
    }
    // A program that is swapped out must not be kept either.
    const Program same = Program::load(rig.program.bytes()).value();
    rig.vm.reload(std::exchange(rig.program, same), same).value();
    bytesByHour.push_back(bench::liveHeapBytes());
  }
  EXPECT_LT(bytesByHour[23], bytesByHour[5] + 16'384) << ::testing::PrintToString(bytesByHour);
  EXPECT_EQ(rig.info(steady).elapsed, Time(0.75 * 86'400));
  EXPECT_EQ(steps, 2 * 0.75 * 86'400);
  EXPECT_EQ(rig.things[kCount].x, 0);
}

}  // namespace
}  // namespace tween::test
