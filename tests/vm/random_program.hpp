// Writes the random timelines that random scenes play. It uses the compiler and no Vm.

#pragma once

#include <cstdint>
#include <string>
#include <tween/program.hpp>
#include <vector>

namespace tween::test {

enum class Flavour : std::uint8_t {
  kAny,
  /// Nothing that immediate mode lacks: no second entity, no `track`, and nothing additive.
  kImmediate,
  /// What a crowd plays, and the VM has quicker ways for: tweens on one component, with a number for an argument.
  kCrowd,
  /// Many entities that play the same few combinations of the timelines in `GameTimeline`.
  kGame,
  /// Dozens of playbacks at once on each of a few entities, many of them additive or `on` it from another.
  kPileUp,
};

/// A game's timelines, by the numbers in their names.
enum GameTimeline : std::uint8_t {
  kMoves = 0,   ///< The first of three that move an entity, on one channel.
  kLayers = 3,  ///< The first of two additive ones.
  kRivals = 5,  ///< The first of two plain ones that share a field.
  kChase = 7,   ///< One that tracks.
  kGameTimelines = 8,
};

/// In a pile-up the timelines below this have no channel, so that their playbacks do not displace each other.
inline constexpr int kPiledTimelines = 4;

/// What random programs and scenes may use. Leaving some out narrows a failure down.
enum Feature : std::uint32_t {
  kTrack = 1U << 0,
  kPaths = 1U << 1,
  kKeys = 1U << 2,
  kOklab = 1U << 3,
  kAdditive = 1U << 4,
  /// Statements `on` another entity.
  kOthers = 1U << 5,
  kFades = 1U << 6,
  kBackwards = 1U << 7,
  kSync = 1U << 8,
  kPrime = 1U << 9,
  kClocks = 1U << 10,
  kRemove = 1U << 11,
  /// Reloads of an edited program.
  kEdits = 1U << 12,
  kCallbacks = 1U << 13,
  kHostWrites = 1U << 14,
  kGrowth = 1U << 15,
  /// Address callbacks and accessors, and not only arrays.
  kStorages = 1U << 16,
  /// Doubles, integers and colour bytes, and not only floats.
  kFieldTypes = 1U << 17,
  kAdditiveOutputs = 1U << 18,
  /// Edits that put a timeline on another channel.
  kChannelEdits = 1U << 19,
  /// What version 2 of the bytecode adds, and the options that came with it.
  kMotion = 1U << 20,
  /// Targets of `track` that change within a tick. What happens then depends on how time is cut into ticks.
  kMovingTargets = 1U << 21,
  /// Entities that die without `remove`. When the VM finds out depends on the ticks, and on how it does its work.
  kSilentDeaths = 1U << 22,
};
using Features = std::uint32_t;
/// All the features with which any cutting of time must give the same results.
inline constexpr Features kSteadyFeatures = kMovingTargets - 1;

/// Random timelines that compile, called t0, t1 and so on. Their times are multiples of 50 ms, so that edges often
/// meet.
struct RandomProgram {
  struct Version {
    std::string source;
    Program program;
  };

  RandomProgram() = default;
  explicit RandomProgram(std::uint64_t seed, Flavour chosen = Flavour::kAny, Features features = kSteadyFeatures);

  [[nodiscard]] const Program& program() const { return versions[0].program; }
  [[nodiscard]] int timelineCount() const { return flavour == Flavour::kGame ? int{kGameTimelines} : 6; }
  /// The sources of all the versions, for a failure's message.
  [[nodiscard]] std::string text() const;

  Flavour flavour = Flavour::kAny;
  /// The program and, with kEdits, edits of it, in which a timeline may have changed in any way or be gone.
  std::vector<Version> versions;
};

}  // namespace tween::test
