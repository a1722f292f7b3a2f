#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/kernels.hpp"
#include "plan/timetable.hpp"
#include "timeline/program_data.hpp"

// Tables makes one of these plans for each lockstep table, and the sweep follows it. It never changes afterwards.

namespace tween::detail {

/// A short timeline with no repeats inside it, decoded for the lockstep scheduler, which runs each of its instructions
/// across a whole page of playbacks.
struct LockstepPlan {
  static constexpr std::size_t kMaxTimings = Timetable::kMaxSpans;
  /// A job has room for this many floats of temporaries. A plan that needs more for a full page gets narrow pages.
  static constexpr std::size_t kTemporaryFloats = 8192;
  static constexpr std::size_t kMaxTemporaries = kTemporaryFloats / kVectorLanes;

  /// Instructions with one span share their fractions, and if they are eased alike their weights.
  struct Timing {
    std::size_t span = 0;
    std::uint32_t ease = 0;

    friend bool operator==(const Timing&, const Timing&) = default;
  };
  /// Which cycles a page's playbacks are in. Under pingPong the code sees only the first.
  enum Cycles : std::uint8_t { kFirstCycle, kLaterCycles, kAnyCycle };
  struct Step {
    const format::Instruction* instruction = nullptr;
    /// Its operands are these, and it has no interpolator.
    Blend blend;
    std::vector<format::Slot> operands;
    /// How many of its track's operations must have run.
    std::size_t operations = 0;
    std::uint8_t span = 0;
    std::uint8_t timing = 0;
    /// The code of a named ease, which is 0 if its weights are just its fractions; or kNone.
    std::uint32_t namedEase = 0;
    /// It gives the track's fields in order, and not through the host's interpolator.
    bool isPlain = false;
  };
  struct Track {
    const format::Track* track = nullptr;
    std::size_t width = 1;
    /// That of its root block and of all its steps, less what is known in advance, unused or worked out twice.
    std::vector<format::Operation> code;
    /// What it holds before its first step, if there is such a time.
    std::vector<format::Slot> entry;
    std::vector<Step> steps;
  };

  const TimelineData* timeline = nullptr;
  Timetable::Form form;
  /// Timetable::numbers. If it is shared by variants, each lane has its own in their stead.
  std::vector<double> times;
  bool isShared = false;
  /// It matters where a playback has come from in a tick, and not just where it is.
  bool hasGaps = false;
  /// Its code uses the period, which matters even under pingPong.
  bool usesPeriods = false;
  std::vector<Timing> timings;
  /// By Cycles. Their slots refer to `constants`, and not to the module's.
  std::array<std::vector<Track>, 3> tracks;
  std::vector<float> constants;
  /// Its steps read no register from this one on.
  std::size_t registers = 0;
  /// Those of the first 64 that its steps and their eases read, as bits.
  std::uint64_t inputs = 0;
  /// The most operations in the code of a track.
  std::size_t temporaries = 0;

  /// So many playbacks pay for the fixed costs of a page.
  static constexpr std::size_t kCrowd = 32;
  /// From how many playbacks on it costs less to run every instruction for each than to keep the pool's rows.
  [[nodiscard]] std::size_t smallestCrowd() const;
};

/// For the timeline's `tracks` or its `overlays`. Null if they cannot be run in lockstep.
std::unique_ptr<const LockstepPlan> planLockstep(const TimelineData& timeline, std::span<const format::Track> tracks,
                                                 bool pingPong);
/// For the `tracks` of those of its variants whose timetables have this one's form.
std::unique_ptr<const LockstepPlan> planForVariants(const TimelineData& timeline, const Timetable& timetable);

}  // namespace tween::detail
