#pragma once

#include "frames.hpp"

// Characters that play clips of a generated rig. The entities of these workloads are the joints.

namespace bench::rigs {

inline constexpr std::size_t kCharacters = 200;
inline constexpr std::size_t kJoints = 40;
/// The first joints.
inline constexpr std::size_t kUpperBody = 16;
inline constexpr std::size_t kClips = 48;
/// A clip has a key for every second tick.
inline constexpr std::size_t kTicksPerKey = 2;
inline constexpr std::size_t kTicksPerTurn = 120;
inline constexpr std::size_t kFadeTicks = 15;
inline constexpr float kUpperWeight = 0.7F;

enum class Kind : std::uint8_t { kLooping, kFading, kWeighted };

/// One of a joint's translation, rotation and scale. If it stands still, it has just two keys.
struct Channel {
  std::size_t joint;
  /// In the floats of a Body.
  std::size_t offset;
  std::size_t width;
  std::vector<float> times;
  std::vector<float> values;
};

struct Clip {
  std::size_t ticks;
  std::vector<Channel> channels;
};

inline std::size_t clipOf(std::size_t character, std::size_t turn) { return (character + 7 * turn) % kClips; }
/// Whether it changes its clip before this tick.
inline bool isDue(std::size_t character, std::size_t tick) { return character % kTicksPerTurn == tick % kTicksPerTurn; }
inline std::size_t phaseOf(std::size_t character) { return character % 29; }

/// The same each time.
std::vector<Clip> makeClips();
frames::PlainPointer<Body> plainCrowd(Kind kind);

frames::Sides looping();
frames::Sides fading();
frames::Sides weighted();

}  // namespace bench::rigs
