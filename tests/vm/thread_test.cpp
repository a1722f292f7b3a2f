#include <thread>
#include <tween/command_buffer.hpp>
#include <tween/sample.hpp>

#include "random_program.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kCrowd = R"(
  timeline go(goal: float) { channel move; to translateX goal over 1s; onComplete done }
)";

std::uint64_t hashOfCrowd(const Program& program, const Config& config) {
  constexpr Entity kCount = 6000;
  World world(kCount, config);
  world.bind({.listChanges = true});
  Random random(4);
  for (Entity entity = 0; entity < kCount; ++entity) {
    world.vm.play(program.timelineAt(entity % 6), entity, {.speed = 0.5 + random.below(100) / 64.0, .times = 1})
        .value();
  }
  std::uint64_t hash = kEmptyHash;
  for (int frame = 0; frame < 5; ++frame) {
    world.vm.tick(0.07).value();
    hash = hashIn(hashIn(hash, world.hash()), world.vm.changes("Transform").size());
    for (const Event& event : world.vm.events()) hash = hashIn(hash, event.id);
  }
  return hash;
}

TEST(Threads, AnyCountGivesTheSameBitsAndEvents) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const RandomProgram random(seed, Flavour::kImmediate);
    const std::uint64_t expected = hashOfCrowd(random.program(), {});
    EXPECT_EQ(hashOfCrowd(random.program(), {.threads = 2}), expected);
    EXPECT_EQ(hashOfCrowd(random.program(), {.scheduler = Scheduler::kPool, .threads = 5}), expected);
  }
}

TEST(Threads, ATickIsReallySplit) {
  Rig rig(kCrowd, 10'000);
  std::size_t jobs = 0;
  rig.vm.setParallelFor([&](std::size_t count, const std::function<void(std::size_t)>& job) {
    for (jobs = 0; jobs < count; ++jobs) job(jobs);
  });
  for (Entity entity = 0; entity < 10'000; ++entity) rig.vm.play(rig.program.timeline("go"), entity, {8.0}).value();
  rig.tick(0.5);
  EXPECT_GT(jobs, 2);
  EXPECT_TRUE(std::all_of(rig.things.begin(), rig.things.end(), [](const Thing& thing) { return thing.x == 4; }));
}

constexpr const char* kCombined = R"(
  timeline go { channel move; to translateX 64 from 0 over 1s }
  timeline stay { channel move; to translateX 32 from 32 over 1s }
  timeline lift { additive; adjust translateX 16 over 1s }
  timeline tug { to translateX 8 from 0 over 1s }
  timeline chase(prey: entity) { to translateY track prey from 0 over 1s }
)";

/// A crowd that chases its last two entities, which stand still. A third each have a layer, a fade or a rival.
struct Chasers : Rig {
  static constexpr Entity kCount = 7000;

  explicit Chasers(const Config& config) : Rig(kCombined, kCount + 2, config) {
    bind({.listChanges = true});
    things[kCount].y = 100;
    things[kCount + 1].y = 200;
    for (Entity entity = 0; entity < kCount; ++entity) {
      vm.play(program.timeline("chase"), entity, {Value::fromEntity(kCount + entity % 2)}).value();
      play("go", entity);
    }
    tick(0.25);
    for (Entity entity = 0; entity < kCount; ++entity)
      entity % 3 == 1 ? play("stay", entity, {.fade = 0.5}) : play(entity % 3 == 0 ? "lift" : "tug", entity);
    tick(0.125);
  }

  /// Half a second in, both sides of the fade are at 32, and the rival is the later writer.
  [[nodiscard]] std::size_t countWrongAtHalfway() const {
    constexpr std::array<float, 3> kX{32 + 4, 32, 2};
    std::size_t wrong = 0;
    for (Entity entity = 0; entity < kCount; ++entity)
      wrong += things[entity].x != kX[entity % 3] || things[entity].y != things[kCount + entity % 2].y / 2 ? 1 : 0;
    return wrong;
  }
};

TEST(Threads, LayersFadesRivalsAndTrackersAreRightOnAnyCount) {
  for (const Config& config : {Config{}, Config{.threads = 2}, Config{.scheduler = Scheduler::kPool, .threads = 5}}) {
    Chasers rig(config);
    rig.tick(0.125);
    EXPECT_EQ(rig.countWrongAtHalfway(), 0) << config.name();
    EXPECT_EQ(rig.vm.changes("Transform").size(), Chasers::kCount) << config.name();
  }
}

TEST(Threads, RecipesAndTrackersAreReallySplit) {
  Chasers rig({});
  // Every x comes from a recipe, and every y from a tracker. For each: how many jobs have changed it in some entity.
  std::size_t jobsOnX = 0;
  std::size_t jobsOnY = 0;
  rig.vm.setParallelFor([&](std::size_t count, const std::function<void(std::size_t)>& job) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::vector<Thing> before = rig.things;
      job(i);
      jobsOnX += std::ranges::equal(before, rig.things, {}, &Thing::x, &Thing::x) ? 0 : 1;
      jobsOnY += std::ranges::equal(before, rig.things, {}, &Thing::y, &Thing::y) ? 0 : 1;
    }
  });
  rig.tick(0.125);
  EXPECT_GT(jobsOnX, 2);
  EXPECT_GT(jobsOnY, 2);
  EXPECT_EQ(rig.countWrongAtHalfway(), 0);
}

