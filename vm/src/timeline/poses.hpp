#pragma once

#include <optional>

#include "timeline/evaluate.hpp"

namespace tween::detail {

/// A clip laid out for working out all its tracks at one time, in vectors across the tracks. It gives the bits that an
/// Evaluator would.
class Poses {
 public:
  /// Of the fields of a pose, which callers keep on the stack.
  static constexpr std::size_t kMaxFields = 4096;
  /// A value for each field, in the order of the tracks. Four more floats follow, for lanes that are not in use.
  using Pose = std::array<float, kMaxFields + 4>;

  /// Nothing unless it has several tracks, all of which move without a jump from its beginning to its end.
  static std::optional<Poses> of(const TimelineData& timeline);

  /// How much of a Pose it uses.
  [[nodiscard]] std::size_t floats() const { return last_.size() + 4; }

  struct Place {
    Flicks time = 0;
    const std::uint32_t* row = nullptr;
  };
  /// `time` is within a cycle, from 0 to its length.
  [[nodiscard]] Place locate(Flicks time) const;
  /// Fetches what `sample` will read first.
  void fetch(Place place) const;
  void sample(const Kernels& kernels, const Environment& environment, Place place, float* pose) const;
  /// Where in a pose the tracks of TrackKind::kQuat begin.
  [[nodiscard]] const PosePlaces& rotations() const { return quats_; }

 private:
  struct Other {
    std::uint32_t track = 0;
    std::uint32_t column = 0;
  };

  void addSpans(std::span<const Other> tracks);

  const TimelineData* timeline_ = nullptr;
  Flicks length_ = 0;
  /// The poses within a cycle, as far as tracks stand still; and at its end.
  std::vector<float> still_;
  std::vector<float> last_;
  /// When a span begins in any track, and then the end.
  std::vector<Flicks> times_;
  double timesInAFlick_ = 0;
  /// For each of those beginnings: the offset in bytes of the span of each track that has them, those that slerp first.
  std::vector<std::uint32_t> rows_;
  std::size_t rowSize_ = 0;
  PosePlaces slerped_;
  PosePlaces lerped_;
  /// Those that begin together lie together, so a pose reads memory in a few runs.
  std::vector<KeySpan> spans_;
  /// The few tracks with eases or curves, which go one by one.
  std::vector<Other> others_;
  PosePlaces quats_;
};

}  // namespace tween::detail
