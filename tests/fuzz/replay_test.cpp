// Runs the fuzz targets without libFuzzer. A broken promise aborts.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "persist/snapshot_format.hpp"
#include "targets.hpp"
#include "tween/text.hpp"

namespace tween::fuzz {
namespace {

class Fuzz : public testing::TestWithParam<std::size_t> {
 protected:
  static const Target& target() { return kTargets[GetParam()]; }
};

TEST_P(Fuzz, AcceptsItsSeedsAndSurvivesChangesToThem) {
  const auto seeds = seedsFor(target().name);
  ASSERT_FALSE(seeds.empty());
  std::mt19937 random(1);
  for (std::string seed : seeds) {
    EXPECT_TRUE(target().run(asBytes(seed))) << testing::PrintToString(seed.substr(0, 100));
    if (target().forge != nullptr) {
      for (int i = 0; i < 4; ++i) target().run(asBytes(target().forge(asBytes(seed), random())));
    } else {
      char& byte = seed[random() % seed.size()];
      byte = static_cast<char>(byte ^ (1 << random() % 8));
      target().run(asBytes(seed));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Target, Fuzz, testing::Range(std::size_t{0}, kTargets.size()),
                         [](const auto& each) { return std::string(kTargets[each.param].name); });

/// The snapshot in an input of fuzzSnapshot.
detail::Snapshot snapshotIn(const std::string& input) {
  const Bytes contents = asBytes(input).subspan(programPrefix(asBytes(input)));
  detail::Snapshot snapshot;
  format::Reader reader({contents, snapshotVersionOf(contents)});
  reader(snapshot);
  return snapshot;
}

std::uint32_t versionIn(const std::string& input) {
  return snapshotVersionOf(asBytes(input).subspan(programPrefix(asBytes(input))));
}

TEST(SnapshotSeeds, HaveEveryVersionAndTheForgerChangesWhatVersion2Adds) {
  std::set<std::uint32_t> versions;
  std::string renumbered;
  std::string announcing;
  for (const std::string& seed : seedsFor("snapshot")) {
    const detail::Snapshot snapshot = snapshotIn(seed);
    versions.insert(versionIn(seed));
    const auto keepShortest = [&](std::string& kept) {
      if (kept.empty() || seed.size() < kept.size()) kept = seed;
    };
    if (!snapshot.handleIds.empty()) keepShortest(renumbered);
    if (!snapshot.announced.empty()) keepShortest(announcing);
  }
  EXPECT_EQ(versions.size(), detail::kSnapshotEnvelope.version);

  for (const std::string& seed : {renumbered, announcing}) {
    ASSERT_FALSE(seed.empty());
    const detail::Snapshot original = snapshotIn(seed);
    int changed = 0;
    for (unsigned i = 0; i < 2000; ++i) {
      const std::string forged = forgeSnapshot(asBytes(seed), i);
      const detail::Snapshot it = snapshotIn(forged);
      const auto isSame = [](const End& a, const End& b) {
        return a.handle == b.handle && a.entity == b.entity && a.time == b.time && a.state == b.state;
      };
      if (it.handleIds == original.handleIds && std::ranges::equal(it.announced, original.announced, isSame)) continue;
      changed += versionIn(forged) == versionIn(seed) ? 1 : 0;
      fuzzSnapshot(asBytes(forged));
    }
    EXPECT_GT(changed, 0);
  }
}

TEST(SnapshotSeeds, AreRefusedIfAHandleHasALowerIdThanItsPlayback) {
  int tried = 0;
  for (const std::string& seed : seedsFor("snapshot")) {
    detail::Snapshot snapshot = snapshotIn(seed);
    if (snapshot.handleIds.size() < 2) continue;
    // Numbering anew only ever lowers an id.
    snapshot.handleIds.back() = 0;
    format::Writer writer(versionIn(seed));
    writer(snapshot);
    ASSERT_FALSE(fuzzSnapshot(asBytes(seed.substr(0, programPrefix(asBytes(seed))).append(asText(writer.bytes())))));
    ++tried;
  }
  EXPECT_GT(tried, 0);
}

TEST(Findings, StayFixed) {
  int replayed = 0;
  for (const Target& target : kTargets) {
    const auto folder = std::filesystem::path(TWEEN_SOURCE_DIR) / "tests/fuzz/findings" / target.name;
    if (!std::filesystem::exists(folder)) continue;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      std::cerr << file.path() << '\n';
      target.run(asBytes(readSource(file).value()));
      ++replayed;
    }
  }
  EXPECT_GT(replayed, 0);
}

}  // namespace
}  // namespace tween::fuzz
