#pragma once

#include "world.hpp"

namespace tween::test {

/// What fixtures/v1/everything.twb gives, on every platform and in every later version: the hashes of all frames and
/// events from the beginning, and for a few entities from fixtures/v1/midway.tws on.
inline constexpr std::uint64_t kGoldenHash = 0x008727165A5C653C;
inline constexpr std::uint64_t kGoldenHashFromMidway = 0x0FED6F4B164A5363;
/// The same from a snapshot that is saved midway today. That fixture differs from it by holding some NaNs.
inline constexpr std::uint64_t kGoldenHashFromSaved = 0x6DC13960D2781895;
/// The same from fixtures/v2/interrupted.tws on.
inline constexpr std::uint64_t kGoldenHashFromInterruption = 0xA506940AF19116BB;
/// What playMotion gives for fixtures/v2/motion.twb.
inline constexpr std::uint64_t kGoldenMotionHash = 0xC9BADDA1132AA174;
/// What playClips gives for fixtures/v3/clips.twb.
inline constexpr std::uint64_t kGoldenClipsHash = 0x254461FCB7B11037;

/// Crossfades characters of two joints among a program's clips. Returns the hash.
std::uint64_t playClips(const Program& program, const Config& config);
/// Plays all of a program's timelines over one another, with the options that came with version 2. Returns the hash.
std::uint64_t playMotion(const Program& program, Config config);

/// A crowd that plays everything, with commands of every kind. It does no floating-point arithmetic of its own, so that
/// it can be built with any flags.
class GoldenScene {
 public:
  static constexpr int kMidway = 20;
  static constexpr int kFrames = 40;

  /// Enough for a parallel-for to be used; and few enough for a snapshot to be small.
  static constexpr int kCrowd = 2600;
  static constexpr int kFew = 200;

  GoldenScene(const Program& program, Config config, int count = kCrowd);

  /// Plays up to a frame, and returns the hash of what it has played.
  std::uint64_t playTo(int frame);
  /// Another first half, which leaves what only version 2 of a snapshot can hold. After a burst, it plays `named` on
  /// entity 0, `curves` on 1, a crossfade from `tumble` to `sway` on 2, and `shake` on 0. The callback for the
  /// onComplete of `curves` throws, at 0.9 s.
  void playToInterruption();
  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] std::vector<std::uint8_t> save() const { return world_.vm.save().value(); }
  /// Takes the place of the first half. The host's memory is then as it began.
  void restoreMidway(std::span<const std::uint8_t> snapshot);

 private:
  void start();
  void command();

  Program program_;
  int count_;
  World world_;
  int frame_ = 0;
  std::uint64_t hash_ = kEmptyHash;
  std::vector<Handle> handles_;
};

}  // namespace tween::test
