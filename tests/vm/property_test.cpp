// Seeded properties over random timelines and commands. TWEEN_SEEDS in the environment asks for more programs.

#include <bit>
#include <cstdlib>
#include <cstring>
#include <tween/sample.hpp>

#include "random_scene.hpp"
#include "rig.hpp"

namespace tween::test {
namespace {

std::uint64_t seedCount() {
  const char* given = std::getenv("TWEEN_SEEDS");
  return given != nullptr ? std::strtoull(given, nullptr, 10) : 25;
}

/// The commands that led to the first difference or fault, and the lines around it.
std::string explain(const RandomProgram& random, const Script& script, const Manner& plain, const Manner& manner,
                    Detail detail) {
  detail.text = true;
  const std::vector<std::string> expected = playRandomScene(random, script, plain, detail).lines;
  const std::vector<std::string> found = playRandomScene(random, script, manner, detail).lines;
  const auto [left, right] =
      std::mismatch(expected.begin(), expected.end(), found.begin(), found.end(),
                    [](const std::string& a, const std::string& b) { return a == b && !a.starts_with("fault"); });
  std::string text = "scene " + std::to_string(script.seed) + ", " + manner.config.name() +
                     (manner.restores ? ", restoring" : "") + (manner.rewinds ? ", rewinding" : "") +
                     (manner.usesCheckpoint ? " by checkpoint" : "") + (manner.reloads ? ", reloading" : "") + "\n" +
                     random.text();
  for (auto line = expected.begin(); line != left; ++line) {
    if (left - line < 16 || line->find("> ") != std::string::npos) text += *line + '\n';
  }
  return text + "expected " + (left != expected.end() ? *left : "no more") + "\n   found " +
         (right != found.end() ? *right : "no more");
}

using MannersFor = std::vector<Manner> (*)(std::uint64_t seed);

struct Trial {
  Flavour flavour = Flavour::kAny;
  Features features = kSteadyFeatures;
  /// What the other manners are compared with.
  Manner plain{};
  Detail detail{};
};

/// Expects that no scene has a fault, and that each manner that `mannersFor` gives makes no difference.
void expectSameScenes(const Trial& trial, MannersFor mannersFor) {
  // A larger scene costs as much as many small ones.
  const std::uint64_t cost = trial.flavour == Flavour::kGame ? 12 : trial.flavour == Flavour::kPileUp ? 3 : 1;
  const std::uint64_t programs = (seedCount() + cost - 1) / cost;
  const std::uint64_t scenesEach = trial.flavour == Flavour::kAny ? 4 : 1;
  for (std::uint64_t seed = 0; seed < programs; ++seed) {
    const RandomProgram random(seed, trial.flavour, trial.features);
    for (std::uint64_t scene = 4 * seed; scene < 4 * seed + scenesEach; ++scene) {
      const Script script{scene, trial.features};
      const SceneLog expected = playRandomScene(random, script, trial.plain, trial.detail);
      ASSERT_EQ(expected.fault, "") << explain(random, script, trial.plain, trial.plain, trial.detail);
      for (const Manner& manner : mannersFor(seed + scene)) {
        ASSERT_TRUE(playRandomScene(random, script, manner, trial.detail).hashes == expected.hashes)
            << explain(random, script, trial.plain, manner, trial.detail);
      }
    }
  }
}

/// For manners that all cut time alike.
constexpr Features kWithMovingTargets = kSteadyFeatures | kMovingTargets;

TEST(Property, AnyCuttingOfTimeGivesTheSameBitsAndEvents) {
  expectSameScenes({}, [](std::uint64_t seed) {
    return std::vector<Manner>{{.cuts = seed + 1}, {.config = {Scheduler::kLockstep}, .cuts = seed + 2}};
  });
}

TEST(Property, EverySchedulerAndTargetGivesTheSameBits) {
  expectSameScenes({.features = kWithMovingTargets}, [](std::uint64_t seed) {
    const std::vector<Config> configs = everyConfig();
    std::vector<Manner> manners(4);
    for (std::size_t i = 0; i < 4; ++i) manners[i].config = configs[(4 * seed + i) % configs.size()];
    return manners;
  });
}

std::vector<Manner> quickWays(std::uint64_t seed) {
  std::vector<Manner> manners;
  for (const Scheduler scheduler : {Scheduler::kPool, Scheduler::kLockstep})
    manners.push_back({.config = {scheduler}, .cuts = seed + 1, .restores = seed % 4 == 1, .reloads = seed % 4 == 2});
  return manners;
}

TEST(Property, TheQuickWaysOfACrowdGiveWhatTheMixerDoes) {
  expectSameScenes({.flavour = Flavour::kCrowd, .plain = {.config = {Scheduler::kMixer}}}, quickWays);
}

TEST(Property, TheQuickWaysOfAGameGiveWhatTheMixerDoes) {
  expectSameScenes({.flavour = Flavour::kGame, .plain = {.config = {Scheduler::kMixer}}}, quickWays);
}

TEST(Property, APileUpIsTheSameInEveryManner) {
  expectSameScenes({.flavour = Flavour::kPileUp}, [](std::uint64_t seed) {
    std::vector<Manner> manners = quickWays(seed);
    manners.push_back({.config = {Scheduler::kMixer}, .cuts = seed + 2});
    manners.push_back({.config = {.threads = 2}, .rewinds = true, .usesCheckpoint = seed % 2 == 0});
    return manners;
  });
}

TEST(Property, PileUpsAreDeep) {
  SceneLog::Depth most;
  for (std::uint64_t seed = 0; seed < 4; ++seed)
    most.include(playRandomScene(RandomProgram(seed, Flavour::kPileUp), {4 * seed}).depth);
  // Twice what the VM counts as a deep list of layers, and twice what a recipe can hold.
  EXPECT_GT(most.bases, 2 * 8);
  EXPECT_GT(most.additives, 2 * 8);
  EXPECT_GT(most.layers, 2 * 32);
}

TEST(Property, RestoringIsNeverHavingStopped) {
  expectSameScenes({.features = kWithMovingTargets}, [](std::uint64_t) {
    return std::vector<Manner>{{.restores = true}, {.rewinds = true}, {.rewinds = true, .usesCheckpoint = true}};
  });
}

TEST(Property, ACheckpointGivesWhatASnapshotDoesDownToHandlesAndLaterSnapshots) {
  static constexpr Manner kBySnapshot{.config = {.options = {.handleSeed = 1}}, .cuts = 1, .rewinds = true};
  for (const Flavour flavour : {Flavour::kAny, Flavour::kCrowd, Flavour::kGame, Flavour::kPileUp}) {
    expectSameScenes({.flavour = flavour,
                      .features = kWithMovingTargets,
                      .plain = kBySnapshot,
                      .detail = {.ticks = true, .handles = true, .snapshots = true}},
                     [](std::uint64_t) {
                       Manner manner = kBySnapshot;
                       manner.usesCheckpoint = true;
                       return std::vector<Manner>{manner};
                     });
  }
}

TEST(Property, ReloadingTheSameProgramChangesNothing) {
  expectSameScenes({.features = kWithMovingTargets},
                   [](std::uint64_t) { return std::vector<Manner>{{.reloads = true}}; });
}

TEST(Property, AllThatAHostSeesIsTheSameFromRunToRunThoughEntitiesDieUnannounced) {
  static constexpr Manner kManner{.config = {.options = {.handleSeed = 1}}, .cuts = 1};
  expectSameScenes({.features = kWithMovingTargets | kSilentDeaths,
                    .plain = kManner,
                    .detail = {.ticks = true, .changes = true, .handles = true, .snapshots = true}},
                   [](std::uint64_t) { return std::vector<Manner>{kManner}; });
}

/// A timeline's fields in a thing, as bits.
std::vector<std::uint32_t> bitsOf(const Timeline& timeline, const Program& program, const Thing& thing) {
  std::uint32_t all[sizeof(Thing) / sizeof(float)];
  std::memcpy(all, &thing, sizeof all);
  std::vector<std::uint32_t> bits;
  // A thing has the prelude's fields in the order of their declaration.
  const std::span<const FieldInfo> declared = program.fields();
  for (const FieldInfo& field : timeline.fields()) {
    bits.push_back(all[std::find_if(declared.begin(), declared.end(), [&](auto& it) { return it.name == field.name; }) -
                       declared.begin()]);
  }
  return bits;
}

template <class Check>
void forEachTimelineAndTime(Check check) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    const RandomProgram random(seed, Flavour::kImmediate, kSteadyFeatures & ~kEdits);
    Random times(seed);
    for (const Timeline& timeline : random.program().timelines()) {
      for (int i = 0; i < 6 && !::testing::Test::HasFailure(); ++i) {
        const Time time =
            i % 2 == 0 ? milliseconds(50 * times.below(60)) : Time::fromFlicks(times.below(2'000'000'000));
        SCOPED_TRACE(random.text() + std::string(timeline.name()) + " at " + std::to_string(time.seconds()));
        World played(1);
        played.vm.play(timeline, 0, {.seed = 0}).value();
        played.vm.tick(time).value();
        check(random, timeline, time, played, milliseconds(50 * times.below(60)));
      }
    }
  }
}

TEST(Property, SeekingIsPlaying) {
  forEachTimelineAndTime(
      [](const RandomProgram& program, const Timeline& timeline, Time time, const World& played, Time detour) {
        World sought(1);
        const Handle handle = *sought.vm.play(timeline, 0, {.seed = 0});
        sought.vm.seek(handle, detour).value();
        sought.vm.seek(handle, time).value();
        // Overlays show until a playback ends, which one that is sought to its end does in the next tick.
        if (!played.vm.isIdle() || program.text().find("overlay") == std::string::npos) {
          EXPECT_EQ(sought.hash(), played.hash());
        }
        sought.vm.tick(0).value();
        EXPECT_EQ(sought.hash(), played.hash());
        for (const Event& event : sought.vm.events()) EXPECT_EQ(event.name, "done");
      });
}

TEST(Property, ImmediateModeIsTheVm) {
  forEachTimelineAndTime(
      [](const RandomProgram& random, const Timeline& timeline, Time time, const World& played, Time) {
        std::vector<float> values(timeline.fields().size());
        EXPECT_EQ(sample(timeline, time, {}, values)->complete, played.vm.playbackCount() == 0);
        std::vector<std::uint32_t> bits(values.size());
        std::transform(values.begin(), values.end(), bits.begin(),
                       [](float value) { return std::bit_cast<std::uint32_t>(value); });
        EXPECT_EQ(bits, bitsOf(timeline, random.program(), played.things[0]));

        std::vector<Event> events(played.vm.events().size());
        ASSERT_EQ(*eventsBetween(timeline, -1, time, events), events.size());
        for (std::size_t i = 0; i < events.size(); ++i) {
          const Event& fired = played.vm.events()[i];
          EXPECT_EQ(std::tie(events[i].name, events[i].time, events[i].values),
                    std::tie(fired.name, fired.time, fired.values));
        }
      });
}

}  // namespace
}  // namespace tween::test
