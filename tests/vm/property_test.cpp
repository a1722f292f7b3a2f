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

::testing::AssertionResult areSame(const std::vector<std::string>& expected, const std::vector<std::string>& found) {
  const auto [left, right] = std::mismatch(expected.begin(), expected.end(), found.begin(), found.end());
  if (left == expected.end() && right == found.end()) return ::testing::AssertionSuccess();
  ::testing::AssertionResult failure = ::testing::AssertionFailure();
  for (auto line = expected.begin(); line != left; ++line) {
    if (left - line < 16 || line->find(" > ") != std::string::npos) failure << "\n" << *line;
  }
  return failure << "\nexpected " << (left != expected.end() ? *left : "no more") << "\n   found "
                 << (right != found.end() ? *right : "no more");
}

/// Compares each manner that `mannersFor` gives with the plainest.
void expectSameScenes(std::vector<Manner> (*mannersFor)(std::uint64_t seed)) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    const RandomProgram random(seed);
    for (std::uint64_t scene = 4 * seed; scene < 4 * seed + 4; ++scene) {
      const std::vector<std::string> expected = playRandomScene(random, scene, {});
      for (const Manner& manner : mannersFor(scene)) {
        ASSERT_TRUE(areSame(expected, playRandomScene(random, scene, manner)))
            << "scene " << scene << ", " << manner.config.name() << "\n"
            << random.source;
      }
    }
  }
}

TEST(Property, AnyCuttingOfTimeGivesTheSameBitsAndEvents) {
  expectSameScenes([](std::uint64_t seed) {
    return std::vector<Manner>{{.cuts = seed + 1}, {.config = {Scheduler::kBlocks}, .cuts = seed + 2}};
  });
}

TEST(Property, EverySchedulerAndTargetGivesTheSameBits) {
  expectSameScenes([](std::uint64_t seed) {
    const std::vector<Config> configs = everyConfig();
    std::vector<Manner> manners(4);
    for (std::size_t i = 0; i < 4; ++i) manners[i].config = configs[(4 * seed + i) % configs.size()];
    return manners;
  });
}

TEST(Property, TheQuickWaysOfACrowdGiveWhatTheMixerDoes) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    const RandomProgram random(seed, Flavour::kCrowd);
    const std::vector<std::string> expected = playRandomScene(random, seed, {.config = {Scheduler::kMixer}});
    for (const Scheduler scheduler : {Scheduler::kPool, Scheduler::kBlocks}) {
      const Manner manner{.config = {scheduler}, .cuts = seed + 1, .restores = seed % 4 == 1, .reloads = seed % 4 == 2};
      ASSERT_TRUE(areSame(expected, playRandomScene(random, seed, manner)))
          << "scene " << seed << ", " << manner.config.name() << "\n"
          << random.source;
    }
  }
}

TEST(Property, RestoringIsNeverHavingStopped) {
  expectSameScenes([](std::uint64_t) { return std::vector<Manner>{{.restores = true}}; });
}

TEST(Property, ReloadingTheSameProgramChangesNothing) {
  expectSameScenes([](std::uint64_t) { return std::vector<Manner>{{.reloads = true}}; });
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
    const RandomProgram random(seed, Flavour::kImmediate);
    Random times(seed);
    for (const Timeline& timeline : random.program.timelines()) {
      for (int i = 0; i < 6 && !::testing::Test::HasFailure(); ++i) {
        const Time time =
            i % 2 == 0 ? milliseconds(50 * times.below(60)) : Time::fromFlicks(times.below(2'000'000'000));
        SCOPED_TRACE(random.source + std::string(timeline.name()) + " at " + std::to_string(time.seconds()));
        World played(1);
        played.vm.play(timeline, 0).value();
        played.vm.tick(time).value();
        check(random.program, timeline, time, played, milliseconds(50 * times.below(60)));
      }
    }
  }
}

TEST(Property, SeekingIsPlaying) {
  forEachTimelineAndTime([](const Program&, const Timeline& timeline, Time time, const World& played, Time detour) {
    World sought(1);
    const Handle handle = *sought.vm.play(timeline, 0);
    sought.vm.seek(handle, detour).value();
    sought.vm.seek(handle, time).value();
    EXPECT_EQ(sought.hash(), played.hash());
    sought.vm.tick(0).value();
    EXPECT_EQ(sought.hash(), played.hash());
    for (const Event& event : sought.vm.events()) EXPECT_EQ(event.name, "done");
  });
}

TEST(Property, ImmediateModeIsTheVm) {
  forEachTimelineAndTime([](const Program& program, const Timeline& timeline, Time time, const World& played, Time) {
    std::vector<float> values(timeline.fields().size());
    EXPECT_EQ(sample(timeline, time, {}, values)->complete, played.vm.playbackCount() == 0);
    std::vector<std::uint32_t> bits(values.size());
    std::transform(values.begin(), values.end(), bits.begin(),
                   [](float value) { return std::bit_cast<std::uint32_t>(value); });
    EXPECT_EQ(bits, bitsOf(timeline, program, played.things[0]));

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