TEST(Threads, CommandsApplyInOneOrderWhicheverThreadRecordedThem) {
  std::vector<std::vector<std::uint64_t>> runs;
  for (const std::size_t count : {1, 2, 5}) {
    Rig rig(kCrowd, 40);
    const Timeline go = rig.program.timeline("go");
    std::vector<CommandBuffer> buffers(count);
    std::atomic<std::uint64_t> next = 0;
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (CommandBuffer& buffer : buffers) {
      threads.emplace_back([&, own = &buffer] {
        for (std::uint64_t job = next++; job < 200; job = next++) {
          own->setKey(job);
          own->play(go, job % 40, {{std::string("goal"), static_cast<double>(job)}});
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(applyCommands(rig.vm, buffers), 0);
    rig.tick(1);
    // On one channel the last command wins.
    for (Entity entity = 0; entity < 40; ++entity) EXPECT_EQ(rig.things[entity].x, 160 + entity);
    runs.emplace_back();
    for (const Event& event : rig.vm.events()) runs.back().push_back(event.id);
  }
  EXPECT_THAT(runs, ::testing::Each(runs[0]));
}

TEST(Threads, ACommandHasItsResultAndIsAppliedOnce) {
  Rig rig(kCrowd);
  const Timeline go = rig.program.timeline("go");
  CommandBuffer buffer;
  const std::size_t played = buffer.play(go, 0, {8.0});
  const std::size_t misnamed = buffer.play(go, 1, {{"gaol", 8}});
  const std::size_t stale = buffer.cancel({});
  EXPECT_FALSE(buffer.result(played));
  EXPECT_EQ(applyCommands(rig.vm, {&buffer, 1}), 2);
  EXPECT_EQ(applyCommands(rig.vm, {&buffer, 1}), 0);
  EXPECT_TRUE(fails(buffer.result(misnamed), ErrorCode::kNotFound, "'gaol'"));
  EXPECT_TRUE(fails(buffer.result(stale), ErrorCode::kStaleHandle));
  const Handle handle = *buffer.result(played);

  const auto stateAfter = [&](std::size_t command) {
    EXPECT_EQ(command, 0);
    applyCommands(rig.vm, {&buffer, 1});
    return rig.info(handle).state;
  };
  EXPECT_EQ(stateAfter(buffer.pause(handle)), State::kPaused);
  EXPECT_EQ(stateAfter(buffer.resumeAll(0)), State::kPlaying);
  EXPECT_EQ(stateAfter(buffer.pauseAll(0)), State::kPaused);
  EXPECT_EQ(stateAfter(buffer.resume(handle)), State::kPlaying);
  EXPECT_EQ(stateAfter(buffer.cancelAll(0)), State::kCancelled);
}

TEST(Threads, ManyMaySampleOneTimeline) {
  const Timeline go = programOf(kCrowd).timeline("go");
  std::array<float, 4> values{};
  std::vector<std::thread> threads;
  threads.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    threads.emplace_back([&, i] {
      sample(go, 0.25 * static_cast<double>(i), {}, {&values[i], 1}, std::array{Argument(8)}).value();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(values, ::testing::ElementsAre(0, 2, 4, 6));
}

}  // namespace
}  // namespace tween::test
