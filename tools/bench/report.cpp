#include "report.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "frames.hpp"
#include "measure.hpp"
#include "rigs.hpp"

namespace bench {
namespace {

using Make = WorkloadPointer (*)();

struct Contest {
  const char* name;
  Make vm;
  Make plain;
  Make hand;
};
constexpr std::array<Contest, 5> kContests{{
    {"swarm", [] { return vmSwarm(); }, plainSwarm, handSwarm},
    {"sequence", vmSequence, plainSequence, handSequence},
    {"churn", vmChurn, plainChurn, nullptr},
    {"varied", [] { return vmTracks(kVaried); }, [] { return plainTracks(kVaried); }, nullptr},
    {"long", [] { return vmTracks(kLong); }, [] { return plainTracks(kLong); }, nullptr},
}};

/// Each is raced against the swarm as it is.
struct Variant {
  const char* name;
  const char* title;
  SwarmKind kind;
  std::size_t entities = kCrowd;
};
constexpr std::array<Variant, 7> kVariants{{
    {"large", "700,000 entities", SwarmKind::kStrided, 10 * kCrowd},
    {"callback", "through the address callback", SwarmKind::kCallback},
    {"paused", "paused", SwarmKind::kPaused},
    {"waiting", "waiting", SwarmKind::kWaiting},
    {"threads", "on two threads", SwarmKind::kTwoThreads},
    {"shuffled", "shuffled for an hour", SwarmKind::kShuffled},
    {"crossfading", "a tenth crossfading", SwarmKind::kCrossfading},
}};

struct FrameRow {
  const char* name;
  frames::Sides (*make)();
};
constexpr std::array<FrameRow, 23> kFrameRows{{
    {"patrols", frames::patrols},         {"layered", frames::layered},
    {"homing", frames::homing},           {"footsteps", frames::footsteps},
    {"states", frames::states},           {"popups", frames::popups},
    {"interrupted", frames::interrupted}, {"steered", frames::steered},
    {"rollback", frames::rollback},       {"few", frames::few},
    {"effects", frames::effects},         {"paths", frames::paths},
    {"springs", frames::springs},         {"followers", frames::followers},
    {"variables", frames::variables},     {"chained", frames::chained},
    {"looping", rigs::looping},           {"fading", rigs::fading},
    {"weighted", rigs::weighted},         {"overlays", frames::overlays},
    {"lengths", frames::lengths},         {"knownLengths", frames::knownLengths},
    {"newLengths", frames::newLengths},
}};

struct CallRow {
  const char* name;
  const char* title;
  Call call;
};
constexpr std::array<CallRow, 4> kCallRows{{
    {"pause", "pause and resume", Call::kPauseResume},
    {"speed", "setSpeed", Call::kSetSpeed},
    {"argument", "setArgument", Call::kSetArgument},
    {"rate", "setRate", Call::kSetRate},
}};

struct GrowthRow {
  const char* name;
  const char* title;
  Trial (*make)(std::size_t count);
};
constexpr std::array<GrowthRow, 5> kGrowthRows{{
    {"shared", "n entities act on one", sharedTarget},
    {"stacked", "n playbacks on one entity", stackedPlaybacks},
    {"clocks", "n clocks, each given a rate", clockEach},
    {"programs", "a restore of n programs", manyPrograms},
    {"kept", "a chain of n kept playbacks", keptChain},
}};

class Report {
 public:
  explicit Report(const Options& options) : options_(options) {}

  void contests() {
    heading_ = "ns per entity per tick        vm    plain     hand   vm/plain   vm/hand   bytes per playback";
    for (const Contest& contest : kContests) {
      if (!wants(contest.name)) continue;
      std::vector<WorkloadPointer> field;
      for (const Make make : {contest.vm, contest.plain, contest.hand}) {
        if (make != nullptr) field.push_back(make());
      }
      const std::vector<double> times = race(field, options_.seconds);
      const double bytes = static_cast<double>(field[0]->heapBytes()) / static_cast<double>(field[0]->entities());
      if (options_.json) {
        std::printf(R"(%s"%s": {"vm": %.2f, "bytes": %.0f, "plain": %.2f)", std::exchange(separator_, ", "),
                    contest.name, times[0], bytes, times[1]);
        if (times.size() > 2) std::printf(R"(, "hand": %.2f)", times[2]);
        std::printf("}");
      } else if (times.size() > 2) {
        std::printf("  %-22s %7.2f %8.2f %8.2f %10.2f %9.2f %20.0f\n", contest.name, times[0], times[1], times[2],
                    times[0] / times[1], times[0] / times[2], bytes);
      } else {
        std::printf("  %-22s %7.2f %8.2f %8s %10.2f %9s %20.0f\n", contest.name, times[0], times[1], "",
                    times[0] / times[1], "", bytes);
      }
    }
  }

  void gameFrames() {
    heading_ = "\na game's frames         tween ns   plain ns   tween/plain";
    for (const FrameRow& row : kFrameRows) {
      if (!wants(row.name)) continue;
      const frames::Sides sides = row.make();
      // A round spans the two seconds in which every entity of `states` changes its clip. The entities are at all
      // phases, so a run that is only to check the values can do with much less.
      const std::size_t ticks = checksOnly() ? 13 : std::max<std::size_t>(120, 200'000 / sides[0]->entities()) + 1;
      const std::vector<double> times = race(sides, options_.seconds, ticks);
      if (options_.json) {
        std::printf(R"(%s"%s": {"vm": %.2f, "plain": %.2f})", std::exchange(separator_, ", "), row.name, times[0],
                    times[1]);
      } else {
        std::printf("  %-20s %9.2f %10.2f %13.2f\n", row.name, times[0], times[1], times[0] / times[1]);
      }
    }
  }

  void endJson() const { std::printf("%s}\n", *separator_ == '{' ? "{" : ""); }

  void calls() {
    heading_ = "\nns per call            among 100   among 100,000   ratio";
    for (const CallRow& row : kCallRows) {
      if (!wants(row.name)) continue;
      const std::array field{vmCalls(row.call, 100), vmCalls(row.call, 100'000)};
      // Short rounds, so that the row ends even if a call does visit every playback.
      const std::vector<double> times = race(field, options_.seconds / 4, checksOnly() ? 1 : 50);
      std::printf("  %-20s %9.1f %15.1f %7.2f\n", row.title, times[0], times[1], times[1] / times[0]);
    }
  }

  void growth() {
    heading_ = "\ngrowth                             n   us for n   us for 10 n   ratio (10 is linear)";
    const std::size_t count = checksOnly() ? 30 : 300;
    for (const GrowthRow& row : kGrowthRows) {
      if (!wants(row.name)) continue;
      const std::array trials{row.make(count), row.make(10 * count)};
      const std::vector<double> times = race(trials, options_.seconds / 4);
      std::printf("  %-28s %5zu %10.0f %13.0f %7.1f\n", row.title, count, times[0] / 1000, times[1] / 1000,
                  times[1] / times[0]);
    }
    if (wants("held")) {
      const std::array field{vmPausedLayers()};
      std::printf("  10,000 paused additive playbacks: %.3f ns each per tick\n", race(field, options_.seconds / 4)[0]);
    }
  }

  void variants() {
    heading_ = "\nthe swarm                              ns   against the swarm";
    for (const Variant& variant : kVariants) {
      if (!wants(variant.name)) continue;
      const std::array field{vmSwarm(variant.kind, variant.entities), vmSwarm()};
      const std::vector<double> times = race(field, options_.seconds / 2);
      std::printf("  %-30s %8.3f %19.4f\n", variant.title, times[0], times[0] / times[1]);
    }
  }

  void others() {
    heading_ = "";
    if (wants("worst")) {
      const Spread churn = spreadOf(vmChurn, 600);
      std::printf("a tick of churn: median %.0f us, worst %.0f us\n", churn.median, churn.worst);
      const Spread starting = spreadOf([] { return vmSwarm(SwarmKind::kStarting); }, 9);
      const Spread steady = spreadOf([] { return vmSwarm(); }, 99);
      std::printf(
          "70,000 plays and their first tick: median %.0f us, worst %.0f us; a later tick: median %.0f us, worst %.0f "
          "us\n",
          starting.median, starting.worst, steady.median, steady.worst);
    }
    if (wants("compile")) {
      const CompileCost small = compileCost(10'000);
      const CompileCost large = compileCost(100'000);
      std::printf(
          "compiling 100,000 lines: %.3f s and %.1f MiB; %.1f times the time and %.1f times the memory of 10,000\n",
          large.seconds, static_cast<double>(large.peakBytes) / (1 << 20), large.seconds / small.seconds,
          static_cast<double>(large.peakBytes) / static_cast<double>(small.peakBytes));
      std::printf("ten times the source, in the worst of eight shapes: %.1f times the time\n", worstCompileGrowth());
    }
  }

 private:
  /// With no time to measure in, the slower rows do just enough work to check their values.
  [[nodiscard]] bool checksOnly() const { return options_.seconds == 0; }

  /// Prints the section's heading before its first row.
  bool wants(const char* name) {
    std::fflush(stdout);
    if (!options_.only.empty() && std::find(options_.only.begin(), options_.only.end(), name) == options_.only.end())
      return false;
    if (heading_ != nullptr && !options_.json) std::puts(std::exchange(heading_, nullptr));
    return true;
  }

  const Options& options_;
  const char* heading_ = nullptr;
  /// What goes before the next key of the JSON object.
  const char* separator_ = "{";
};

}  // namespace

std::vector<std::string> rowNames() {
  std::vector<std::string> names{"worst", "compile", "held"};
  for (const Contest& contest : kContests) names.emplace_back(contest.name);
  for (const Variant& variant : kVariants) names.emplace_back(variant.name);
  for (const FrameRow& row : kFrameRows) names.emplace_back(row.name);
  for (const CallRow& row : kCallRows) names.emplace_back(row.name);
  for (const GrowthRow& row : kGrowthRows) names.emplace_back(row.name);
  std::sort(names.begin(), names.end());
  return names;
}

void report(const Options& options) {
  Report report(options);
  report.contests();
  report.gameFrames();
  if (options.json) {
    report.endJson();
    return;
  }
  report.variants();
  report.calls();
  report.growth();
  report.others();
}

}  // namespace bench
